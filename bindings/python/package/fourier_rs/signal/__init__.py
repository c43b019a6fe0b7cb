"""Drop-ins for some of ``scipy.signal`` and of librosa, and a filter for streams.

Where librosa raises its own ``ParameterError``, these raise ``ValueError``.
"""

from .._native import fftconvolve, oaconvolve
from ._convolution import convolve, correlate
from ._filter import Filter
from ._mel import mel, melspectrogram, mfcc, power_to_db
from ._resampling import resample, resample_poly
from ._spectra import czt, hilbert, zoom_fft
from ._stft import istft, stft
from ._welch import coherence, csd, periodogram, spectrogram, welch

__all__ = [
    "Filter", "coherence", "convolve", "correlate", "csd", "czt", "fftconvolve", "hilbert", "istft", "mel",
    "melspectrogram", "mfcc", "oaconvolve", "periodogram", "power_to_db", "resample", "resample_poly", "spectrogram",
    "stft", "welch", "zoom_fft",
]  # fmt: skip

# A pickle of one then imports this module.
fftconvolve.__module__ = oaconvolve.__module__ = __name__
