"""Threads, forks and memory. What looks at a whole process runs in a new one."""

import subprocess
import sys
import textwrap
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from fourier_rs import clear_cache, fft

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="it forks, or reads /proc")

PRELUDE = """
import multiprocessing, os, resource, sys, threading
import numpy as np
from fourier_rs import divergence, fft
x = np.random.default_rng(1).random((64, 4096))
threads = lambda: len(os.listdir("/proc/self/task"))
"""


def run(code):
    subprocess.run([sys.executable, "-c", PRELUDE + textwrap.dedent(code)], check=True, timeout=300)


def test_many_threads_share_plans_and_get_the_same_bits():
    arrays = [np.random.default_rng(n).random((40, n)) for n in (16, 100, 1009, 4096)]
    expected = [fft.rfft2(x) for x in arrays]

    def work(index):
        if index % 50 == 0:
            clear_cache()
        return np.array_equal(fft.rfft2(arrays[index % 4], workers=1 + index % 3), expected[index % 4])

    with ThreadPoolExecutor(16) as pool:
        assert all(pool.map(work, range(400)))


def test_only_numpy_is_imported():
    run("assert 'scipy' not in sys.modules")


@pytest.mark.parametrize("call", ["fft.rfft(x)", "Filter(x.ravel())", "kept.swap(x[0]), kept.reset()"])
def test_the_gil_is_released(call):
    run(f"""
        from fourier_rs.signal import Filter
        kept = Filter(x.ravel())
        kept.process(x[0])
        sys.setswitchinterval(1000)
        gate, seen = threading.Lock(), []
        gate.acquire()
        threading.Thread(target=lambda: seen.append(gate.acquire())).start()
        gate.release()
        for _ in range(2000):
            if seen:
                break
            {call}
        assert seen
    """)


@on_linux
def test_threads_start_only_when_asked_and_nothing_global_changes():
    run("""
        import scipy.fft
        before, environment = threads(), dict(os.environ)
        fft.fft2(x), divergence.entropy(x.ravel()), divergence.kl_logits(x, x + x)
        divergence.jensenshannon(x, x + 1), divergence.pairwise_js(x), divergence.kl_gradient(x, x + x)
        divergence.compare_logits(x, x + x), divergence.entropy(x[:8], workers=2)
        assert threads() == before
        divergence.entropy(x, workers=2)
        assert threads() == before + 2 or len(os.sched_getaffinity(0)) == 1
        before = threads() if len(os.sched_getaffinity(0)) > 2 else before
        with scipy.fft.set_backend(fft), scipy.fft.set_workers(8):
            scipy.fft.fft2(x)
        assert threads() > before or len(os.sched_getaffinity(0)) == 1
        assert fft.get_workers() == scipy.fft.get_workers() == 1 and dict(os.environ) == environment
    """)


@on_linux
def test_a_child_that_is_forked_during_threaded_use_has_threads_of_its_own():
    run("""
        expected, stop = fft.fft2(x, workers=2), threading.Event()
        def keep_busy():
            while not stop.is_set():
                fft.fft2(x, workers=2)
        def child(_):
            return np.array_equal(fft.fft2(x, workers=2), expected), threads()
        threading.Thread(target=keep_busy).start()
        try:
            with multiprocessing.get_context("fork").Pool(2, maxtasksperchild=1) as pool:
                results = pool.map(child, range(12), chunksize=1)
        finally:
            stop.set()
        assert all(same for same, _ in results)
        assert max(count for _, count in results) > 1 or len(os.sched_getaffinity(0)) == 1
    """)


