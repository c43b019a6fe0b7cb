"""Subclasses of NumPy's array, and the arrays of other libraries."""

import os
import subprocess
import sys

import array_api_strict
import numpy as np
import pytest
import scipy.fft
from astropy import units
from fourier_rs import fft, numpy_fft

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
