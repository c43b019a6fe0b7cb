"""What SciPy's transforms and NumPy's have in common."""

import functools
from collections.abc import Callable, Sequence
from typing import TypeVar, cast

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import Array, complex_type, floats, length, resized
from ._native import Shortcut, Transform

Function = TypeVar("Function", bound=Callable[..., Array])

WHOLE, TO_HALF, FROM_HALF = "whole", "to half", "from half"


class Job:
    """One kind of transform, in one direction. Its family is one of those above, or is such as ``"dct2"``."""

    __slots__ = ("dtypes", "family", "inverse", "run", "transform")

    def __init__(
        self, family: str, *, inverse: bool = False, orthogonalize: bool | None = None, keeps_order: bool = False
    ) -> None:
        self.family, self.inverse = family, inverse
        self.transform = Transform(family, inverse, orthogonalize, keeps_order)
        self.run = self.transform.run
        codes = {WHOLE: "fdFD", FROM_HALF: "FD" if inverse else ""}.get(family, "fd")
        #: Those that need no converting.
        self.dtypes = frozenset(map(np.dtype, codes))

    def converted(self, x: ArrayLike) -> Array:
        array = floats(x)
        if self.family == TO_HALF and array.dtype.kind == "c":
            raise TypeError("x must be a real sequence")
        if self.family != FROM_HALF:
            return array
        return array.astype(complex_type(array), copy=False)

    def resized(self, array: Array, lens: Sequence[int], axes: Sequence[int]) -> Array:
        """The input for a signal of these lengths."""
        lens = [length(n) for n in lens]
        if self.family == FROM_HALF:
            lens[-1] = lens[-1] // 2 + 1
        return resized(array, lens, axes)

    def with_shortcut(self, function: Function) -> Function:
        """For a function that, given only an array, does this job along its last axis."""
        if not self.dtypes:
            return function
        return cast(Function, functools.update_wrapper(Shortcut(function, self.transform), function))


def published(function: Function, module: str, name: str, doc: str) -> Function:
    """Names a function that was made by another, so that it prints and pickles as any other does."""
    function.__module__, function.__doc__ = module, doc
    function.__name__ = function.__qualname__ = name
    return function
