"""`information_dimension` on heavy tails, and the counts that it gives for discrete signals."""

import numpy as np
import pytest

import cs_literate as cs

pytestmark = pytest.mark.filterwarnings("ignore:information dimension")

TAILS = {
    "log-normal": lambda rng, n: rng.lognormal(0, 2, n),
    "negative log-normal": lambda rng, n: -rng.lognormal(0, 5, n),
    "signed log-normal": lambda rng, n: rng.lognormal(0, 4, n) * rng.choice([-1, 1], n),
    "Cauchy": lambda rng, n: rng.standard_cauchy(n),
    "Pareto": lambda rng, n: 1 + rng.pareto(0.5, n),
}


def held(values, rng, p):
    return values[np.cumsum(rng.random(len(values)) < p)]


@pytest.mark.parametrize("tail", TAILS)
@pytest.mark.parametrize("n", [1000, 10_000, 100_000])
def test_the_margin_covers_the_truth_under_heavy_tails(tail, n):
    for seed in range(3):
        rng = np.random.default_rng(seed)
        values = TAILS[tail](rng, n)
        signals = {0.1: values * (rng.random(n) < 0.1), 0.05: held(values, rng, 0.05), 1: values}
        for truth, x in signals.items():
            d = cs.information_dimension(x)
            assert abs(d - truth) <= d.error
            assert d.reliable or n < 100_000 or truth == 0.05


def test_an_integer_offset_changes_nothing():
    rng = np.random.default_rng(0)
    x = rng.integers(2**20, size=20_000) * (rng.random(20_000) < 0.1)
    for shifted in x + 2**62, x - 2**62, x.astype(np.uint64) + 2**63:
        assert repr(cs.information_dimension(shifted)) == repr(cs.information_dimension(x))


DISCRETE = {
    "bits": lambda rng, n: rng.integers(2, size=n),
    "rare ones": lambda rng, n: rng.random(n) < 0.01,
    "sparse bytes": lambda rng, n: rng.integers(256, size=n) * (rng.random(n) < 0.1),
    "byte steps": lambda rng, n: held(rng.integers(256, size=n), rng, 0.05),
    "rounded noise": lambda rng, n: np.round(rng.normal(0, 0.5, n)),
    "rounded sine": lambda rng, n: np.round(8 * np.sin(np.arange(n) / 40)),
}


@pytest.mark.parametrize("kind", DISCRETE)
def test_recover_succeeds_with_the_count_for_a_discrete_signal(kind):
    rng, n = np.random.default_rng(0), 1000
    x = DISCRETE[kind](rng, n).astype(float)
    m = cs.information_dimension(DISCRETE[kind](rng, 100_000)).measurements(n)
    A = cs.scrambled_operator(m, n, seed=0)
    assert m < n
    np.testing.assert_allclose(cs.recover(A, A @ x, progress=False).x, x, atol=1e-6)


def test_rich_discrete_signals_promise_no_saving():
    rng, n = np.random.default_rng(0), 100_000
    octets = rng.integers(256, size=n)
    assert cs.information_dimension(octets) == 0
    for x in octets, np.round(rng.normal(0, 5, n)), octets + rng.random(n) * (rng.random(n) < 0.1):
        assert cs.information_dimension(x).measurements(1000) == 1000


def test_values_from_a_continuum_cost_only_their_dimension():
    for source in cs.Sparse(0.1), cs.PiecewiseConstant(0.05), cs.Bursts(1 / 90, 0.1):
        assert cs.information_dimension(source.sample(20_000, 0)).discrete_rate == 0
