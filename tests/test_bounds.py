"""Bounds are kept exactly, do no harm when they are true, and are refused when they are bad."""

from functools import cache

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import cs_literate as cs

N = 96
T = np.arange(N)
WAVE = np.clip(0.5 + np.sin(T / 6), 0, 1)
STEPS = np.repeat([0.0, 0.7, 1.0, 0.2], N // 4)
PULSES = np.maximum(2 * np.sin(T / 6) - 1, 0)
GAUSSIAN = np.random.default_rng(0).standard_normal((N // 2, N))
CENTRED = GAUSSIAN - GAUSSIAN.mean(axis=1, keepdims=True)
TRUE_OF_WAVE = {
    "scalars": (0, 1),
    "arrays": (WAVE - 0.01, WAVE + 0.02),
    "a list and a scalar": [list(WAVE - 0.01), 1.0],
    "low only": (0, None),
    "high only": (None, 1),
    "partly infinite": (np.where(T % 2, 0, -np.inf), np.inf),
    "some samples known": (np.where(T < 9, WAVE, 0), np.where(T < 9, WAVE, 1)),
    "neither": (None, None),
}
pytestmark = [
    pytest.mark.filterwarnings("error"),
    pytest.mark.filterwarnings("ignore::cs_literate.RecoveryWarning"),
]


def noisy(y, size, seed=1):
    return y + size * np.random.default_rng(seed).standard_normal(y.shape)


def error(result, x):
    return np.sqrt(np.mean((result.x - x) ** 2))


def solve(call, bounds=None):
    if call == "denoise":
        return cs.denoise(np.where(T % 10 == 3, np.nan, noisy(WAVE, 0.1)), bounds=bounds)
    return cs.recover(GAUSSIAN, noisy(GAUSSIAN @ WAVE, 0.5), bounds=bounds)


unbounded = cache(solve)


@pytest.mark.parametrize("kind", TRUE_OF_WAVE)
@pytest.mark.parametrize("call", ["recover", "denoise"])
def test_true_bounds_clip_the_answer_and_lower_its_error(call, kind):
    low, high = TRUE_OF_WAVE[kind]
    free, result = unbounded(call), solve(call, TRUE_OF_WAVE[kind])
    assert_array_equal(result.x, free.x if kind == "neither" else np.clip(free.x, low, high))
    assert kind == "neither" or error(result, WAVE) < error(free, WAVE)
    assert np.all(result.std <= free.std) and "bounds" not in result.message


@pytest.mark.parametrize("form", [(8, 12), (N,), (12,), (8, 1)])
def test_bounds_follow_the_shape(form):
    high = np.random.default_rng(0).uniform(0.5, 0.9, form)
    result = cs.recover(GAUSSIAN, GAUSSIAN @ STEPS, shape=(8, 12), bounds=(None, high))
    whole = high.reshape(8, 12) if form == (N,) else high
    assert np.all(result.x <= whole)
    assert_allclose(result.x, np.minimum(STEPS.reshape(8, 12), whole), atol=1e-9)


@pytest.mark.parametrize("form", [(N,), (N, 1)])
def test_each_column_keeps_the_bounds(form):
    x, high = np.c_[STEPS / 2, STEPS], np.linspace(0.6, 0.9, N)
    result = cs.recover(GAUSSIAN, GAUSSIAN @ x, bounds=(0, high.reshape(form)))
    assert np.all((result.x >= 0) & (result.x <= high[:, None]))
    assert_allclose(result.x, np.minimum(x, high[:, None]), atol=1e-9)
    assert list(result.exact) == list(result.reliable) == [True, False]


@pytest.mark.parametrize("noise", [0, 0.2, 1])
@pytest.mark.parametrize("x", [STEPS, PULSES, -PULSES, WAVE], ids=["steps", "up", "down", "wave"])
def test_true_bounds_do_no_harm_when_the_offset_is_unseen(x, noise):
    y = noisy(CENTRED @ x, noise)
    free = error(cs.recover(CENTRED, y), x)
    for low, high in (x.min(), np.inf), (-np.inf, x.max()), (x.min(), x.max()):
        result = cs.recover(CENTRED, y, bounds=(low, high))
        assert low <= result.x.min() and result.x.max() <= high
        assert error(result, x) <= free + 1e-12
        assert "offset" in result.message and not result.reliable and not result.exact


@pytest.mark.parametrize("noise, within", [(0, 1e-9), (0.1, 0.02)])
@pytest.mark.parametrize("level", [-7, 0, 100])
def test_tight_bounds_find_an_unseen_offset(level, noise, within):
    result = cs.recover(CENTRED, noisy(CENTRED @ STEPS, noise), bounds=(level, level + 1))
    assert error(result, STEPS + level) < within


@pytest.mark.parametrize("scale, level", [(1, 0), (1e-8, 0), (1e8, 0), (1, 1000)])
def test_an_exact_answer_that_touches_its_bounds_stays_exact(scale, level):
    x = scale * STEPS + level
    result = cs.recover(GAUSSIAN, GAUSSIAN @ x, bounds=(x.min(), x.max()))
    assert result.exact and result.reliable and error(result, x) < 1e-9 * scale
    assert x.min() <= result.x.min() and result.x.max() <= x.max()


@pytest.mark.parametrize("call", ["recover", "denoise"])
def test_bounds_that_contradict_the_readings_warn(call):
    with pytest.warns(cs.RecoveryWarning, match="outside the bounds"):
        result = solve(call, (2, 3))
    assert np.all(result.x == 2) and not result.reliable
    assert result.rmse == pytest.approx(error(result, WAVE), rel=0.1)


def test_a_contradicted_answer_is_not_exact():
    with pytest.warns(cs.RecoveryWarning, match="outside the bounds"):
        result = cs.recover(GAUSSIAN, GAUSSIAN @ STEPS, bounds=(0, 0.999))
    assert result.x.max() == 0.999 and not result.exact


@pytest.mark.parametrize(
    "bounds, kind, words",
    [
        (0, ValueError, "must be a pair"),
        (np.array(0.0), ValueError, "must be a pair"),
        ((0,), ValueError, "must be a pair"),
        ([(0, 1)] * N, ValueError, "must be a pair"),
        ((1, 0), ValueError, "above the high one at sample 0"),
        ((T, 4.5), ValueError, "above the high one at sample 5"),
        ((np.nan, 1), ValueError, "low bound must be real"),
        ((0, 1j), ValueError, "high bound must be real"),
        ((np.inf, None), ValueError, "low bound must be real"),
        ((None, -np.inf), ValueError, "high bound must be real"),
        ((np.zeros(5), 1), ValueError, r"low bound has shape \(5,\), but x has shape \(96,\)"),
        ((0, []), ValueError, "high bound is empty"),
        (("0", 1), TypeError, "low bound must hold numbers"),
    ],
)
@pytest.mark.parametrize("call", ["recover", "denoise"])
def test_bad_bounds_are_refused_by_name(call, bounds, kind, words):
    with pytest.raises(kind, match=words):
        solve(call, bounds)


def test_a_complex_signal_has_no_bounds():
    with pytest.raises(ValueError, match="need a real x"):
        cs.recover(GAUSSIAN, GAUSSIAN @ (1j * STEPS), dtype=complex, bounds=(0, 1))


def test_inputs_are_not_changed():
    inputs = CENTRED, CENTRED @ STEPS, noisy(STEPS, 0.1), np.zeros(N), np.ones(N)
    A, y, samples, low, high = copies = [values.copy() for values in inputs]
    for result in cs.recover(A, y, bounds=(low, high)), cs.denoise(samples, bounds=(low, high)):
        assert not any(np.shares_memory(result.x, values) for values in copies)
    for values, original in zip(copies, inputs, strict=True):
        assert_array_equal(values, original)
