"""How many threads a call may use."""

import contextlib
import operator
import os
from collections.abc import Iterator
from contextvars import ContextVar

from .. import _native

_DEFAULT = ContextVar("workers", default=1)
_PROCESSORS = os.cpu_count() or 1


def _counted(workers: int) -> int:
    workers = operator.index(workers)
    if workers == 0:
        raise ValueError("workers must not be zero")
    if workers < -_PROCESSORS:
        raise ValueError(f"workers value out of range: {workers} is under {-_PROCESSORS}")
    return workers if workers > 0 else _PROCESSORS + 1 + workers


_native.converters.update({"workers": _counted, "default workers": _DEFAULT.get})


def get_workers() -> int:
    """The threads that a call in this context uses if it is given no ``workers``."""
    return _DEFAULT.get()


@contextlib.contextmanager
def set_workers(workers: int) -> Iterator[None]:
    """A context in which calls use so many threads by default. -1 is one for each processor."""
    token = _DEFAULT.set(_counted(workers))
    try:
        yield
    finally:
        _DEFAULT.reset(token)
