"""Measures of weights, each divided by its total."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_index, normalize_axis_tuple
from numpy.typing import ArrayLike

from .. import _native
from .._arrays import Array, packed
from ..fft._workers import counted
from ._arguments import reals, refuse_masked, unmasked

Axis = int | tuple[int, ...] | None
Measure = Callable[[Array, Array, int, int, Array], None]

#: A stack of matrices with fewer elements each is faster copied into rows than measured a matrix at a time.
_LEAST_MATRIX = 128


def _weights(x: ArrayLike, name: str) -> Array:
    array = reals(unmasked(x, name, "fill them with 0"))
    return array if array.ndim else array[None]


def _joined(x: Array, axes: list[int]) -> Array:
    """With those axes, which are in order, made into one where the last of them was."""
    first = axes[-1] + 1 - len(axes) if axes else 0
    x, end = np.moveaxis(x, axes, range(first, first + len(axes))), first + len(axes)
    return x.reshape(*x.shape[:first], math.prod(x.shape[first:end]), *x.shape[end:])


def _aligned(p: Array, q: Array, axis: Axis, keepdims: bool) -> tuple[Array, Array, int, tuple[int, ...]]:
    """Both with one shape and dtype, the one axis of their outcomes, and the shape of the result."""
    if axis is None:
        shape = (1,) * max(p.ndim, q.ndim) if keepdims else ()
        flat = p.ravel()
        return *_aligned(flat, flat if q is p else q.ravel(), 0, False)[:3], shape
    if p.dtype != q.dtype:
        p, q = p.astype(np.float64, copy=False), q.astype(np.float64, copy=False)
    if p.shape != q.shape:
        p, q = np.broadcast_arrays(p, q)
    if not isinstance(axis, tuple):
        axis, shape = normalize_axis_index(axis, p.ndim), p.shape
        return p, q, axis, shape[:axis] + ((1,) if keepdims else ()) + shape[axis + 1 :]
    axes = sorted(normalize_axis_tuple(axis, p.ndim))
    shape = tuple(1 if at in axes else side for at, side in enumerate(p.shape) if keepdims or at not in axes)
    joined = _joined(p, axes)
    return joined, joined if q is p else _joined(q, axes), axes[-1] + 1 - len(axes) if axes else 0, shape


def _without_nans(p: Array, q: Array, axis: int) -> tuple[Array, Array]:
    """An outcome that is NaN in either gets no weight. Where that leaves none, the measure is 0, as SciPy's is."""
    omitted = np.isnan(p) | np.isnan(q)
    p, q = np.where(omitted, 0, p), np.where(omitted, 0, q)
    for x in (p, q):
        np.moveaxis(x, axis, 0)[:1] += omitted.all(axis)
    return p, q


def _measured(measure: Measure, p: Array, q: Array, axis: int, shape: tuple[int, ...], workers: int | None) -> Array:
    """Rows and columns are read where they lie, if they are contiguous in either order."""
    values, threads, is_alone = np.zeros(shape, p.dtype), counted(workers), q is p
    if not p.size:
        return values
    if p.ndim == 2 and 0 < p.strides[0] < p.strides[1]:
        p, q, axis = p.T, q.T, 1 - axis
    elif 0 < axis < p.ndim - 1 and math.prod(p.shape[axis:]) < _LEAST_MATRIX:
        p, q, axis = np.moveaxis(p, axis, -1), np.moveaxis(q, axis, -1), p.ndim - 1
    p = packed(p)
    measure(p, p if is_alone else packed(q), axis, threads, values)
    return values


def _nats_in(base: float) -> float:
    if not base > 0:
        raise ValueError("base must be above 0, or None")
    return math.log(base)


def entropy(
    pk: ArrayLike,
    qk: ArrayLike | None = None,
    base: float | None = None,
    axis: Axis = 0,
    *,
    nan_policy: str = "propagate",
    keepdims: bool = False,
    workers: int | None = None,
) -> Any:  # noqa: ANN401
    """The entropy of the weights ``pk``, or their K-L divergence from ``qk``, as ``scipy.stats.entropy``.

    Each is first divided by its total along ``axis``, which may be a tuple. A NaN is an error, unless ``nan_policy`` is
    ``"omit"``. That leaves its outcome out of both.
    """
    refuse_masked("base axis keepdims workers", base, axis, keepdims, workers)
    if nan_policy not in ("propagate", "raise", "omit"):
        raise ValueError(f'nan_policy must be "propagate", "raise" or "omit", not {nan_policy!r}')
    p = _weights(pk, "pk")
    p, q, axis, shape = _aligned(p, p if qk is None else _weights(qk, "qk"), axis, keepdims)
    if nan_policy == "omit":
        p, q = _without_nans(p, q, axis)
    values = _measured(_native.entropy if qk is None else _native.kl, p, q, axis, shape, workers)
    if base is not None:
        values /= _nats_in(base)
    return values[()]


def _have_same_outcomes(p: Array, q: Array, axis: Axis) -> bool:
    """Whether ``axis`` is the same axis of both, and broadcasting would stretch neither along it.

    SciPy divides by the totals before it broadcasts, so otherwise it measures something that does not sum to 1.
    """
    if p.shape == q.shape:
        return True
    if isinstance(axis, tuple):
        return all(_have_same_outcomes(p, q, one) for one in axis)
    if axis is not None and p.ndim != q.ndim and 0 <= axis < min(p.ndim, q.ndim):
        return False
    first, second = ((1,) * (max(p.ndim, q.ndim) - x.ndim) + x.shape for x in (p, q))
    if axis is None:
        return first == second
    axis = normalize_axis_index(axis, len(first))
    return first[axis] == second[axis]


def jensenshannon(
    p: ArrayLike,
    q: ArrayLike,
    base: float | None = None,
    *,
    axis: Axis = 0,
    keepdims: bool = False,
    workers: int | None = None,
) -> Any:  # noqa: ANN401
    """The Jensen-Shannon distance of two sets of weights, as ``scipy.spatial.distance.jensenshannon``.

    They must be equally long along ``axis``, which may be a tuple. The other axes broadcast.
    """
    refuse_masked("base axis keepdims workers", base, axis, keepdims, workers)
    first, second = _weights(p, "p"), _weights(q, "q")
    if not _have_same_outcomes(first, second, axis):
        raise ValueError(
            f"p and q must have the same outcomes along axis={axis}, but their shapes are {first.shape} and "
            f"{second.shape}"
        )
    values = _measured(_native.js_distance, *_aligned(first, second, axis, keepdims), workers)
    if base is not None:
        values /= math.sqrt(_nats_in(base))
    return values[()]


def pairwise_js(x: ArrayLike, y: ArrayLike | None = None, *, workers: int | None = None) -> Array:
    """The Jensen-Shannon distance of each row of ``x`` from each row of ``y``, or of ``x`` again.

    The result is in double precision, as that of ``scipy.spatial.distance.cdist(x, y, "jensenshannon")``.
    """
    refuse_masked("workers", workers)
    rows = _weights(x, "x")
    others = rows if y is None else _weights(y, "y")
    if rows.ndim != 2 or others.ndim != 2:
        raise ValueError("x and y must each have two axes, and a row for each distribution")
    dtype = rows.dtype if rows.dtype == others.dtype else np.float64
    rows, distances = packed(rows, dtype), np.empty((len(rows), len(others)))
    _native.js_pairs(rows, rows if y is None else packed(others, dtype), counted(workers), distances)
    return distances
