"""The convex solvers reach the optimum of a general linear program, on awkward matrices too."""

import numpy as np
import pytest
from scipy import sparse
from scipy.optimize import linprog
from scipy.sparse.linalg import aslinearoperator
from skimage.restoration import denoise_tv_chambolle

import cs_literate as cs
from cs_literate import convex
from cs_literate.convex import least_l1, total_variation
from cs_literate.explorers.darkroom import low_first, phantom, portrait

N = 96
EYE = np.eye(N)
LAG = np.subtract.outer(np.arange(N), np.arange(N))
MATRICES = {
    "gaussian": lambda rng: rng.standard_normal((30, N)),
    "samples": lambda rng: EYE[rng.permutation(N)[:40]],
    "identity": lambda rng: EYE,
    "blur": lambda rng: np.exp(-(LAG**2) / 8)[::2],
    "box": lambda rng: 1.0 * (abs(LAG) < 4)[::3],
    "repeats": lambda rng: np.tile(rng.standard_normal((20, N)), (2, 1)),
    "tall": lambda rng: rng.standard_normal((2 * N, N)),
    "differences": lambda rng: np.diff(EYE, axis=0)[::2],
    "one row": lambda rng: rng.standard_normal((1, N)),
    "zeros": lambda rng: np.zeros((3, N)),
}
PENALTIES = {least_l1: EYE, total_variation: np.diff(EYE, axis=0)}


def optimum(A, y, D):
    k = len(D)
    rows = np.block([[A, np.zeros((len(A), 2 * k))], [D, -np.eye(k), np.eye(k)]])
    cost, bounds = np.r_[np.zeros(N), np.ones(2 * k)], [(None, None)] * N + [(0, None)] * 2 * k
    return linprog(cost, A_eq=rows, b_eq=np.r_[y, np.zeros(k)], bounds=bounds).fun


@pytest.mark.parametrize("solve", PENALTIES)
@pytest.mark.parametrize("matrix", MATRICES)
def test_optimal(matrix, solve):
    for seed, source in enumerate([cs.Sparse(0.1), cs.PiecewiseConstant(0.1), cs.Sparse(1)] * 2):
        rng = np.random.default_rng(seed)
        A = MATRICES[matrix](rng)
        y, D = A @ source.sample(N, rng), PENALTIES[solve]
        x = solve(A, y)
        assert A @ x == pytest.approx(y, abs=1e-8)
        assert np.abs(D @ x).sum() == pytest.approx(optimum(A, y, D), rel=1e-6, abs=1e-8)


@pytest.mark.parametrize("width", [2, 4, 8])
@pytest.mark.parametrize("solve", PENALTIES)
def test_a_blur_that_is_singular_in_floating_point(solve, width):
    A, D = np.exp(-((LAG / width) ** 2) / 2), PENALTIES[solve]
    for seed in range(4):
        x = (cs.Sparse if solve is least_l1 else cs.PiecewiseConstant)(0.08).sample(N, seed)
        found = solve(A, A @ x)
        assert A @ found == pytest.approx(A @ x, abs=1e-7)
        assert np.abs(D @ found).sum() <= np.abs(D @ x).sum() * (1 + 1e-4)


@pytest.mark.parametrize("solve", PENALTIES)
def test_forms_and_units_do_not_matter(solve):
    A = MATRICES["gaussian"](np.random.default_rng(0))
    y = A @ cs.Sparse(0.3).sample(N, 0)
    x = solve(A, y)
    for form in A.tolist(), sparse.csr_array(A), aslinearoperator(A):
        assert solve(form, y[:, None]) == pytest.approx(x, abs=1e-7)
    assert solve(1e-9 * A, 1e9 * y) / 1e18 == pytest.approx(x, abs=1e-7)
    with pytest.raises(ValueError, match="transposed"):
        solve(A.T, y)
    with pytest.raises(ValueError, match="dense matrix would hold"):
        solve(sparse.eye_array(10**5), np.ones(10**5))


