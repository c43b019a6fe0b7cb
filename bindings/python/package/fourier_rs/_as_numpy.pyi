"""The compiled functions of ``numpy_fft``."""

from collections.abc import Sequence

from numpy.typing import ArrayLike

from ._arrays import Array

def fft(
    a: ArrayLike, n: int | None = None, axis: int = -1, norm: str | None = None, out: Array | None = None
) -> Array: ...
def fftn(
    a: ArrayLike,
    s: Sequence[int] | None = None,
    axes: Sequence[int] | None = ...,
    norm: str | None = None,
    out: Array | None = None,
) -> Array: ...

ifft = fft
rfft = fft
irfft = fft
hfft = fft
ihfft = fft
fft2 = fftn
ifft2 = fftn
ifftn = fftn
rfft2 = fftn
rfftn = fftn
irfft2 = fftn
irfftn = fftn
