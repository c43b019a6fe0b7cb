"""Under any cap on memory, a convolution or a transform gives its result or a ``MemoryError``."""

import subprocess
import sys

import pytest

CALLS = [
    "signal.fftconvolve(x, x)",
    "signal.fftconvolve(with_nan, with_nan[:5000], 'same')",
    "signal.fftconvolve(x[None, :1000], x.reshape(-1, 64)[:500], axes=1)",
    "signal.correlate(with_nan.reshape(256, -1), z.reshape(256, -1)[:40, :40])",
    "signal.correlate(x, x, 'valid', 'direct')",
    "signal.correlate(integers[:20_000], integers[:20_000])",
    "signal.Filter(x).process(z[:10])",
    "signal.Filter(x).swap(x)",
    "fft.fft(z[:100_003])",
    "fft.fft(x, workers=2)",
    "fft.rfft(x[:3], 150_001)",
    "fft.irfft2(z.reshape(-1, 512)[:, ::2])",
    "fft.dct(x[:100_003], 4, norm='ortho')",
    "fft.dstn(x.reshape(2, -1).T, 1)",
    "numpy_fft.hfft(z, 100_000)",
    "numpy_fft.ifftn(x.reshape(4, 64, -1).T)",
]

#: The cap rises in steps that are smaller than any array here, so that each allocation has a turn at failing.
SWEEP = """
import itertools, resource, sys
import numpy as np
from fourier_rs import clear_cache, fft, numpy_fft, signal
x = np.linspace(0, 1, 2**17)
z, integers, with_nan = x + 1j, (x * 1e7).astype(int), np.where(x == 0, np.nan, x)
_, hard = resource.getrlimit(resource.RLIMIT_AS)
for call in sys.argv[1:]:
    print(call, flush=True)
    code = compile(call, "call", "eval")
    for step in itertools.count():
        clear_cache()
        with open("/proc/self/statm") as sizes:
            used = int(sizes.read().split()[0]) * resource.getpagesize()
        resource.setrlimit(resource.RLIMIT_AS, (used + (step << 18), hard))
        try:
            eval(code)
            break
        except MemoryError:
            pass
        finally:
            resource.setrlimit(resource.RLIMIT_AS, (hard, hard))
    assert step > 0
"""


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_no_cap_aborts_the_process(monkeypatch):
    # The C library then maps each large allocation afresh, so that no freed memory hides it from the cap.
    monkeypatch.setenv("MALLOC_MMAP_THRESHOLD_", "65536")
    monkeypatch.setenv("MALLOC_ARENA_MAX", "1")
    subprocess.run([sys.executable, "-c", SWEEP, *CALLS], check=True, timeout=300)
