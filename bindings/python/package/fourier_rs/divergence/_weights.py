"""Makes any weights into two arrays of one shape, with their outcomes along one axis."""

from __future__ import annotations

import math

import numpy as np
from numpy.lib.array_utils import normalize_axis_index, normalize_axis_tuple
from numpy.typing import ArrayLike

from .._arrays import Array, numeric
from ._arguments import reals, refuse_masked, unmasked

Axis = int | tuple[int, ...] | None
#: The two arrays, that axis, and the shape of the result.
Plain = tuple[Array, Array, int, tuple[int, ...]]


def _weights(x: ArrayLike, name: str) -> Array:
    return np.atleast_1d(reals(numeric(unmasked(x, name, "fill them with 0"))))


def _joined(x: Array, axes: list[int]) -> Array:
    """With those axes, which are in order, made into one where the last of them was."""
    first = axes[-1] + 1 - len(axes) if axes else 0
    x, end = np.moveaxis(x, axes, range(first, first + len(axes))), first + len(axes)
    return x.reshape(*x.shape[:first], math.prod(x.shape[first:end]), *x.shape[end:])


def _aligned(p: Array, q: Array, axis: Axis, keepdims: bool) -> Plain:
    refuse_masked("axis", axis)
    if axis is None:
        shape = (1,) * max(p.ndim, q.ndim) if keepdims else ()
        flat = p.ravel()
        return *_aligned(flat, flat if q is p else q.ravel(), 0, False)[:3], shape
    if p.shape != q.shape:
        try:
            p, q = np.broadcast_arrays(p, q)
        except ValueError:
            raise ValueError(f"Array shapes are incompatible for broadcasting: {p.shape} and {q.shape}") from None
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


def _both(p: ArrayLike, q: ArrayLike, names: tuple[str, str]) -> tuple[Array, Array]:
    """One argument that is given twice is converted once."""
    first = _weights(p, names[0])
    return first, first if q is p else _weights(q, names[1])


def for_entropy(pk: ArrayLike, qk: ArrayLike, axis: Axis, keepdims: bool, omits: bool) -> Plain:
    p, q, axis, shape = _aligned(*_both(pk, qk, ("pk", "qk")), axis, keepdims)
    return *(_without_nans(p, q, axis) if omits else (p, q)), axis, shape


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


def for_jensenshannon(p: ArrayLike, q: ArrayLike, axis: Axis, keepdims: bool, _: bool) -> Plain:
    first, second = _both(p, q, ("p", "q"))
    if not _have_same_outcomes(first, second, axis):
        raise ValueError(
            f"p and q must have the same outcomes along axis={axis}, but their shapes are {first.shape} and "
            f"{second.shape}"
        )
    return _aligned(first, second, axis, keepdims)


def for_pairwise_js(x: ArrayLike, y: ArrayLike) -> tuple[Array, Array]:
    return _both(x, y, ("x", "y"))
