"""Measures of weights, each divided by its total."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_index, normalize_axis_tuple
from numpy.typing import ArrayLike

from .. import _native
from .._arrays import Array
from ._arguments import reals, refuse_masked, taken, threads, unmasked

Axis = int | tuple[int, ...] | None


def _weights(x: ArrayLike, name: str) -> Array:
    return np.atleast_1d(reals(unmasked(x, name, "fill them with 0")))


def _joined(x: Array, axes: list[int]) -> Array:
    """With those axes, which are in order, made into one where the last of them was."""
    first = axes[-1] + 1 - len(axes) if axes else 0
    x, end = np.moveaxis(x, axes, range(first, first + len(axes))), first + len(axes)
    return x.reshape(*x.shape[:first], math.prod(x.shape[first:end]), *x.shape[end:])


def _aligned(p: Array, q: Array, axis: Axis, keepdims: bool) -> tuple[Array, Array, int, tuple[int, ...]]:
    """Both with one shape, the one axis of their outcomes, and the shape of the result."""
    refuse_masked(axis=axis, keepdims=keepdims)
    if axis is None:
        shape = (1,) * max(p.ndim, q.ndim) if keepdims else ()
        flat = p.ravel()
        return *_aligned(flat, flat if q is p else q.ravel(), 0, False)[:3], shape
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


def _nats_in(base: float) -> float:
    refuse_masked(base=base)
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
    if nan_policy not in ("propagate", "raise", "omit"):
        raise ValueError(f'nan_policy must be "propagate", "raise" or "omit", not {nan_policy!r}')
    if nan_policy == "omit" or (values := _native.entropy(pk, qk, axis, keepdims, threads(workers))) is None:
        p = _weights(pk, "pk")
        p, q, axis, shape = _aligned(p, p if qk is None else _weights(qk, "qk"), axis, keepdims)
        if nan_policy == "omit":
            p, q = _without_nans(p, q, axis)
        values = taken(_native.entropy(p, None if qk is None else q, axis, False, threads(workers))).reshape(shape)[()]
    return values if base is None else values / _nats_in(base)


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
    if (values := _native.js_distance(p, q, axis, keepdims, threads(workers))) is None:
        first, second = _weights(p, "p"), _weights(q, "q")
        if not _have_same_outcomes(first, second, axis):
            raise ValueError(
                f"p and q must have the same outcomes along axis={axis}, but their shapes are {first.shape} and "
                f"{second.shape}"
            )
        first, second, axis, shape = _aligned(first, second, axis, keepdims)
        values = taken(_native.js_distance(first, second, axis, False, threads(workers))).reshape(shape)[()]
    return values if base is None else values / math.sqrt(_nats_in(base))


def pairwise_js(x: ArrayLike, y: ArrayLike | None = None, *, workers: int | None = None) -> Array:
    """The Jensen-Shannon distance of each row of ``x`` from each row of ``y``, or of ``x`` again.

    The result is in double precision, as that of ``scipy.spatial.distance.cdist(x, y, "jensenshannon")``.
    """
    if (distances := _native.js_pairs(x, x if y is None else y, threads(workers))) is None:
        rows = _weights(x, "x")
        distances = taken(_native.js_pairs(rows, rows if y is None else _weights(y, "y"), threads(workers)))
    return distances
