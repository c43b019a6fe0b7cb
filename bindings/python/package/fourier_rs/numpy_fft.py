"""A drop-in for ``numpy.fft``. Long doubles, and lengths over ``MAX_LEN``, are errors.

An array with an ``__array_function__`` of its own, such as a quantity with a unit, gets the call as it does from NumPy.
"""

from __future__ import annotations

import warnings
from collections.abc import Callable, Sequence
from typing import Protocol

import numpy as np
from numpy.fft import fftfreq, fftshift, ifftshift, rfftfreq
from numpy.lib.array_utils import normalize_axis_index
from numpy.typing import ArrayLike

from ._arrays import Array
from ._jobs import FROM_HALF, TO_HALF, WHOLE, Job, published

__all__ = [
    "fft", "fft2", "fftfreq", "fftn", "fftshift", "hfft", "ifft", "ifft2", "ifftn", "ifftshift", "ihfft",
    "irfft", "irfft2", "irfftn", "rfft", "rfft2", "rfftfreq", "rfftn",
]  # fmt: skip

_DOC = """{what}, along {where}.

``{lens}`` cuts or pads the signal. ``norm`` is "backward", "ortho" or "forward". The result goes to ``out`` if that
is given, which may be the input. All are as for ``numpy.fft.{name}``.
"""

Integers = Sequence[int] | None


class OfOneAxis(Protocol):
    def __call__(
        self, a: ArrayLike, n: int | None = None, axis: int = -1, norm: str | None = None, out: Array | None = None
    ) -> Array: ...


class OfAxes(Protocol):
    def __call__(
        self, a: ArrayLike, s: Integers = None, axes: Integers = ..., norm: str | None = None, out: Array | None = None
    ) -> Array: ...


def _overrides(argument: object) -> bool:
    """Whether its type takes over NumPy's functions."""
    plain = np.ndarray.__array_function__
    return getattr(type(argument), "__array_function__", plain) is not plain


def _by_numpy(function: Callable[..., Array], a: ArrayLike, **arguments: tuple[object, object]) -> Array:
    """Each argument comes with its default. Only those that differ are passed, since an override may lack the others.

    The call has to be NumPy's own, because that is the function that an override looks for.
    """
    return function(a, **{name: value for name, (value, default) in arguments.items() if value is not default})


def _as_precise_as(out: object, a: Array) -> Array:
    """NumPy works in the precision of ``out``, if that is the greater."""
    if isinstance(out, np.ndarray) and out.dtype.char in "dDgG" and a.dtype.char in "efF":
        return a.astype(np.promote_types(a.dtype, np.float64))
    return a


def _run(
    job: Job, a: Array, lens: Sequence[int] | None, axes: tuple[int, ...], norm: str | None, out: Array | None
) -> Array:
    """With no ``lens``, the array's own count."""
    array = a
    if a.dtype not in job.dtypes:
        if a.dtype.kind not in "biufc":
            raise TypeError(f"an array of {a.dtype} has no Fourier transform")
        array = job.converted(a)
    if lens is not None or not a.size:
        if min(lens or [a.shape[axis] for axis in axes]) < 1:
            raise ValueError("Invalid number of FFT data points specified: each length must be at least 1")
        array = array if lens is None else job.resized(array, lens, axes)
    result = job.run(array, axes, None if lens is None else lens[-1], norm, 1, out if type(out) is np.ndarray else None)
    if out is None:
        is_half = job.family == FROM_HALF and a.dtype.char == "e" and len(axes) == 1
        return result.astype(np.float16) if is_half else result
    if result is out:
        return out
    if result.shape != getattr(out, "shape", result.shape):
        raise ValueError(f"the output array has wrong shape: {out.shape}, and not {result.shape}")
    # NumPy's transforms are ufuncs. Copying by one lets a subclass do the same as for those, such as clear its mask.
    return np.positive(result, out=out)


