"""Baselines, wild readings and clipping are found and taken out, and clean readings are let be."""

import numpy as np
import pytest
from scipy import fft, linalg, sparse
from scipy.sparse.linalg import aslinearoperator

import cs_literate as cs
from benchmarks import dirty, harness
from benchmarks.dirty import soiled
from benchmarks.signals import snr
from cs_literate.inference import recovery
from cs_literate.inference.linear import pose
from cs_literate.inference.search import Search, search
from cs_literate.operators.traits import Traits

N, M, NOISE = 400, 200, 0.02
SEEDS = range(2)
pytestmark = [
    pytest.mark.filterwarnings("error"),
    pytest.mark.filterwarnings("ignore::cs_literate.RecoveryWarning"),
]


def recover(*args, **options):
    return cs.recover(*args, progress=False, **options)


def measured(seed, noise=NOISE, source=None):
    "A signal, a Gaussian A, and clean readings that give about 50 dB."
    rng = np.random.default_rng(seed)
    x, A = (source or cs.Sparse(0.1)).sample(N, rng), rng.normal(size=(M, N))
    return x, A, A @ x + noise * rng.normal(size=M)


def knocked(y, size=10):
    "`y` with five readings off by `size`, and which they are."
    wild = np.isin(np.arange(len(y)), [0, 17, 60, 101, len(y) - 1])
    return y + size * wild * (-1) ** np.arange(len(y)), wild


def clip(y):
    return np.clip(y, *np.quantile(y, [0.1, 0.9]))


def blur(n):
    return linalg.toeplitz(np.exp(-0.5 * (np.arange(n) / 1.5) ** 2) * (np.arange(n) <= 9))


def decay(n):
    return np.tril(linalg.toeplitz(0.95 ** np.arange(n)))


def six_spikes(n=300):
    return np.isin(np.arange(n), [30, 75, 110, 170, 215, 260]).astype(float)


@pytest.fixture
def searches(monkeypatch):
    "A list that gains an entry for each search."
    calls = []
    monkeypatch.setattr(recovery, "search", lambda *args: calls.append(1) or search(*args))
    return calls


@pytest.mark.parametrize("seed", SEEDS)
def test_a_baseline_is_taken_out(seed):
    x, A, y = measured(seed)
    r = recover(A, y + (baseline := [3, -1000][seed]))
    assert snr(x, r.x) > 30 and r.baseline == pytest.approx(baseline, abs=0.01)
    assert not r.outliers.any() and "baseline" in r.message


@pytest.mark.parametrize("seed", SEEDS)
def test_wild_readings_are_named(seed):
    x, A, y = measured(seed)
    y, wild = knocked(y)
    r = recover(A, y)
    assert snr(x, r.x) > 30 and np.array_equal(r.outliers, wild) and r.baseline == 0
    assert "5 of the readings were set aside as wild" in r.message


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("noise, floor", [(NOISE, 30), (0, 40)])
def test_clipped_readings_are_set_aside(seed, noise, floor):
    x, A, y = measured(seed, noise)
    r = recover(A, clip(y))
    assert snr(x, r.x) > floor and r.baseline == 0 and "clipped" in r.message
    assert r.outliers[np.abs(y - clip(y)) > 0.2].all() and not r.outliers[y == clip(y)].any()


def test_a_tenth_may_be_wild_though_the_first_fit_is_too_poor_to_convict_them():
    rng = harness.generator(0, "Gaussian")
    x, A = cs.Sparse(0.1).sample(N, rng), rng.normal(size=(M, N))
    r = recover(A, soiled(A @ x, "10% wild", rng))
    assert snr(x, r.x) > 30 and r.outliers.sum() == M // 10


def test_all_three_at_once_and_y_is_left_as_it_was():
    x, A, y = measured(0)
    y = clip(knocked(y, 3)[0] + 3)
    before = y.copy()
    r = recover(A, y)
    assert snr(x, r.x) > 30 and r.baseline == pytest.approx(3, abs=0.02)
    assert np.array_equal(y, before)


def clean_problem(kind):
    rng = np.random.default_rng(1)
    x, A, _ = measured(1)
    A, x, noise = {
        "sparse": (A, x, NOISE),
        "noiseless": (A, x, 0),
        "raised steps": (A, 5 + cs.PiecewiseConstant(0.03).sample(N, rng), NOISE),
        "no structure": (A[:60, :120], rng.normal(size=120), NOISE),
        "pools": (1.0 * (A > 0), x, NOISE),
        "cosines": (fft.dct(np.eye(N), norm="ortho")[rng.permutation(N)[:M]], x, 0.002),
        "blur": (blur(200), x[:200], NOISE),
    }[kind]
    return A, A @ x + noise * rng.normal(size=len(A))


@pytest.mark.parametrize(
    "kind",
    ["sparse", "noiseless", "raised steps", "no structure", "pools", "cosines", "blur"],
)
def test_clean_readings_cost_one_search(kind, searches):
    r = recover(*clean_problem(kind))
    assert r.baseline == 0 and not r.outliers.any() and len(searches) == 1


