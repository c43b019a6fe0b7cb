"""The compiled functions of ``fft``."""

from collections.abc import Iterable

from numpy.typing import ArrayLike

from ._arrays import Array

def fft(
    x: ArrayLike,
    n: int | None = None,
    axis: int = -1,
    norm: str | None = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    *,
    plan: None = None,
    out: Array | None = None,
) -> Array: ...
def fftn(
    x: ArrayLike,
    s: int | Iterable[int] | None = None,
    axes: int | Iterable[int] | None = ...,
    norm: str | None = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    *,
    plan: None = None,
    out: Array | None = None,
) -> Array: ...
def dct(
    x: ArrayLike,
    type: int = 2,
    n: int | None = None,
    axis: int = -1,
    norm: str | None = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    orthogonalize: bool | None = None,
    *,
    out: Array | None = None,
) -> Array: ...
def dctn(
    x: ArrayLike,
    type: int = 2,
    s: int | Iterable[int] | None = None,
    axes: int | Iterable[int] | None = None,
    norm: str | None = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    orthogonalize: bool | None = None,
    *,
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
hfft2 = fftn
hfftn = fftn
ihfft2 = fftn
ihfftn = fftn
idct = dct
dst = dct
idst = dct
idctn = dctn
dstn = dctn
idstn = dctn
