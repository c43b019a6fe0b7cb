"""SciPy's spectra of overlapping frames."""

from __future__ import annotations

import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_index
from numpy.typing import ArrayLike

from .. import _native
from .._arrays import Array, as_array, complex_type, floats, length, resized
from .._as_scipy import fft, rfft
from ._frames import Frames, Window, described, is_named, weights

Detrend = str | bool | Callable[[Array], ArrayLike] | None

#: The points in the transforms of one part of a long call.
_BETWEEN_SIGNALS = 1 << 27
_TRENDS = {"constant": "constant", "c": "constant", "linear": "linear", "l": "linear"}


class _Estimator:
    """The arguments that these functions share, checked for signals of so many samples."""

    def __init__(
        self,
        samples: int,
        fs: float,
        window: Window,
        nperseg: int | None,
        noverlap: int | None,
        nfft: int | None,
        detrend: Detrend,
        scaling: str = "density",
        overlap_divisor: int = 2,
    ) -> None:
        if is_named(window):
            nperseg = 256 if nperseg is None else int(nperseg)
            if nperseg > samples:
                message = f"nperseg={nperseg} is greater than signal length {samples}, using nperseg = {samples}"
                warnings.warn(message, stacklevel=3)
                nperseg = samples
        elif nperseg is None:
            nperseg = as_array(window).size
        if nperseg < 1:
            raise ValueError(f"Parameter nperseg={nperseg} is not a positive integer")
        self.size = size = length(int(nperseg), "nperseg")
        if size > samples:
            raise ValueError(f"the window is longer than the signal: {size} weights for {samples} samples")
        noverlap, nfft = (
            size // overlap_divisor if noverlap is None else int(noverlap),
            int(size if nfft is None else nfft),
        )
        if noverlap >= size:
            raise ValueError(f"noverlap={noverlap} must be less than nperseg={size}")
        if nfft < size:
            raise ValueError(f"nfft={nfft} must be greater than or equal to nperseg={size}")
        if scaling not in ("density", "spectrum"):
            raise ValueError(f"Parameter scaling={scaling!r} not in ('density', 'spectrum')")
        if detrend and not callable(detrend) and detrend not in _TRENDS:
            raise ValueError(f"detrend must be 'constant', 'linear', a function or False, not {detrend!r}")
        self.frames = Frames(described(window, size), length(size - noverlap, "step"), length(nfft, "nfft"), None)
        self.rate, self.scaling = fs, scaling
        self.detrend = detrend if callable(detrend) else _TRENDS[str(detrend)] if detrend else "none"

    def frequencies(self, is_onesided: bool) -> Array:
        return (np.fft.rfftfreq if is_onesided else np.fft.fftfreq)(self.frames.fft_len, 1 / self.rate)

    def product(self, name: str, x: Array, y: Array, is_onesided: bool, average: str = "mean") -> Array:
        """That of the compiled part, along the last axis, in at least the signals' precision."""
        if average not in ("mean", "median"):
            raise ValueError(f"Parameter average={average!r} must be 'median' or 'mean'")
        frames, is_one = self.frames, x is y
        if callable(self.detrend) or (not isinstance(frames.window, tuple) and frames.window.dtype.kind == "c"):
            return self._by_frames(name, x, y, is_onesided, average)
        if not is_onesided:
            x = floats(x)
            x = x.astype(complex_type(x), copy=False)
        x = frames.widened(x)
        y, options = x if is_one else y, (frames, self.rate, self.detrend, self.scaling, average)
        count, turn = (x.shape[-1] - self.size) // frames.hop + 1, max(_BETWEEN_SIGNALS // frames.fft_len, 1)
        if count <= turn or average != "mean" or name not in ("power", "cross") or x.shape != y.shape:
            return _native.welch(name, x, y, *options)
        # A long mean is made of shorter ones, between which Python looks for signals.
        mean: Any = 0
        for first in range(0, count, turn):
            taken = min(turn, count - first)
            part = slice(first * frames.hop, (first + taken - 1) * frames.hop + self.size)
            samples = x[..., part]
            mean += _native.welch(name, samples, samples if is_one else y[..., part], *options) * (taken / count)
        return np.asarray(mean)

    def spectra(self, x: Array, is_onesided: bool, conjugates: bool = False) -> Array:
        """A row of bins for each frame, scaled so that their squares are two-sided powers."""
        x, window = self.frames.widened(floats(x)), weights(self.frames.window)
        window = window.conj() if conjugates else window
        parts: Any = np.lib.stride_tricks.sliding_window_view(x, self.size, -1)[..., :: self.frames.hop, :]
        if callable(self.detrend):
            parts = self.detrend(parts.copy())
        elif self.detrend != "none":
            parts = parts - parts.mean(-1, keepdims=True)
        if self.detrend == "linear" and self.size > 1:
            ramp = np.linspace(-1, 1, self.size, dtype=x.real.dtype)
            parts -= (parts @ ramp)[..., np.newaxis] * (ramp / (ramp @ ramp))
        gain = np.linalg.norm(window) * np.sqrt(self.rate) if self.scaling == "density" else abs(window.sum())
        parts = parts * (window / gain).astype(complex_type(x) if window.dtype.kind == "c" else x.real.dtype)
        return rfft(parts.real, self.frames.fft_len) if is_onesided else fft(parts, self.frames.fft_len)

    def _by_frames(self, name: str, x: Array, y: Array, is_onesided: bool, average: str) -> Array:
        """The same, for a function as ``detrend`` or a complex window, which the compiled part does not take."""
        if name == "coherence":
            pairs = (("cross", x, y), ("power", x, x), ("power", y, y))
            cross, first, second = (self._by_frames(*pair, is_onesided, average) for pair in pairs)
            return np.asarray(np.abs(cross) ** 2 / first / second)
        size = max(x.shape[-1], y.shape[-1])

        def spectra(signal: Array) -> Array:
            # SciPy conjugates the window in its averages, and not in its spectrogram.
            return self.spectra(resized(signal, (size,), (-1,)), is_onesided, name != "frames")

        first = spectra(x)
        products = first.conj() * (first if x is y else spectra(y))
        if is_onesided:
            products[..., 1 : (self.frames.fft_len + 1) // 2] *= 2
        if name != "frames" and average == "mean":
            products = products.mean(-2)
        elif name != "frames":
            # The median of so many exponential variables is this share of their mean.
            terms = np.arange(1, products.shape[-2] + products.shape[-2] % 2)
            share = np.sum((-1.0) ** (terms + 1) / terms)
            products = (np.median(products.real, -2) + 1j * np.median(products.imag, -2)) / share
        return np.asarray(products if name == "cross" else products.real)


def _last(x: ArrayLike, axis: int) -> Array:
    array = as_array(x)
    return array if array.ndim and axis in (-1, array.ndim - 1) else np.moveaxis(array, int(axis), -1)


def _back(result: Array, axis: int, *signals: Array) -> Array:
    """With the frequencies where the samples were, in the precision that SciPy gives."""
    precision = np.result_type(
        *(it.dtype if it.dtype.kind in "biufc" else float for it in signals),
        np.complex64 if result.dtype.kind == "c" else np.float32,
    )
    result = result.astype(precision if result.dtype.kind == "c" else precision.char.lower(), copy=False)
    return result if axis in (-1, result.ndim - 1) else np.moveaxis(result, -1, int(axis))


def _paired(x: ArrayLike, y: ArrayLike, axis: int) -> tuple[Array, Array]:
    """With the samples along the last axis, and the others broadcast."""
    first, second = _last(x, axis), _last(y, axis)
    if first.shape[:-1] == second.shape[:-1]:
        return first, second
    try:
        outer = np.broadcast_shapes(first.shape[:-1], second.shape[:-1])
    except ValueError as error:
        raise ValueError(f"x and y cannot be broadcast together: {error}") from None
    return np.broadcast_to(first, (*outer, first.shape[-1])), np.broadcast_to(second, (*outer, second.shape[-1]))


def welch(
    x: ArrayLike,
    fs: float = 1.0,
    window: Window = "hann_periodic",
    nperseg: int | None = None,
    noverlap: int | None = None,
    nfft: int | None = None,
    detrend: Detrend = "constant",
    return_onesided: bool = True,
    scaling: str = "density",
    axis: int = -1,
    average: str = "mean",
) -> tuple[Array, Array]:
    """The frequencies and the power spectrum of the samples, averaged over frames, as ``scipy.signal.welch``."""
    given = as_array(x)
    if not given.size:
        return np.empty(given.shape), np.empty(given.shape)
    samples, is_onesided = _last(given, axis), bool(return_onesided) and given.dtype.kind != "c"
    estimator = _Estimator(samples.shape[-1], fs, window, nperseg, noverlap, nfft, detrend, scaling)
    power = estimator.product("power", samples, samples, is_onesided, average)
    return estimator.frequencies(is_onesided), _back(power, axis, given)


def periodogram(
    x: ArrayLike,
    fs: float = 1.0,
    window: Window | None = "boxcar",
    nfft: int | None = None,
    detrend: Detrend = "constant",
    return_onesided: bool = True,
    scaling: str = "density",
    axis: int = -1,
) -> tuple[Array, Array]:
    """``welch`` of one frame, which has the first ``nfft`` samples or all of them, as ``scipy.signal.periodogram``."""
    samples = as_array(x)
    if samples.size and nfft is not None and nfft < samples.shape[axis]:
        samples = resized(samples, (max(nfft, 0),), (axis,))
    size, window = samples.shape[axis] if samples.size else 0, "boxcar" if window is None else window
    if size and not is_named(window) and as_array(window).size != size:
        raise ValueError("the size of the window must be the same size of the input on the specified axis")
    return welch(samples, fs, window, size, 0, nfft, detrend, return_onesided, scaling, axis)


def csd(
    x: ArrayLike,
    y: ArrayLike,
    fs: float = 1.0,
    window: Window = "hann_periodic",
    nperseg: int | None = None,
    noverlap: int | None = None,
    nfft: int | None = None,
    detrend: Detrend = "constant",
    return_onesided: bool = True,
    scaling: str = "density",
    axis: int = -1,
    average: str = "mean",
) -> tuple[Array, Array]:
    """The frequencies and the cross spectrum, as ``scipy.signal.csd``. Zeros pad the shorter signal."""
    if x is y:
        return welch(x, fs, window, nperseg, noverlap, nfft, detrend, return_onesided, scaling, axis, average)
    first, second = _paired(x, y, axis)
    if not first.size or not second.size:
        empty = np.moveaxis(np.empty(min(first.shape, second.shape)), -1, axis)
        return empty, empty
    is_onesided = bool(return_onesided) and "c" not in (first.dtype.kind, second.dtype.kind)
    estimator = _Estimator(
        max(first.shape[-1], second.shape[-1]), fs, window, nperseg, noverlap, nfft, detrend, scaling
    )
    cross = estimator.product("cross", first, second, is_onesided, average)
    return estimator.frequencies(is_onesided), _back(cross, axis, first, second)


def coherence(
    x: ArrayLike,
    y: ArrayLike,
    fs: float = 1.0,
    window: Window = "hann_periodic",
    nperseg: int | None = None,
    noverlap: int | None = None,
    nfft: int | None = None,
    detrend: Detrend = "constant",
    axis: int = -1,
) -> tuple[Array, Array]:
    """The frequencies and the squared coherence of two signals, as ``scipy.signal.coherence``."""
    first, second = _paired(x, y, axis)
    if not first.size or not second.size:
        return csd(x, y, axis=axis)
    is_onesided = "c" not in (first.dtype.kind, second.dtype.kind)
    estimator = _Estimator(min(first.shape[-1], second.shape[-1]), fs, window, nperseg, noverlap, nfft, detrend)
    shared = estimator.product("coherence", first, second, is_onesided)
    return estimator.frequencies(is_onesided), _back(shared, axis, first, second)


def spectrogram(
    x: ArrayLike,
    fs: float = 1.0,
    window: Window = ("tukey_periodic", 0.25),
    nperseg: int | None = None,
    noverlap: int | None = None,
    nfft: int | None = None,
    detrend: Detrend = "constant",
    return_onesided: bool = True,
    scaling: str = "density",
    axis: int = -1,
    mode: str = "psd",
) -> tuple[Array, Array, Array]:
    """The frequencies, the times and the spectrum of each frame, as ``scipy.signal.spectrogram``.

    The frequencies take the place of ``axis``, and the frames are a new last axis.
    """
    if mode not in (modes := ("psd", "complex", "magnitude", "angle", "phase")):
        raise ValueError(f"unknown value for mode {mode!r}, must be one of {modes}")
    given = as_array(x)
    if not given.size:
        return np.empty(given.shape), np.empty(given.shape), np.empty(given.shape)
    if return_onesided and given.dtype.kind == "c":
        warnings.warn("Input data is complex, switching to return_onesided=False", stacklevel=2)
    axis, is_onesided = normalize_axis_index(int(axis), given.ndim), bool(return_onesided) and given.dtype.kind != "c"
    samples = _last(given, axis)
    if callable(function := detrend) and axis != given.ndim - 1:

        def detrend(parts: Array) -> Array:
            # The function is given the samples along their own axis.
            return np.moveaxis(np.asarray(function(np.moveaxis(parts, -1, axis))), axis, -1)

    estimator = _Estimator(samples.shape[-1], fs, window, nperseg, noverlap, nfft, detrend, scaling, 8)
    if mode == "psd":
        result = estimator.product("frames", samples, samples, is_onesided)
    else:
        result = estimator.spectra(samples, is_onesided)
        result = result if mode == "complex" else np.abs(result) if mode == "magnitude" else np.angle(result)
    times = (estimator.size / 2 + estimator.frames.hop * np.arange(result.shape[-2])) / fs
    return (
        estimator.frequencies(is_onesided),
        times,
        _back(np.unwrap(result) if mode == "phase" else result, axis, given),
    )
