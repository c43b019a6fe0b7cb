"""librosa's short-time transforms. Its arrays have a column for each frame, and ours are their transposes."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from .. import _native
from .._arrays import Array, as_array, complex_type, floats, length, resized
from ._frames import Frames, Window, described


def frames_of(n_fft: int, hop_length: int | None, win_length: int | None, window: Window, pad: str | None) -> Frames:
    size = n_fft if win_length is None else win_length
    weights = described(window, size)
    if not isinstance(weights, tuple) and weights.dtype.kind == "c":
        raise TypeError("the window must be real")
    return Frames(
        weights, length(size // 4 if hop_length is None else hop_length, "hop_length"), length(n_fft, "n_fft"), pad
    )


def framed(y: ArrayLike | None, frames: Frames) -> tuple[Array, Frames]:
    """The samples, and how to cut them up."""
    samples = as_array(y)
    if samples.dtype.kind != "f" or not samples.ndim:
        raise ValueError("the audio must be a floating-point array with at least one axis")
    lead = 0 if frames.pad is None else frames.fft_len // 2
    if samples.shape[-1] + 2 * lead < frames.fft_len:
        raise ValueError(f"n_fft={frames.fft_len} is too large for {samples.shape[-1]} samples that are not centred")
    if frames.pad in (None, "constant", "reflect") and samples.size:
        return floats(samples), frames
    if frames.pad in ("wrap", "maximum", "mean", "median", "minimum"):
        raise ValueError(f"pad_mode={frames.pad!r} is not supported")
    mode: Any = frames.pad or "constant"
    return np.pad(floats(samples), [(0, 0)] * (samples.ndim - 1) + [(lead, lead)], mode), frames._replace(pad=None)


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
    samples, frames = framed(y, frames_of(n_fft, hop_length, win_length, window, pad_mode if center else None))
    if dtype is None:
        dtype = complex_type(samples)
    else:
        samples = samples.astype(np.promote_types(samples.dtype, np.empty(0, dtype).real.dtype), copy=False)
    bins = _native.stft(frames.widened(samples), frames).mT
    return _delivered(
        bins, dtype, out if out is None or out.shape[-1] <= bins.shape[-1] else out[..., : bins.shape[-1]]
    )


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
    frames = frames_of(n_fft, hop_length, win_length, window, "constant" if center else None)
    size = length or n_fft + frames.hop * (bins.shape[-2] - 1) - (2 * (n_fft // 2) if center else 0)
    if size < 0:
        raise ValueError(f"a signal cannot have {size} samples")
    samples = _native.istft(frames.widened(resized(bins, (n_fft // 2 + 1,), (-1,))), frames, size)
    return _delivered(samples, bins.real.dtype if dtype is None else dtype, out)
