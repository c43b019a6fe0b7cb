from collections.abc import Callable, Iterable
from typing import Any, final

from numpy.typing import ArrayLike

from ._arrays import Array
from .signal._frames import Frames, Named
from .signal._mel import Bands

__version__: str
MAX_LEN: int
IGNORED_LABEL: int

class LengthError(ValueError): ...
class PrecisionError(TypeError): ...

@final
class Filter:
    def __new__(cls, kernels: Array, max_block: int, channels: int) -> Filter: ...
    def process(self, samples: Array) -> Array: ...
    def swap(self, kernels: Array, fade: int) -> None: ...
    def swap_delay(self) -> int: ...
    def reset(self) -> None: ...

def clear_cache() -> None: ...
def relabel_bfloat16(capsule: object) -> bool: ...
def fftconvolve(in1: ArrayLike, in2: ArrayLike, mode: str = "full", axes: int | Iterable[int] | None = None) -> Any: ...  # noqa: ANN401

oaconvolve = fftconvolve

def convolve(in1: Array, in2: Array, mode: str, axes: None, method: str) -> Array: ...
def window(named: Named) -> Array: ...
def hilbert(x: Array) -> Array: ...
def resample(x: Array, to: int, window: Array | None) -> Array: ...
def resample_poly(x: Array, up: int, down: int, taps: Array | None) -> Array: ...
def czt(x: Array, to: int, w: complex, a: complex) -> Array: ...
def zoom(x: Array, to: int, start: float, end: float, rate: float, endpoint: bool) -> Array: ...
def welch(
    product: str, x: Array, y: Array, frames: Frames, rate: float, detrend: str, scaling: str, average: str
) -> Array: ...
def stft(x: Array, frames: Frames) -> Array: ...
def istft(x: Array, frames: Frames, len: int) -> Array: ...
def mel_weights(bands: Bands) -> tuple[Array, bool]: ...
def mel(x: Array, bands: Bands, frames: Frames | None) -> tuple[Array, bool]: ...

#: What the package's modules give for the arguments that are not plain, by name.
converters: dict[str, Callable[..., Any]]

def entropy(
    pk: ArrayLike,
    qk: ArrayLike | None = None,
    base: float | None = None,
    axis: int | tuple[int, ...] | None = 0,
    *,
    nan_policy: str = "propagate",
    keepdims: bool = False,
    workers: int | None = None,
) -> Any: ...  # noqa: ANN401
def jensenshannon(
    p: ArrayLike,
    q: ArrayLike,
    base: float | None = None,
    *,
    axis: int | tuple[int, ...] | None = 0,
    keepdims: bool = False,
    workers: int | None = None,
) -> Any: ...  # noqa: ANN401
def pairwise_js(x: ArrayLike, y: ArrayLike | None = None, *, workers: int | None = None) -> Array: ...
def kl_logits(
    a: ArrayLike,
    b: ArrayLike,
    temperature: float = 1,
    *,
    mask: ArrayLike | None = None,
    vocabulary: int | None = None,
    workers: int | None = None,
) -> Any: ...  # noqa: ANN401
def kl_gradient(
    teacher: ArrayLike,
    student: ArrayLike,
    temperature: float = 1,
    mask: ArrayLike | None = None,
    *,
    workers: int | None = None,
) -> tuple[Any, Array]: ...
def compare_logits(
    logits: tuple[Array, Array, int, Array | None],
    tokens: Array | None,
    checks: bool,
    workers: int | None,
    out: tuple[Array, Array, Array, Array | None],
) -> dict[str, Any]: ...
