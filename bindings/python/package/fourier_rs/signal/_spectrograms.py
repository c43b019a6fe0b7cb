"""librosa's short-time transforms. Its arrays have a column for each frame, and ours are their transposes."""

from __future__ import annotations

import warnings
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from .. import _native
from .._arrays import Array, complex_type, floats, length, packed, resized
from ._frames import Bands, Frames, Window, weights


def _frames(n_fft: int, hop_length: int | None, win_length: int | None, window: Window, pad: str | None) -> Frames:
    size = n_fft if win_length is None else win_length
    hop = length(size // 4 if hop_length is None else hop_length, "hop_length")
    return Frames(weights(window, size), hop, length(n_fft, "n_fft"), pad)


def _framed(y: ArrayLike | None, frames: Frames) -> tuple[Array, Frames, int]:
    """The samples, how to cut them up, and the frames in each signal."""
    if not isinstance(y, np.ndarray) or y.dtype.kind != "f" or not y.ndim:
        raise ValueError("the audio must be a floating-point array with at least one axis")
    if not np.isfinite(y).all():
        raise ValueError("the audio is not finite everywhere")
    samples, lead = floats(y), 0 if frames.pad is None else frames.fft_len // 2
    room = samples.shape[-1] + 2 * lead - frames.fft_len
    if room < 0:
        raise ValueError(f"n_fft={frames.fft_len} is too large for {samples.shape[-1]} samples that are not centred")
    if frames.pad in ("wrap", "maximum", "mean", "median", "minimum"):
        raise ValueError(f"pad_mode={frames.pad!r} is not supported")
    if frames.pad not in (None, "constant", "reflect") or not samples.size:
        mode: Any = frames.pad or "constant"
        samples, frames = np.pad(samples, [(0, 0)] * (y.ndim - 1) + [(lead, lead)], mode), frames._replace(pad=None)
    return packed(samples), frames, room // frames.hop + 1


def _delivered(result: Array, dtype: DTypeLike, out: Array | None) -> Array:
    if out is None:
        return result.astype(dtype, copy=False)
    if out.shape != result.shape or not np.can_cast(result.dtype, out.dtype, "same_kind"):
        raise ValueError(f"out is {out.dtype} of shape {out.shape}, and the result is {result.dtype} of {result.shape}")
    out[...] = result
    return out


def stft(
    y: ArrayLike,
    *,
    n_fft: int = 2048,
    hop_length: int | None = None,
    win_length: int | None = None,
    window: Window = "hann",
    center: bool = True,
    dtype: DTypeLike | None = None,
    pad_mode: str = "constant",
    out: Array | None = None,
) -> Array:
    """The short-time Fourier transform, of shape ``(..., 1 + n_fft // 2, frames)``, as ``librosa.stft``."""
    samples, frames, count = _framed(y, _frames(n_fft, hop_length, win_length, window, pad_mode if center else None))
    if dtype is None:
        dtype = complex_type(samples)
    else:
        samples = samples.astype(np.promote_types(samples.dtype, np.empty(0, dtype).real.dtype), copy=False)
    samples = frames.widened(samples)
    bins = np.empty((*samples.shape[:-1], count, n_fft // 2 + 1), complex_type(samples))
    _native.stft(samples, bins, frames)
    return _delivered(bins.mT, dtype, out[..., :count] if out is not None and out.shape[-1] > count else out)


def istft(
    stft_matrix: ArrayLike,
    *,
    hop_length: int | None = None,
    win_length: int | None = None,
    n_fft: int | None = None,
    window: Window = "hann",
    center: bool = True,
    dtype: DTypeLike | None = None,
    length: int | None = None,
    out: Array | None = None,
) -> Array:
    """The signal whose ``stft`` is nearest to this one, as ``librosa.istft``. A sample that no frame weighs is 0."""
    bins = floats(stft_matrix).mT
    n_fft = 2 * (bins.shape[-1] - 1) if n_fft is None else n_fft
    frames = _frames(n_fft, hop_length, win_length, window, "constant" if center else None)
    dtype = bins.real.dtype if dtype is None else dtype
    bins = frames.widened(packed(resized(bins, (n_fft // 2 + 1,), (-1,)), complex_type(bins)))
    size = length or n_fft + frames.hop * (bins.shape[-2] - 1) - (2 * (n_fft // 2) if center else 0)
    samples = np.empty((*bins.shape[:-2], size), bins.real.dtype)
    _native.istft(bins, samples, frames)
    return _delivered(samples, dtype, out)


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
    norm: str | None = "slaney",
    dtype: DTypeLike = np.float32,
) -> Array:
    """The mel bands of the samples ``y``, or of the spectrogram ``S``, as ``librosa.feature.melspectrogram``.

    The result has shape ``(..., n_mels, frames)``. ``norm`` is "slaney" or ``None``.
    """
    if norm not in ("slaney", None):
        error = ValueError if isinstance(norm, str) else NotImplementedError
        raise error(f'norm must be "slaney" or None, not {norm!r}')
    frames = None
    if S is None:
        source, frames, count = _framed(y, _frames(n_fft, hop_length, win_length, window, pad_mode if center else None))
        shape = (*source.shape[:-1], count)
    else:
        source = floats(S).mT
        if source.dtype.kind == "c":
            raise NotImplementedError("a complex spectrogram is not supported: pass its magnitudes or its power")
        shape = source.shape[:-1]
        if n_fft is None or n_fft // 2 + 1 != source.shape[-1]:
            n_fft = 2 * (source.shape[-1] - 1)
    source = floats(source.astype(np.promote_types(source.dtype, dtype), copy=False))
    result_type, source = source.dtype, source if frames is None else frames.widened(source)
    highest = sr / 2 if fmax is None else fmax
    bands = Bands(sr, length(n_fft, "n_fft"), fmin, highest, bool(htk), norm is None, 2 if frames is None else power)
    result = np.empty((*shape, length(int(n_mels), "n_mels")), source.dtype)
    if _native.mel(packed(source), result, bands, frames):
        warnings.warn(
            "Empty filters: some mel bands have no bin, and are 0. Try fewer, or a longer n_fft", stacklevel=2
        )
    return result.astype(result_type, copy=False).mT