def _of_one_axis(job: Job, name: str, what: str) -> OfOneAxis:
    theirs = getattr(np.fft, name)

    def function(
        a: ArrayLike, n: int | None = None, axis: int = -1, norm: str | None = None, out: Array | None = None
    ) -> Array:
        if (type(a) is not np.ndarray and _overrides(a)) or (out is not None and _overrides(out)):
            return _by_numpy(theirs, a, n=(n, None), axis=(axis, -1), norm=(norm, None), out=(out, None))
        array = np.asarray(a) if out is None else _as_precise_as(out, np.asarray(a))
        return _run(job, array, None if n is None else (n,), (axis,), norm, out)

    doc = _DOC.format(what=what, where="one axis", lens="n", name=name)
    return job.with_shortcut(published(function, __name__, name, doc))


def _lens_and_axes(
    job: Job, a: Array, s: Sequence[int | None] | None, axes: Integers
) -> tuple[list[int], tuple[int, ...]]:
    if s is not None and axes is None:
        warnings.warn("`axes` should not be `None` if `s` is given", DeprecationWarning, stacklevel=3)
    if s is not None and None in s:
        warnings.warn(
            "passing an array containing `None` values to `s` is deprecated", DeprecationWarning, stacklevel=3
        )
    given = range(-(a.ndim if s is None else len(s)), 0) if axes is None else axes
    chosen = tuple(normalize_axis_index(axis, a.ndim) for axis in given)
    wanted = [None] * len(chosen) if s is None else list(s)
    if len(wanted) != len(chosen):
        raise ValueError("s and axes have different lengths")
    lens = [a.shape[axis] if n is None or n == -1 else n for n, axis in zip(wanted, chosen, strict=True)]
    if job.family == FROM_HALF and wanted[-1] is None:
        lens[-1] = 2 * (lens[-1] - 1)
    return lens, chosen


def _of_axes(job: Job, name: str, what: str, default_axes: Integers) -> OfAxes:
    whole, theirs = Job(WHOLE, inverse=job.inverse, keeps_order=True), getattr(np.fft, name)

    def function(
        a: ArrayLike,
        s: Integers = None,
        axes: Integers = default_axes,
        norm: str | None = None,
        out: Array | None = None,
    ) -> Array:
        if (type(a) is not np.ndarray and _overrides(a)) or (out is not None and _overrides(out)):
            return _by_numpy(theirs, a, s=(s, None), axes=(axes, default_axes), norm=(norm, None), out=(out, None))
        array = np.asarray(a)
        lens, chosen = _lens_and_axes(job, array, s, axes)
        if not chosen:
            if job.family != WHOLE:
                raise IndexError("a real transform needs an axis")
            return array
        if out is not None:
            array = _as_precise_as(out, array)
        if len(set(chosen)) == len(chosen):
            return _run(job, array, lens, chosen, norm, out)
        # An axis that is listed twice is transformed twice.
        steps = list(zip([whole] * (len(chosen) - 1) + [job], lens, chosen, strict=True))
        for left, (step, n, axis) in enumerate(steps if job.family == FROM_HALF else steps[::-1], 1 - len(steps)):
            array = _run(step, array, (n,), (axis,), norm, None if left else out)
        return array

    where = "the last two axes or those given" if default_axes else "all the axes or those given"
    return published(function, __name__, name, _DOC.format(what=what, where=where, lens="s", name=name))


def _functions(family: str, name: str, what: str) -> tuple[OfOneAxis, OfAxes, OfAxes]:
    job = Job(family, inverse=name[0] == "i", keeps_order=True)
    return (
        _of_one_axis(job, name, what),
        _of_axes(job, name + "2", what, (-2, -1)),
        _of_axes(job, name + "n", what, None),
    )


fft, fft2, fftn = _functions(WHOLE, "fft", "The discrete Fourier transform")
ifft, ifft2, ifftn = _functions(WHOLE, "ifft", "The inverse Fourier transform")
rfft, rfft2, rfftn = _functions(TO_HALF, "rfft", "The first half of the spectrum of reals")
irfft, irfft2, irfftn = _functions(FROM_HALF, "irfft", "The reals that have this half spectrum")
hfft = _of_one_axis(
    Job(FROM_HALF, keeps_order=True), "hfft", "The real spectrum of a Hermitian signal, from half of it"
)
ihfft = _of_one_axis(
    Job(TO_HALF, inverse=True, keeps_order=True), "ihfft", "Half of the signal with this real spectrum"
)
