"""State evolution, sweeps and coupled operators: edge cases, workers and interruptions."""

import sqlite3
from contextlib import closing

import joblib
import numpy as np
import pytest
from matplotlib.figure import Figure

import cs_literate as cs
from cs_literate.limits.coupling import coupled_operator, default_band
from cs_literate.limits.evolution import state_evolution, threshold_rate
from cs_literate.limits.phase import l1_rate, sweep
from cs_literate.operators import check_adjoint
from cs_literate.utils.checkpoints import Store

SPARSE = cs.Sparse(0.1)
SMALL = dict(sources=SPARSE, rates=[0.1, 0.6], n=64, draws=3)


def least_norm(A, y):
    return np.linalg.lstsq(A, y)[0]


def test_the_threshold_does_not_depend_on_units():
    scaled = threshold_rate(cs.Sparse(0.1, 0, 1e-6), n=2**13)
    assert scaled == pytest.approx(threshold_rate(SPARSE, n=2**13))


def test_a_learned_model_has_the_known_models_threshold():
    source = cs.MarkovChain.pattern(0.03)
    x, model = source.sample(2**13, 1), cs.learn(source.sample(20_000, 2), order=2)
    assert threshold_rate(x.tolist(), model) == pytest.approx(threshold_rate(x, source), abs=0.005)


@pytest.mark.parametrize(
    "call, words",
    [
        (lambda: state_evolution([0.0, 1.0]), "needs a model"),
        (lambda: state_evolution(cs.Sparse(0)), "constant"),
        (lambda: state_evolution(SPARSE, n=100).error(0), "positive"),
        (lambda: l1_rate(10), "between 0 and 1"),
        (lambda: sweep([0.1], [0.3]), "sources must be"),
        (lambda: sweep(SPARSE, [30]), "rates are m / n"),
        (lambda: sweep(SPARSE, 0.3, method="l1"), "method must be"),
        (lambda: sweep(SPARSE, 0.3, n=2**20), "too large"),
        (lambda: sweep(SPARSE, 0.3, method=lambda A, y: y), "512 samples"),
        (lambda: sweep(**SMALL, method=lambda A, y: y, checkpoint=":memory:"), "with def"),
        (lambda: coupled_operator(20, 10), "m must be"),
        (lambda: coupled_operator(0.14 * 2**16, 2**16), "whole number"),
    ],
)
def test_bad_input_is_named(call, words):
    with pytest.raises((TypeError, ValueError), match=words):
        call()


def test_workers_do_not_change_a_sweep():
    alone = sweep(**SMALL)
    assert alone.success.tolist() == [[0, 1]]
    assert np.array_equal(sweep(**SMALL, n_jobs=2).errors, alone.errors)
    assert not np.array_equal(sweep(**SMALL, seed=1).errors, alone.errors)


def test_a_dask_cluster_gives_the_same_sweep(tmp_path):
    from distributed import Client, LocalCluster

    cluster = LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        local_directory=tmp_path,
    )
    with cluster, Client(cluster), joblib.parallel_config(backend="dask"):
        spread = sweep(**SMALL, n_jobs=-1, checkpoint=tmp_path / "sweep.db")
        assert cluster.scheduler.n_tasks > 0
    assert np.array_equal(spread.errors, sweep(**SMALL).errors)


def test_an_interrupted_sweep_resumes(tmp_path, monkeypatch):
    whole, calls, solve = sweep(**SMALL, method=least_norm), [], np.linalg.lstsq

    def interrupted_once(A, y):
        calls.append(1)
        if len(calls) == 5:
            raise KeyboardInterrupt
        return solve(A, y)

    monkeypatch.setattr(np.linalg, "lstsq", interrupted_once)
    options = dict(SMALL, method=least_norm, checkpoint=tmp_path / "sweep.db")
    with pytest.raises(KeyboardInterrupt):
        sweep(**options)
    assert np.array_equal(sweep(**options).errors, whole.errors) and len(calls) == 7
    assert sweep(**options | {"method": "known"}).success[0, 1] == 1  # not the stored failures


