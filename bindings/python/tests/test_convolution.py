"""Convolutions of what breaks a transform: NaN, huge samples, large integers and mixed dtypes."""

from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
import scipy.signal
from fourier_rs import _native, signal

METHODS = ["auto", "direct", "fft"]
MODES = ["full", "same", "valid"]


@pytest.fixture
def methods_used(monkeypatch):
    used, convolve = [], _native.convolve

    def recording(*args):
        used.append(args[-1])
        return convolve(*args)

    monkeypatch.setattr(_native, "convolve", recording)
    return used


@pytest.mark.parametrize("bad", [np.nan, np.inf])
@pytest.mark.parametrize("dtype", "fdD")
@pytest.mark.parametrize("shapes", [((1000,), (100,)), ((100,), (3000,)), ((40, 50), (12, 13))])
def test_a_nan_or_an_infinity_spoils_only_its_own_sums(shapes, dtype, bad):
    a, b = (np.ones(shape, dtype) for shape in shapes)
    is_bad = np.arange(a.size).reshape(a.shape) == a.size // 2 + 3
    for mode in MODES:
        expected = scipy.signal.convolve(a, b, mode)
        is_spoiled = scipy.signal.convolve(is_bad * 1.0, b.real, mode) > 0.5
        x = np.where(is_bad, bad, a)
        for result in [signal.fftconvolve(x, b, mode)] + [signal.correlate(x, b, mode, method) for method in METHODS]:
            assert np.array_equal(~np.isfinite(result), is_spoiled)
            np.testing.assert_allclose(result[~is_spoiled], expected[~is_spoiled], atol=1e-3)


def test_a_huge_sample_leaves_the_other_sums_exact():
    x = np.ones(1000)
    x[500] = 1e20
    result, expected = signal.correlate(x, np.ones(100)), np.correlate(x, np.ones(100), "full")
    assert np.array_equal(np.delete(result, range(500, 600)), np.delete(expected, range(500, 600)))


def test_the_default_sums_directly_just_where_scipy_does(monkeypatch):
    used, chosen = [], []
    monkeypatch.setattr(_native, "convolve", lambda *args: used.append(args[-1]) or np.zeros(1))
    rng = np.random.default_rng(1)
    for _ in range(1500):
        rank, mode = rng.choice([1, 1, 2, 3]), rng.choice(MODES)
        shapes = np.exp(rng.uniform(0, [12, 5, 3][rank - 1], (2, rank))).astype(int)
        shapes = np.sort(shapes, axis=0)[:: rng.choice([1, -1])] if mode == "valid" else shapes
        a, b = np.full(shapes[0], rng.choice([2**50, 3, 3, 3])), np.ones(shapes[1])
        signal.correlate(a, b, mode)
        chosen.append("direct" if scipy.signal.choose_conv_method(a, b, mode) == "direct" else "auto")
    assert used == chosen and 100 < used.count("auto") < 1400


@pytest.mark.parametrize("method", ["auto", "fft"])
@pytest.mark.parametrize("limit", [1000, 5_000_000])
def test_long_arrays_of_integers_are_exact_by_a_few_transforms(limit, method, methods_used):
    a = np.random.default_rng(1).integers(limit, size=300_000)
    result = signal.correlate(a, a, method=method)
    assert result.dtype == np.int64 and np.array_equal(result, result[::-1])
    assert sum(result.tolist()) == int(a.sum()) ** 2
    for lag in range(0, a.size, 2999):
        assert result[a.size - 1 + lag] == a[lag:] @ a[: a.size - lag]
    assert set(methods_used) == {method} and len(methods_used) <= 9


def integers(rng, shape, dtype):
    """Of a drawn number of bits, up to all that the dtype has."""
    least, most = (-(2**150), 2**150) if dtype == "O" else (np.iinfo(dtype).min, np.iinfo(dtype).max)
    shift = int(rng.integers(most.bit_length()))
    values = [
        [least, most, least + int.from_bytes(rng.bytes(20)) % (most - least)][min(rng.integers(8), 2)] >> shift
        for _ in range(np.prod(shape))
    ]
    return np.array(values, dtype).reshape(shape)


def exact_correlation(a, b, mode):
    full = np.zeros(np.add(a.shape, b.shape) - 1, object)
    for place, tap in np.ndenumerate(np.flip(b)):
        full[tuple(map(slice, place, np.add(place, a.shape)))] += a.astype(object) * int(tap)
    shape = {"full": full.shape, "same": a.shape, "valid": abs(np.subtract(a.shape, b.shape)) + 1}[mode]
    first = np.subtract(full.shape, shape) // 2
    return full[tuple(map(slice, first, first + shape))]


