"""Another number of samples over the same span of time."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .. import _native
from .._arrays import Array, as_array, complex_type, floats, length, packed
from .._as_scipy import fft, ifft, irfft, rfft
from ._frames import Window, described, is_named, weights

#: Each of these is taken from the signal before zeros pad it.
_BACKGROUNDS: dict[str, Callable[..., Array]] = {
    "mean": np.mean,
    "median": np.median,
    "minimum": np.min,
    "maximum": np.max,
}
_EXTENSIONS = ("constant", "wrap", "edge", "smooth", "symmetric", "reflect", "antisymmetric", "antireflect", "line")
#: That of the compiled part.
_DEFAULT_FILTER = ("kaiser", 5.0)


def resample(
    x: ArrayLike,
    num: int,
    t: ArrayLike | None = None,
    axis: int = 0,
    window: Window | Callable[[Array], ArrayLike] | None = None,
    domain: str = "time",
) -> Any:  # noqa: ANN401
    """``num`` samples of a periodic signal over the same span, as ``scipy.signal.resample``.

    ``window`` weighs the spectrum, and ``domain="freq"`` says that ``x`` is one. Given the times ``t`` of the samples,
    it returns those of the new ones too. Dates and durations keep their unit, and each is within one of it.
    """
    if domain not in ("time", "freq"):
        raise ValueError(f"Parameter domain={domain!r} not in ('time', 'freq')")
    samples, num = as_array(x), length(num)
    axis = -1 if samples.ndim == 1 else axis
    samples = samples.swapaxes(axis, -1)
    gains = None if window is None else _gains(window, samples.shape[-1])
    if gains is not None and (domain == "freq" or samples.dtype.kind == "c"):
        # SciPy's precision rises with the window's, but only here.
        samples = samples.astype(np.result_type(floats(samples), gains), copy=False)
    has_phases = gains is not None and gains.dtype.kind == "c"
    if domain == "freq" or (has_phases and samples.dtype.kind == "c"):
        result = _native.resample(_weighed(floats(samples), gains, domain), num, None)
    elif gains is not None and has_phases:
        result = _with_phases(floats(samples), num, gains)
    else:
        result = _native.resample(samples, num, None if gains is None else packed(gains, np.float64))
    result = result.swapaxes(axis, -1)
    return result if t is None else (result, _times(as_array(t), samples.shape[-1], num))


def _gains(window: Any, size: int) -> Array:  # noqa: ANN401
    """One for each bin, in a transform's order."""
    if is_named(window):
        return np.fft.fftshift(weights(described(window, size)))
    gains = as_array(window(np.fft.fftfreq(size)) if callable(window) else window)
    if gains.shape != (size,):
        raise ValueError(f"window.shape={gains.shape} != ({size},), i.e., window length is not the number of bins")
    return gains


def _weighed(x: Array, gains: Array | None, domain: str) -> Array:
    """The complex samples whose spectrum is that of ``x``, or is ``x``, times the gains."""
    bins = x.astype(complex_type(x)) if domain == "freq" else fft(x)
    if gains is not None:
        bins *= gains
    return ifft(bins, overwrite_x=True)


