"""From what people pass to the arrays that the compiled part takes."""

import operator
from collections.abc import Sequence
from typing import Any, SupportsIndex

import numpy as np
from numpy.lib.array_utils import normalize_axis_index
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _native
from ._native import MAX_LEN, LengthError, PrecisionError

Array = NDArray[Any]

#: Stands for the type that NumPy lacks.
BFLOAT16 = np.dtype([("bfloat16", np.uint16)])


class _Relabelled:
    """A tensor that offers any ``bfloat16`` to NumPy as ``uint16``."""

    def __init__(self, tensor: Any) -> None:  # noqa: ANN401
        self.tensor, self.is_bfloat16, self.__dlpack_device__ = tensor, False, tensor.__dlpack_device__

    def __dlpack__(self, **options: object) -> Any:  # noqa: ANN401
        capsule = self.tensor.__dlpack__(**options)
        self.is_bfloat16 = _native.relabel_bfloat16(capsule)
        return capsule


def as_stored(x: object) -> Array:
    """As ``numpy.asanyarray``, but it also takes tensors by DLPack, and gives those of ``bfloat16`` as ``BFLOAT16``."""
    if not hasattr(x, "__dlpack__"):
        return np.asanyarray(x)
    if hasattr(x, "__array__"):
        try:
            return np.asanyarray(x)
        except TypeError:
            # This is how PyTorch refuses a type that NumPy lacks.
            if "bfloat16" not in str(getattr(x, "dtype", "")):
                raise
    tensor = _Relabelled(x)
    array = np.from_dlpack(tensor)
    return array.view(BFLOAT16) if tensor.is_bfloat16 else array


def as_array(x: object) -> Array:
    """NumPy's own array, for that of any library. ``bfloat16`` that comes by DLPack becomes ``float32``."""
    return x if type(x) is np.ndarray else numeric(np.asarray(as_stored(x)))


def numeric(array: Array) -> Array:
    """With ``BFLOAT16`` as ``float32``."""
    if array.dtype != BFLOAT16:
        return array
    return np.asarray(array.view(np.uint16).astype(np.uint32) << 16).view(np.float32)


def floats(x: ArrayLike) -> Array:
    """In single or double precision and this machine's byte order. It is copied only if it is not so already."""
    array = as_array(x)
    if array.dtype.char in "fdFD" and array.dtype.isnative:
        return array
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


def length(n: SupportsIndex, name: str = "number of data points") -> int:
    """Refuses a length before any memory is taken for it."""
    n = operator.index(n)
    if n < 1:
        raise ValueError(f"invalid {name} ({n}) specified: it must be a positive integer")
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


def _delivered(result: Array, out: Array) -> Array:
    """Copies a transform's result to an ``out`` that it could not be written to."""
    if result.shape != getattr(out, "shape", result.shape):
        raise ValueError(f"the output array has wrong shape: {out.shape}, and not {result.shape}")
    # NumPy's transforms are ufuncs. Copying by one lets a subclass do the same as for those, such as clear its mask.
    return np.positive(result, out=out)


_native.converters.update(array=as_array, out=_delivered)
