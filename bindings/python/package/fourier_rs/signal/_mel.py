"""librosa's mel bands, and what is made from them."""

from __future__ import annotations

import warnings
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from .. import _native
from .._arrays import Array, as_array, floats, length
from .._as_scipy import dct
from ._frames import Window
from ._stft import framed, frames_of


class Bands(NamedTuple):
    rate: float
    fft_len: int
    bands: int
    lowest: float
    highest: float
    htk: bool
    unit_peaks: bool
    #: The power to which each bin's magnitude is raised.
    exponent: float


def _bands(
    sr: float, n_fft: int, n_mels: int, fmin: float, fmax: float | None, htk: bool, norm: object, power: float
) -> Bands:
    if isinstance(norm, str) and norm != "slaney":
        raise ValueError(f'norm must be "slaney", a number or None, not {norm!r}')
    sizes = length(n_fft, "n_fft"), length(int(n_mels), "n_mels")
    return Bands(sr, *sizes, fmin, sr / 2 if fmax is None else fmax, bool(htk), not isinstance(norm, str), power)


def _checked(result: Array, has_empty: bool) -> Array:
    if has_empty:
        warnings.warn(
            "Empty filters: some mel bands have no bin, and are 0. Try fewer, or a longer n_fft", stacklevel=3
        )
    return result


def _norms(weights: Array, order: float) -> Array:
    """Of each band, or 1 where that is 0."""
    if not (order >= 0 or order == -np.inf):
        raise ValueError(f"norm must not be negative, but it is {order}")
    norms: Array = np.linalg.norm(weights, order, axis=-1)
    return np.where(norms < np.finfo(np.float32).tiny, 1, norms)


def mel(
    *,
    sr: float,
    n_fft: int,
    n_mels: int = 128,
    fmin: float = 0.0,
    fmax: float | None = None,
    htk: bool = False,
    norm: str | float | None = "slaney",
    dtype: DTypeLike = np.float32,
) -> Array:
    """The mel bands as a matrix of shape ``(n_mels, 1 + n_fft // 2)``, as ``librosa.filters.mel``."""
    weights = _checked(*_native.mel_weights(_bands(sr, n_fft, n_mels, fmin, fmax, htk, norm, 2)))
    if not (norm is None or isinstance(norm, str)):
        weights /= _norms(weights, norm)[:, np.newaxis]
    return weights.astype(dtype, copy=False)


def melspectrogram(
    *,
    y: ArrayLike | None = None,
    sr: float = 22050,
    S: ArrayLike | None = None,
    n_fft: int = 2048,
    hop_length: int | None = 512,
    win_length: int | None = None,
    window: Window = "hann",
    center: bool = True,
    pad_mode: str = "constant",
    power: float = 2.0,
    n_mels: int = 128,
    fmin: float = 0.0,
    fmax: float | None = None,
    htk: bool = False,
    norm: str | float | None = "slaney",
    dtype: DTypeLike = np.float32,
) -> Array:
    """The mel bands of the samples ``y``, or of the spectrogram ``S``, as ``librosa.feature.melspectrogram``.

    The result has shape ``(..., n_mels, frames)``.
    """
    frames = None
    if S is None:
        source, frames = framed(y, frames_of(n_fft, hop_length, win_length, window, pad_mode if center else None))
    else:
        source = floats(S).mT
        if n_fft is None or n_fft // 2 + 1 != source.shape[-1]:
            n_fft = 2 * (source.shape[-1] - 1)
    source = floats(source.astype(np.promote_types(source.dtype, dtype), copy=False))
    bands = _bands(sr, n_fft, n_mels, fmin, fmax, htk, norm, 2 if frames is None else power)
    if source.dtype.kind == "c":
        parts = _checked(*_native.mel(np.stack([source.real, source.imag]), bands, None))
        result = parts[0] + 1j * parts[1]
    else:
        result = _checked(*_native.mel(source if frames is None else frames.widened(source), bands, frames))
    if not (norm is None or isinstance(norm, str)):
        result /= _norms(_native.mel_weights(bands)[0], norm)
    return np.asarray(result, source.dtype).mT


def power_to_db(
    S: ArrayLike, *, ref: float | Callable[[Array], Any] = 1.0, amin: float = 1e-10, top_db: float | None = 80.0
) -> Any:  # noqa: ANN401
    """``10 * log10(S / ref)``, as ``librosa.power_to_db``.

    Both are first raised to at least ``amin``, and the result to within ``top_db`` of its peak. ``ref`` may be a
    function of ``S``, such as ``numpy.max``.
    """
    if amin <= 0:
        raise ValueError(f"amin must be above 0, not {amin}")
    if top_db is not None and top_db < 0:
        raise ValueError(f"top_db must be at least 0, not {top_db}")
    power = as_array(S)
    if power.dtype.kind == "c":
        warnings.warn("the phase of a complex input is discarded: pass abs(S)**2 for its power", stacklevel=2)
        power = np.abs(power)
    reference = ref(power) if callable(ref) else np.abs(ref)
    # Every later step works in this one new array.
    levels, offset = np.maximum(amin, power), 10 * np.log10(np.maximum(amin, reference))
    out = levels if levels.ndim else None
    levels = np.multiply(np.log10(levels, out=out), 10, out=out)
    levels -= offset.astype(levels.dtype) if levels.ndim else offset
    return levels if top_db is None else np.maximum(levels, levels.max() - top_db, out=out)


def mfcc(
    *,
    y: ArrayLike | None = None,
    sr: float = 22050,
    S: ArrayLike | None = None,
    n_mfcc: int = 20,
    dct_type: int = 2,
    norm: str | None = "ortho",
    lifter: float = 0,
    mel_norm: str | float | None = "slaney",
    **kwargs: Any,  # noqa: ANN401
) -> Array:
    """The cepstrum of the samples ``y``, or of the log-mel spectrogram ``S``, as ``librosa.feature.mfcc``.

    The result has shape ``(..., n_mfcc, frames)``. Other arguments go to ``melspectrogram``.
    """
    if not lifter >= 0:
        raise ValueError(f"lifter must be at least 0, not {lifter}")
    levels = power_to_db(melspectrogram(y=y, sr=sr, norm=mel_norm, **kwargs)) if S is None else as_array(S)
    cepstrum = dct(levels.mT, dct_type, norm=norm, overwrite_x=S is None)[..., :n_mfcc]
    if lifter:
        cepstrum *= 1 + lifter / 2 * np.sin(np.pi / lifter * np.arange(1, 1 + cepstrum.shape[-1]))
    return cepstrum.mT
