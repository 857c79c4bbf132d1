"""The user's model or denoiser is the one that runs, whichever route the operator takes."""

import numpy as np
import pytest
from scipy import fft, ndimage, sparse

import cs_literate as cs
from benchmarks.signals import measure, snr
from cs_literate.inference import router
from cs_literate.inference.cooling import Cooling
from cs_literate.limits.coupling import Coupled, band
from cs_literate.operators import as_operator, traits
from cs_literate.utils.spaces import Space

N, SIDES = 400, (16, 25)
pytestmark = [
    pytest.mark.filterwarnings("error"),
    pytest.mark.filterwarnings("ignore::cs_literate.RecoveryWarning"),
]


class Coin(cs.Model):
    def denoise(self, r, tau, last=None):
        mean = np.tanh(r / tau)
        return cs.Belief(mean, 1 - mean**2, np.sum((1 - mean**2) / tau), self)

    def describe(self):
        return "fair signs"


def signs(r, sigma):
    return np.tanh(r / sigma**2)


def described(result):
    return [member.describe() for member in result.model.members]


def blur(rng):
    return sparse.diags_array([0.3, 1, 0.45], offsets=[-1, 0, 1], shape=(N, N)).toarray()


def wrapped_blur(rng):
    return blur(rng) + 0.3 * np.eye(N, k=N - 1) + 0.45 * np.eye(N, k=1 - N)


def gaussian(rng):
    return rng.standard_normal((300, N)) / np.sqrt(300)


OPERATORS = {
    "self-solving": lambda rng: Coupled(band(340, N, 4, 2, 0.5, 0.1), N, rng),
    "single samples": lambda rng: np.eye(N)[rng.random(N) < 0.9],
    "banded": blur,
    "generic, factored": gaussian,
    "generic, independent": gaussian,
    "generic, scaled rows": lambda rng: gaussian(rng) * np.logspace(-0.3, 0.3, 300)[:, None],
    "uneven, tiny": wrapped_blur,
    "uneven, factored": wrapped_blur,
    "any other": wrapped_blur,
}


@pytest.fixture(params=[route.name for route in router.ROUTES])
def A(request, monkeypatch):
    "An operator for each route. Lowered limits send small ones down the routes of large ones."
    if request.param == "uneven, factored":
        monkeypatch.setattr(router, "MAX_DENSE_STEP", 0)
    if request.param in ("generic, independent", "generic, scaled rows", "any other"):
        monkeypatch.setattr(traits, "MAX_FACTORED", 0)
    A = OPERATORS[request.param](np.random.default_rng(0))
    assert router.route(traits.Traits(as_operator(A).matrix)).name == request.param
    return A


@pytest.mark.parametrize("fallback", [True, False])
@pytest.mark.parametrize("noise", [0, 0.1])
@pytest.mark.parametrize("model", [Coin(), cs.Denoiser(signs)], ids=["subclass", "denoiser"])
def test_the_given_model_runs_on_every_route(A, model, noise, fallback):
    rng = np.random.default_rng(1)
    x = rng.choice([-1.0, 1.0], N)
    y = A @ x
    y = y + noise * y.std() * rng.standard_normal(len(y))
    result = cs.recover(A, y, model, fallback=fallback, progress=False)
    seen = A.T @ rng.standard_normal(len(y)) != 0
    if fallback and not model.local and not seen.all():
        # It cannot be told that a sample is missing, so it guesses signs, and guessing loses.
        assert "contradict" in result.message and not result.reliable
        return
    assert described(result) == [model.describe()] and "contradict" not in result.message
    # Only a model that knows the two values can come this far below the noise.
    np.testing.assert_allclose(result.x[seen], x[seen], atol=noise / 10 or 1e-6)


class Blurry(cs.Model):
    "A Gaussian picture with a smooth spectrum. It reports no slope, so only cooling can run it."

    cooled, local = True, False

    def denoise(self, r, tau, last=None):
        power = 1 / (1e-3 + np.sum(np.indices(SIDES) ** 2, axis=0)) ** 2
        kept = power / (power + tau.mean() / 100)
        mean = fft.idctn(kept * fft.dctn(r.reshape(SIDES)))
        return cs.Belief(mean.ravel(), tau * kept.mean(), 0.0, self)

    def describe(self):
        return "a blurry picture"


def hills():
    return np.outer(np.cos(np.arange(SIDES[0]) / 4), np.cos(np.arange(SIDES[1]) / 5)).ravel()


