"""Where SciPy's ``correlate`` sums directly by default.

A direct sum keeps small outputs right beside a huge sample, which a transform does not, and programs that were written
for SciPy depend on that. The numbers are those of ``scipy.signal.choose_conv_method``, and the tests compare the two.
"""

import math

import numpy as np

from .._arrays import Array
from ._integers import largest

#: For each mode, SciPy's seconds for one step of a transform and for one product, and its head start for the sum.
_OF_SEQUENCES = {
    "full": (1.7649070e-9, 2.1414831e-10, 1e-3),
    "same": (3.2646654e-9, 2.8478277e-10, 1e-3),
    "valid": (1.89095737e-9, 2.1364985e-10, 1e-3),
}
_OF_SAME_WITH_A_LONGER_KERNEL = (3.21635404e-9, 1.1773253e-8, 1e-5)
_OF_ARRAYS = {
    "full": (1.99817e-9, 1.66174e-8, 1e-4),
    "same": (2.04735e-9, 1.55367e-8, 1e-4),
    "valid": (1.85927e-9, 2.11242e-8, 1e-4),
}


def _has_large_integers(first: Array, second: Array) -> bool:
    """Whether either has integers, and a sum could pass 2⁵²."""
    if first.dtype.kind not in "iu" and second.dtype.kind not in "iu":
        return False
    integers, others = (first, second) if first.dtype.kind in "iu" else (second, first)
    return 2**52 <= largest(integers) * float(np.abs(others).max()) * min(first.size, second.size) < math.inf


def scipy_sums_directly(first: Array, second: Array, mode: str) -> bool:
    if "O" in (first.dtype.kind, second.dtype.kind) or _has_large_integers(first, second):
        return True
    sides = list(zip(first.shape, second.shape, strict=True))
    points = math.prod(n + k - 1 for n, k in sides)
    step, product, head_start = (_OF_SEQUENCES if first.ndim == 1 else _OF_ARRAYS)[mode]
    products = first.size * second.size
    if mode == "valid":
        products = min(first.size, second.size) * math.prod(abs(n - k) + 1 for n, k in sides)
    elif mode == "full" and first.ndim > 1:
        products = min(first.size, second.size) * points
    elif mode == "same" and first.ndim == 1:
        if second.size > first.size:
            step, product, head_start = _OF_SAME_WITH_A_LONGER_KERNEL
        else:
            products -= second.size**2 // 4
    return product * products - head_start <= step * 3 * points * math.log(points)