@on_linux
def test_a_child_that_is_forked_during_a_first_call_can_make_it_too():
    # A first call that imports anything holds a lock meanwhile, so that is where this forks.
    run("""
        import builtins, signal
        from fourier_rs.signal import welch
        def first_calls():
            assert fft.fft([1, 1])[0] == 2 and divergence.entropy([1.0, 0.0]) == 0
            assert welch(np.ones(8), nperseg=8)[0][1] == 0.125
            try:
                fft.fft([1, 1], axis=1)
            except np.exceptions.AxisError:
                return
            assert False
        real_import, statuses = builtins.__import__, []
        def fork_and_import(*args, **kwargs):
            builtins.__import__ = real_import
            if (child := os.fork()) == 0:
                signal.alarm(30)
                first_calls()
                os._exit(0)
            statuses.append(os.waitpid(child, 0)[1])
            if not any(statuses):
                builtins.__import__ = fork_and_import
            return real_import(*args, **kwargs)
        builtins.__import__ = fork_and_import
        first_calls()
        import math
        assert statuses and not any(statuses), statuses
    """)


@on_linux
def test_ten_thousand_lengths_stay_within_the_limit_of_the_cache():
    # All their plans would take over 1 GB.
    run("""
        peak = lambda: next(int(line.split()[1]) for line in open("/proc/self/status") if "VmHWM" in line)
        before, z = peak(), x.ravel() + 0j
        for n in range(1, 10_001):
            fft.fft(z[:n]), fft.fft(z[:n])
        assert peak() - before < 400_000, peak() - before
    """)


@on_linux
def test_a_lack_of_memory_for_a_plan_is_a_memory_error():
    run("""
        z = np.zeros(16_777_259, complex)
        used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
        resource.setrlimit(resource.RLIMIT_AS, (used + (64 << 20), resource.RLIM_INFINITY))
        try:
            fft.fft(z, overwrite_x=True)
        except MemoryError:
            assert fft.fft([1, 1])[0] == 2
        else:
            assert False
    """)


@on_linux
def test_a_loop_over_two_plans_that_pass_the_limit_of_the_cache_plans_once(monkeypatch):
    # The C library then maps each large allocation afresh, so a new plan shows as page faults.
    monkeypatch.setenv("MALLOC_MMAP_THRESHOLD_", "65536")
    run("""
        z = np.zeros(4_000_037)
        def faults_of_a_turn():
            before = resource.getrusage(resource.RUSAGE_SELF).ru_minflt
            fft.dct(z, 4, out=z), fft.dst(z, 1, out=z)
            return resource.getrusage(resource.RUSAGE_SELF).ru_minflt - before
        first = faults_of_a_turn()
        assert int(open("/proc/self/statm").read().split()[1]) * resource.getpagesize() > 400 << 20
        assert faults_of_a_turn() < first / 100
    """)


@on_linux
def test_filters_do_not_push_plans_out_of_the_cache(monkeypatch):
    monkeypatch.setenv("MALLOC_MMAP_THRESHOLD_", "65536")
    run("""
        from fourier_rs.signal import Filter
        filters, z = [Filter(np.ones(1 << 20)) for _ in range(12)], np.zeros(50_000, complex)
        assert int(open("/proc/self/statm").read().split()[1]) * resource.getpagesize() > 300 << 20
        def faults_of_a_turn():
            before = resource.getrusage(resource.RUSAGE_SELF).ru_minflt
            for n in range(40_000, 40_010):
                fft.fft(z[:n], out=z[:n])
            return resource.getrusage(resource.RUSAGE_SELF).ru_minflt - before
        first = faults_of_a_turn()
        assert faults_of_a_turn() < first / 10
    """)


@on_linux
def test_plans_that_are_used_once_are_dropped_but_a_long_loop_keeps_its_own(monkeypatch):
    monkeypatch.setenv("MALLOC_MMAP_THRESHOLD_", "65536")
    run("""
        z, resident = np.ones(21_000, complex), lambda: int(open("/proc/self/statm").read().split()[1])
        def turn():
            before = resident(), resource.getrusage(resource.RUSAGE_SELF).ru_minflt
            for n in range(20_000, 20_100):
                fft.fft(z[:n], norm="ortho", out=z[:n])
            return resident() - before[0], resource.getrusage(resource.RUSAGE_SELF).ru_minflt - before[1]
        (first, _), (second, faults), (_, later) = turn(), turn(), turn()
        assert first < second / 2 and later < faults / 100, (first, second, faults, later)
    """)
