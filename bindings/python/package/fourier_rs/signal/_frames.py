"""Windows, and the descriptions of frames and of bands that the compiled part reads."""

from collections.abc import Callable
from numbers import Real
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .. import _native
from .._arrays import Array, length, packed

Window = str | tuple[str] | tuple[str, float] | float | Callable[[int], ArrayLike] | ArrayLike

_ALIASES = {
    "ones": "boxcar",
    "rect": "boxcar",
    "rectangular": "boxcar",
    "box": "boxcar",
    "han": "hann",
    "ham": "hamming",
}


class Frames(NamedTuple):
    window: Array
    hop: int
    fft_len: int
    #: What lies beyond the ends of the signal, if the frames are centred.
    pad: str | None

    def widened(self, array: Array) -> Array:
        """The array, in double precision if single precision could not hold the window."""
        if array.dtype.char in "fF" and not 1e-30 < np.abs(self.window).max() < 1e30:
            return array.astype(np.promote_types(array.dtype, np.float64))
        return array


class Bands(NamedTuple):
    rate: float
    fft_len: int
    lowest: float
    highest: float
    htk: bool
    unit_peaks: bool
    #: The power to which each bin's magnitude is raised.
    exponent: float


def weights(window: Window, size: int) -> Array:
    """As ``scipy.signal.get_window`` for the windows that we have. An array must have that size."""
    size = length(size, "window length")
    if isinstance(window, Real):
        window = ("kaiser", float(window))
    if isinstance(window, str):
        window = (window,)
    if isinstance(window, tuple) and isinstance(window[0], str):
        name = window[0].removesuffix("_periodic").removesuffix("_symmetric")
        parameters = np.array(window[1:] or ([0.5] if name == "tukey" else []), np.float64)
        if len(parameters) != (name in ("kaiser", "tukey")):
            raise ValueError(f"the window {window!r} is not known, or has the wrong parameters: pass it as an array")
        return _native.window(_ALIASES.get(name, name), size, parameters.sum(), window[0].endswith("_symmetric"))
    array = np.asarray(window(size) if callable(window) else window)
    if array.shape != (size,):
        raise ValueError(f"the window has shape {array.shape}, and must have {size} weights")
    if array.dtype.kind == "c":
        raise NotImplementedError("a complex window is not supported")
    return packed(array, np.float64)
