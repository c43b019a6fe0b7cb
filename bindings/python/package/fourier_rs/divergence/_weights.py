"""Measures of weights, each divided by its total."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_index
from numpy.typing import ArrayLike

from .. import _native
from .._arrays import Array, packed, rows
from ._arguments import reals, refuse_masked, unmasked


def _weights(x: ArrayLike, name: str) -> Array:
    return np.atleast_1d(reals(unmasked(x, name, "fill them with 0")))


def _along(measure: Callable[..., None], given: list[Array], axis: int | None, keepdims: bool, unit: float) -> Any:  # noqa: ANN401
    dtype, ndim = np.result_type(*given), max(x.ndim for x in given)
    arrays = np.broadcast_arrays(*([x.ravel() for x in given] if axis is None else given))
    p, *others = (rows(x, 0 if axis is None else axis, dtype) for x in arrays)
    values = np.zeros(p.shape[:-1])
    measure(p, others[0] if others else None, values)
    if keepdims:
        values = values.reshape([1] * ndim) if axis is None else np.expand_dims(values, axis)
    return np.asarray(values / unit, dtype)[()]


def _nats_in(base: float | None) -> float:
    if base is not None and not base > 0:
        raise ValueError("base must be above 0, or None")
    return 1.0 if base is None else math.log(base)


def entropy(
    pk: ArrayLike,
    qk: ArrayLike | None = None,
    base: float | None = None,
    axis: int | None = 0,
    *,
    nan_policy: str = "propagate",
    keepdims: bool = False,
) -> Any:  # noqa: ANN401
    """The entropy of the weights ``pk``, or their K-L divergence from ``qk``, as ``scipy.stats.entropy``.

    Each is first divided by its total along ``axis``. A NaN is always an error, and cannot be omitted.
    """
    refuse_masked(base=base, axis=axis, keepdims=keepdims)
    if nan_policy not in ("propagate", "raise"):
        raise ValueError(f'nan_policy must be "propagate" or "raise", not {nan_policy!r}')
    given = [_weights(pk, "pk")] if qk is None else [_weights(pk, "pk"), _weights(qk, "qk")]
    return _along(_native.entropy, given, axis, keepdims, _nats_in(base))


def _have_same_outcomes(p: Array, q: Array, axis: int | None) -> bool:
    """Whether ``axis`` is the same axis of both, and broadcasting would stretch neither along it.

    SciPy divides by the totals before it broadcasts, so otherwise it measures something that does not sum to 1.
    """
    if p.shape == q.shape:
        return True
    if axis is not None and p.ndim != q.ndim and 0 <= axis < min(p.ndim, q.ndim):
        return False
    first, second = ((1,) * (max(p.ndim, q.ndim) - x.ndim) + x.shape for x in (p, q))
    if axis is None:
        return first == second
    axis = normalize_axis_index(axis, len(first))
    return first[axis] == second[axis]


def jensenshannon(
    p: ArrayLike, q: ArrayLike, base: float | None = None, *, axis: int | None = 0, keepdims: bool = False
) -> Any:  # noqa: ANN401
    """The Jensen-Shannon distance of two sets of weights, as ``scipy.spatial.distance.jensenshannon``.

    They must be equally long along ``axis``. The other axes broadcast.
    """
    refuse_masked(base=base, axis=axis, keepdims=keepdims)
    first, second = _weights(p, "p"), _weights(q, "q")
    if not _have_same_outcomes(first, second, axis):
        raise ValueError(
            f"p and q must have the same outcomes along axis={axis}, but their shapes are {first.shape} and "
            f"{second.shape}"
        )
    return _along(_native.js_distance, [first, second], axis, keepdims, math.sqrt(_nats_in(base)))


def pairwise_js(x: ArrayLike, y: ArrayLike | None = None) -> Array:
    """The Jensen-Shannon distance of each row of ``x`` from each row of ``y``, or of ``x`` again.

    The result is in double precision, as that of ``scipy.spatial.distance.cdist(x, y, "jensenshannon")``.
    """
    arrays = [_weights(x, "x")] if y is None else [_weights(x, "x"), _weights(y, "y")]
    if any(array.ndim != 2 for array in arrays):
        raise ValueError("x and y must each have two axes, and a row for each distribution")
    arrays = [packed(array, np.result_type(*arrays)) for array in arrays]
    distances = np.empty((len(arrays[0]), len(arrays[-1])))
    _native.js_pairs(arrays[0], arrays[-1], distances)
    return distances