@pytest.mark.parametrize("dtypes", ["bb", "HH", "Bi", "qq", "QQ", "Qq", "OO", "Oh"])
def test_integers_are_exact_or_an_error(dtypes):
    rng, exact_results = np.random.default_rng(list(dtypes.encode())), 0
    for _ in range(60):
        shapes = [((9,), (4,)), ((1,), (1,)), ((30,), (70,)), ((5, 6), (2, 3))][rng.integers(4)]
        a, b = (integers(rng, shape, dtype) for shape, dtype in zip(shapes, dtypes, strict=True))
        mode, method, dtype = rng.choice(MODES), rng.choice(METHODS), np.result_type(a, b)
        exact = exact_correlation(a, b, mode)
        limits = {"O": (-np.inf, np.inf), "f": (-(2**53), 2**53)}
        least, most = limits.get(dtype.kind) or (np.iinfo(dtype).min, np.iinfo(dtype).max)
        if least <= exact.min() and exact.max() <= most:
            result, exact_results = signal.correlate(a, b, mode, method), exact_results + 1
            assert result.dtype == dtype and result.tolist() == exact.tolist()
        else:
            with pytest.raises(ValueError, match=f"does not fit {dtype}"):
                signal.correlate(a, b, mode, method)
    assert exact_results > 5


def test_integers_are_never_wrapped_or_rounded():
    assert signal.correlate([10**20 + 1, 1], [1, 1]).tolist() == [10**20 + 1, 10**20 + 2, 1]
    assert signal.correlate([2**63 + 1, -1], [1, 1]).tolist() == [2**63 + 1, 2**63, -1]
    assert signal.correlate([-(2**63), 2**63 - 1], [1, 1]).tolist() == [-(2**63), -1, 2**63 - 1]
    assert signal.correlate(np.int8(11), np.int8(-11)) == -121
    small = np.uint16([300, 400])
    for function, x in [(signal.correlate, small), (signal.correlate, small[0]), (signal.fftconvolve, small[0])]:
        with pytest.raises(ValueError, match="does not fit uint16: convert the arrays to int64"):
            function(x, x)
    with pytest.raises(ValueError, match="over the limit"):
        signal.correlate([2**1024], [1])
    for inexact in (Fraction(1, 3), Decimal("0.1")):
        with pytest.raises(TypeError, match="convert them to floats"):
            signal.correlate([inexact, 1], [1, 1])


def test_booleans_add_as_in_numpy():
    a, b = np.arange(900) < 300, np.ones(256, bool)
    for method in METHODS:
        result = signal.correlate(a, b, method=method)
        assert result.dtype == bool and np.array_equal(result, np.correlate(a, b, "full"))


@pytest.mark.parametrize("dtype", "?bHqQ")
def test_fftconvolve_and_a_filter_take_integers_as_doubles(dtype):
    x = np.full(2, True if dtype == "?" else np.iinfo(dtype).max, dtype)
    expected = float(x[0]) ** 2 * np.array([1, 2, 1])
    np.testing.assert_allclose(signal.fftconvolve(x, x), expected, rtol=1e-15)
    np.testing.assert_allclose(signal.Filter(x).process(x), expected[:2], rtol=1e-15)


def test_same_keeps_every_kernel_that_shares_a_signal():
    expected = np.array([[2, 3, 4, 0], [1, 2, 3, 4], [0, 1, 2, 3]])
    np.testing.assert_allclose(signal.fftconvolve([[1, 2, 3, 4]], np.eye(3), "same", axes=1), expected, atol=1e-14)
    np.testing.assert_allclose(signal.fftconvolve(np.c_[1:5], np.eye(3), "same", axes=0), expected.T, atol=1e-14)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("dtype", "di")
def test_valid_needs_one_array_to_hold_the_other(dtype, method):
    for shapes in (((5, 1), (1, 3)), ((1, 3), (5, 1)), ((5, 2), (2, 3))):
        with pytest.raises(ValueError, match="at least as large"):
            signal.correlate(*(np.ones(shape, dtype) for shape in shapes), "valid", method)


def test_the_first_block_can_widen_a_filter():
    stream = signal.Filter(np.float32([1, -1]))
    assert stream.process(np.float32([])).size == 0
    with pytest.raises(ValueError, match="one axis"):
        stream.process([[1j]])
    first, second = stream.process([1e8, 1e8 + 1]), stream.process(np.float32([1e8]))
    assert (first.dtype, second.dtype, first.tolist(), second.tolist()) == ("d", "d", [1e8, 1], [-1])


@pytest.mark.parametrize(("block", "result"), ["ff", "hf", "id", "dd", "FF", "DD"])
def test_a_filter_keeps_the_dtype_that_its_first_block_gave_it(block, result):
    stream = signal.Filter(np.float32([1, -1]))
    assert stream.process(np.ones(2, block)).dtype == stream.process([1.0]).dtype == result


@pytest.mark.parametrize("steps", ["", "3", "03", "003", "3r", "3r3", "00r", "r0"])
def test_a_filter_that_widens_keeps_its_swaps(steps):
    def filtered(dtype):
        kernel = np.array([1, 2], dtype)
        stream = signal.Filter(kernel)
        for step in steps:
            kernel += 1
            stream.reset() if step == "r" else stream.swap(kernel, int(step))
        kernel[:] = 0
        return stream.process(1e8 + np.arange(6))

    assert np.array_equal(filtered("f"), filtered("d"))
