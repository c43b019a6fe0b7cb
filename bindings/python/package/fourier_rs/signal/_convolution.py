"""Convolution of arrays in their own dtype, and what the compiled ``fftconvolve`` leaves to the package."""

from __future__ import annotations

import numbers
from collections.abc import Iterable
from typing import Any, NoReturn

import numpy as np
from numpy.typing import ArrayLike

from .. import _native
from .._arrays import Array
from ._integers import exactly, is_integral, unrounded
from ._method import scipy_sums_directly


def _check(first: Array, second: Array, mode: str) -> None:
    if first.ndim != second.ndim:
        raise ValueError(f"in1 and in2 should have the same dimensionality, not {first.ndim} and {second.ndim}")
    if mode not in ("full", "same", "valid"):
        raise ValueError(f"acceptable mode flags are 'valid', 'same', or 'full', not {mode!r}")


def _check_valid(first: Array, second: Array, axes: Iterable[int]) -> None:
    excesses = [first.shape[axis] - second.shape[axis] for axis in axes]
    if min(excesses) < 0 < max(excesses):
        raise ValueError(
            "For 'valid' mode, one must be at least as large as the other in every dimension, but the shapes are "
            f"{first.shape} and {second.shape}"
        )


def _product(first: Array, second: Array) -> Any:  # noqa: ANN401
    """Of two scalars. That of integers is exact or an error."""
    if is_integral(first) and is_integral(second):
        return exactly(np.multiply, first.reshape(1), second.reshape(1))[0]
    return first * second


def _degenerate(first: Array, second: Array, mode: str) -> Any:  # noqa: ANN401
    """The convolution of scalars or of an empty array, or the error for ranks that differ or an unknown mode."""
    if not first.ndim and not second.ndim:
        return _product(first, second)
    _check(first, second, mode)
    return np.array([])


def _mismatched(first: Array, second: Array, mode: str, axes: list[int], error: ValueError) -> NoReturn:
    """Raises the compiled part's error in the words that SciPy's users look for, if it is about the shapes."""
    sides = enumerate(zip(first.shape, second.shape, strict=True))
    if any(axis not in axes and n != k and 1 not in (n, k) for axis, (n, k) in sides):
        raise ValueError(f"incompatible shapes for in1 and in2: {first.shape} and {second.shape}")
    if mode == "valid":
        _check_valid(first, second, axes)
    raise error


def _as_integers(first: Array, second: Array, product: Array) -> Array:
    """Where nothing is summed, SciPy multiplies integers in their own type. So do we, if that loses nothing."""
    dtype = np.result_type(first, second)
    fits = dtype.kind != "f" and np.abs(product).max() <= min(np.iinfo(dtype).max, 2**52)
    return product.astype(dtype) if fits else product


_native.converters.update(degenerate=_degenerate, mismatched=_mismatched, product=_as_integers)


def convolve(in1: ArrayLike, in2: ArrayLike, mode: str = "full", method: str = "auto") -> Any:  # noqa: ANN401
    """The convolution of two arrays, as ``scipy.signal.convolve``. Its methods and dtypes are those of ``correlate``."""
    return _in_their_type(unrounded(in1), unrounded(in2), mode, method)


def correlate(in1: ArrayLike, in2: ArrayLike, mode: str = "full", method: str = "auto") -> Any:  # noqa: ANN401
    """The cross-correlation of two arrays, as ``scipy.signal.correlate``.

    ``method`` is "auto", "direct" or "fft". For floats, "auto" sums directly wherever SciPy does. By any method, a NaN
    or an infinity spoils only the outputs whose sums it is in, and integers of up to 1,024 bits give exact integers.
    If one does not fit the arrays' common dtype, that is a ``ValueError``. Arrays of ``object`` hold any.
    """
    second = unrounded(in2)
    mirrored = second[(slice(None, None, -1),) * second.ndim + (...,)]
    return _in_their_type(
        unrounded(in1), np.asarray(mirrored.conj()) if second.dtype.kind == "c" else mirrored, mode, method
    )


def _in_their_type(first: Array, second: Array, mode: str, method: str) -> Any:  # noqa: ANN401
    if not first.ndim and not second.ndim:
        return _product(first, second)
    _check(first, second, mode)
    if not first.size or not second.size:
        raise ValueError(f"an empty array cannot be convolved: the shapes are {first.shape} and {second.shape}")
    if mode == "valid":
        _check_valid(first, second, range(first.ndim))
    if is_integral(first) and is_integral(second):
        # The smaller is the kernel, unless the mode tells the two apart.
        operands = (second, first) if mode != "same" and second.size > first.size else (first, second)
        return exactly(lambda signal, kernel: _native.convolve(signal, kernel, mode, None, method), *operands)
    if any(array.dtype.kind == "O" and any(map(_is_fraction, array.flat)) for array in (first, second)):
        raise TypeError("fractions and decimals cannot be convolved exactly: convert them to floats")
    if method == "auto" and scipy_sums_directly(first, second, mode):
        method = "direct"
    return _native.convolve(first, second, mode, None, method).astype(np.result_type(first, second), copy=False)


def _is_fraction(item: object) -> bool:
    """Whether it is a number that is neither an integer nor a float, so that a float would round it."""
    return isinstance(item, numbers.Number) and not isinstance(item, numbers.Integral | float | complex | np.inexact)
