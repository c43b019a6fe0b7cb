"""What people really pass gives SciPy's or NumPy's own result, or the same kind of exception."""

import inspect
import pickle

import fourier_rs
import numpy as np
import pytest
import scipy.fft
from fourier_rs import fft, numpy_fft

X = np.random.default_rng(1).uniform(-1, 1, (6, 10))


class Tensor:
    def __init__(self):
        self.data = X + 1j

    def __array__(self, dtype=None, copy=None):
        return self.data


def unaligned(x):
    return np.frombuffer(b"\0" + x.tobytes(), x.dtype, offset=1).reshape(x.shape)


def field(x):
    """Its strides are not whole elements."""
    records = np.zeros(x.shape, [("value", x.dtype), ("other", "f8")])
    records["value"] = x
    return records["value"]


INPUTS = {
    "list": X.tolist(),
    "integers": (10 * X).astype(np.int16),
    "bools": X > 0,
    "float16": X.astype(np.float16),
    "big-endian": X.astype(">f4"),
    "big-endian complex": (X + 1j).astype(">c16"),
    "read-only": np.frombuffer(X.tobytes()).reshape(X.shape),
    "unaligned": unaligned(X),
    "unaligned complex": unaligned(X + 1j),
    "field": field(X + 1j),
    "broadcast": np.broadcast_to(X[0], X.shape),
    "no rows": X[:0],
    "no columns": X[:, :0],
    "scalar": 2.0,
    "many axes": X.reshape(6, *[1] * 40, 10),
    "tensor": Tensor(),
    "text": np.array([["a", "b"]]),
}
KINDS = (IndexError, RuntimeError, TypeError, ValueError)
BAD = [{"n": 0}, {"n": -3}, {"n": 2.5}, {"axis": 2}, {"axis": -3}, {"axis": 1.0}, {"norm": "o"}, {"norm": 1}]


def check_alike(ours, theirs, *args, **kwargs):
    try:
        expected = theirs(*args, **kwargs)
    except KINDS as error:
        with pytest.raises(tuple(kind for kind in KINDS if isinstance(error, kind))):
            ours(*args, **kwargs)
    else:
        result, expected = ours(*args, **kwargs), np.asarray(expected)
        assert (result.shape, result.dtype) == (expected.shape, expected.dtype)
        np.testing.assert_allclose(result, expected, atol=100 * np.finfo(result.dtype).eps)


@pytest.mark.parametrize("kind", INPUTS)
@pytest.mark.parametrize("name", ["fft", "ifft2", "rfft", "irfft", "hfft", "dct", "idstn"])
def test_inputs(name, kind):
    theirs = getattr(scipy.fft, name)
    # SciPy 1.18 refuses strides that are not whole elements.
    check_alike(getattr(fft, name), (lambda x: theirs(x.copy())) if kind == "field" else theirs, INPUTS[kind])
    if hasattr(np.fft, name) and kind != "float16":
        check_alike(getattr(numpy_fft, name), getattr(np.fft, name), INPUTS[kind])
    assert np.array_equal(INPUTS["tensor"].data, X + 1j)


@pytest.mark.parametrize("name", ["fft", "rfft", "irfft", "irfft2"])
def test_numpy_has_its_own_dtypes_for_float16(name):
    assert getattr(numpy_fft, name)(INPUTS["float16"]).dtype == getattr(np.fft, name)(INPUTS["float16"]).dtype


@pytest.mark.parametrize("kwargs", BAD + [{"workers": 0}, {"workers": -(10**6)}, {"plan": object()}], ids=str)
@pytest.mark.parametrize("name", ["fft", "irfft", "dct"])
def test_bad_arguments(name, kwargs):
    # SciPy's `irfft` gives one sample when it is asked for none.
    theirs = scipy.fft.fft if kwargs == {"n": 0} else getattr(scipy.fft, name)
    check_alike(getattr(fft, name), theirs, X, **kwargs)
    if hasattr(np.fft, name):
        check_alike(getattr(numpy_fft, name), getattr(np.fft, name), X, **kwargs)


@pytest.mark.parametrize("kwargs", [{"type": 5}, {"type": 1, "n": 1}], ids=str)
def test_bad_cosine_transforms(kwargs):
    check_alike(fft.dct, scipy.fft.dct, X, **kwargs)


@pytest.mark.parametrize("n", [fourier_rs.MAX_LEN + 1, 2**40, 2**70])
def test_too_large_a_length_is_refused(n):
    for call in (fft.fft, fft.irfft, numpy_fft.rfft, lambda x, n: fft.dctn(x, s=[n])):
        with pytest.raises(fourier_rs.LengthError, match="over the limit"):
            call(X, n)


