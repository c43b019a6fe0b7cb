"""The fixed suites, which are plain calls at chosen sizes."""

from dataclasses import dataclass
from functools import partial
from importlib import import_module
from typing import Any

import numpy as np
from contenders import Contenders
from transforms import Transform
from turns import Job


@dataclass(frozen=True)
class Case:
    function: str
    shape: tuple[int, ...]
    axes: tuple[int, ...] = (-1,)
    #: Whether each timed call is the first at its length.
    is_first: bool = False

    def job(self, dtype: type, contenders: Contenders) -> Job:
        parts = np.random.default_rng(1).uniform(-1, 1, (2, *self.shape)).astype(dtype)
        x = parts[0] + 1j * parts[1] if self.function == "fft" else parts[0].copy()
        where = "" if len(self.axes) == len(self.shape) else f" axes {','.join(map(str, self.axes))}"
        label, transform = (
            f"{self.function} {'x'.join(map(str, self.shape))}{where}",
            Transform(self.function, self.axes),
        )
        job = Job(label, self.shape, 1, x, transform.exact(x), transform.ways(x, contenders))
        if self.is_first:
            job.ways["pyFFTW"] = "it plans by measuring"
            job.forget = partial(_forget, transform, x, contenders)
        return job


@dataclass(frozen=True)
class NewLengths:
    """One call at each of 100 lengths under 2,000, none of which has a plan."""

    function: str

    def job(self, dtype: type, contenders: Contenders) -> Job:
        lengths = np.random.default_rng(1).choice(np.arange(22, 2000), 100, replace=False)
        jobs = [Case(self.function, (int(n),), is_first=True).job(dtype, contenders) for n in lengths]

        def in_turn(calls: list[Any]) -> np.ndarray:
            for call in calls:
                result = call()
            return result

        job = jobs[-1]
        for name, ways in job.ways.items():
            if not isinstance(ways, str):
                job.ways[name] = [partial(in_turn, [each.ways[name][0] for each in jobs])]
        job.label = f"{self.function} of 100 new lengths"
        return job


def _forget(transform: Transform, x: np.ndarray, contenders: Contenders, name: str) -> None:
    """The peers keep the plans for up to 16 lengths. We run as many, so that everyone's code is as warm."""
    module = (contenders.ours("fft") | contenders.peers)[name]
    for n in range(2, 22):
        call = transform.call(name, module, x[:n])
        assert call
        call()
    if name in contenders.packages:
        import_module(contenders.packages[name]).clear_cache()


ARRAYS = [
    *(((n,), (-1,)) for n in (256, 1000, 4096, 10007, 44100, 1 << 20)),
    *((shape, (axis,)) for shape in ((512, 1024), (300, 1000)) for axis in (-1, 0)),
    ((512, 512), (0, 1)),
    ((1080, 1920), (0, 1)),
    ((480, 640, 3), (0, 1)),
    ((64, 64, 64), (0, 1, 2)),
    ((100, 120, 128), (0, 1, 2)),
]
FIRST_LENGTHS = [100, 480, 1009, 4096, 10000, 44100, 65537, 1 << 18]


def _fourier_cases(shapes: list[Any], **fields: bool) -> list[Case]:
    return [Case(name, *shape, **fields) for name in ("fft", "rfft") for shape in shapes]


SUITES: dict[str, list[Any]] = {
    "fourier": _fourier_cases(ARRAYS),
    "cosine": [Case("dct", *array) for array in ARRAYS],
    "one call": _fourier_cases([((64,),)]),
    "first call": _fourier_cases([((n,),) for n in FIRST_LENGTHS], is_first=True),
    "new lengths": [NewLengths(name) for name in ("fft", "rfft", "dct")],
}
