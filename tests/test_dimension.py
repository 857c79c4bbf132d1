"""`information_dimension` on heavy tails and faint noise, and its counts for discrete signals."""

import math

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


def round_trip(x):
    return np.fft.ifft(np.fft.fft(x)).real


def interleaved(rng, n):
    return np.column_stack([held(rng.random(n // 2), rng, 0.05) for _ in range(2)]).ravel()


STRUCTURED = {
    "sparse": lambda rng, n: cs.Sparse(0.1).sample(n, rng),
    "very sparse": lambda rng, n: cs.Sparse(0.02).sample(n, rng),
    "signed, offset": lambda rng, n: 3 + rng.normal(size=n) * (rng.random(n) < 0.1),
    "sparse log-normal": lambda rng, n: rng.lognormal(0, 2, n) * (rng.random(n) < 0.1),
    "steps": lambda rng, n: cs.PiecewiseConstant(0.05).sample(n, rng),
    "Cauchy steps": lambda rng, n: held(rng.standard_cauchy(n), rng, 0.05),
    "interleaved steps": interleaved,
    "bursts": lambda rng, n: cs.Bursts(1 / 90, 0.1).sample(n, rng),
    "levels": lambda rng, n: cs.MarkovChain.levels([0.1, 0.35, 0.5, 0.9], 0.1).sample(n, rng),
    "bits": lambda rng, n: rng.integers(2, size=n).astype(float),
}


@pytest.mark.parametrize("kind", STRUCTURED)
@pytest.mark.parametrize("n", [10_000, 100_000])
def test_faint_noise_reads_as_none(kind, n):
    rng = np.random.default_rng(0)
    x = STRUCTURED[kind](rng, n)
    clean, single = cs.information_dimension(x), x.astype(np.float32)
    noisy = [x + size * rng.normal(size=n) for size in (1e-9, 1e-6, 1e-4)]
    for faint in round_trip(x), single, round_trip(single), *noisy:
        d = cs.information_dimension(faint)
        assert abs(d - clean) <= min(0.02, clean.error / 2)
        assert d.reliable == clean.reliable
        assert d.discrete_rate == pytest.approx(clean.discrete_rate, abs=0.03)


@pytest.mark.parametrize("tail", TAILS)
def test_a_chance_gap_in_a_tail_is_not_noise(tail):
    for seed in range(20):
        rng = np.random.default_rng(seed)
        d = cs.information_dimension(held(TAILS[tail](rng, 10_000), rng, 0.05))
        assert abs(d - 0.05) <= d.error


def test_a_gap_is_not_always_noise():
    rng, n = np.random.default_rng(0), 20_000
    for code in -9999, 1e30:
        assert cs.information_dimension(np.where(rng.random(n) < 0.01, code, rng.random(n))) > 0.95
    close = rng.choice([0, 1, 1000, 1001], n)
    assert cs.information_dimension(close).measurements(1000) == 1000
    ramp = np.arange(n) * math.pi / 1000 % 1 + 1e-5 * rng.random(n)
    assert cs.information_dimension(ramp, max_order=0) > 0.9


@pytest.mark.parametrize(
    ("source", "n"),
    [
        (cs.Sparse(0.1), 10_000),
        (cs.Sparse(0.02), 10_000),
        (cs.Sparse(0.5), 1000),
        (cs.Bursts(1 / 90, 0.1), 30_000),
    ],
)
def test_a_modest_sample_is_enough(source, n):
    found = [cs.information_dimension(source.sample(n, seed)) for seed in range(100, 110)]
    assert all(d.reliable for d in found)
    assert sum(abs(d - source.information_dimension) <= d.error for d in found) >= 9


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
