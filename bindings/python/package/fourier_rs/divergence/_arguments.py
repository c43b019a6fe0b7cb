"""What weights and logits share on their way to plain arrays."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from .._arrays import BFLOAT16, Array, as_stored, floats


def _is_masked(x: object, depth: int) -> bool:
    """Looks that many levels into nested lists, since NumPy drops the masks of the arrays that it joins."""
    if isinstance(x, Sequence) and not isinstance(x, str | memoryview):
        return depth > 0 and any(_is_masked(item, depth - 1) for item in x)
    array = as_stored(x)
    # Plain arrays need not pay for the import of ``numpy.ma``.
    return type(array) is not np.ndarray and bool(np.ma.is_masked(array))


def unmasked(x: ArrayLike, name: str, remedy: str) -> Array:
    """As ``np.asarray``, but it refuses to drop a mask that hides anything."""
    if type(x) is np.ndarray:
        return x
    array = as_stored(x)
    # A masked number in a list becomes NaN or an error, unless it is a boolean.
    depth = array.ndim if array.dtype == bool else array.ndim - 1
    if _is_masked(x if isinstance(x, Sequence) else array, depth):
        raise ValueError(f"{name} has masked elements, which are not supported: {remedy}")
    return np.asarray(array)


def refuse_masked(name: str, value: object) -> None:
    """For a single value, whose mask ``int`` and ``bool`` would drop."""
    if isinstance(value, np.ndarray):
        unmasked(value, name, "pass a plain value")


def reals(array: Array) -> Array:
    """In a type of floating point that the compiled part takes."""
    if array.dtype == BFLOAT16 or (array.dtype.isnative and array.dtype.type.__name__ in ("float16", "bfloat16")):
        return array
    if (array := floats(array)).dtype.kind == "c":
        raise TypeError("weights and logits must be real")
    return array
