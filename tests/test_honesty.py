"""A hard input is solved, or else the result says that it was not."""

import numpy as np
import pytest
import pywt
from scipy import linalg, ndimage, signal
from scipy.sparse.linalg import aslinearoperator

import cs_literate as cs
from benchmarks import mixed_cases
from cs_literate.operators import traits

pytestmark = [
    pytest.mark.filterwarnings("error"),
    pytest.mark.filterwarnings("ignore::cs_literate.RecoveryWarning"),
]


def rms(values):
    return np.sqrt(np.mean(values**2))


def honest(result, x):
    "Assert that `result` claims no more than is true, and return its RMS error."
    error, rounding = rms(result.x - x), 1e-9 * rms(x)
    assert np.isfinite(result.rmse) and np.isfinite(result.std).all() and np.isfinite(error)
    assert not result.exact or error <= rounding, result.message
    assert not result.reliable or error <= 3 * result.rmse + rounding, (error, result.message)
    return error


def covered(result, x):
    return np.abs(result.x - x) <= 2 * result.std


def spikes(n, count, g):
    x = np.zeros(n)
    x[g.choice(n, count, replace=False)] = g.uniform(0.3, 1, count)
    return x


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("noise", [0, 0.02])
@pytest.mark.parametrize("read_by", ["rounded", "unrounded"])
def test_centred_rows_that_were_rounded(read_by, noise, seed):
    g = np.random.default_rng(seed)
    x, A = cs.PiecewiseConstant(0.04).sample(200, g), g.standard_normal((100, 200))
    A -= A.mean(axis=1, keepdims=True)
    y = (A.round(4) if read_by == "rounded" else A) @ x + noise * g.standard_normal(100)
    result = cs.recover(A.round(4), y)
    honest(result, x)
    assert np.std(result.x - x) < 0.02 * x.std()  # the shape is found, whatever the offset
    if read_by == "rounded" and not noise:
        assert result.exact and result.reliable
    else:
        assert "offset" in result.message and not result.reliable


@pytest.mark.parametrize("seed", range(3))
def test_balanced_rows_with_a_gain_error(seed):
    g = np.random.default_rng(seed)
    x = cs.PiecewiseConstant(0.04).sample(200, g)
    A = g.permuted(np.tile([1.0, -1], (100, 100)), axis=1) * (1 + 0.01 * g.standard_normal(200))
    result = cs.recover(A, A @ x + 0.05 * g.standard_normal(100))
    error = honest(result, x)
    assert np.std(result.x - x) < 0.05 * x.std()
    assert error < np.median(x) / 2 and error < 2 * result.rmse  # the offset is roughly measured


@pytest.mark.parametrize("seed", range(2))
def test_rounded_readings_are_not_exact_structure(seed):
    x = 20 * np.sin(np.arange(500) / 9)
    y = np.round(x + 0.7 * np.random.default_rng(seed).standard_normal(500))
    result = cs.denoise(y)
    assert honest(result, x) < 0.5 * rms(y - x) and result.reliable


@pytest.mark.parametrize("seed", [23, 31, 38])
def test_hadamard_rows_that_miss_a_step(seed):
    g = np.random.default_rng(seed)
    x = cs.PiecewiseConstant(0.03).sample(128, g)
    A = linalg.hadamard(128)[g.choice(128, 64, replace=False)]
    honest(cs.recover(A, A @ x), x)


@pytest.mark.parametrize("seed", range(3))
def test_hadamard_rows_as_a_large_operator(seed, monkeypatch):
    monkeypatch.setattr(traits, "MAX_DENSIFIED", 0)
    g = np.random.default_rng(seed)
    x = cs.PiecewiseConstant(0.03).sample(256, g)
    A = aslinearoperator(linalg.hadamard(256, float)[g.choice(256, 128, replace=False)])
    assert not traits.Traits(A).small
    honest(cs.recover(A, A @ x), x)