def test_complex_readings_have_a_complex_baseline():
    rng = np.random.default_rng(0)
    x, A = cs.Sparse(0.1).sample(N, rng), rng.normal(size=(M // 2, N, 2)) @ [1, 1j]
    y = A @ x + NOISE * rng.normal(size=(M // 2, 2)) @ [1, 1j] + (2 - 3j)
    y[7] += 10j
    r = recover(A, y)
    assert snr(x, r.x) > 30 and r.baseline == pytest.approx(2 - 3j, abs=0.02)
    assert np.flatnonzero(r.outliers).tolist() == [7]


@pytest.mark.parametrize("hold", [aslinearoperator, sparse.csr_array])
def test_however_a_is_held(hold):
    rng = np.random.default_rng(0)
    x, A, _ = measured(0)
    A *= rng.random(A.shape) < 0.2
    y, wild = knocked(A @ x + NOISE * rng.normal(size=M) + 3)
    r = recover(hold(A), y)
    assert snr(x, r.x) > 30 and r.baseline == pytest.approx(3, abs=0.01)
    assert np.array_equal(r.outliers, wild)


def test_a_blur_with_a_baseline():
    rng = np.random.default_rng(0)
    x, A = cs.Sparse(0.1).sample(200, rng), blur(200)
    r = recover(A, A @ x + 0.1 * NOISE * rng.normal(size=200) + 0.5)  # its mimic is not tall
    assert snr(x, r.x) > 30 and r.baseline == pytest.approx(0.5, abs=0.01)


def test_a_floor_of_x_under_a_blur_is_no_baseline():
    rng = np.random.default_rng(0)
    x, A = cs.Sparse(0.1).sample(120, rng) + 0.3, blur(120)
    r = recover(A, A @ x + 0.1 * NOISE * rng.normal(size=120))
    assert snr(x, r.x) > 30 and r.baseline == 0


def test_a_baseline_under_a_decay_is_not_taken_for_a_first_spike():
    x, A = six_spikes(), decay(300)
    r = recover(A, A @ x + 0.1 * np.random.default_rng(0).normal(size=300) + 2)
    assert snr(x, r.x) > 20 and r.baseline == pytest.approx(2, abs=0.1) and abs(r.x[0]) < 0.1


def test_each_column_has_its_own_dirt():
    x, A, y = measured(0)
    hit, wild = knocked(y)
    r = recover(A, np.c_[y, y + 3, hit])
    assert min(snr(x, column) for column in r.x.T) > 30
    assert r.baseline == pytest.approx([0, 3, 0], abs=0.01)
    assert np.array_equal(r.outliers, np.outer(wild, [False, False, True]))


@pytest.mark.parametrize(
    "known",
    [{"noise_std": NOISE}, {"model": cs.Sparse(0.1)}],
    ids=["noise", "model"],
)
def test_what_is_known_does_not_hide_the_dirt(known):
    x, A, y = measured(0)
    y, wild = knocked(y + 3)
    r = recover(A, y, **known)
    assert snr(x, r.x) > 30 and r.baseline == pytest.approx(3, abs=0.01)
    assert np.array_equal(r.outliers, wild) and "contradict" not in r.message


@pytest.mark.parametrize("kind", ["gaussian", "blur", "decay"])
def test_clipped_readings_under_an_invertible_a_are_not_called_exact(kind):
    rng = np.random.default_rng(0)
    A = {"gaussian": rng.normal(size=(100, 100)), "blur": blur(100), "decay": decay(100)}[kind]
    assert not recover(A, clip(A @ rng.normal(size=100))).exact


def test_noisier_rows_are_not_all_thrown_away():
    x, A, y = measured(0)
    y[M // 2 :] += 5 * NOISE * np.random.default_rng(1).normal(size=M // 2)
    r = recover(A, y)
    assert snr(x, r.x) > 30 and r.outliers.mean() <= 0.25 and not r.outliers[: M // 2].any()


def test_a_ridge_with_zero_targets_is_no_pile_of_clipped_readings():
    rng = np.random.default_rng(0)
    x, A = np.abs(cs.Sparse(0.1).sample(100, rng)), rng.random((60, 100))
    y = np.r_[A @ x + NOISE * rng.normal(size=60), np.zeros(100)]  # so 0 is the least of y
    r = recover(A := np.r_[A, 0.01 * np.eye(100)], y)
    plain = search(Search(pose(Traits(A), y))).mean
    assert not r.outliers.any() and snr(x, r.x) == pytest.approx(snr(x, plain), abs=0.1)


def test_a_wild_sample_is_a_spike_of_x():
    y = np.sin(np.arange(200) / 10) + 0.02 * np.random.default_rng(0).normal(size=200)
    y[50] += 10
    r = recover(np.eye(200), y)
    assert r.baseline == 0 and not r.outliers.any()


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.filterwarnings("ignore::cs_literate.RecoveryWarning")
@pytest.mark.parametrize("reading", [0.0, 5.0])
def test_equal_readings_accuse_none(reading):
    result = cs.recover(np.ones((30, 5)), np.full(30, reading), progress=False)
    assert not result.outliers.any() and result.x.sum() == pytest.approx(reading)


@pytest.mark.filterwarnings("ignore::cs_literate.RecoveryWarning")
@pytest.mark.parametrize(
    "operator, dirt, least", [("Gaussian", "clipped", 30), ("blur", "10% wild", 0)]
)
def test_draws_where_cleaning_is_hard(operator, dirt, least):
    assert dirty.run_case(operator, dirt, 2030)[0] > least
