"""`recover` gives the same answer for an operator however it is held, or names what is wrong."""

import pickle

import numpy as np
import pylops
import pytest
from scipy import fft, sparse
from scipy.sparse.linalg import LinearOperator, aslinearoperator

import cs_literate as cs
from benchmarks.signals import snr
from benchmarks.signals import sparse as draw_sparse
from benchmarks.signals import steps as draw_steps
from cs_literate.operators import traits

N, M = 400, 180
pytestmark = pytest.mark.filterwarnings("error")


def gaussian(rng, m=M):
    return rng.standard_normal((m, N))


def some_rows(matrix, rng):
    return matrix[np.r_[0, 1 + rng.choice(N - 1, M - 1, replace=False)]]


OPERATORS = {
    "dense": gaussian,
    "column-major": lambda rng: np.asfortranarray(gaussian(rng)),
    "nested lists": lambda rng: gaussian(rng).tolist(),
    "integer": lambda rng: rng.integers(-3, 4, (M, N), dtype=np.int8),
    "boolean": lambda rng: rng.random((M, N)) < 0.5,
    "sparse array": lambda rng: sparse.csc_array(gaussian(rng) * (rng.random((M, N)) < 0.1)),
    "sparse matrix": lambda rng: sparse.coo_matrix(rng.random((M, N)) < 0.1),
    "scipy": lambda rng: aslinearoperator(gaussian(rng)),
    "pylops": lambda rng: pylops.MatrixMult(gaussian(rng)),
    "scrambled": lambda rng: cs.scrambled_operator(M, N, rng),
    "scaled rows": lambda rng: gaussian(rng) * np.logspace(-3, 3, M)[:, None],
    "scaled columns": lambda rng: gaussian(rng) * 10 ** rng.uniform(-1, 1, N),
    "tiny": lambda rng: gaussian(rng) * 1e-50,
    "repeated rows": lambda rng: np.repeat(gaussian(rng), 2, axis=0),
    "tall": lambda rng: gaussian(rng, N + 50),
    "complex": lambda rng: gaussian(rng) + 1j * gaussian(rng),
    "complex operator": lambda rng: aslinearoperator(gaussian(rng) + 1j * gaussian(rng)),
    "complex in name": lambda rng: gaussian(rng) + 0j,
    "fourier": lambda rng: some_rows(fft.fft(np.eye(N)), rng),
    "cosines": lambda rng: some_rows(fft.dct(np.eye(N), axis=0), rng),
}


@pytest.mark.parametrize("draw", [draw_sparse, draw_steps])
@pytest.mark.parametrize("name", OPERATORS)
def test_exact_with_any_operator(name, draw):
    rng = np.random.default_rng(0)
    A, x = OPERATORS[name](rng), draw(N, rng)
    result = cs.recover(A, (np.array(A) if isinstance(A, list) else A) @ x)
    assert result.exact and result.x.dtype == float and snr(x, result.x) > 120


@pytest.mark.parametrize("draw", [draw_sparse, draw_steps])
@pytest.mark.parametrize("scale, offset", [(1e-9, 0), (1e8, 0), (1, 3e4), (-1e60, 0), (1e-60, 0)])
def test_exact_in_any_units(draw, scale, offset):
    rng = np.random.default_rng(1)
    A, x = gaussian(rng), scale * draw(N, rng) + offset
    result = cs.recover(A, A @ x)
    assert result.exact and snr(x, result.x) > 120


@pytest.mark.parametrize("draw", [draw_sparse, draw_steps])
def test_single_precision(draw):
    rng = np.random.default_rng(2)
    A, x = gaussian(rng).astype(np.float32), draw(N, rng).astype(np.float32)
    result = cs.recover(A, A @ x)
    assert result.exact and snr(x, result.x) > 100


@pytest.mark.parametrize("name", ["dense", "scipy", "scrambled", "boolean", "scaled rows"])
def test_operators_too_large_to_factor(name, monkeypatch):
    def held(self):
        assert not self.small, "made dense"
        return written_out(self)

    written_out = traits.Traits.held.func
    monkeypatch.setattr(traits, "MAX_FACTORED", 0)
    monkeypatch.setattr(traits, "MAX_DENSIFIED", 0)
    monkeypatch.setattr(traits.Traits, "held", property(held))
    monkeypatch.setattr(traits, "factor", lambda A: pytest.fail("factored"))
    rng = np.random.default_rng(3)
    A, x = OPERATORS[name](rng), draw_steps(N, rng)
    result = cs.recover(A, A @ x)
    assert result.exact and snr(x, result.x) > 120


def test_shapes_of_y_and_nothing_changes_in_place():
    rng = np.random.default_rng(4)
    A, X = gaussian(rng), np.column_stack([draw_sparse(N, rng), draw_steps(N, rng), np.zeros(N)])
    Y = A @ X
    A.flags.writeable = Y.flags.writeable = False
    result = cs.recover(A, Y)
    assert result.exact.tolist() == [True] * 3 and len(result.model) == 3
    np.testing.assert_allclose(result.x, X, atol=1e-10)
    for y in Y[:, :1], Y[:, :1].T, Y[:, 0].tolist(), Y[:, 0] + 0j:
        np.testing.assert_array_equal(cs.recover(A, y).x, result.x[:, 0])
    assert np.count_nonzero(result.x[:, 0]) == N // 10 and not result.x[:, 2].any()


