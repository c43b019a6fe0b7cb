"""Exact convolutions of integers, from convolutions of doubles.

A convolution of doubles can be rounded to the exact sums if its error is under a half. Integers that are too large
for that are split into digits that are not. Each digit of the signal is convolved with each digit of the kernel, and
the results are shifted and added as integers.
"""

import math
import numbers
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .._arrays import Array, as_array

#: The promised error is 20·2⁻⁵³·‖signal‖₂·‖kernel‖₁. It is under a half if the norms' product has so many bits.
_EXACT_BITS = 47
#: The work grows as the square of the integers' length. This is also the range of a double.
_MOST_BITS = 1024


def unrounded(given: ArrayLike) -> Array:
    """As ``as_array``, except that it never rounds a list of integers, as that does with [2**63 + 1, 1]."""
    array = as_array(given)
    if isinstance(given, list | tuple) and array.dtype == np.float64 and array.size and array.max() >= 2.0**63:
        objects = np.asarray(given, dtype=object)
        return objects if is_integral(objects) else array
    return array


def is_integral(array: Array) -> bool:
    if array.dtype.kind == "O":
        return all(isinstance(item, numbers.Integral | np.bool_) for item in array.flat)
    return array.dtype.kind in "biu"


def largest(array: Array) -> int:
    """The greatest absolute value, without its fraction."""
    return max(int(array.max()), -int(array.min()))


def _widened(array: Array) -> Array:
    """In a type that a digit's mask fits."""
    if array.dtype.kind == "O":
        return np.array([int(item) for item in array.flat], dtype=object).reshape(array.shape)
    return array if array.dtype.itemsize == 8 else array.astype(np.int64)


def _digits(array: Array, bits: int, width: int) -> list[tuple[int, Array]]:
    """Each digit's shift, and its values as doubles. Only the top one has a sign."""
    *lower, top = range(0, bits, width)
    array, mask = _widened(array), (1 << width) - 1
    digits = [(shift, (array >> shift) & mask) for shift in lower] + [(top, array >> top)]
    return [(shift, digit.astype(np.float64)) for shift, digit in digits]


def _widths(signal: Array, kernel: Array, bits: list[int]) -> tuple[int, int]:
    """The bits in a digit of each that need the fewest convolutions."""
    spare = _EXACT_BITS - math.ceil(math.log2(math.sqrt(signal.size) * kernel.size))
    if spare < 2:
        raise ValueError("these arrays are too long to correlate exactly: convert them to floats")
    width = min(range(1, spare), key=lambda width: math.ceil(bits[0] / width) * math.ceil(bits[1] / (spare - width)))
    return width, spare - width


def _narrowed(sums: Array, dtype: np.dtype[Any]) -> Array:
    """Booleans add as they do in NumPy, by "or"."""
    if dtype.kind in "iuf":
        # NumPy's common type for `uint64` and a signed integer is `float64`.
        least, most = (-(2**53), 2**53) if dtype.kind == "f" else (np.iinfo(dtype).min, np.iinfo(dtype).max)
        for extreme in (int(sums.min()), int(sums.max())):
            if not least <= extreme <= most:
                remedy = "int64" if -(2**63) <= extreme < 2**63 else "object"
                raise ValueError(
                    f"a sum of {extreme} does not fit {dtype}: convert the arrays to {remedy} or to floats"
                )
    return sums.astype(dtype, copy=False)


def exactly(convolve: Callable[[Array, Array], Array], signal: Array, kernel: Array) -> Array:
    """What ``convolve`` would give with no rounding, in the two arrays' common type. Neither may be empty."""
    dtype, sizes = np.result_type(signal, kernel), [largest(signal), largest(kernel)]
    bits = [max(size.bit_length(), 1) for size in sizes]
    if max(bits) > _MOST_BITS:
        raise ValueError(f"an integer of {max(bits)} bits is over the limit of {_MOST_BITS}")
    if max(bits) <= _EXACT_BITS:
        whole = signal.astype(np.float64), kernel.astype(np.float64)
        if math.sqrt(np.square(whole[0]).sum()) * np.abs(whole[1]).sum() <= 2.0**_EXACT_BITS:
            return _narrowed(np.rint(convolve(*whole)).astype(np.int64), dtype)

    # A partial sum may wrap round in `int64`, which does no harm if the whole sum fits.
    adder = np.int64 if sizes[0] * sizes[1] * min(signal.size, kernel.size) < 2**63 else object
    signal_digits, kernel_digits = map(_digits, (signal, kernel), bits, _widths(signal, kernel, bits))
    terms = (
        np.rint(convolve(samples, taps)).astype(np.int64).astype(adder, copy=False) << (shift + kernel_shift)
        for shift, samples in signal_digits
        for kernel_shift, taps in kernel_digits
    )
    return _narrowed(sum(terms, next(terms)), dtype)
