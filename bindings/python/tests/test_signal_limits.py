"""Calls with little memory, or a small stack. Each test runs in a new process, which a failure may abort."""

import subprocess
import sys
import textwrap

import pytest

PRELUDE = """
import os, threading, warnings
import numpy as np
from fourier_rs import fft, numpy_fft, signal
warnings.simplefilter("ignore")

def signal_calls(x):
    n = len(x)
    return {
        "stft": lambda: signal.stft(x[:1000], n_fft=n),
        "istft": lambda: signal.istft(np.ones((n // 2 + 1, 2), x.dtype), n_fft=n, window=x),
        "melspectrogram": lambda: signal.melspectrogram(y=x[:1000], n_fft=n, hop_length=n, power=1),
        "welch": lambda: signal.welch(x, window="hann_symmetric", nperseg=n, average="median"),
        "hilbert": lambda: signal.hilbert(x[:1000], n),
        "resample": lambda: signal.resample(x[:1000], n),
        "czt": lambda: signal.czt(x, 9, 1 - 1 / n**2, 1.1),
        "zoom_fft": lambda: signal.zoom_fft(x[:1000], 0.5, n),
    }
"""


def run(code):
    subprocess.run([sys.executable, "-c", PRELUDE + textwrap.dedent(code)], check=True, timeout=300)


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_a_lack_of_memory_at_any_step_is_a_memory_error():
    run("""
        import ctypes, itertools, resource
        # With one arena and a fixed threshold, glibc holds no spare memory that would be outside the cap.
        mallopt, M_MMAP_THRESHOLD, M_ARENA_MAX = getattr(ctypes.CDLL(None), "mallopt", lambda *_: None), -3, -8
        mallopt(M_MMAP_THRESHOLD, 1 << 17), mallopt(M_ARENA_MAX, 1)

        def runs_out(call, spare):
            used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
            limits = resource.getrlimit(resource.RLIMIT_AS)
            resource.setrlimit(resource.RLIMIT_AS, (used + spare, limits[1]))
            try:
                call()
            except MemoryError:
                return True
            finally:
                resource.setrlimit(resource.RLIMIT_AS, limits)
            return False

        for name, call in signal_calls(np.broadcast_to(1.0, 2**27 - 1000)).items():
            assert runs_out(call, 256 << 20), name
        assert runs_out(lambda: signal.stft(np.ones(1000), n_fft=2**27), 256 << 20)
        # The cap rises by less than a buffer at a time, so each allocation is the one to fail.
        for name, call in signal_calls(np.ones(2**18)).items():
            assert next(step for step in itertools.count(2) if not runs_out(call, step << 19)) > 2, name
    """)


def test_every_call_fits_a_stack_of_64_kib():
    run("""
        def calls(n, dtype):
            x = np.random.default_rng(n).random(n).astype(dtype)
            rows = np.tile(x, (3 if n > 2048 else 20, 1))
            for module in (fft, numpy_fft):
                for name in module.__all__:
                    function = getattr(module, name)
                    if name.endswith(("freq", "fast_len")):
                        yield lambda: function(n)
                    elif "fft" in name or "dct" in name or "dst" in name:
                        yield lambda: function(rows)
                        yield lambda: function(rows.T if name.endswith("2") else x)
            for kind in (1, 3, 4):
                yield lambda: (fft.dctn(rows, kind), fft.dst(x, kind))
            yield lambda: fft.fft2(rows + 0j, workers=2)
            yield from signal_calls(x).values()
            for a, b in ((x, x), (x + 0j, x[:3]), (rows, rows[:2, :40]), (x.astype(int), x[:99].astype(int))):
                yield lambda: (signal.fftconvolve(a, b), signal.correlate(a, b), signal.correlate(a, b, method="fft"))
            stream = signal.Filter(x, 64)
            yield lambda: (stream.process(x), stream.swap(-x), stream.process(x), stream.reset())

        def work():
            for n in (8, 30, 64, 400, 1009, 2048, 2**15):
                for dtype in "fd":
                    for call in calls(n, dtype):
                        call()
            finished.append(True)

        # Python will not make a stack that is smaller than the system allows.
        least = os.sysconf("SC_THREAD_STACK_MIN") if hasattr(os, "sysconf") else 0
        threading.stack_size(max(64 << 10, least))
        finished, thread = [], threading.Thread(target=work)
        thread.start()
        thread.join()
        assert finished
    """)
