"""From what people pass to the arrays that the compiled part takes."""

import operator
from collections.abc import Sequence
from typing import Any, SupportsIndex

import numpy as np
from numpy.lib.array_utils import normalize_axis_index
from numpy.typing import ArrayLike, DTypeLike, NDArray

from ._native import MAX_LEN, LengthError

Array = NDArray[Any]


class PrecisionError(TypeError):
    """An array has long doubles, which there are no transforms of."""

    __module__ = "fourier_rs"


def floats(x: ArrayLike) -> Array:
    """In single or double precision and this machine's byte order. It is copied only if it is not so already."""
    array = np.asarray(x)
    kind, size = array.dtype.kind, array.dtype.itemsize
    if kind not in "fc":
        return array.astype(np.float64)
    if size > (8 if kind == "f" else 16):
        raise PrecisionError(f"{array.dtype} is not supported: convert it to double precision first")
    return array.astype(f"{kind}{max(size, 4)}", copy=False)


def complex_type(array: Array) -> np.dtype[Any]:
    return np.promote_types(array.dtype, np.complex64)


def packed(array: ArrayLike, dtype: DTypeLike | None = None) -> Array:
    """Row-major and aligned."""
    return np.require(array, dtype, ("C", "A", "E"))


def rows(array: Array, axis: int, dtype: DTypeLike | None = None) -> Array:
    """Packed, with that axis last."""
    return packed(np.moveaxis(array, axis, -1), dtype)


def length(n: SupportsIndex, name: str = "number of data points") -> int:
    """Refuses a length before any memory is taken for it."""
    n = operator.index(n)
    if n < 1:
        raise ValueError(f"invalid {name} ({n}) specified")
    if n > MAX_LEN:
        raise LengthError(f"a {name} of {n} is over the limit of {MAX_LEN}")
    return n


def resized(array: Array, lens: Sequence[int], axes: Sequence[int]) -> Array:
    """Cut short, or padded with zeros, along those axes."""
    shape = list(array.shape)
    for n, axis in zip(lens, axes, strict=True):
        shape[normalize_axis_index(axis, array.ndim)] = n
    if tuple(shape) == array.shape:
        return array
    kept = array[tuple(map(slice, shape))]
    if kept.shape == tuple(shape):
        return kept
    padded = np.zeros_like(kept, shape=shape)
    padded[tuple(map(slice, kept.shape))] = kept
    return padded
