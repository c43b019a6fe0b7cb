from collections.abc import Callable, Sequence
from typing import Any, Self, final

from numpy.typing import ArrayLike

from ._arrays import Array
from .signal._frames import Bands, Frames

__version__: str
MAX_LEN: int
IGNORED_LABEL: int

class LengthError(ValueError): ...

@final
class Transform:
    def __new__(cls, family: str, inverse: bool, orthogonalize: bool | None, keeps_order: bool) -> Transform: ...
    def run(
        self, x: Array, axes: tuple[int, ...], len: int | None, norm: str | None, workers: int, out: Array | None
    ) -> Array: ...

@final
class Filter:
    def __new__(cls, kernel: Array, max_block: int) -> Filter: ...
    def process(self, samples: Array, out: Array) -> None: ...
    def swap(self, kernel: Array, fade: int) -> None: ...
    def swap_delay(self) -> int: ...
    def reset(self) -> None: ...

def clear_cache() -> None: ...
def convolve(signal: Array, kernel: Array, axes: Sequence[int], mode: str, method: str) -> Array: ...
def window(name: str, len: int, parameter: float, symmetric: bool) -> Array: ...
def hilbert(x: Array, out: Array) -> None: ...
def resample(x: Array, out: Array) -> None: ...
def czt(x: Array, out: Array, w: complex, a: complex) -> None: ...
def zoom(x: Array, out: Array, start: float, end: float, rate: float, endpoint: bool) -> None: ...
def welch(x: Array, out: Array, frames: Frames, rate: float, detrend: str, scaling: str, average: str) -> None: ...
def stft(x: Array, out: Array, frames: Frames) -> None: ...
def istft(x: Array, out: Array, frames: Frames) -> None: ...
def mel(x: Array, out: Array, bands: Bands, frames: Frames | None) -> bool: ...

#: What `divergence` gives for the arguments that are not plain, by name.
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

@final
class Shortcut:
    def __new__(cls, function: Callable[..., Array], transform: Transform) -> Self: ...
    def __call__(self, *args: object, **kwargs: object) -> Array: ...
