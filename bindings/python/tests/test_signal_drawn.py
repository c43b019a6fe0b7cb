"""``fourier_rs.signal`` against SciPy and librosa, on drawn arguments."""

import subprocess
import sys

import librosa
import numpy as np
import pytest
import scipy.signal
from fourier_rs import signal
from scipy.signal.windows._windows import _WIN_FUNCS
from test_signal import check

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

WINDOWS = ["hann", "hamming_symmetric", "parzen", ("kaiser", 7), ("tukey", 0.3), ("gaussian", 30), 4.0]


class Draw:
    def __init__(self, seed):
        self.rng = np.random.default_rng(seed)

    def pick(self, *choices):
        return choices[self.rng.integers(len(choices))]

    def between(self, low, high):
        return int(self.rng.integers(low, high + 1))

    def some(self, **arguments):
        return {name: value for name, value in arguments.items() if self.pick(False, True)}

    def noise(self, shape, dtype):
        parts = self.rng.uniform(-9, 9, (2, *shape))
        return (parts[0] + 1j * parts[1] if dtype in "FD" else parts[0]).astype(dtype)

    def along(self, size, dtypes="fdFD"):
        """An array with so many samples along some axis, and that axis."""
        shape = [self.between(1, 3) for _ in range(self.between(0, 2))]
        axis = self.between(0, len(shape))
        x = self.noise((*shape[:axis], size, *shape[axis:]), self.pick(*dtypes))
        return x, axis - self.pick(0, x.ndim)

    def window(self, size):
        return self.pick(*WINDOWS, self.rng.uniform(0.1, 1, size))


@pytest.fixture(params=range(60))
def draw(request):
    return Draw(request.param)


def test_spectra(draw):
    (x, axis), size = draw.along(draw.between(300, 700), "fdFDh"), draw.between(8, 100)
    y, window = draw.noise(x.shape, x.dtype.char), draw.window(size)
    kwargs = {"axis": axis, "nperseg": size, "window": ("kaiser", window) if isinstance(window, float) else window}
    detrend = draw.pick("linear", False, lambda part: part * 2)
    kwargs |= draw.some(fs=3.5, noverlap=draw.between(0, size - 1), nfft=size + draw.between(0, 9), detrend=detrend)
    check(signal.coherence, scipy.signal.coherence, x, y, units=500, **kwargs)
    kwargs |= draw.some(return_onesided=False, scaling="spectrum")
    average = draw.some(average="median")
    check(signal.welch, scipy.signal.welch, x, **kwargs, **average)
    check(signal.csd, scipy.signal.csd, x, y, units=200, **kwargs, **average)
    check(signal.spectrogram, scipy.signal.spectrogram, x, mode=draw.pick("psd", "complex", "magnitude"), **kwargs)
    check(
        signal.periodogram,
        scipy.signal.periodogram,
        x,
        axis=axis,
        **draw.some(nfft=draw.between(200, 900), window="hann"),
    )


def test_a_complex_window(draw):
    (x, y), window = draw.noise((2, 300), draw.pick("d", "D")), draw.noise((32,), "D")
    kwargs = {"window": window, "return_onesided": False} | draw.some(scaling="spectrum", average="median", nfft=41)
    check(signal.welch, scipy.signal.welch, x, **kwargs)
    check(signal.csd, scipy.signal.csd, x, y, **kwargs)


def test_resample(draw):
    size = draw.between(2, 200)
    (x, axis), window = draw.along(size), draw.pick(None, draw.window(size), np.cos, lambda f: np.exp(f + 1j * f))
    kwargs = {"axis": axis, "window": window} | (draw.some(domain="freq") if x.dtype.kind == "c" else {})
    check(signal.resample, scipy.signal.resample, x, draw.between(1, 200), precision=x.dtype, **kwargs)


@pytest.mark.parametrize(
    "padtype",
    [
        "constant",
        "mean",
        "median",
        "minimum",
        "maximum",
        "wrap",
        "edge",
        "smooth",
        "symmetric",
        "reflect",
        "antisymmetric",
        "antireflect",
        "line",
    ],
)
def test_resample_poly(padtype):
    for draw in map(Draw, range(25)):
        x, axis = draw.along(draw.between(2, 150), "fdh" + ("FD" if padtype[0] != "m" else ""))
        taps = draw.noise((draw.between(1, 40),), draw.pick("f", "d", "D"))
        kwargs = draw.some(
            window=draw.pick("hann", ("kaiser", 8), "parzen", taps), cval=1.5 if padtype == "constant" else None
        )
        rates = draw.between(1, 9), draw.between(1, 9)
        is_single = x.dtype.char in "fF" or (kwargs.get("window") is taps and taps.dtype.char == "f")
        kwargs |= {"axis": axis, "padtype": padtype, "precision": "f" if is_single else "d"}
        check(signal.resample_poly, scipy.signal.resample_poly, x, *rates, units=200, **kwargs)


