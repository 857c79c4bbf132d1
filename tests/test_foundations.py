"""Edge cases of quantization, counting, entropy and weights."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest

from cs_literate.theory.empirical import block_keys, empirical_distribution
from cs_literate.theory.entropy import conditional_entropy, entropy
from cs_literate.theory.parsing import lz78_parse
from cs_literate.theory.quantization import Grid, quantize
from cs_literate.theory.tangent import tangent_weights
from cs_literate.theory.weights import Weights, learn_weights


def test_conditional_entropy_agrees_with_pyinform():
    pyinform = pytest.importorskip("pyinform", reason="it ships x86-64 binaries only")
    rng = np.random.default_rng(0)
    for _ in range(200):
        M, k = rng.integers(2, 7), rng.integers(1, 4)
        u = rng.choice(M, rng.integers(10, 500), p=rng.dirichlet(np.ones(M)))
        assert conditional_entropy(u, k) == pytest.approx(pyinform.entropy_rate(u, k), abs=1e-10)


def test_conditional_entropy_takes_memory_in_proportion_to_n():
    u = quantize(np.random.default_rng(0).random(10**6), 8)
    tracemalloc.start()
    conditional_entropy(u, 3)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 80 * len(u)


@pytest.mark.parametrize(
    "dress", [list, pd.Series, np.float32, np.uint8, lambda u: u[:, None], lambda u: u - 7.5]
)
def test_ordinary_input_gives_the_same_entropy(dress):
    u = np.random.default_rng(0).integers(200, size=999)
    assert conditional_entropy(dress(u), 1) == conditional_entropy(u, 1)


def test_keys_keep_dictionary_order_past_64_bits():
    rng = np.random.default_rng(0)
    blocks = rng.choice([-1, 0, 5, 2**48, 2**62], size=(500, 4))
    expected = np.unique(blocks, axis=0, return_inverse=True)[1].ravel()
    assert (np.unique(block_keys(blocks), return_inverse=True)[1] == expected).all()


def test_quantize_does_not_overflow():
    assert quantize([1e308, -1e308, 0.3], 60).tolist() == [1e308, -1e308, 0.3]


def test_every_edge_of_an_awkward_grid_is_in_its_own_cell():
    grid, cells = Grid(10, 0.1, 0.7), np.arange(1024)
    assert (grid.cells(grid.values(cells)) == cells).all()
    assert (grid.cells(np.nextafter(grid.values(cells[1:]), -1)) == cells[:-1]).all()


def test_dense_round_trip_leaves_its_argument_alone():
    rng = np.random.default_rng(0)
    for k in range(3):
        w = rng.choice([-1, 0, 2.5, np.inf], size=(4,) * (k + 1))
        before = w.copy()
        assert (Weights.from_dense(w).dense() == before).all() and (w == before).all()


def test_no_block_is_learned_across_two_signals():
    w = learn_weights([[0, 0, 0], [0.5, 0.5]], b=1, k=1, smoothing=0)
    assert w.dense().tolist() == [[0, np.inf], [np.inf, 0]]


def test_smoothing_by_hand():
    # After the first symbol come 0, 1, 0, 1, so order 0 is fair. Context 0 has two successors.
    q = 2 ** -learn_weights(np.array([0, 0, 1, 0, 1]) / 2, b=1, k=1).dense()
    np.testing.assert_allclose(q, [[2 / 5, 3 / 5], [3 / 4, 1 / 4]])


def test_tangent_at_a_size_no_dense_table_could_hold():
    x = np.random.default_rng(0).integers(3, size=2000) / 3
    expected = conditional_entropy(x, 5)
    assert tangent_weights(x, 30, 5).cost(x) == pytest.approx(expected) and expected > 1


@pytest.mark.parametrize(
    "call, message",
    [
        (lambda: quantize([np.nan], 2), "NaN"),
        (lambda: quantize([0.5], -1), "b must be"),
        (lambda: Grid(2, 1, 1), "low must be less"),
        (lambda: entropy([1, -1]), "non-negative"),
        (lambda: conditional_entropy([], 0), "empty"),
        (lambda: conditional_entropy([0, 1], 2), "more than 2 samples"),
        (lambda: empirical_distribution(np.eye(3), 1), "one-dimensional"),
        (lambda: Weights.from_dense(np.ones((3, 3))), "shape"),
        (lambda: Weights.from_dense([0, np.nan]), "NaN"),
        (lambda: Weights.from_dense([0, 1]).cost([0, 1]), "outside the grid"),
        (lambda: Weights.from_dense([0, 1]).lookup([[0.5]]), "cell numbers"),
        (lambda: Weights.from_dense([0, 1]).lookup([0, 1]), "last axis"),
        (lambda: tangent_weights([0, 0.5], 1, 1, "zero"), "unseen must be"),
        (lambda: tangent_weights(np.zeros(30), 16, 20).dense(), r"2\^336 entries.*lower b or k"),
        (lambda: learn_weights([0, 0.5], 1, 1, smoothing=-1), "smoothing"),
    ],
)
def test_bad_input_names_its_cause(call, message):
    with pytest.raises(ValueError, match=message):
        call()


LARGE = {
    "int64": np.array([2**60, 2**60 + 1, 2**60 + 2, 2**60 + 3]),
    "negative": np.array([-(2**63), 1 - 2**63, 2**63 - 2, 2**63 - 1]),
    "uint64": np.array([0, 2**64 - 3, 2**64 - 2, 2**64 - 1], np.uint64),
    "no common type": [-1, 2**63, 2**63 + 1, 2**63 + 2],
    "over 64 bits": [-(2**80) - 1, -(2**80), 2**80, 2**80 + 1],
    "beside a float": [0.5, 2**53, 2**53 + 1, 2**53 + 2],
    "series": pd.Series([2**60, 2**60 + 1, 2**60 + 2, 2**60 + 3]),
}


@pytest.mark.parametrize("kind", LARGE)
def test_large_integers_stay_distinct(kind):
    u = LARGE[kind]
    exact = np.asarray(u, dtype=object).tolist()
    assert conditional_entropy(u, 0) == 2
    assert empirical_distribution(u, 0)[0].ravel().tolist() == exact
    assert quantize(u, 3).tolist() == exact
    assert lz78_parse(u).tolist() == [1, 2, 3, 4]


def test_ordinary_integers_still_come_back_as_floats():
    assert quantize([1, 2], 0).dtype == empirical_distribution([1, 2], 0)[0].dtype == float
    assert quantize(2**60 + 1, 0).item() == 2**60 + 1


@pytest.mark.parametrize("dtype", [np.int8, np.int64, np.uint64])
def test_keys_order_integers_of_any_type(dtype):
    ends = np.iinfo(dtype)
    blocks = np.array([[0, ends.min], [0, ends.max - 1], [0, ends.max], [1, ends.min]], dtype)
    assert (np.diff(block_keys(blocks)) > 0).all()


@pytest.mark.parametrize("low", [2**60, -(2**60), 2**64 - 2**13])
def test_a_large_integer_falls_in_its_own_cell(low):
    offsets = range(0, 2**13, 127)
    x = [low + offset for offset in offsets]
    assert Grid(2, low, low + 2**13).cells(x).tolist() == [offset >> 11 for offset in offsets]
    with pytest.raises(ValueError, match="subtract an offset"):
        Grid(13, low, low + 2**13)