@pytest.fixture
def cooled_steps(monkeypatch):
    "The model of each step that `Cooling` takes."
    models, original = [], Cooling.next

    def spy(self, last, belief, damping):
        models.append(belief.model)
        return original(self, last, belief, damping)

    monkeypatch.setattr(Cooling, "next", spy)
    return models


@pytest.mark.parametrize("fallback", [True, False])
@pytest.mark.parametrize("kind", ["single samples", "banded", "generic, factored"])
def test_a_cooled_model_runs_on_the_route_for_pictures(kind, fallback, cooled_steps):
    rng, model, x = np.random.default_rng(5), Blurry(), hills()
    A = OPERATORS[kind](rng)
    assert router.route(traits.Traits(A, Space(SIDES))) is router.COOLED
    y = A @ x + 0.05 * rng.standard_normal(len(A))
    result = cs.recover(A, y, model, shape=SIDES, fallback=fallback, progress=False)
    assert described(result) == [model.describe()] and "contradict" not in result.message
    assert cooled_steps[0] is model and all(m is model for m in cooled_steps) != fallback
    error = np.sqrt(np.mean((result.x.ravel() - x) ** 2))
    assert result.x.shape == SIDES and error < 0.035 and 1 / 3 < result.rmse / error < 3


def test_a_model_that_is_not_cooled_keeps_its_route_on_a_picture(cooled_steps):
    rng = np.random.default_rng(6)
    A, x = gaussian(rng), rng.choice([-1.0, 1.0], N)
    y = A @ x + 0.1 * rng.standard_normal(len(A))
    result = cs.recover(A, y, Coin(), shape=SIDES, progress=False)
    assert described(result) == ["fair signs"] and snr(x, result.x.ravel()) > 60
    assert not cooled_steps


def test_a_subclass_removes_strong_noise():
    rng = np.random.default_rng(16)
    x = rng.choice([-1.0, 1.0], 400)
    A, y = measure(x, 0.7, rng)
    result = cs.recover(A, y + 0.5 * rng.standard_normal(len(y)), Coin())
    assert snr(x, result.x) > 120 and described(result) == ["fair signs"] and result.reliable
    assert result.noise_std == pytest.approx(0.5, rel=0.1)


def test_without_fallback_no_other_model_runs(A):
    x, steps = np.repeat([5.0, 9, 2, 7], N // 4), []
    result = cs.recover(A, A @ x, Coin(), fallback=False, callback=steps.append, progress=False)
    assert described(result) == ["fair signs"] and not result.exact
    assert {step.model.describe() for step in steps} == {"fair signs"}


@pytest.mark.parametrize("unit", [1.0, 1 + 1j])
def test_a_denoiser_gets_the_signal_in_its_shape_and_type(unit):
    rng, given = np.random.default_rng(2), set()
    x = unit * np.outer(np.sin(np.arange(16) / 4), np.cos(np.arange(24) / 5))

    def rank_one(r, sigma):
        given.add((r.shape, r.dtype))
        u, s, vh = np.linalg.svd(r, full_matrices=False)
        return s[0] * np.outer(u[:, 0], vh[0])

    A, model = rng.standard_normal((150, x.size)), cs.Denoiser(rank_one)
    result = cs.recover(A, A @ x.ravel(), model, shape=x.shape, dtype=x.dtype, fallback=False)
    assert given == {(x.shape, x.dtype)} and described(result) == ["the denoiser rank_one"]
    assert np.linalg.norm(result.x - x) < 1e-4 * np.linalg.norm(x)


def test_a_denoiser_may_overwrite_its_input():
    rng = np.random.default_rng(3)
    A, x = gaussian(rng), np.sin(np.arange(N) / 20)
    y = A @ x + 0.1 * rng.standard_normal(len(A))
    pure, in_place = (
        cs.recover(A, y, cs.Denoiser(f), fallback=False).x
        for f in (
            lambda r, sigma: ndimage.gaussian_filter1d(r, 3),
            lambda r, sigma: ndimage.gaussian_filter1d(r, 3, output=r),
        )
    )
    assert snr(x, pure) > 20 and np.array_equal(pure, in_place)


@pytest.mark.parametrize(
    "f, cause",
    [
        ("median", "f must be a function"),
        (lambda r, sigma: r[1:], r"shape \(400,\), not \(399,\)"),
        (lambda r, sigma: r * np.nan, "f's output contains NaN"),
        (lambda r, sigma: None, "f's output must hold numbers"),
    ],
)
def test_a_bad_denoiser_is_named(f, cause):
    A = gaussian(np.random.default_rng(4))
    with pytest.raises((TypeError, ValueError), match=cause):
        cs.recover(A, A @ np.arange(N), cs.Denoiser(f))
