"""The analytic signal, and the chirp z-transform."""

from __future__ import annotations

import cmath

import numpy as np
from numpy.typing import ArrayLike

from .. import _native
from .._arrays import Array, as_array, length, resized


def hilbert(x: ArrayLike, N: int | None = None, axis: int = -1) -> Array:
    """The analytic signal of real samples, cut or padded to ``N``, as ``scipy.signal.hilbert``."""
    samples = as_array(x)
    if samples.dtype.kind == "c":
        raise ValueError("x must be real")
    if N is not None:
        samples = resized(samples, (length(N),), (axis,))
    return _native.hilbert(samples.swapaxes(axis, -1)).swapaxes(axis, -1)


def _rows_and_points(x: ArrayLike, m: int | None, axis: int) -> tuple[Array, int]:
    array = as_array(x)
    if not array.shape[axis]:
        raise ValueError("Invalid number of CZT data points (0) specified")
    samples = array.swapaxes(axis, -1)
    if m is not None and not (isinstance(m, int | np.integer) and m > 0):
        raise ValueError(f"Invalid number of CZT output points ({m!r}) specified: m must be a positive integer")
    return samples, length(samples.shape[-1] if m is None else m)


def czt(x: ArrayLike, m: int | None = None, w: complex | None = None, a: complex = 1 + 0j, *, axis: int = -1) -> Array:
    """The z-transform at the ``m`` points ``a * w**-k``, as ``scipy.signal.czt``."""
    samples, m = _rows_and_points(x, m, axis)
    # The crate takes this rounded root of unity for the exact one.
    step = cmath.exp(-2j * cmath.pi / m) if w is None else complex(w)
    return _native.czt(samples, m, step, complex(a)).swapaxes(axis, -1)


def zoom_fft(
    x: ArrayLike, fn: ArrayLike, m: int | None = None, *, fs: float = 2, endpoint: bool = False, axis: int = -1
) -> Array:
    """The spectrum at ``m`` frequencies in the range ``fn``, or from 0 to that, as ``scipy.signal.zoom_fft``."""
    samples, m = _rows_and_points(x, m, axis)
    if np.size(fn) not in (1, 2):
        raise ValueError("fn must be a scalar or 2-length sequence")
    start, end = [0.0, *np.ravel(fn).tolist()][-2:]
    return _native.zoom(samples, m, start, end, fs, bool(endpoint)).swapaxes(axis, -1)
