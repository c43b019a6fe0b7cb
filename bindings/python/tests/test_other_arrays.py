"""Subclasses of NumPy's array, and the arrays of other libraries."""

import ctypes
import os
import subprocess
import sys

import array_api_strict
import numpy as np
import pytest
import scipy.fft
from astropy import units
from fourier_rs import divergence, fft, numpy_fft, signal

X = np.random.default_rng(1).uniform(-1, 1, (4, 6))
NAMES = [name for name in numpy_fft.__all__ if "freq" not in name and "shift" not in name]


@pytest.mark.parametrize("kwargs", [{}, {"norm": "ortho"}], ids=str)
@pytest.mark.parametrize("name", NAMES)
def test_a_quantity_keeps_its_unit(name, kwargs):
    result, expected = (getattr(module, name)(X * units.m, **kwargs) for module in (numpy_fft, np.fft))
    assert result.unit == units.m
    np.testing.assert_allclose(result.value, expected.value, atol=1e-13)


class Overriding:
    def __array_function__(self, function, types, args, kwargs):
        return function, args, kwargs


@pytest.mark.parametrize("name", NAMES)
def test_an_override_gets_numpys_function_and_no_argument_that_was_left_out(name):
    ours, theirs, duck = getattr(numpy_fft, name), getattr(np.fft, name), Overriding()
    assert ours(duck) == (theirs, (duck,), {})
    assert ours([1.0], norm="ortho", out=duck) == (theirs, ([1.0],), {"norm": "ortho", "out": duck})


@pytest.mark.parametrize("name", NAMES)
def test_a_subclass_with_no_override_gives_a_plain_array(name):
    result = getattr(numpy_fft, name)(np.ma.masked_array(X))
    assert type(result) is np.ndarray and np.array_equal(result, getattr(numpy_fft, name)(X))


def test_an_out_that_is_masked_is_filled_as_numpy_fills_it():
    outs = [np.ma.masked_array(np.zeros(X.shape, complex), X > 0) for _ in range(2)]
    assert numpy_fft.fft(X, out=outs[0]) is outs[0] and np.fft.fft(X, out=outs[1]) is outs[1]
    assert np.array_equal(np.ma.getmaskarray(outs[0]), np.ma.getmaskarray(outs[1]))
    np.testing.assert_allclose(outs[0].data, outs[1].data, atol=1e-13)
    with pytest.raises(TypeError):
        numpy_fft.fft(X[0], out=[0j] * 6)


@pytest.mark.parametrize("dtype", "efF")
@pytest.mark.parametrize("name", NAMES)
def test_an_out_of_doubles_gets_double_precision(name, dtype):
    x = X.astype("f" if dtype == "F" and name.startswith(("rfft", "ihfft")) else dtype)
    expected = getattr(np.fft, name)(x.astype(np.promote_types(x.dtype, "d")))
    out = np.full_like(expected, np.nan)
    assert getattr(numpy_fft, name)(x, out=out) is out
    np.testing.assert_allclose(out, expected, rtol=0, atol=1e-13)


@pytest.mark.parametrize("function", [scipy.fft.fft, scipy.fft.irfftn, scipy.fft.dct])
def test_the_back_end_declines_the_arrays_of_other_libraries(function):
    marks = ("__dlpack__", "__array_function__", "__cuda_array_interface__")
    for x in [array_api_strict.asarray(X), *(type("Tensor", (), {mark: print})() for mark in marks)]:
        assert fft.__ua_function__(function, (x,), {}) is fft.__ua_function__(function, (), {"x": x}) is NotImplemented
    for x in (X, X.tolist(), X.view(np.memmap), memoryview(X)):
        assert np.array_equal(fft.__ua_function__(function, (x,), {}), getattr(fft, function.__name__)(X))


def test_scipy_answers_a_foreign_array_in_kind_while_we_are_its_back_end():
    code = """if True:
        import array_api_strict as xp, fourier_rs.fft, scipy.fft, scipy.signal
        scipy.fft.register_backend(fourier_rs.fft)
        x = xp.asarray([1.0, 2.0, 3.0])
        assert type(scipy.fft.rfft(x)) is type(scipy.signal.fftconvolve(x, x)) is type(x)
    """
    subprocess.run([sys.executable, "-c", code], check=True, env={**os.environ, "SCIPY_ARRAY_API": "1"})


class Exporter:
    """A tensor with nothing but DLPack. It can call 16-bit integers ``bfloat16``, as PyTorch calls its own."""

    def __init__(self, array, is_bfloat16=False, is_old=False):
        self.array, self.is_bfloat16, self.is_old = array, is_bfloat16, is_old

    def __dlpack_device__(self):
        return self.array.__dlpack_device__()

    def __dlpack__(self, **options):
        capsule = self.array.__dlpack__(**({} if self.is_old else options))
        pointer = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
            ("PyCapsule_GetPointer", ctypes.pythonapi)
        )
        code = pointer(capsule, b"dltensor") + 20 if self.is_old else pointer(capsule, b"dltensor_versioned") + 52
        if self.is_bfloat16:
            ctypes.c_uint8.from_address(code).value = 4
        return capsule


CALLS = {
    "rfft": fft.rfft,
    "numpy's fft2": numpy_fft.fft2,
    "stft": lambda x: signal.stft(x, n_fft=4),
    "istft": signal.istft,
    "mfcc": lambda x: signal.mfcc(y=x, n_fft=8, hop_length=2, n_mels=2),
    "fftconvolve": lambda x: signal.fftconvolve(x, x),
    "correlate": lambda x: signal.correlate(x, x),
    "welch": lambda x: signal.welch(x, nperseg=4)[1],
    "resample": lambda x: signal.resample(x, 7),
    "resample_poly": lambda x: signal.resample_poly(x, 2, 3),
    "hilbert": signal.hilbert,
    "czt": signal.czt,
    "Filter": lambda x: signal.Filter(x, channels=6).process(x),
    "entropy": divergence.entropy,
    "kl_logits": lambda x: divergence.kl_logits(x, X),
    "kl_gradient": lambda x: divergence.kl_gradient(X, x)[1],
    "compare_logits": lambda x: divergence.compare_logits(x, X).kl_divergence,
}


@pytest.mark.parametrize("name", CALLS)
def test_tensors_of_any_library(name):
    bits = (np.abs(X.T, dtype="f", order="C").view(np.uint32) >> 16).astype(np.uint16).T
    x = (bits.astype(np.uint32) << 16).view("f")
    expected = CALLS[name](x)
    for tensor in (
        Exporter(x),
        Exporter(bits, True),
        Exporter(bits, True, True),
        array_api_strict.asarray(x),
        memoryview(x),
    ):
        result = CALLS[name](tensor)
        assert type(result) is np.ndarray
        np.testing.assert_allclose(result, expected, rtol=1e-5, atol=1e-6)
