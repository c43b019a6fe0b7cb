"""What ``scipy.signal`` does to whole rows by way of their spectra."""

from __future__ import annotations

import cmath
import warnings
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .. import _native
from .._arrays import Array, complex_type, floats, length, packed, resized, rows
from ._frames import Frames, Window, weights

_USE_THE_BACK_END = "is not supported: call scipy.signal's own, with fourier_rs.fft registered as the back end"


def _like(samples: Array, size: int, dtype: np.dtype[Any]) -> Array:
    return np.empty((*samples.shape[:-1], size), dtype)


def hilbert(x: ArrayLike, N: int | None = None, axis: int = -1) -> Array:
    """The analytic signal of real samples, cut or padded to ``N``, as ``scipy.signal.hilbert``."""
    array = floats(x)
    if array.dtype.kind == "c":
        raise ValueError("x must be real")
    size = length(array.shape[axis] if N is None else N)
    samples = rows(resized(array, (size,), (axis,)), axis)
    analytic = _like(samples, size, complex_type(samples))
    _native.hilbert(samples, analytic)
    return np.moveaxis(analytic, -1, axis)


def resample(
    x: ArrayLike, num: int, t: ArrayLike | None = None, axis: int = 0, window: None = None, domain: str = "time"
) -> Any:  # noqa: ANN401
    """``num`` samples of a periodic signal over the same span, as ``scipy.signal.resample``.

    Given the times ``t`` of the samples, it returns those of the new ones too. Dates and durations keep their unit,
    and each is within one of it. It has no ``window`` or ``domain``.
    """
    if domain not in ("time", "freq"):
        raise ValueError(f'domain must be "time" or "freq", not {domain!r}')
    if window is not None or domain == "freq":
        raise NotImplementedError(f"resampling with a window, or from a spectrum, {_USE_THE_BACK_END}")
    array = np.moveaxis(floats(x), axis, -1)
    is_complex = array.dtype.kind == "c"
    samples = packed(np.stack([array.real, array.imag]) if is_complex else array)
    result = _like(samples, length(num), samples.dtype)
    _native.resample(samples, result)
    result = np.moveaxis(result[0] + 1j * result[1] if is_complex else result, -1, axis)
    return result if t is None else (result, _times(np.asarray(t), array.shape[-1], num))


def _times(t: Array, old: int, new: int) -> Array:
    """``new`` even times over the span of ``old`` times that begin as ``t`` does."""
    places = np.arange(new, dtype=np.int64) * old
    if t.dtype.kind in "mM":
        # Time comes in whole ticks, so the one division that rounds is left until last.
        step, (whole, part) = t[1] - t[0], np.divmod(places, new)
        return np.asarray(t[0] + step * whole + step // new * part + (step - step // new * new) * part // new)
    if t.dtype.kind in "biu":
        # Python's integers neither wrap nor round.
        start, second = t[:2].astype(object)
        start, step = np.array([start, second - start], np.float64)
    else:
        start, second = t[:2].astype(np.promote_types(t.dtype, np.float64))
        step = second - start
    return np.asarray(start + step * (places / new))


def _chirp_arrays(x: ArrayLike, m: int | None, axis: int) -> tuple[Array, Array]:
    samples = rows(floats(x), axis, np.complex128)
    if m is not None and not isinstance(m, int | np.integer):
        raise ValueError(f"m must be an integer, not {m!r}")
    return samples, _like(samples, length(samples.shape[-1] if m is None else m), samples.dtype)


def czt(x: ArrayLike, m: int | None = None, w: complex | None = None, a: complex = 1 + 0j, *, axis: int = -1) -> Array:
    """The z-transform at the ``m`` points ``a * w**-k``, as ``scipy.signal.czt``."""
    samples, values = _chirp_arrays(x, m, axis)
    # The crate takes this rounded root of unity for the exact one.
    step = cmath.exp(-2j * cmath.pi / values.shape[-1]) if w is None else complex(w)
    _native.czt(samples, values, step, complex(a))
    return np.moveaxis(values, -1, axis)


def zoom_fft(
    x: ArrayLike, fn: ArrayLike, m: int | None = None, *, fs: float = 2, endpoint: bool = False, axis: int = -1
) -> Array:
    """The spectrum at ``m`` frequencies in the range ``fn``, or from 0 to that, as ``scipy.signal.zoom_fft``."""
    samples, values = _chirp_arrays(x, m, axis)
    if np.size(fn) not in (1, 2):
        raise ValueError("fn must be a frequency, or a pair of them")
    start, end = [0.0, *np.ravel(fn).tolist()][-2:]
    _native.zoom(samples, values, start, end, fs, bool(endpoint))
    return np.moveaxis(values, -1, axis)


def welch(
    x: ArrayLike,
    fs: float = 1.0,
    window: Window = "hann",
    nperseg: int | None = None,
    noverlap: int | None = None,
    nfft: int | None = None,
    detrend: str | bool | None = "constant",
    return_onesided: bool = True,
    scaling: str = "density",
    axis: int = -1,
    average: str = "mean",
) -> tuple[Array, Array]:
    """The frequencies and the one-sided power spectrum of real samples, as ``scipy.signal.welch``.

    It takes no complex samples, and no function as ``detrend``.
    """
    given = np.asarray(x)
    if given.dtype.kind == "c" or not return_onesided or callable(detrend):
        raise NotImplementedError(f"a two-sided spectrum, or a function as detrend, {_USE_THE_BACK_END}")
    if not given.size:
        return np.empty(given.shape), np.empty(given.shape)
    samples = rows(floats(given), axis)
    if isinstance(window, str | tuple):
        nperseg = 256 if nperseg is None else int(nperseg)
        if nperseg > samples.shape[-1]:
            warnings.warn(f"nperseg={nperseg} is greater than the signal's length, which is used instead", stacklevel=2)
            nperseg = samples.shape[-1]
    elif nperseg is None:
        nperseg = len(np.asarray(window))
    hop = length(nperseg - int(nperseg // 2 if noverlap is None else noverlap), "step, nperseg - noverlap")
    frames = Frames(weights(window, nperseg), hop, length(int(nperseg if nfft is None else nfft), "nfft"), None)
    samples = frames.widened(samples)
    power = _like(samples, frames.fft_len // 2 + 1, samples.dtype)
    _native.welch(samples, power, frames, fs, str(detrend or "none"), scaling, average)
    power = power.astype(np.promote_types(given.dtype, np.float32), copy=False)
    return np.fft.rfftfreq(frames.fft_len, 1 / fs), np.moveaxis(power, -1, axis)