def test_rows_that_disagree_are_averaged():
    assert least_l1([[1, 0], [1, 0]], [1, 3]) == pytest.approx([2, 0])
    assert total_variation([[2], [2]], [1, 3]) == pytest.approx([1])


@pytest.mark.parametrize("penalty", [1e-4, 0.01, 0.5])
@pytest.mark.parametrize("matrix", MATRICES)
def test_a_penalty_meets_the_lasso_conditions(matrix, penalty):
    rng = np.random.default_rng(0)
    A = 1e3 * MATRICES[matrix](rng)
    y = A @ cs.Sparse(0.1).sample(N, rng) + 10 * rng.standard_normal(len(A))
    x, lam = least_l1(A, y, penalty), penalty * np.abs(A.T @ y).max()
    pull = A.T @ (y - A @ x)
    assert np.abs(pull).max() <= lam * (1 + 1e-6)
    assert pull @ x == pytest.approx(lam * np.abs(x).sum(), rel=1e-6)


HEAD = phantom(32)
SCANNER = cs.fourier_operator(low_first(HEAD.shape, 0.4))


def test_a_weight_gives_scikit_images_denoiser():
    noisy = portrait(24) + 0.1 * np.random.default_rng(0).standard_normal((24, 24))
    theirs = denoise_tv_chambolle(noisy, 0.08, eps=0, max_num_iter=3000)
    ours = total_variation(3 * sparse.eye_array(576), 3 * noisy, shape=(24, 24), weight=9 * 0.08)
    assert ours == pytest.approx(theirs, abs=2e-3)


@pytest.mark.parametrize("scale, offset", [(1, 0), (1e-9, 0), (1e6, 1e9)])
def test_a_flat_picture_comes_back_in_any_units(scale, offset):
    found = total_variation(SCANNER, SCANNER @ (scale * HEAD + offset))
    assert (found - offset) / scale == pytest.approx(HEAD, abs=2e-3)


def test_complex_pictures_colours_and_volumes():
    x = HEAD * (1 + 2j)
    assert total_variation(SCANNER, SCANNER @ x, dtype=complex) == pytest.approx(x, abs=5e-3)
    x = np.stack([HEAD, 1 - HEAD, HEAD**2], -1)
    y = np.stack([SCANNER @ x[..., c] for c in range(3)], -1)
    assert total_variation(SCANNER, y, channel_axis=-1) == pytest.approx(x, abs=5e-3)
    x, A = np.pad(np.ones((4, 5, 3)), 3), cs.scrambled_operator(400, 990, seed=0)
    assert total_variation(A, A @ x.ravel(), shape=x.shape) == pytest.approx(x, abs=5e-3)


def test_constants_and_unseen_offsets():
    assert total_variation(SCANNER, SCANNER @ (0 * HEAD + 7)) == pytest.approx(7)
    assert not total_variation(np.zeros((3, 16)), np.ones(3), shape=(4, 4)).any()
    mask = low_first(HEAD.shape, 0.4)
    mask[0, 0] = False
    blind = cs.fourier_operator(mask)
    assert total_variation(blind, blind @ HEAD) == pytest.approx(HEAD - HEAD.mean(), abs=2e-3)


def test_a_picture_names_a_bad_argument_and_says_when_it_stops_early(monkeypatch):
    y = SCANNER @ HEAD
    for options, cause in (
        ({"penalty": 0.1}, "give weight"),
        ({"weight": -1}, "weight"),
        ({"shape": (5, 5)}, "5, 5"),
    ):
        with pytest.raises(ValueError, match=cause):
            total_variation(SCANNER, y, **options)
    with pytest.raises(ValueError, match="2 signals"):
        total_variation(SCANNER, np.c_[y, y])
    monkeypatch.setattr(convex, "MAX_ROUNDS", 3)
    with pytest.warns(UserWarning, match="not settled"):
        total_variation(SCANNER, y)
