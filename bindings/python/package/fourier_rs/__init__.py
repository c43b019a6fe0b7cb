"""Fast Fourier transforms and information measures, as drop-ins for SciPy's and NumPy's.

``fft`` stands for ``scipy.fft``, and ``numpy_fft`` for ``numpy.fft``. ``signal`` has convolution, resampling and
spectrograms, and ``divergence`` has entropies and the comparison of logits.
"""

import os

from . import divergence, fft, numpy_fft, signal
from ._native import MAX_LEN, LengthError, PrecisionError, __version__, clear_cache

__all__ = [
    "MAX_LEN",
    "LengthError",
    "PrecisionError",
    "__version__",
    "clear_cache",
    "divergence",
    "fft",
    "numpy_fft",
    "signal",
]

if hasattr(os, "register_at_fork"):
    # Another thread may have been using a plan, and holding one of its locks.
    os.register_at_fork(after_in_child=clear_cache)
