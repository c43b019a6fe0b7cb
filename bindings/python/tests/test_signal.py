"""``fourier_rs.signal`` against SciPy and librosa."""

import librosa
import numpy as np
import pytest
import scipy.fft
import scipy.signal
from fourier_rs import fft, signal


def noise(shape, dtype="d"):
    parts = np.random.default_rng(shape).uniform(-9, 9, (2, *shape))
    return (parts[0] + 1j * parts[1] if np.dtype(dtype).kind == "c" else parts[0]).astype(dtype)


def check(ours, theirs, *args, units=50, precision=None, **kwargs):
    """``precision`` is that of an input, where theirs rounds to that on the way to a wider result."""
    results = [function(*args, **kwargs) for function in (ours, theirs)]
    for result, expected in zip(*(r if isinstance(r, tuple) else (r,) for r in results), strict=True):
        assert (result.shape, result.dtype) == (expected.shape, expected.dtype)
        if expected.dtype.kind in "fc":
            unit = np.finfo(expected.dtype if precision is None else precision).eps
            assert np.linalg.norm(result - expected) <= units * unit * np.linalg.norm(expected)
        else:
            assert np.array_equal(result, expected)


def like_scipy(name, *args, **kwargs):
    check(getattr(signal, name), getattr(scipy.signal, name), *args, **kwargs)


@pytest.mark.parametrize("mode", ["full", "same", "valid"])
@pytest.mark.parametrize("dtypes", ["dd", "ff", "Fd", "fF", "ii", "?b"])
@pytest.mark.parametrize(
    "shapes", [((1000,), (300,)), ((4,), (9,)), ((40, 50), (6, 7)), ((3, 4), (20, 21)), ((5, 1, 8), (2, 1, 4))]
)
def test_convolution(shapes, dtypes, mode):
    a, b = map(noise, shapes, dtypes)
    # SciPy transforms each in its own precision.
    units = 1e9 if dtypes == "Fd" else 50
    like_scipy("fftconvolve", a, b, mode, units=units)
    # Sums of `int8` would not fit it.
    b = b.astype("h") if dtypes == "?b" else b
    for method in ("auto", "direct", "fft"):
        check(
            lambda *args, method=method: signal.correlate(*args, method),
            scipy.signal.correlate,
            a,
            b,
            mode,
            units=units,
        )


@pytest.mark.parametrize("mode", ["full", "same", "valid"])
@pytest.mark.parametrize("shapes", [((3, 90), (3, 20)), ((3, 90), (1, 20)), ((1, 90), (3, 20)), ((3, 9), (3, 20))])
def test_convolution_along_an_axis(shapes, mode):
    a, b = map(noise, shapes)
    # For "same", SciPy keeps only one of the kernels that share a signal.
    repeated = np.broadcast_to(a, (3, a.shape[1]))
    check(signal.fftconvolve, lambda _, *rest: scipy.signal.fftconvolve(repeated, *rest), a, b, mode, -1)


def test_convolution_of_odd_arguments():
    like_scipy("fftconvolve", 2.0, 3.0)
    like_scipy("fftconvolve", [], [1.0])
    large = np.full(300, 2**20 + 1)
    assert np.array_equal(signal.correlate(large, large, method="fft"), np.correlate(large, large, "full"))
    for args in (([1], [[1]]), ([1], [1], "most"), (np.ones((2, 5)), np.ones((4, 3)), "valid"), ([2**40], [2**40])):
        with pytest.raises(ValueError):
            signal.correlate(*args)


@pytest.mark.parametrize("axis", [0, -1])
@pytest.mark.parametrize("dtype", "fdFi")
@pytest.mark.parametrize("size", [7, 20, 33, 64])
def test_whole_rows(size, dtype, axis):
    x = noise((20, 33), dtype)
    like_scipy("resample", x, size, axis=axis)
    like_scipy("resample", x, size, np.arange(x.shape[axis]) / 3, axis)
    like_scipy("czt", x, size, axis=axis, units=500)
    like_scipy("czt", x, size, 0.999 * np.exp(-0.1j), 1.01j, axis=axis, units=5000)
    like_scipy("zoom_fft", x, [100, 300], size, fs=1000, endpoint=size == 7, axis=axis, units=500)
    like_scipy("zoom_fft", x, 0.5, axis=axis, units=500)
    if dtype != "F":
        like_scipy("hilbert", x, size, axis)


@pytest.mark.parametrize("dtype", "fdh")
@pytest.mark.parametrize(
    "kwargs",
    [
        {},
        {"fs": 8000, "nperseg": 99, "noverlap": 10, "nfft": 128, "detrend": "linear", "scaling": "spectrum"},
        {"window": ("tukey", 0.3), "average": "median", "detrend": False},
        {"window": np.arange(1.0, 9), "axis": 0},
        *(
            {"window": window}
            for window in [
                "hamming",
                "blackman",
                "blackmanharris",
                "flattop",
                "boxcar",
                ("kaiser", 8),
                "hann_symmetric",
            ]
        ),
    ],
    ids=str,
)
def test_welch(kwargs, dtype):
    like_scipy("welch", noise((9, 3000), dtype), **kwargs)