@pytest.mark.parametrize("seed", [1, 2])
@pytest.mark.parametrize("m, noise", [(95, 0), (3, 0), (100, 0.5), (100, 3), (120, 2)])
def test_a_signal_with_no_structure(m, noise, seed):
    g = np.random.default_rng(seed)
    x, A = g.standard_normal(100), g.standard_normal((m, 100))
    result = cs.recover(A, A @ x + noise * g.standard_normal(m))
    error = honest(result, x)
    assert not result.exact
    assert not result.reliable if m == 3 else error < 0.7 * x.std()


@pytest.mark.parametrize("seed, n", [(0, 200), (1, 200), (2, 300)])
def test_repeated_columns(seed, n):
    g = np.random.default_rng(seed)
    x, A = spikes(n, n // 20, g), g.standard_normal((n // 2, n))
    originals = np.flatnonzero(x)[:2]
    copies = np.flatnonzero(x == 0)[[-40, -10]]
    A[:, copies] = A[:, originals]
    result = cs.recover(A, A @ x + 0.01 * g.standard_normal(n // 2))
    honest(result, x)
    twins = np.r_[originals, copies]
    assert np.abs(np.delete(result.x - x, twins)).max() < 0.02
    assert rms((result.x - x)[twins]) < 3 * rms(result.std[twins])


def test_error_bars_cover_the_missing_half_of_a_recording():
    x = pywt.data.ecg().astype(float)
    kept = np.sort(np.random.default_rng(3).choice(1024, 512, replace=False))
    result = cs.recover(np.eye(1024)[kept], x[kept])
    assert honest(result, x) < 0.2 * x.std()
    assert np.delete(covered(result, x), kept).mean() >= 0.8


@pytest.mark.parametrize("seed", range(2))
def test_error_bars_cover_when_rows_differ_in_kind(seed):
    g = np.random.default_rng(seed)
    x, A = g.standard_normal(200), np.vstack([g.standard_normal((100, 200)), 20 * np.eye(200)])
    result = cs.recover(A, A @ x + 0.5 * g.standard_normal(300))
    assert honest(result, x) < 0.5 / 20 * 1.2 and result.reliable
    assert covered(result, x).mean() >= 0.8


@pytest.mark.parametrize("noise_std", [None, 0.1])
@pytest.mark.parametrize("kind", ["autoregressive", "smoothed"])
@pytest.mark.parametrize("shape", ["wave", "steps"])
def test_correlated_noise(shape, kind, noise_std):
    g = np.random.default_rng(0)
    x = (
        np.sin(np.arange(600) / 40)
        if shape == "wave"
        else cs.PiecewiseConstant(0.01).sample(600, g)
    )
    z = g.standard_normal(600)
    z = ndimage.gaussian_filter1d(z, 3) if kind == "smoothed" else signal.lfilter([1], [1, -0.9], z)
    result = cs.denoise(x + 0.1 * z / z.std(), noise_std=noise_std)
    error = honest(result, x)
    assert error < 0.12  # it does no harm
    if noise_std:
        assert error < 2 * result.rmse


@pytest.mark.parametrize("row, noise", [(100, 10), (250, 5), (400, 20)])
def test_image_rows_in_white_noise(row, noise):
    x = pywt.data.camera()[row].astype(float)
    result = cs.denoise(x + noise * np.random.default_rng(row).standard_normal(len(x)))
    error = honest(result, x)
    assert error < noise and abs(20 * np.log10(error / result.rmse)) < 6


@pytest.mark.parametrize("seed, density", [(0, 0.05), (1, 0.1), (2, 0.2)])
def test_few_sparse_rows(seed, density):
    g = np.random.default_rng(seed)
    x, A = spikes(200, 4, g), (g.random((30, 200)) < density) * 1.0
    honest(cs.recover(A, A @ x + 0.01 * g.standard_normal(30)), x)


def test_spikes_do_not_oust_a_model_that_predicts_far_better():
    case = mixed_cases.case(2029, 194)  # rows of an image, under random Hadamard rows
    result = cs.recover(case.A, case.y, progress=False)
    assert np.std(result.x - case.x) < 0.15 * np.std(case.x)
