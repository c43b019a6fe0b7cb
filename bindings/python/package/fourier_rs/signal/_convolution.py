"""Convolution of arrays, and of streams."""

from __future__ import annotations

import functools
import numbers
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .. import _native
from .._arrays import Array, floats, length, packed
from ..fft._axes import Integers, lens_and_axes
from ._integers import as_array, exactly, is_integral
from ._method import scipy_sums_directly


def _check(first: Array, second: Array, mode: str) -> None:
    if first.ndim != second.ndim:
        raise ValueError(f"in1 and in2 must have the same dimensionality, not {first.ndim} and {second.ndim}")
    if mode not in ("full", "same", "valid"):
        raise ValueError(f'mode must be "full", "same" or "valid", not {mode!r}')


def _signal_and_kernel(first: Array, second: Array, mode: str) -> tuple[Array, Array]:
    """The smaller is the kernel, unless the mode tells the two apart."""
    return (second, first) if mode != "same" and second.size > first.size else (first, second)


def _convolve(signal: Array, kernel: Array, axes: tuple[int, ...], mode: str, method: str) -> Array:
    signal, kernel = floats(signal), floats(kernel)
    dtype = np.result_type(signal, kernel)
    return _native.convolve(packed(signal, dtype), packed(kernel, dtype), axes, mode, method)


def _product(first: Array, second: Array) -> Any:  # noqa: ANN401
    """Of two scalars. That of integers is exact or an error."""
    if is_integral(first) and is_integral(second):
        return exactly(np.multiply, first.reshape(1), second.reshape(1))[0]
    return first * second


def fftconvolve(in1: ArrayLike, in2: ArrayLike, mode: str = "full", axes: Integers = None) -> Any:  # noqa: ANN401
    """The convolution of two arrays along ``axes``, as ``scipy.signal.fftconvolve``.

    ``mode`` is "full", "same" or "valid". Along any other axis the two are broadcast, whatever the mode. A short kernel
    is summed directly, where that is faster. A NaN or an infinity spoils only the outputs whose sums it is in.
    """
    first, second = np.asarray(in1), np.asarray(in2)
    if not first.ndim and not second.ndim:
        return _product(first, second)
    _check(first, second, mode)
    if not first.size or not second.size:
        return np.array([])
    _, chosen = lens_and_axes(first, None, axes)
    if not chosen:
        raise ValueError("when provided, axes cannot be empty")
    return _convolve(*_signal_and_kernel(first, second, mode), chosen, mode, "auto")


def correlate(in1: ArrayLike, in2: ArrayLike, mode: str = "full", method: str = "auto") -> Any:  # noqa: ANN401
    """The cross-correlation of two arrays, as ``scipy.signal.correlate``.

    ``method`` is "auto", "direct" or "fft". For floats, "auto" sums directly wherever SciPy does. By any method, a NaN
    or an infinity spoils only the outputs whose sums it is in, and integers of up to 1,024 bits give exact integers.
    If one does not fit the arrays' common dtype, that is a ``ValueError``. Arrays of ``object`` hold any.
    """
    first, second = as_array(in1), as_array(in2)
    if not first.ndim and not second.ndim:
        return _product(first, second if is_integral(second) else np.asarray(second.conj()))
    _check(first, second, mode)
    if not first.size or not second.size:
        raise ValueError(f"an empty array has no correlation: the shapes are {first.shape} and {second.shape}")
    excesses = [n - k for n, k in zip(first.shape, second.shape, strict=True)]
    if mode == "valid" and min(excesses) < 0 < max(excesses):
        raise ValueError(
            f'for "valid", one of {first.shape} and {second.shape} must be at least as large on every axis'
        )
    mirrored = np.flip(second.conj() if second.dtype.kind == "c" else second)
    operands = _signal_and_kernel(first, mirrored, mode)
    convolve = functools.partial(_convolve, axes=tuple(range(first.ndim)), mode=mode, method=method)
    if is_integral(first) and is_integral(second):
        return exactly(convolve, *operands)
    if any(array.dtype.kind == "O" and any(map(_is_fraction, array.flat)) for array in operands):
        raise TypeError("fractions and decimals cannot be correlated exactly: convert them to floats")
    if method == "auto" and scipy_sums_directly(first, second, mode):
        method = "direct"
    return convolve(*operands, method=method).astype(np.result_type(first, second), copy=False)


def _is_fraction(item: object) -> bool:
    """Whether it is a number that is neither an integer nor a float, so that a float would round it."""
    return isinstance(item, numbers.Number) and not isinstance(item, numbers.Integral | float | complex | np.inexact)


def _samples(given: ArrayLike, dtype: np.dtype[Any]) -> Array:
    array = floats(given)
    if array.ndim != 1:
        raise ValueError(f"a filter's kernel and blocks must have one axis, not shape {array.shape}")
    return packed(array.astype(dtype, casting="same_kind", copy=False))


class Filter:
    """Convolves a stream with a kernel, a block at a time, and adds no delay.

    It works in the common dtype of the kernel and the first block. Later blocks and kernels are converted to that.
    Blocks of any length are taken, and ``max_block`` is the length that the work is planned for. Only one thread may
    use a filter at a time.
    """

    def __init__(self, kernel: ArrayLike, max_block: int = 1024) -> None:
        taps = floats(kernel)
        self._dtype, self._max_block = taps.dtype, length(max_block, "max_block")
        self._filter = _native.Filter(_samples(taps, self._dtype), self._max_block)
        #: Until the first block: the first kernel and the last two that were swapped in, each with its fade.
        self._kernels: list[tuple[Array, int | None]] = [(taps.copy(), None)]

    def _begin(self, block: Array) -> None:
        """Makes the filter again in a wider dtype, if its first block needs that."""
        samples = floats(block)
        if samples.ndim != 1 or not samples.size:
            return
        dtype = np.result_type(self._dtype, block.dtype if block.dtype.kind in "biu" else samples.dtype)
        if dtype != self._dtype:
            wider = _native.Filter(_samples(self._kernels[0][0], dtype), self._max_block)
            for kernel, fade in self._kernels[1:]:
                wider.swap(_samples(kernel, dtype), fade or 0)
                if fade is None:
                    wider.reset()
            self._dtype, self._filter = dtype, wider
        self._kernels = []

    def _end_fade(self) -> None:
        """Notes that the last of the kernels is in use, which a fade of ``None`` stands for."""
        if self._kernels:
            self._kernels[-1] = (self._kernels[-1][0], None)

    def process(self, block: ArrayLike) -> Array:
        """The next samples of the filtered stream: as many as there are in ``block``."""
        if self._kernels:
            self._begin(np.asarray(block))
        samples = _samples(block, self._dtype)
        filtered = np.empty_like(samples)
        self._filter.process(samples, filtered)
        return filtered

    def swap(self, kernel: ArrayLike, fade: int = 0) -> None:
        """Changes to a kernel that is no longer than the first, and keeps the stream's history.

        After ``swap_delay`` samples, the output moves from the old kernel's to the new one's over ``fade`` more.
        """
        if fade < 0:
            raise ValueError(f"fade must be at least 0, not {fade}")
        self._filter.swap(_samples(kernel, self._dtype), fade)
        if self._kernels:
            self._end_fade()
            self._kernels[1:] = [*self._kernels[1:][-1:], (floats(kernel).copy(), fade)]

    @property
    def swap_delay(self) -> int:
        """The samples from a ``swap`` to the start of its fade."""
        return self._filter.swap_delay()

    def reset(self) -> None:
        """Forgets the stream so far."""
        self._filter.reset()
        self._end_fade()