def _with_phases(x: Array, num: int, gains: Array) -> Array:
    """For real samples and complex gains. As in SciPy, a bin takes the mean of its gain and its negative's."""
    bins, shorter = rfft(x, norm="forward"), min(num, x.shape[-1])
    places = np.arange(bins.shape[-1])
    bins *= (gains[places] + gains[-places]) / 2
    if num != x.shape[-1] and shorter % 2 == 0:
        # The bin at half the lower rate is one frequency in the shorter row, and two in the longer.
        bins[..., shorter // 2] *= 2 if num == shorter else 0.5
    return irfft(bins, num, norm="forward")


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


def resample_poly(
    x: ArrayLike,
    up: int,
    down: int,
    axis: int = 0,
    window: Window = _DEFAULT_FILTER,
    padtype: str = "constant",
    cval: float | None = None,
) -> Array:
    """The samples at ``up / down`` times their rate, by a polyphase filter, as ``scipy.signal.resample_poly``.

    ``window`` shapes the filter or, as an array, is the filter. ``padtype`` and ``cval`` say what lies beyond the ends.
    """
    if up != int(up) or down != int(down) or up < 1 or down < 1:
        raise ValueError(f"up and down must be integers of at least 1, not {up} and {down}")
    if cval is not None and padtype != "constant":
        raise ValueError(f"cval has no effect when padtype is {padtype!r}")
    if padtype not in _EXTENSIONS and padtype not in _BACKGROUNDS:
        raise ValueError(f"padtype must be one of {[*_BACKGROUNDS, *_EXTENSIONS]}, not {padtype!r}")
    samples, common = as_array(x), math.gcd(int(up), int(down))
    up, down = length(int(up) // common, "up"), length(int(down) // common, "down")
    if up == down:
        return samples.copy()
    samples, taps = samples.swapaxes(axis, -1), None
    if not is_named(window):
        taps = as_array(window)
        if taps.ndim != 1:
            raise ValueError(f"window must be 1-D, not of shape {taps.shape}")
        # A mean of integers is a double.
        least = np.float64 if samples.dtype.kind in "biu" and padtype in ("mean", "median") else np.float32
        samples = samples.astype(np.result_type(samples, taps, least), copy=False)
    elif window != _DEFAULT_FILTER:
        taps = _low_pass(window, max(up, down))

    if padtype in _BACKGROUNDS:
        samples = floats(samples)
        background = _BACKGROUNDS[padtype](samples, axis=-1, keepdims=True)
        result = _filtered(samples - background, up, down, taps) + background
    elif (padtype == "constant" and not cval) or not samples.size:
        result = _filtered(samples, up, down, taps)
    else:
        # Whole periods of the two rates are added, so that each output keeps its phase.
        periods = (20 * max(up, down) if taps is None else taps.size) // (2 * up * down) + 1
        longer = _filtered(_extended(floats(samples), periods * down, padtype, cval), up, down, taps)
        result = longer[..., periods * up : -periods * up]
    return result.swapaxes(axis, -1)


def _low_pass(window: Window, factor: int) -> Array:
    """A windowed sinc with ten zeros on each side, which are ``factor`` taps apart."""
    taps = weights(described(window, 20 * factor + 1, symmetric=True)) * np.sinc(np.linspace(-10, 10, 20 * factor + 1))
    return np.asarray(taps / taps.sum())


def _filtered(samples: Array, up: int, down: int, taps: Array | None) -> Array:
    if taps is not None and taps.dtype.kind == "c":
        return _filtered(samples, up, down, taps.real) + 1j * _filtered(samples, up, down, taps.imag)
    return _native.resample_poly(samples, up, down, None if taps is None else packed(taps, np.float64))


def _extended(x: Array, count: int, padtype: Any, cval: float | None) -> Array:  # noqa: ANN401
    """With so many more samples at each end of the last axis."""
    size, widths = x.shape[-1], [(0, 0)] * (x.ndim - 1) + [(count, count)]
    if padtype == "constant":
        return np.pad(x, widths, constant_values=cval or 0)
    if padtype == "antireflect":
        return np.pad(x, widths, "reflect", reflect_type="odd")
    if padtype == "antisymmetric":
        return np.pad(np.concatenate([x, -x[..., ::-1]], -1), widths, "wrap")[..., :-size]
    if padtype not in ("smooth", "line"):
        return np.asarray(np.pad(x, widths, padtype))
    # A straight line goes on from each end, through the next sample or through the other end.
    span, steps = min(size - 1, 1 if padtype == "smooth" else size), np.arange(1, count + 1, dtype=x.real.dtype)
    before, after = (
        x[..., [end]] + (x[..., [end]] - x[..., [inner]]) / max(span, 1) * steps
        for end, inner in ((0, span), (-1, -1 - span))
    )
    return np.concatenate([before[..., ::-1], x, after], -1)
