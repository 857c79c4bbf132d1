"""`recover` and `denoise` find what can be found, and say so when they cannot."""

import warnings

import numpy as np
import pytest
from scipy import fft

import cs_literate as cs
from benchmarks.harness import known_model
from benchmarks.signals import STANDARD, measure, snr
from cs_literate.demo import membrane
from cs_literate.models.learning import as_blend

pytestmark = pytest.mark.filterwarnings("error")


def caught(function, *args, **options):
    with warnings.catch_warnings(record=True) as seen:
        warnings.simplefilter("always")
        result = function(*args, **options)
    assert all(w.category is cs.RecoveryWarning for w in seen), [str(w.message) for w in seen]
    assert len(seen) == (not result.reliable) and np.isfinite([result.x, result.std]).all()
    return result


@pytest.mark.parametrize("mode", ["known", "learned", "none"])
@pytest.mark.parametrize("name", STANDARD)
def test_standard_sources_are_exact(name, mode):
    rng = np.random.default_rng(0)
    model = {"known": known_model(name), "none": None}.get(mode)
    if mode == "learned":
        model = cs.learn(STANDARD[name](4000, rng))
    x = STANDARD[name](1024, rng)
    result = cs.recover(*measure(x, 0.27, rng), model)
    assert result.exact and snr(x, result.x) > 200 and result.rmse < 1e-10


def test_other_exact_structures():
    rng, t = np.random.default_rng(1), np.arange(512)
    tones = fft.idct(STANDARD["sparse"](512, rng))
    ramps = np.interp(t, [0, 90, 200, 230, 400, 511], rng.random(6))
    for x in tones, ramps, np.full(512, 7.5):
        result = cs.recover(*measure(x, 0.4, rng))
        assert result.exact and np.allclose(result.x, x, rtol=0, atol=1e-9 * np.abs(x).max())


@pytest.mark.parametrize("stated", [False, True])
@pytest.mark.parametrize("name", ["sparse", "steps"])
def test_noise_is_estimated_and_errors_are_honest(name, stated):
    rng, gaps = np.random.default_rng(2), []
    for _ in range(5):
        x = STANDARD[name](1024, rng)
        A, y = measure(x, 0.4, rng)
        sigma = 0.03 * y.std()
        noisy = y + sigma * rng.standard_normal(len(y))
        result = cs.recover(A, noisy, noise_std=sigma if stated else None)
        assert not result.exact and snr(x, result.x) > 26
        assert result.noise_std == pytest.approx(sigma, rel=0.2)
        gaps.append(abs(snr(x, result.x) - snr(x, x + result.rmse)))
    assert np.sum(np.array(gaps) < 3) >= 4  # `rmse` is itself an estimate


@pytest.mark.parametrize("model", [False, True])
@pytest.mark.parametrize("name, rate", [("sparse", 0.1), ("steps", 0.06)])
def test_too_few_measurements(name, rate, model):
    rng = np.random.default_rng(3)
    x = STANDARD[name](1024, rng)
    result = caught(cs.recover, *measure(x, rate, rng), known_model(name) if model else None)
    assert not result.exact and "too few" in result.message and snr(x, result.x) > 0


def test_no_structure():
    rng = np.random.default_rng(4)
    x = rng.standard_normal(512)
    result = caught(cs.recover, *measure(x, 0.4, rng))
    assert "too little structure" in result.message
    assert result.rmse == pytest.approx(np.std(result.x - x), rel=0.2)


@pytest.mark.parametrize(
    "model", [cs.Sparse(0.1), cs.MarkovChain.pattern(0.03), cs.PiecewiseConstant(0.05, 50, 51)]
)
def test_a_contradicted_model_is_set_aside_unless_fallback_is_off(model):
    rng = np.random.default_rng(5)
    x = 20 * STANDARD["steps"](512, rng)
    A, y = measure(x, 0.3, rng)
    result = caught(cs.recover, A, y, model)
    assert result.exact and snr(x, result.x) > 200 and "contradict" in result.message
    kept = caught(cs.recover, A, y, model, fallback=False)
    assert not kept.exact and snr(x, kept.x) < 10 and "contradict" not in kept.message
    assert [m.describe() for m in kept.model.members] == [
        m.describe() for m in as_blend(model).members
    ]


