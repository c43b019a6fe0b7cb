"""One transform, in each library's own words."""

from dataclasses import dataclass, field
from functools import partial
from types import ModuleType
from typing import Any

import numpy as np
import scipy.fft
from arrays import Drawn, widened
from contenders import Contenders
from turns import Call, Job


@dataclass(frozen=True)
class Transform:
    #: SciPy's, for one axis.
    function: str
    axes: tuple[int, ...]
    #: Along those axes, if they are given.
    lens: tuple[int, ...] | None = None
    keywords: dict[str, Any] = field(default_factory=dict)
    overwrites: bool = False

    def ways(self, x: np.ndarray, contenders: Contenders) -> dict[str, list[Call] | str]:
        modules = contenders.ours("fft") | contenders.of_transforms()
        return {name: [call] for name, module in modules.items() if (call := self.call(name, module, x))}

    def exact(self, x: np.ndarray) -> np.ndarray:
        return self._as_scipy(scipy.fft, widened(x))()

    def call(self, name: str, module: ModuleType, x: np.ndarray) -> Call | None:
        if name == "ducc0":
            return self._as_ducc(module, x)
        if not hasattr(module, self.function):
            return None
        if name == "NumPy":
            return self._as_scipy(module, x, **self._into(x))
        # mkl_fft takes the input for its output even where that cannot hold the result, and then raises.
        overwrites = bool(self._into(x)) if name == "mkl_fft" else self.overwrites
        return self._as_scipy(module, x, **({"overwrite_x": True} if overwrites else {}))

    def _as_scipy(self, module: ModuleType, x: np.ndarray, **keywords: object) -> Call:
        """With no keyword that a user would leave out."""
        if len(self.axes) > 1:
            keywords |= {"axes": self.axes} | ({"s": self.lens} if self.lens else {})
        else:
            keywords |= {"n": self.lens[0]} if self.lens else {}
            keywords |= {} if self.axes[0] in (-1, x.ndim - 1) else {"axis": self.axes[0]}
        name = self.function + ("n" if len(self.axes) > 1 else "")
        return partial(getattr(module, name), x, **self.keywords, **keywords)

    def _input_shape(self, x: np.ndarray) -> tuple[int, ...]:
        shape = list(x.shape)
        for axis, n in zip(self.axes, self.lens or (), strict=False):
            shape[axis] = n // 2 + 1 if self.function == "irfft" and axis == self.axes[-1] else n
        return tuple(shape)

    def _into(self, x: np.ndarray) -> dict[str, np.ndarray]:
        """The input as the output, for a library that is told so to work in place."""
        kind = {"fft": "c", "ifft": "c", "dct": "f"}.get(self.function)
        return {"out": x} if self.overwrites and x.dtype.kind == kind and self._input_shape(x) == x.shape else {}

    def _as_ducc(self, module: ModuleType, x: np.ndarray) -> Call:
        is_inverse, norm = self.function.startswith("i"), self.keywords.get("norm")
        keywords: dict[str, Any] = self._into(x) | ({} if len(self.axes) == x.ndim else {"axes": self.axes})
        if scaling := 1 if norm == "ortho" else 2 * (is_inverse != (norm == "forward")):
            keywords["inorm"] = scaling
        if is_inverse:
            keywords["forward"] = False
        if self.function == "dct":
            keywords["type"] = self.keywords.get("type", 2)
        if self.function == "irfft":
            keywords["lastsize"] = self.lens[-1] if self.lens else 2 * x.shape[self.axes[-1]] - 2
        name = {"fft": "c2c", "ifft": "c2c", "rfft": "r2c", "irfft": "c2r", "dct": "dct"}[self.function]
        function, shape = partial(getattr(module, name), **keywords), self._input_shape(x)

        # It takes no lengths and no integers, so its users cut, pad and convert first.
        kept, dtype = tuple(slice(n) for n in np.minimum(shape, x.shape)), x.dtype if x.dtype.kind != "i" else float
        if shape == x[kept].shape and dtype == x.dtype:
            return partial(function, x) if shape == x.shape else lambda: function(x[kept])
        make = np.empty if shape == x[kept].shape else np.zeros

        def converting() -> np.ndarray:
            copy = make(shape, dtype)
            copy[kept] = x[kept]
            return function(copy)

        return converting


def drawn(case: Drawn, contenders: Contenders) -> Job:
    """``n=given`` states the lengths, ``n=padded`` adds a quarter, and ``n=cut`` takes one off.

    ``in-place`` lets the input be overwritten, and ``dtype=real`` gives reals to a complex transform.
    """
    words, is_inverse = case.words, "inverse" in case.words
    function = ("i" if is_inverse else "") + {"complex": "fft", "real": "rfft"}.get(case.work, "dct")
    stored = (*case.shape[:-1], case.shape[-1] // 2 + 1) if function == "irfft" else case.shape
    shape = case.with_rows((*stored, int(words["channels"])) if "channels" in words else stored)
    values = case.uniform(shape)
    if function in ("fft", "ifft", "irfft") and words.get("dtype") != "real":
        values = values + 1j * case.uniform(shape)

    first = int(case.rows > 1 and not case.is_down())
    axes, quarters = tuple(range(first, first + len(stored))), {"padded": 1, "cut": -1}.get(words.get("n", ""), 0)
    needs_lens = "n" in words or (function == "irfft" and case.shape[-1] % 2 == 1)
    lens = tuple(n + quarters * (n // 4) for n in case.shape) if needs_lens else None
    keywords: dict[str, Any] = {"norm": words["norm"]} if "norm" in words else {}
    keywords |= {"type": int(case.work[-1])} if case.work in ("dct3", "dct4") else {}
    transform = Transform(function, axes, lens, keywords, "in-place" in words)
    if function == "irfft":
        # Libraries differ on bins that no real signal has, so these are a signal's.
        signal = Transform(function, axes, lens).exact(values)
        bins, shared = scipy.fft.rfftn(signal, axes=axes), tuple(map(slice, values.shape))
        values[tuple(map(slice, bins.shape))] = bins[shared]

    x = case.placed(values)
    return Job(
        case.label, case.shape, case.rows, x, transform.exact(x), transform.ways(x, contenders), transform.overwrites
    )