def test_an_offset_that_A_cannot_see_is_reported():
    rng = np.random.default_rng(5)
    A, x = fft.fft(np.eye(N))[1 + rng.choice(N - 1, M, replace=False)], draw_sparse(N, rng)
    with pytest.warns(cs.RecoveryWarning, match="offset"):
        result = cs.recover(A, A @ (x + 5))
    assert not result.exact and snr(x, result.x) > 120
    assert cs.recover(A, A @ x, cs.Sparse(0.1)).exact


def test_an_undeclared_complex_signal_is_found():
    rng = np.random.default_rng(6)
    A, x = gaussian(rng), draw_sparse(N, rng) + 1j * draw_sparse(N, rng)
    for B in A, A + 1j * gaussian(rng), some_rows(fft.fft(np.eye(N)), rng):
        result = cs.recover(B, B @ x)
        assert result.exact
        np.testing.assert_allclose(result.x, x, atol=1e-9)
    with pytest.raises(ValueError, match="x cannot be real"):
        cs.recover(A, A @ x, dtype=float)


def test_a_noisy_real_signal_is_not_taken_for_a_complex_one():
    rng = np.random.default_rng(7)
    A, x = OPERATORS["complex"](rng), draw_sparse(N, rng)
    noise = 0.3 * (rng.standard_normal(M) + 1j * rng.standard_normal(M)) / np.sqrt(2)
    result = cs.recover(A, A @ x + noise)
    assert result.x.dtype == float
    assert snr(x, result.x) > 20 and result.noise_std == pytest.approx(0.3, rel=0.25)


G = np.random.default_rng(8).standard_normal((20, 50))
Y = G @ np.arange(50.0)


def damaged(array, value):
    array = array.copy()
    array.flat[3] = value
    return array


@pytest.mark.parametrize(
    "A, y, cause",
    [
        (G.T, Y, "transposed"),
        (G, Y[:-1], "20 rows .* 19 measurements"),
        (G, np.tile(Y, (3, 1)), r"y\.T"),
        (G, Y.reshape(20, 1, 1), "shape"),
        (G[0], Y, "must be a matrix"),
        (G, damaged(Y, np.nan), "y contains NaN"),
        (damaged(G, np.inf), Y, r"A contains NaN or infinite .*\[0, 3\]"),
        (sparse.csr_array(damaged(G, np.nan)), Y, "A contains NaN"),
        (aslinearoperator(damaged(G, np.nan)), Y, "NaN"),
        (G, Y.astype(str), "y must hold numbers.*text"),
        ("matrix.csv", Y, "A must hold numbers.*text"),
        (G, [], "y is empty"),
        (np.empty((0, 5)), [], "A is empty"),
        (sparse.csr_array((0, 5)), [], "A is empty"),
        ([[1, 2], [3]], [1, 2], "ragged"),
        (0 * G, Y, "all zeros"),
        (G.__matmul__, Y, "is a function"),
        (LinearOperator(G.shape, G.__matmul__), Y, "no adjoint"),
        (LinearOperator(G.shape, G.__matmul__, lambda z: 1.01 * z @ G), Y, "adjoint is wrong"),
        (LinearOperator(G.shape, G.__matmul__, lambda z: z[::-1] @ G), Y, "adjoint is wrong"),
        (LinearOperator(G.shape, G.__matmul__, lambda z: z), Y, "adjoint"),
        (
            LinearOperator(G.shape, lambda x: 1j * G @ x, lambda z: 1j * z @ G),
            Y,
            "adjoint is wrong",
        ),
    ],
)
def test_errors_name_the_cause(A, y, cause):
    with pytest.raises((ValueError, TypeError), match=cause):
        cs.recover(A, y)


def test_a_noisy_full_transform_is_not_taken_for_a_complex_signal():
    rng = np.random.default_rng(9)
    A, x = fft.fft(np.eye(128), norm="ortho"), draw_steps(128, rng)
    y = A @ x + 0.02 * (rng.standard_normal(128) + 1j * rng.standard_normal(128))
    result = cs.recover(A, y)
    assert result.x.dtype == float and snr(x, result.x) > 25


@pytest.mark.parametrize("make", [cs.scrambled_operator, cs.coupled_operator])
@pytest.mark.parametrize("m, n", [(3, 8), (1024, 8192)])
def test_an_operator_and_its_transpose_survive_pickling(make, m, n):
    A = make(m, n, seed=0)
    for B in A, A.T:
        copy, x, e = pickle.loads(pickle.dumps(B)), np.arange(B.shape[1]), np.arange(B.shape[0])
        assert np.array_equal(copy @ x, B @ x) and np.array_equal(copy.T @ e, B.T @ e)


def test_a_seed_gives_the_released_operator():
    np.testing.assert_allclose(
        cs.scrambled_operator(3, 8, seed=0) @ np.arange(8),
        [5.214820062, -3.204707987, -6.384702606],
    )
