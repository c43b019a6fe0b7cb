"""A drop-in for ``scipy.fft``, and a back end for it: ``scipy.fft.register_backend(fourier_rs.fft)``.

Long doubles, lengths over ``MAX_LEN`` and a ``plan`` are errors here. As a back end it leaves them to SciPy, with
the Hankel transforms and the arrays of other libraries than NumPy.
"""

from numpy.fft import fftfreq, fftshift, ifftshift, rfftfreq

from .._as_scipy import (
    dct,
    dctn,
    dst,
    dstn,
    fft,
    fft2,
    fftn,
    hfft,
    hfft2,
    hfftn,
    idct,
    idctn,
    idst,
    idstn,
    ifft,
    ifft2,
    ifftn,
    ihfft,
    ihfft2,
    ihfftn,
    irfft,
    irfft2,
    irfftn,
    rfft,
    rfft2,
    rfftn,
)  # fmt: skip
from ._backend import __ua_domain__, __ua_function__
from ._lengths import next_fast_len, prev_fast_len
from ._workers import get_workers, set_workers

__all__ = [
    "__ua_domain__", "__ua_function__",
    "dct", "dctn", "dst", "dstn", "fft", "fft2", "fftfreq", "fftn", "fftshift", "get_workers", "hfft", "hfft2", "hfftn",
    "idct", "idctn", "idst", "idstn", "ifft", "ifft2", "ifftn", "ifftshift", "ihfft", "ihfft2", "ihfftn",
    "irfft", "irfft2", "irfftn", "next_fast_len", "prev_fast_len", "rfft", "rfft2", "rfftfreq", "rfftn", "set_workers",
]  # fmt: skip