def test_too_large_an_array_is_refused():
    with pytest.raises((MemoryError, ValueError)):
        fft.fft2(np.broadcast_to(1j, (2**24, 2**24)))


def test_long_doubles_are_an_error_but_the_back_end_leaves_them_to_scipy():
    x = X.astype(np.longdouble)
    with pytest.raises(fourier_rs.PrecisionError):
        fft.fft(x)
    with scipy.fft.set_backend(fft):
        assert scipy.fft.fft(x).dtype == np.clongdouble
        assert np.array_equal(scipy.fft.dct(x=X), fft.dct(X))


def test_functions_have_the_names_and_the_arguments_of_those_that_they_replace():
    absent = {"fht", "ifht", "fhtoffset", "register_backend", "set_backend", "set_global_backend", "skip_backend"}
    assert set(scipy.fft.__all__) - set(fft.__all__) == absent
    for ours, theirs in ((fft, scipy.fft), (numpy_fft, np.fft)):
        for name in (name for name in ours.__all__ if name in theirs.__all__ and "freq" not in name):
            function = getattr(ours, name)
            both = [inspect.signature(f).parameters.values() for f in (function, getattr(theirs, name))]
            extra = [("out", None)] if ours is fft and inspect.isbuiltin(function) else []
            assert [(p.name, p.default) for p in both[0]] == [(p.name, p.default) for p in both[1]] + extra
            assert function.__name__ == name and function.__doc__ and pickle.loads(pickle.dumps(function)) is function


@pytest.mark.parametrize("name", ["fft", "ifft2", "rfft", "irfftn", "hfft", "dct", "idstn"])
def test_out_gets_the_result_whatever_its_layout_or_precision(name):
    function, lens = getattr(fft, name), {"s": (7, 8)} if name[-1] in "2n" else {"n": 13}
    for kwargs in ({}, lens):
        expected = getattr(scipy.fft, name)(X, **kwargs)
        wide, narrow = (
            np.full((*expected.shape, 2), np.nan, expected.dtype),
            expected.dtype.char.translate({68: 70, 100: 102}),
        )
        for out in (wide[..., 0], np.full_like(expected, np.nan, order="F"), np.full_like(expected, np.nan, narrow)):
            assert function(X, **kwargs, out=out) is out
            np.testing.assert_allclose(out, expected, atol=100 * np.finfo(out.dtype).eps)
        assert np.isnan(wide[..., 1]).all()
    with pytest.raises(ValueError, match="wrong shape"):
        function(X, out=np.empty((2, 2), complex))


def test_out_may_be_the_input_or_overlap_it():
    memory = (X + 1j).ravel()
    for given, out in ((slice(0, 32), slice(0, 32)), (slice(0, 32), slice(5, 37)), (slice(31, None, -1), slice(0, 32))):
        expected = np.fft.fft(memory[given])
        np.testing.assert_allclose(fft.fft(memory[given], out=memory[out]), expected, atol=1e-11)


def test_drawn_lengths_axes_types_and_orders():
    rng = np.random.default_rng(2)
    for _ in range(1500):
        shape = rng.integers(2, 9, rng.integers(1, 5))
        x = (rng.uniform(-9, 9, shape) + 1j * rng.uniform(-9, 9, shape)).transpose(rng.permutation(len(shape)))
        dtype = np.dtype(rng.choice(["i2", "f4", "f8", "c8", "c16", ">f8"]))
        x = (x if dtype.kind == "c" else x.real).astype(dtype)[:: rng.choice([1, -1])]
        axes = rng.permutation(x.ndim)[: rng.integers(1, x.ndim + 1)].tolist()
        name, kept = rng.choice(["fftn", "ifftn", "rfftn", "irfftn", "hfftn", "ihfftn", "dctn", "idstn"]), x.copy()
        kwargs = {"s": rng.integers(2, 12, len(axes)).tolist(), "axes": axes, "norm": rng.choice(["ortho", "forward"])}
        try:
            expected = getattr(scipy.fft, name)(x.astype(dtype.newbyteorder("=")), **kwargs)
        except TypeError:
            continue
        result = getattr(fft, name)(x, **kwargs)
        assert (result.shape, result.dtype) == (expected.shape, expected.dtype) and result.flags.c_contiguous
        assert np.linalg.norm(result - expected) <= 20 * np.finfo(result.dtype).eps * np.linalg.norm(expected)
        assert np.array_equal(x, kept)
