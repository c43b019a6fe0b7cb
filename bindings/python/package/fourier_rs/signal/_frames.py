"""Windows, and the description of frames that the compiled part reads."""

import importlib
from collections.abc import Callable
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .. import _native
from .._arrays import Array, as_array, length, packed

Window = str | tuple[Any, ...] | float | Callable[[int], ArrayLike] | ArrayLike

#: A window that the compiled part makes: its name and parameter, whether it is symmetric, and its length.
Named = tuple[str, float, bool, int]

_PLAIN = ("bartlett", "blackman", "blackmanharris", "boxcar", "cosine", "flattop", "hamming", "hann")
_ALIASES = {
    "box": "boxcar",
    "ones": "boxcar",
    "rect": "boxcar",
    "rectangular": "boxcar",
    "ham": "hamming",
    "han": "hann",
}
#: For each name, those of the compiled part: a name and a parameter.
_OURS = {name: (name, 0.0) for name in _PLAIN} | {alias: (name, 0.0) for alias, name in _ALIASES.items()}
_OURS_WITH_A_PARAMETER = {"kaiser": None, "tukey": 0.5}


class Frames(NamedTuple):
    window: Named | Array
    hop: int
    fft_len: int
    #: What lies beyond the ends of the signal, if the frames are centred.
    pad: str | None

    def widened(self, array: Array) -> Array:
        """The array, in double precision if single precision could not hold the window."""
        if type(self.window) is tuple or array.dtype.char not in "efF" or 1e-30 < np.abs(self.window).max() < 1e30:
            return array
        return array.astype(np.promote_types(array.dtype, np.float64))


def is_named(window: object) -> bool:
    return isinstance(window, str | Real) or (isinstance(window, tuple) and bool(window) and isinstance(window[0], str))


def described(window: Window, size: int, *, symmetric: bool = False) -> Named | Array:
    """Any window of ``scipy.signal.get_window``, or an array of that size, or a function that gives one."""
    size = length(size, "window length")
    if type(window) is str and window in _OURS:
        return *_OURS[window], symmetric, size
    if not is_named(window):
        array = as_array(window(size) if callable(window) else window)
        if array.shape != (size,):
            raise ValueError(f"the window has shape {array.shape}, and must have {size} weights")
        return packed(array, np.complex128 if array.dtype.kind == "c" else np.float64)

    full, *parameters = (
        window if isinstance(window, tuple) else (window,) if isinstance(window, str) else ("kaiser", window)
    )
    name = full.removesuffix("_periodic") if full.endswith("_periodic") else full.removesuffix("_symmetric")
    is_symmetric = symmetric if name == full else full.endswith("_symmetric")
    if name in _OURS and not parameters:
        return *_OURS[name], is_symmetric, size
    if name in _OURS_WITH_A_PARAMETER and len(parameters) < 2:
        parameter = parameters[0] if parameters else _OURS_WITH_A_PARAMETER[name]
        if isinstance(parameter, Real):
            return name, float(parameter), is_symmetric, size
    try:
        others = importlib.import_module("scipy.signal.windows")
    except ImportError:
        raise ValueError(f"the window {window!r} needs SciPy: install that, or pass the window as an array") from None
    return packed(others.get_window(window, size, not symmetric), np.float64)


def weights(window: Named | Array) -> Array:
    return _native.window(window) if isinstance(window, tuple) else window
