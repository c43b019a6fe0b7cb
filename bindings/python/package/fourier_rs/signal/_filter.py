"""Convolution of streams."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .. import _native
from .._arrays import Array, as_array, floats, length


class Filter:
    """Convolves a stream with a kernel, a block at a time, and adds no delay.

    It works in the common dtype of the kernel and the first block. Later blocks and kernels are converted to that.
    Blocks of any length are taken, and ``max_block`` is the length that the work is planned for. Only one thread may
    use a filter at a time.

    With ``channels``, a block has shape ``(samples, channels)``. A kernel of one axis is then shared, and one of shape
    ``(taps, channels)`` has a column for each.
    """

    def __init__(self, kernel: ArrayLike, max_block: int = 1024, channels: int | None = None) -> None:
        taps = floats(kernel)
        self._dtype, self._max_block = taps.dtype, length(max_block, "max_block")
        #: The shape of one sample.
        self._sample = () if channels is None else (length(channels, "number of channels"),)
        self._filter = self._made(taps, self._dtype)
        #: Until the first block: the first kernel and the last two that were swapped in, each with its fade.
        self._kernels: list[tuple[Array, int | None]] = [(taps.copy(), None)]

    def _rows(self, kernel: ArrayLike, dtype: np.dtype[Any]) -> Array:
        """A row of taps for each channel, or one for all."""
        taps = floats(kernel)
        if not taps.ndim or taps.shape[1:] not in ((), self._sample):
            shapes = "one axis" + "".join(f" or a column for each of {count} channels" for count in self._sample)
            raise ValueError(f"a filter's kernel must have {shapes}, not shape {taps.shape}")
        return taps.astype(dtype, casting="same_kind", copy=False).T

    def _made(self, kernel: Array, dtype: np.dtype[Any]) -> _native.Filter:
        return _native.Filter(self._rows(kernel, dtype), self._max_block, *self._sample or (1,))

    def _begin(self, block: Array) -> None:
        """Makes the filter again in a wider dtype, if its first block needs that."""
        dtype = np.result_type(self._dtype, block.dtype if block.dtype.kind in "biu" else floats(block).dtype)
        if dtype != self._dtype:
            wider = self._made(self._kernels[0][0], dtype)
            for kernel, fade in self._kernels[1:]:
                wider.swap(self._rows(kernel, dtype), fade or 0)
                if fade is None:
                    wider.reset()
            self._dtype, self._filter = dtype, wider
        self._kernels = []

    def _end_fade(self) -> None:
        """Notes that the last of the kernels is in use, which a fade of ``None`` stands for."""
        if self._kernels:
            self._kernels[-1] = (self._kernels[-1][0], None)

    def process(self, block: ArrayLike) -> Array:
        """The next samples of the filtered stream: as many as there are in ``block``."""
        samples = as_array(block)
        if not samples.ndim or samples.shape[1:] != self._sample:
            shape = "one axis" if not self._sample else f"a column for each of {self._sample[0]} channels"
            raise ValueError(f"a filter's blocks must have {shape}, not shape {samples.shape}")
        if self._kernels and samples.size:
            self._begin(samples)
        if samples.dtype.kind == "c" and self._dtype.kind != "c":
            raise TypeError("a filter that has begun on real samples cannot take complex ones")
        return self._filter.process(samples)

    def swap(self, kernel: ArrayLike, fade: int = 0) -> None:
        """Changes to a kernel that is no longer than the first, and keeps the stream's history.

        After ``swap_delay`` samples, the output moves from the old kernel's to the new one's over ``fade`` more.
        """
        if fade < 0:
            raise ValueError(f"fade must be at least 0, not {fade}")
        self._filter.swap(self._rows(kernel, self._dtype), fade)
        if self._kernels:
            self._end_fade()
            self._kernels[1:] = [*self._kernels[1:][-1:], (floats(kernel).copy(), fade)]

    @property
    def swap_delay(self) -> int:
        """The samples from a ``swap`` to the start of its fade."""
        return self._filter.swap_delay()

    def reset(self) -> None:
        """Forgets the stream so far."""
        self._filter.reset()
        self._end_fade()
