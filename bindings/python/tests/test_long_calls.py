"""A long call goes in parts, and looks for signals such as Ctrl-C between them."""

import signal as signals

import numpy as np
import pytest
import scipy.signal
from fourier_rs import divergence, fft, signal

pytestmark = pytest.mark.skipif(not hasattr(signals, "setitimer"), reason="it needs a timer's signals")


@pytest.fixture(scope="module")
def x():
    return np.random.default_rng(1).random(90_000_000, np.float32)


def in_parts(function, *args, **kwargs):
    """The result of a call within which a handler ran. One that is not looked for runs only once, at the call's end."""
    runs = []
    previous = signals.signal(signals.SIGALRM, lambda _, frame: runs.append(frame.f_code.co_name))
    signals.setitimer(signals.ITIMER_REAL, 0.001, 0.001)
    try:
        result = function(*args, **kwargs)
    finally:
        signals.setitimer(signals.ITIMER_REAL, 0)
        signals.signal(signals.SIGALRM, previous)
    assert len(runs) >= 2, runs
    return result


def close(result, expected):
    assert result.shape == expected.shape
    assert np.abs(result - expected).max() <= 1e-5 * np.abs(expected).max()


@pytest.mark.parametrize("axis", [0, 1])
def test_transforms(x, axis):
    rows = x[: 5000 * 5000].reshape(5000, 5000)[::-1]
    close(in_parts(fft.dct, rows, axis=axis), scipy.fft.dct(rows, axis=axis))


def test_a_handler_that_raises_ends_a_call_that_would_take_minutes(x):
    previous = signals.signal(signals.SIGALRM, signals.default_int_handler)
    signals.setitimer(signals.ITIMER_REAL, 0.5)
    try:
        with pytest.raises(KeyboardInterrupt):
            signal.correlate(x[:4_000_000], x[:4_000_000], method="direct")
    finally:
        signals.signal(signals.SIGALRM, previous)


@pytest.mark.parametrize("mode", ["full", "same", "valid"])
def test_convolutions(x, mode):
    first, second = x[:200_000], x[-30_000:]
    close(in_parts(signal.convolve, first, second, mode, "direct"), signal.fftconvolve(first, second, mode))
    whole = in_parts(signal.fftconvolve, x, second[:300], mode)
    tail = signal.fftconvolve(x[-4_000_000:], second[:300], mode)[300:]
    close(whole[-tail.size :], tail)


@pytest.mark.parametrize("padding", [{"center": False}, {"pad_mode": "reflect"}])
def test_frames(x, padding):
    y, kwargs = x[:600_001], {"n_fft": 512, "n_mels": 3, **padding}
    every = in_parts(signal.melspectrogram, y=y, hop_length=3, **kwargs)
    sparse = signal.melspectrogram(y=y, hop_length=33, **kwargs)
    close(every[:, ::11], sparse)
    # Moving the signal moves the frames that lie at the ends of the parts.
    close(every[:, 1100:-100], signal.melspectrogram(y=y[3000:], hop_length=3, **kwargs)[:, 100:-100])


def test_means_of_frames(x):
    y, kwargs = x[:2_000_000], {"nperseg": 256, "noverlap": 253}
    half = 3 * 333_000
    powers = [signal.welch(part, **kwargs)[1] for part in (y[: half + 253], y[half:])]
    share = 333_000 / ((y.size - 256) // 3 + 1)
    close(in_parts(signal.welch, y, **kwargs)[1], share * powers[0] + (1 - share) * powers[1])


def test_resample_poly(x):
    whole = in_parts(signal.resample_poly, x, 2, 3)
    for start in range(0, x.size, 15_000_000):
        part = signal.resample_poly(x[start : start + 15_000_300], 2, 3)[100:-100]
        close(whole[start // 3 * 2 + 100 :][: part.size], part)


def test_rows_of_weights_and_logits(x):
    rows = x.reshape(-1, 1000)
    for function in (
        lambda rows: divergence.entropy(rows, axis=1),
        lambda rows: divergence.kl_logits(rows, rows[:, ::-1]),
    ):
        close(in_parts(function, rows), np.concatenate([function(half) for half in np.split(rows, 2)]))
    spoilt = rows.copy()
    spoilt[-1, 3] = np.nan
    with pytest.raises(ValueError, match="distribution 89999"):
        divergence.entropy(spoilt, axis=1)
    with pytest.raises(ValueError, match="row 89999"):
        divergence.kl_gradient(rows, spoilt)


def test_pairs(x):
    rows = x[:300_000].reshape(-1, 300)
    expected = np.concatenate([divergence.pairwise_js(part, rows) for part in np.split(rows, 10)])
    close(in_parts(divergence.pairwise_js, rows, rows.copy()), expected)
    among = in_parts(divergence.pairwise_js, rows)
    close(among, expected)
    assert np.array_equal(among, among.T) and not among.diagonal().any()
