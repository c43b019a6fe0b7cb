"""A drop-in for ``numpy.fft``. Long doubles, and lengths over ``MAX_LEN``, are errors.

An array with an ``__array_function__`` of its own, such as a quantity with a unit, gets the call as it does from NumPy.
"""

import numpy as np
from numpy.fft import fftfreq, fftshift, ifftshift, rfftfreq

from . import _native
from ._as_numpy import fft, fft2, fftn, hfft, ifft, ifft2, ifftn, ihfft, irfft, irfft2, irfftn, rfft, rfft2, rfftn

__all__ = [
    "fft", "fft2", "fftfreq", "fftn", "fftshift", "hfft", "ifft", "ifft2", "ifftn", "ifftshift", "ihfft",
    "irfft", "irfft2", "irfftn", "rfft", "rfft2", "rfftfreq", "rfftn",
]  # fmt: skip


def _overridden(name: str, a: object, lens: object, along: object, norm: object, out: object) -> list[object]:
    """The result of NumPy's own function, which is the one that an override looks for, if ``a`` or ``out`` has one.

    Only the arguments that differ from their defaults are passed, since an override may lack the others.
    """
    plain = np.ndarray.__array_function__
    if all(getattr(type(argument), "__array_function__", plain) is plain for argument in (a, out)):
        return []
    names, default = {"2": (("s", "axes"), (-2, -1)), "n": (("s", "axes"), None)}.get(name[-1], (("n", "axis"), -1))
    arguments = {key: value for key, value in {names[0]: lens, "norm": norm, "out": out}.items() if value is not None}
    if not (type(along) is type(default) and along == default):
        arguments[names[1]] = along
    return [getattr(np.fft, name)(a, **arguments)]


_native.converters["overridden"] = _overridden