def test_other_files_are_not_used_as_checkpoints(tmp_path):
    (notes := tmp_path / "notes.txt").write_text("keep me\n" * 100)
    sqlite3.connect(other := tmp_path / "other.db").execute("CREATE TABLE mine (a)")
    for path in notes, other, tmp_path / "no" / "folder.db":
        with pytest.raises(ValueError, match="as a checkpoint"):
            sweep(**SMALL, checkpoint=path)
    assert notes.read_text() == "keep me\n" * 100


def test_the_l1_curve_is_drawn_only_for_sparse_sources():
    ax = Figure().subplots()
    diagram = sweep(cs.PiecewiseConstant(0.05), 0.5, 64, 1, operator=cs.scrambled_operator)
    assert diagram.plot(ax=ax) is ax
    assert ax.get_legend_handles_labels()[1][1:] == ["information limit", "state evolution"]


def test_every_size_has_exactly_m_rows():
    rng = np.random.default_rng(0)
    sizes = [(1, 1), (3, 7), (767, 8192), (768, 8192), (2730, 8192), (8192, 8192), (768, 2**18)]
    sizes += [(int(n * rng.uniform(0.01, 0.4)), n) for n in rng.integers(8192, 50_000, 30)]
    for m, n in sizes:
        A, plan = coupled_operator(m, n, seed=0), default_band(m, n)
        assert A.shape == (m, n) and not check_adjoint(A)
        assert plan is None or (plan.rows.min() > 16 and plan.power.diagonal().min() > 0.9)


def test_a_seed_fixes_the_coupled_operator():
    x = np.arange(9001)
    first, again, other = (coupled_operator(1500, 9001, seed) @ x for seed in (1, 1, 2))
    assert np.array_equal(first, again) and not np.allclose(first, other)


@pytest.mark.parametrize(
    "source, rate, given, scale, offset",
    [
        (SPARSE, 0.165, True, 1, 0),
        (SPARSE, 0.17, False, 1e-9, 0),
        (cs.PiecewiseConstant(0.05), 0.1, False, 1, 3e4),
    ],
)
def test_coupling_is_exact_below_the_threshold(source, rate, given, scale, offset):
    n = 20_011
    x, A = offset + scale * source.sample(n, 3), coupled_operator(round(rate * n), n, 4)
    found = cs.recover(A, A @ x, source if given else None)
    assert found.exact and np.abs(found.x - x).max() < 1e-6 * scale


@pytest.mark.filterwarnings("ignore::cs_literate.RecoveryWarning")
@pytest.mark.parametrize("rate, noise_std", [(0.17, 0.02), (0.3, 1.0), (0.11, 0.0)])
def test_coupling_knows_its_error(rate, noise_std):
    n, rng = 2**14, np.random.default_rng(5)
    x, A = SPARSE.sample(n, rng), coupled_operator(round(rate * n), n, rng)
    found = cs.recover(A, A @ x + noise_std * rng.standard_normal(A.shape[0]), SPARSE)
    assert not found.exact and found.reliable == (noise_std > 0)
    assert found.rmse == pytest.approx(np.std(found.x - x), rel=0.2)
    assert noise_std == 0 or found.noise_std == pytest.approx(noise_std, rel=0.2)


@pytest.mark.parametrize("backend", ["multiprocessing", "threading", "loky", "sequential"])
def test_every_backend_gives_the_same_sweep(backend):
    for method in "known", lambda A, y: least_norm(A, y):
        with joblib.parallel_config(backend=backend):
            spread = sweep(**SMALL, method=method, n_jobs=2)
        assert np.array_equal(spread.errors, sweep(**SMALL, method=method).errors)


def fails_at_the_high_rate(A, y):
    if len(y) > 32:
        raise RuntimeError("stopped")
    return least_norm(A, y)


def test_a_backend_that_cannot_stream_still_saves_as_it_goes(tmp_path):
    options = dict(SMALL, draws=20, method=fails_at_the_high_rate, checkpoint=tmp_path / "sweep.db")
    with joblib.parallel_config(backend="multiprocessing"), pytest.raises(RuntimeError):
        sweep(**options, n_jobs=2)
    with closing(Store(options["checkpoint"])) as store:
        assert len(store.outcomes) >= 10
