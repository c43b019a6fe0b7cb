"""Checks each contender at one job, and then times them in turns."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from contenders import Contenders

ROUNDS = 11
TURN_SECONDS = 0.002
#: In units of rounding.
MOST_ERROR = {"ours": 50, "peer": 1000}

Call = Callable[[], Any]


@dataclass
class Job:
    label: str
    shape: tuple[int, ...]
    rows: int
    #: The input, which the floor copies.
    data: np.ndarray
    exact: np.ndarray
    #: The ways that each contender has, of which it keeps the fastest; or why it has none.
    ways: dict[str, list[Call] | str]
    #: Whether a call may overwrite the input. It is then checked on that, but timed on zeros.
    overwrites: bool = False
    #: A peer's divergence is timed whatever its error. Ours is held to an absolute one, since the result may be near 0.
    is_divergence: bool = False
    #: Makes a contender forget its plans, if each timed call is to be the first at its length.
    forget: Callable[[str], None] | None = None

    def error(self, result: np.ndarray) -> float:
        """In units of rounding. Integers are computed in double precision."""
        if np.shape(result) != self.exact.shape:
            return math.inf
        unit = np.finfo(self.data.dtype if self.data.dtype.kind in "fc" else float).epsneg
        size = max(np.linalg.norm(self.exact), math.sqrt(self.exact.size) if self.is_divergence else 0)
        return float(np.linalg.norm(result - self.exact) / size / unit)


def seconds(call: Call, count: int = 1) -> float:
    start = time.perf_counter()
    for _ in range(count):
        call()
    return (time.perf_counter() - start) / count


def raced(job: Job, contenders: Contenders) -> dict[str, Any]:
    """The case as a record has it, but with its outcomes by name."""
    outcomes: dict[str, dict[str, Any]] = {}
    floor: list[float] = []
    entrants: list[tuple[Call, Call, list[float]]] = [(job.data.copy, job.data.copy, floor)]
    original = job.data.copy()
    for name, side in ((it["name"], it["side"]) for it in contenders.entrants if it["name"] in job.ways):
        ways = job.ways[name]
        if isinstance(ways, str):
            outcomes[name] = {"cannot_run": ways}
            continue
        try:
            planning = seconds(ways[0])
        except Exception as reason:
            if side == "ours":
                raise
            outcomes[name] = {"cannot_run": f"it raises {reason!r}"}
            continue
        call = min(ways, key=lambda way: min(seconds(way) for _ in range(3))) if len(ways) > 1 else ways[0]
        job.data[...] = original
        error = job.error(call())
        job.data[...] = original
        if job.is_divergence and side == "peer" and math.isnan(error):
            outcomes[name] = {"cannot_run": "it gives NaN for close distributions"}
        elif error < (math.inf if job.is_divergence and side == "peer" else MOST_ERROR[side]):
            rounds: list[float] = []
            outcomes[name] = {"timed": {"rounds": rounds, "planning": planning, "error": error}}
            entrants.append((call, partial(job.forget, name) if job.forget else call, rounds))
        else:
            outcomes[name] = {"wrong": error if math.isfinite(error) else None}

    if job.overwrites:
        job.data[...] = 0
    counts = [1 if job.forget else math.ceil(TURN_SECONDS / seconds(call, 2)) for call, _, _ in entrants]
    turns = list(zip(entrants, counts, strict=True))
    for number in range(ROUNDS):
        for (call, get_ready, rounds), count in turns[::-1] if number % 2 else turns:
            get_ready()
            rounds.append(seconds(call, count))
    return {"label": job.label, "shape": job.shape, "rows": job.rows, "floor": floor, "outcomes": outcomes}
