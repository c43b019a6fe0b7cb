"""What ``scipy.fft.register_backend`` looks for."""

import sys
from collections.abc import Callable
from typing import Any

import numpy as np

from .._native import LengthError, PrecisionError
from ._workers import get_workers, set_workers

__ua_domain__ = "numpy.scipy.fft"

#: What marks an array of another library, such as PyTorch, CuPy, JAX or Dask.
_PROTOCOLS = ("__array_namespace__", "__array_function__", "__dlpack__", "__cuda_array_interface__")


def _is_foreign(x: object) -> bool:
    """SciPy may have to answer such an array with one of the same library, on the same device."""
    return not isinstance(x, np.ndarray | np.generic) and any(hasattr(type(x), name) for name in _PROTOCOLS)


def __ua_function__(method: Callable[..., object], args: tuple[Any, ...], kwargs: dict[str, Any]) -> object:
    """Takes a call of ``scipy.fft``'s, or declines it with ``NotImplemented``."""
    function = getattr(sys.modules["fourier_rs.fft"], method.__name__, None)
    if function is None or kwargs.get("plan") is not None:
        return NotImplemented
    x = args[0] if args else kwargs.get("x")
    if type(x) is not np.ndarray and _is_foreign(x):
        return NotImplemented
    workers = sys.modules["scipy.fft"].get_workers()
    try:
        if workers == get_workers():
            return function(*args, **kwargs)
        with set_workers(workers):
            return function(*args, **kwargs)
    except (PrecisionError, LengthError):
        return NotImplemented
