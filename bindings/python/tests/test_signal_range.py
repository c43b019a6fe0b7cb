"""``fourier_rs.signal`` where SciPy and librosa cannot be the judge: spirals, long rows, extreme sizes and times."""

from fractions import Fraction

import numpy as np
import pytest
from fourier_rs import signal


def noise(size, dtype="d"):
    return np.random.default_rng(size).uniform(-1, 1, size).astype(dtype)


def assert_near(ours, expected, bound):
    assert ours.shape == np.shape(expected) and np.isfinite(ours).all()
    assert np.linalg.norm(ours - expected) <= bound * np.linalg.norm(expected)


def test_spirals_give_their_sums():
    exact = [100] + [float((1 - Fraction(0.99) ** (100 * k)) / (1 - Fraction(0.99) ** k)) for k in (1, 2, 30)]
    assert_near(signal.czt(np.ones(100), 100, 0.99)[[0, 1, 2, 30]], exact, 1e-15)
    assert_near(signal.czt(np.ones(4000), 4, a=1.1), 1 / (1 - np.array([1, -1j, -1, 1j]) / 1.1), 1e-14)


def test_three_million_points_are_as_accurate_as_a_transform():
    x = noise(3_000_000)
    assert_near(signal.czt(x), np.fft.fft(x), 1.5e-15)


@pytest.mark.parametrize("size", [3, 49, 1000, 30_011, 100_000])
def test_no_step_is_rounded_before_it_is_multiplied(size):
    x, count = noise(size), size * 2 // 3
    bins = np.fft.fft(x)
    assert_near(signal.czt(x, a=-1), np.fft.fft(x * (-1) ** np.arange(size)), 2e-15)
    assert_near(signal.czt(x, count, np.exp(-2j * np.pi / size)), bins[:count], 2e-15)
    assert_near(signal.zoom_fft(x, [1, count + 1], count, fs=size), bins[1 : count + 1], 2e-15)
    # Neither the step nor the frequency past the end is a double.
    assert_near(signal.zoom_fft(x, [0, 1], size + 1, fs=1, endpoint=True), np.append(bins, bins[0]), 2e-15)


@pytest.mark.parametrize(("size", "fs", "density"), [(1e18, 1000, 8.533333e34), (1e-25, 1e-12, 8.533333e-37)])
@pytest.mark.parametrize("average", ["mean", "median"])
def test_welch_scales_before_it_squares(size, fs, density, average):
    _, power = signal.welch(np.tile(np.float32([size, 0, -size, 0]), 256), fs, average=average)
    bias = 1 - 1 / 2 + 1 / 3 - 1 / 4 + 1 / 5 - 1 / 6 + 1 / 7 if average == "median" else 1
    assert power.dtype == np.float32 and abs(float(power[64]) * bias / density - 1) < 1e-6


@pytest.mark.parametrize(("power", "size"), [(1, 1e37), (1, 1e-30), (2, 1e18), (3, 1e11), (0.5, 1e38), (-1, 1e25)])
def test_mel_bands_fit_although_their_bins_do_not(power, size):
    y, bands = 1 + noise(4096, "f"), {"power": power, "n_mels": 8}
    ours = signal.melspectrogram(y=y * np.float32(size), **bands)
    expected = signal.melspectrogram(S=np.abs(signal.stft(y.astype(float))) ** power, n_mels=8)
    assert ours.dtype == np.float32
    assert_near(ours.astype(float) / size**power, expected, 1e-5)


@pytest.mark.parametrize(("size", "weight"), [(1, 1e-25), (1, 1e25), (1e30, 1e-50), (1e-30, 1e50)])
def test_a_window_may_be_of_any_size(size, weight):
    y, window = noise(1000, "f"), np.hamming(64)
    scaled, frames = y * np.float32(size), {"n_fft": 64, "window": window * weight}
    bins = signal.stft(scaled, **frames)
    back = signal.istft(bins, length=1000, **frames)
    assert (bins.dtype, back.dtype) == (np.complex64, np.float32)
    assert_near(back.astype(float) / size, y, 1e-6)
    assert_near(signal.welch(y, window=window * weight)[1], signal.welch(y, window=window)[1], 1e-6)


@pytest.mark.parametrize("dtype", "fd")
def test_rows_near_the_largest_number(dtype):
    x, size = 1 + noise(1000, dtype) / 4, np.finfo(dtype).max / 2
    for call in (signal.hilbert, lambda x: signal.resample(x, 700), lambda x: signal.resample(x * (1 + 1j), 1500)):
        assert_near(call(x * size) * (1 / float(size) * 4) / 4, call(x), 10 * np.finfo(dtype).eps)


@pytest.mark.parametrize("kind", ["datetime64[s]", "timedelta64[s]", "datetime64[ns]", "datetime64[M]"])
@pytest.mark.parametrize("step", [1, -1, 7, 10**17 + 1])
@pytest.mark.parametrize(("old", "new"), [(6, 4), (6, 1000), (50, 7)])
def test_resampled_times_are_within_a_tick(kind, step, old, new):
    t = (5 + step * np.arange(old)).astype(kind)
    _, times = signal.resample(np.ones(old), new, t)
    assert (times.dtype, len(times)) == (t.dtype, new)
    assert all(abs(int(time) - 5 - Fraction(step * old * k, new)) < 1 for k, time in enumerate(times.astype(np.int64)))


@pytest.mark.parametrize(
    "t", [np.arange(6), np.uint8([9, 8, 7, 6, 5, 4]), np.int8([-100, 100]), np.float16([0, 60_000]), np.float32([0, 1])]
)
def test_resampled_times_neither_wrap_nor_round(t):
    start, second = map(float, t[:2])
    for new in (4, 7):
        assert_near(signal.resample(np.ones(6), new, t)[1], start + (second - start) * 6 / new * np.arange(new), 1e-15)
