"""A drawn case, and its arrays: of the dtype, in the order and at the place in memory that its words say."""

import math
from dataclasses import dataclass

import numpy as np


def sides(text: str) -> tuple[int, ...]:
    return tuple(int(side) for side in text.split("x"))


@dataclass(frozen=True)
class Drawn:
    label: str
    work: str
    shape: tuple[int, ...]
    rows: int
    #: Each further word, with any value.
    words: dict[str, str]
    dtype: type
    rng: np.random.Generator

    @classmethod
    def of(cls, label: str, dtype: type) -> "Drawn":
        work, size, *others = label.split()
        words = dict(word.partition("=")[::2] for word in others)
        return cls(label, work, sides(size), int(words.get("rows", 1)), words, dtype, np.random.default_rng(1))

    def is_down(self) -> bool:
        """Whether the rows are counted by the last axis, and not by the first."""
        return "axis" in self.words or "columns" in self.words

    def with_rows(self, shape: tuple[int, ...]) -> tuple[int, ...]:
        return shape if self.rows == 1 else (*shape, self.rows) if self.is_down() else (self.rows, *shape)

    def uniform(self, shape: tuple[int, ...], low: float = -1, high: float = 1) -> np.ndarray:
        values = self.rng.uniform(low, high, shape)
        return (
            np.ceil(1000 * values).astype(np.int16) if self.words.get("dtype") == "int16" else values.astype(self.dtype)
        )

    def placed(self, values: np.ndarray) -> np.ndarray:
        """``order=F`` is column-major, ``order=strided`` is every second element, and padding follows each line."""
        order, width = self.words.get("order"), values.shape[-1]
        step = 2 if order == "strided" else 1
        shape = (*values.shape[:-1], step * width + int(self.words.get("padding", 0)))
        memory = np.zeros(math.prod(shape) * values.itemsize + 128, np.uint8)
        start = -memory.ctypes.data % 64 + (16 if "unaligned" in self.words else 0)
        whole = np.ndarray(shape, values.dtype, memory, start, order="F" if order == "F" else "C")
        view = whole[..., : step * width : step]
        view[...] = values
        return view


def widened(x: np.ndarray) -> np.ndarray:
    return x.astype(np.promote_types(x.dtype, np.longdouble))