def test_bad_arguments_are_errors():
    x = noise((600,))
    for call in (
        lambda: signal.welch(x, window="none such"),
        lambda: signal.welch(x, noverlap=256),
        lambda: signal.resample(x, 2**40),
        lambda: signal.hilbert(x, 0),
        lambda: signal.stft(x, center=False),
        lambda: signal.stft(x * np.nan),
        lambda: signal.stft(x.astype(np.int16)),
        lambda: signal.stft(x, n_fft=2**40),
    ):
        with pytest.raises(ValueError):
            call()


FRAMES = [
    {},
    {"n_fft": 400, "hop_length": 160, "pad_mode": "reflect"},
    {"n_fft": 512, "win_length": 301, "hop_length": 100, "window": "hamming", "center": False},
    {"n_fft": 511, "hop_length": 64, "window": np.hanning, "pad_mode": "edge"},
]


@pytest.mark.parametrize("dtype", "fd")
@pytest.mark.parametrize("shape", [(5119,), (2, 3, 3000)])
@pytest.mark.parametrize("frames", FRAMES, ids=range(len(FRAMES)))
def test_short_time_transforms(frames, shape, dtype):
    y = noise(shape, dtype)
    check(signal.stft, librosa.stft, y, **frames)
    bins, frames = librosa.stft(y, **frames), {key: value for key, value in frames.items() if key != "pad_mode"}
    for length in (None, 1000, shape[-1]):
        check(signal.istft, librosa.istft, bins, length=length, **frames)


def test_a_sample_that_no_frame_weighs_is_zero():
    bins = librosa.stft(noise((1024,)), n_fft=16, center=False)
    check(signal.istft, librosa.istft, bins, center=False, length=2000)


def test_out_and_dtype():
    y, out = noise((4000,), "f"), np.zeros((1025, 20), np.complex64)
    check(signal.stft, librosa.stft, y, dtype=np.complex128)
    assert np.shares_memory(signal.stft(y, out=out), out) and np.array_equal(out[:, :8], signal.stft(y))


@pytest.mark.parametrize("dtype", "fd")
@pytest.mark.parametrize(
    "bands",
    [{}, {"sr": 16000, "n_mels": 40, "fmin": 20, "fmax": 7600, "htk": True, "norm": None}, {"power": 1}],
    ids=str,
)
@pytest.mark.parametrize("frames", FRAMES, ids=range(len(FRAMES)))
def test_mel_spectrograms(frames, bands, dtype):
    y = noise((2, 5000), dtype)
    check(signal.melspectrogram, librosa.feature.melspectrogram, y=y, dtype=dtype, units=500, **frames, **bands)


def test_empty_mel_bands_are_zeros_and_a_warning():
    with pytest.warns(UserWarning, match="Empty filters") as caught:
        check(signal.melspectrogram, librosa.feature.melspectrogram, S=noise((33, 9), "f") ** 2)
    assert len(caught) == 2


@pytest.mark.parametrize("dtype", "dD")
def test_a_filter_convolves_a_stream_and_changes_its_kernel(dtype):
    x, kernel = noise((5000,), dtype), noise((300,), dtype)
    stream = signal.Filter(kernel, 64)
    first = np.concatenate([stream.process(block) for block in np.split(x[:1000], [1, 1, 70, 500])])
    stream.swap(-kernel, fade=10)
    second, expected, settled = stream.process(x[1000:]), np.convolve(x, kernel)[:5000], stream.swap_delay + 10
    np.testing.assert_allclose(first, expected[:1000], atol=1e-9)
    np.testing.assert_allclose(second[settled:], -expected[1000 + settled :], atol=1e-9)
    stream.reset()
    np.testing.assert_allclose(stream.process([1, 0]), -kernel[:2])


def test_librosa_gives_the_same_answers_on_the_back_end():
    y = noise((8000,), "f")
    expected = librosa.feature.mfcc(y=y)
    with scipy.fft.set_backend(fft, only=True):
        np.testing.assert_allclose(librosa.feature.mfcc(y=y), expected, atol=1e-4)


@pytest.mark.parametrize("bad", [np.nan, np.inf, -np.inf])
def test_one_sample_that_is_not_finite_is_found_anywhere(bad):
    for place in range(70):
        y = np.full(70, 3e38, "f")
        y[place] = bad
        with pytest.raises(ValueError, match="not finite"):
            signal.stft(y, n_fft=8)
