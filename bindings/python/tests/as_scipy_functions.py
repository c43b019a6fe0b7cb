"""A pytest plug-in that puts our functions in ``scipy.signal``, ``scipy.stats`` and ``scipy.spatial.distance``.

SciPy's own function takes the calls on long doubles. The run fails if one of ours is never called.
"""

import functools
import sys
from collections import Counter

import leaving_out
import numpy as np
import pytest
import scipy.signal
import scipy.spatial.distance
import scipy.stats
from fourier_rs import divergence, signal
from scipy._lib._array_api import xp_capabilities_table

#: Our `stft` and `istft` are librosa's.
PLACES = {name: scipy.signal for name in set(signal.__all__) & set(scipy.signal.__all__) - {"stft", "istft"}}
PLACES |= {"entropy": scipy.stats, "jensenshannon": scipy.spatial.distance}

WRAPS = "a sum does not fit its integers, which is an error here and wraps round in SciPy"
ROUNDS = "it wants SciPy's own roundings, and ours differ in the last bit"
#: Each reason is a difference that the package's README lists.
LEFT_OUT = {
    "TestConvolve::test_convolve_method_large_input*": WRAPS,
    "TestCorrelateReal::test_method*int8*": WRAPS,
    "TestCorrelateReal::test_rank3_*int8*": WRAPS,
    "TestFFTConvolve::test_fft_nan*": "it wants a warning that a NaN spoils every output, and here it spoils only its own",
    "Test?dist::test_?dist_calling_conventions?jensenshannon?": "it has weights that are all 0, which are an error here",
    "TestPeriodogram::test_real_onesided_even_32": ROUNDS,
    "TestPeriodogram::test_window_external": ROUNDS,
}

calls = Counter()


def replacing(theirs, ours):
    @functools.wraps(theirs)
    def function(*args, **kwargs):
        is_long = any(isinstance(x, np.ndarray) and x.dtype.char in "gG" for x in args)
        calls["long double" if is_long else ours.__name__] += 1
        return (theirs if is_long else ours)(*args, **kwargs)

    # SciPy's tests look each function up there.
    if theirs in xp_capabilities_table:
        xp_capabilities_table[function] = xp_capabilities_table[theirs]
    return function


def pytest_configure():
    for name, module in PLACES.items():
        theirs = getattr(module, name)
        function = replacing(theirs, getattr(signal if module is scipy.signal else divergence, name))
        # Its neighbours in the file that defines it then call ours too.
        for home in (module, sys.modules[theirs.__module__]):
            setattr(home, name, function)


def pytest_collection_modifyitems(items):
    leaving_out.skip(items, LEFT_OUT)


def pytest_sessionfinish(session):
    if not all(calls[name] for name in PLACES):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


def pytest_terminal_summary(terminalreporter):
    terminalreporter.line(f"Calls: { {name: calls[name] for name in [*sorted(PLACES), 'long double']} }")
    leaving_out.report(terminalreporter, LEFT_OUT)