def frame_arguments(draw):
    n_fft = draw.between(32, 300)
    size = draw.pick(n_fft, draw.between(16, n_fft))
    kwargs = {"n_fft": n_fft, "win_length": size, "hop_length": draw.between(1, size // 3), "window": draw.window(size)}
    return draw.noise((*draw.pick((), (2,), (2, 1)), draw.between(300, 900)), draw.pick("f", "d")), kwargs


def test_frames(draw):
    y, kwargs = frame_arguments(draw)
    padding = draw.some(center=False, pad_mode=draw.pick("reflect", "edge", "linear_ramp", "symmetric"))
    check(signal.stft, librosa.stft, y, **kwargs, **padding)
    check(signal.istft, librosa.istft, librosa.stft(y, **kwargs), **kwargs, **draw.some(length=y.shape[-1] - 5))


def test_mel(draw):
    y, kwargs = frame_arguments(draw)
    bands = {"sr": 16_000, "n_mels": draw.between(4, 30), "dtype": y.dtype} | draw.some(fmin=200, fmax=7000, htk=True)
    norm = draw.pick("slaney", None, 1, 2, np.inf, 1.5)
    check(signal.mel, librosa.filters.mel, n_fft=kwargs["n_fft"], norm=norm, units=500, **bands)
    kwargs |= bands | draw.some(center=False, power=1)
    check(signal.melspectrogram, librosa.feature.melspectrogram, y=y, norm=norm, units=500, **kwargs)
    bins = librosa.stft(y, n_fft=64)
    check(signal.melspectrogram, librosa.feature.melspectrogram, S=bins, norm=norm, units=500, **bands)
    cepstrum = {"n_mfcc": draw.between(1, bands["n_mels"])} | draw.some(dct_type=3, norm=None, lifter=22, mel_norm=norm)
    check(signal.mfcc, librosa.feature.mfcc, y=y, units=500, **kwargs, **cepstrum)


def test_decibels(draw):
    power = draw.noise(draw.pick((), (5,), (4, 30)), draw.pick("f", "d", "h", "F")) ** 4
    check(
        signal.power_to_db,
        librosa.power_to_db,
        power,
        **draw.some(ref=draw.pick(3.0, np.max), amin=0.1, top_db=draw.pick(9, None)),
    )


@pytest.mark.parametrize("name", _WIN_FUNCS)
def test_every_window_that_scipy_names(name):
    needs = {"general_cosine": ([0.5, 0.4],), "general_gaussian": (1, 9), "general_hamming": (0.6,), "chebwin": (60,)}
    function, has_parameters = _WIN_FUNCS[name]
    window = (name, *needs.get(function.__name__, (3,))) if has_parameters is True else name
    if function.__name__ == "kaiser_bessel_derived":
        window = (f"{name}_symmetric", 3)
    check(signal.welch, scipy.signal.welch, Draw(1).noise((200,), "d"), window=window, nperseg=32)


def test_without_scipy_the_common_windows_work_and_another_names_the_remedy():
    code = """if True:
        import sys, pytest
        sys.modules["scipy"] = None
        from fourier_rs.signal import welch
        assert welch([1.0, -1.0] * 8, window=("kaiser", 3), nperseg=8)[1].argmax() == 4
        with pytest.raises(ValueError, match="needs SciPy"):
            welch([1.0] * 8, window="parzen", nperseg=8)
    """
    subprocess.run([sys.executable, "-c", code], check=True)


def test_calls_that_differ_in_one_argument_do_not_share_a_plan():
    draw = Draw(1)
    x, first, second = draw.noise((300,), "d"), *draw.rng.uniform(0.1, 1, (2, 32))
    for _ in range(2):
        for kwargs in (
            {"window": first},
            {"window": second},
            {"window": first, "fs": 2},
            {"window": first, "nfft": 40},
        ):
            check(signal.welch, scipy.signal.welch, x, **kwargs)
        for kernel in (first, second, np.tile(first, 9), np.tile(second, 9)):
            check(signal.fftconvolve, scipy.signal.fftconvolve, x, kernel)
            check(signal.resample_poly, scipy.signal.resample_poly, x, 2, 3, window=kernel)


@pytest.mark.parametrize("is_shared", [False, True])
def test_a_filter_of_channels(is_shared):
    draw = Draw(1)
    x, kernels = draw.noise((3000, 3), "d"), draw.noise((2, 400) if is_shared else (2, 400, 3), "d")
    stream = signal.Filter(kernels[0], 64, channels=3)
    for kernel in kernels:
        stream.swap(kernel)
        stream.reset()
        result = np.concatenate([stream.process(block) for block in np.split(x, [10, 10, 1000])])
        check(lambda: result, lambda: scipy.signal.fftconvolve(x, kernel.reshape(400, -1), axes=0)[:3000])  # noqa: B023
    for call in (lambda: stream.process(x[:, :2]), lambda: stream.process(x[:, 0]), lambda: stream.swap(x[:9, :2])):
        with pytest.raises(ValueError, match="each of 3 channels"):
            call()