@pytest.mark.parametrize("seed", range(6))
def test_exact_is_never_wrong_when_A_hides_something(seed):
    rng, n = np.random.default_rng(seed), 128
    x = STANDARD["steps" if seed % 2 else "sparse"](n, rng)
    dead = rng.standard_normal((80, n)) * (np.arange(n) != np.argmax(x))
    twins = np.repeat(rng.standard_normal((60, n // 2)), 2, axis=1)
    boxes = np.repeat(np.eye(n // 2), 2, axis=1)
    for A in dead, twins, boxes, np.eye(n)[rng.random(n) < 0.6]:
        result = caught(cs.recover, A, A @ x)
        np.testing.assert_allclose(A @ result.x, A @ x, rtol=0, atol=1e-5 * np.abs(A @ x).max())
        # Sums of neighbours can fix a staircase, and of these draws they fix one.
        if (A is twins or A is boxes) and seed == 1:
            assert result.exact and snr(x, result.x) > 200
        else:
            assert not result.exact and not result.reliable and "cannot tell" in result.message


@pytest.mark.parametrize("m, n", [(1, 1), (1, 2), (1, 30), (2, 3), (3, 3), (5, 1), (6, 2), (4, 40)])
def test_tiny_problems(m, n):
    rng = np.random.default_rng(6)
    A, x = rng.standard_normal((m, n)), rng.standard_normal(n)
    result = caught(cs.recover, A, A @ x)
    assert result.x.shape == result.std.shape == (n,)
    assert np.allclose(result.x, x, atol=1e-6) or (m <= n and not result.exact)


def test_missing_samples_as_rows_or_as_a_mask():
    rng = np.random.default_rng(7)
    x, seen = np.sin(np.arange(400) / 9) + np.sin(np.arange(400) / 2), rng.random(400) < 0.5
    lines = np.interp(np.arange(400), np.flatnonzero(seen), x[seen])
    for A in np.eye(400)[seen], np.diag(seen):
        result = caught(cs.recover, A, A @ x)
        assert snr(x, result.x) > snr(x, lines) + 6 and np.allclose(result.x[seen], x[seen])


@pytest.mark.parametrize("model", [False, True])
@pytest.mark.parametrize("name", STANDARD)
def test_denoise(name, model):
    rng = np.random.default_rng(8)
    x = STANDARD[name](1000, rng)
    sigma = 0.25 * x.std()
    y = x + sigma * rng.standard_normal(1000)
    result = cs.denoise(y, known_model(name) if model else None)
    assert snr(x, result.x) > snr(x, y) + 5 and not result.exact
    assert result.noise_std == pytest.approx(sigma, rel=0.15)


def test_denoising_a_clean_signal_leaves_it_alone():
    x = STANDARD["steps"](500, np.random.default_rng(9))
    assert snr(x, cs.denoise(x).x) > 60
    assert np.array_equal(cs.denoise(x, noise_std=0).x, x)
    assert np.allclose(caught(cs.denoise, [3, 3, 3]).x, 3) and caught(cs.denoise, [2.0]).x == 2


def test_callback_sees_every_step_and_can_stop_the_run():
    rng, seen = np.random.default_rng(10), []
    x = STANDARD["sparse"](300, rng)
    A, y = measure(x, 0.4, rng)
    cs.recover(A, y, callback=seen.append)
    assert [p.step for p in seen] == list(range(1, len(seen) + 1)) and snr(x, seen[-1].x) > 30

    def interrupt(progress):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        cs.recover(A, y, callback=interrupt)


@pytest.mark.parametrize(
    "options, cause",
    [
        ({"noise_std": -1}, "noise_std must be at least 0"),
        ({"noise_std": np.nan}, "noise_std must be finite"),
        ({"noise_std": "low"}, "noise_std must be a real number"),
        ({"model": "sparse"}, "model must be a source"),
        ({"model": cs.Sparse}, "model must be a source"),
    ],
)
def test_impossible_parameters(options, cause):
    with pytest.raises((ValueError, TypeError), match=cause):
        cs.recover(np.eye(3), [1, 2, 3], **options)
    with pytest.raises((ValueError, TypeError), match=cause):
        cs.denoise([1, 2, 3], **options)


@pytest.mark.parametrize("stride", [2, 3, 4])
def test_regular_samples_are_not_aliased(stride):
    x, kept = np.sin(np.arange(301) / 10), np.arange(0, 301, stride)
    result = caught(cs.recover, np.eye(301)[kept], x[kept])
    assert snr(x, result.x) > snr(x, np.interp(np.arange(301), kept, x[kept]))


@pytest.mark.parametrize("gap", [slice(100, 140), slice(128, None)])
def test_a_long_gap_is_known_to_be_hard(gap):
    t = np.arange(256)
    x, kept = np.sin(t / 7) + 0.5 * np.sin(t / 3), np.delete(t, gap)
    result = caught(cs.recover, np.eye(256)[kept], x[kept])
    assert result.rmse > np.sqrt(np.mean((result.x - x) ** 2)) / 3


def test_repeated_readings_show_their_noise():
    rng = np.random.default_rng(11)
    A, x = np.tile(np.eye(300), (2, 1)), STANDARD["steps"](300, rng)
    result = cs.recover(A, A @ x + 0.05 * rng.standard_normal(600))
    assert result.noise_std == pytest.approx(0.05, rel=0.15)


@pytest.mark.parametrize("stated", [None, 0.1, 10])
@pytest.mark.parametrize("m", [200, 400, 800])
def test_noisy_square_and_tall_systems(m, stated):
    rng = np.random.default_rng(12)
    A, x = rng.standard_normal((m, 200)), rng.standard_normal(200).cumsum()
    result = cs.recover(A, A @ x + 0.1 * rng.standard_normal(m), noise_std=stated)
    error = np.sqrt(np.mean((result.x - x) ** 2))
    assert snr(x, result.x) > 15 and (stated == 10 or 0.4 < result.rmse / error < 2.5)


@pytest.mark.parametrize("name", ["sparse", "steps"])
def test_noisy_uneven_operators(name):
    rng, t = np.random.default_rng(13), np.arange(200)
    x = STANDARD[name](200, rng)
    square_blur = np.exp(-((t[:, None] - t) ** 2) / 2)
    for A in square_blur, fft.fft(np.eye(200))[np.r_[:8, rng.choice(t[8:100], 40, replace=False)]]:
        y = A @ x + 0.03 * np.std(A @ (x - x.mean())) * rng.standard_normal(len(A))
        result = cs.recover(A, y, progress=False)
        assert snr(x, result.x) > 33 and abs(snr(x, result.x) - snr(x, x + result.rmse)) < 3


def test_missing_the_frequencies_that_matter_is_flagged():
    rng, x = np.random.default_rng(14), np.sin(np.arange(256) / 15)
    rows = np.r_[0, 8 + rng.choice(248, 114, replace=False)]
    A = fft.dct(np.eye(256), norm="ortho", axis=0)[rows]
    assert not caught(cs.recover, A, A @ x, progress=False).reliable


def test_one_huge_sample_does_not_make_the_rest_exact():
    rng = np.random.default_rng(15)
    x = np.r_[1e6, 0.1 * rng.standard_normal(255)]
    assert not caught(cs.recover, *measure(x, 0.4, rng)).exact


def test_a_recording_with_missing_samples_is_not_called_ambiguous():
    x = membrane(6000)
    for seed in range(3):
        seen = np.random.default_rng(seed).random(len(x)) < 0.5
        assert cs.recover(np.eye(len(x))[seen], x[seen], progress=False).reliable


def test_one_sample_read_many_times_has_an_error_in_its_own_units():
    A, y = np.tile(np.eye(5)[0], (6, 1)), np.random.default_rng(0).standard_normal(6)
    small, large = (caught(cs.recover, A, unit * y).rmse for unit in (1, 1e4))
    assert large == pytest.approx(1e4 * small, rel=0.01)


@pytest.mark.parametrize("A", [np.ones((2, 24)), np.ones((12, 3)), np.eye(4, 2) * [1, 1e-3]])
def test_readings_that_only_a_constant_and_noise_explain(A):
    y = A.sum(axis=1) + np.r_[np.zeros(len(A) - 2), 1, -1]
    result = caught(cs.recover, A, y)
    assert A @ result.x == pytest.approx(A.sum(axis=1), abs=0.5) and np.isfinite(result.rmse)
