"`denoise` on recordings as users hold them, and the fields of a result."

import copy
import io

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
import tqdm.auto
from matplotlib.cbook import get_sample_data

import cs_literate as cs
from cs_literate.inference import recovery

N, GAPS = 120, [0, 1, 40, 41, 42, 77, 119]
MISSING = np.isin(np.arange(N), GAPS)
STEPS = np.repeat([20.0, 60, 35, 80], N // 4)
COUNTS = np.round(STEPS + 3 * np.random.default_rng(0).normal(size=N)).astype(int)
GAPPY = np.where(MISSING, np.nan, COUNTS)


def with_gaps(filler):
    return [filler if gap else int(v) for v, gap in zip(COUNTS, MISSING, strict=True)]


@pytest.fixture(scope="module")
def filled():
    return cs.denoise(GAPPY)


def test_gaps_are_filled_at_the_ends_too(filled):
    assert filled.x.shape == filled.std.shape == filled.outliers.shape == (N,)
    assert np.abs(filled.x - STEPS)[MISSING].max() < 3 and not filled.outliers.any()
    assert filled.std[MISSING].mean() > filled.std[~MISSING].mean() > 0


FORMS = {
    "array": GAPPY,
    "masked counts": np.ma.masked_array(with_gaps(-999), MISSING),
    "masked inf": np.ma.masked_array(with_gaps(np.inf), MISSING),
    "masked None": np.ma.masked_array(with_gaps(None), MISSING),
    "mask and NaN": np.ma.masked_array(np.r_[1e300, GAPPY[1:]], np.arange(N) == 0),
    "series": pd.Series(GAPPY),
    "nullable floats": pd.Series(with_gaps(pd.NA), dtype="Float64"),
    "nullable counts": pd.Series(with_gaps(pd.NA), dtype="Int64"),
    "objects with NA": pd.Series(with_gaps(pd.NA)),
    "dated": pd.Series(GAPPY, pd.date_range("2020-01-01", periods=N)),
    "one column": pd.DataFrame({"level": pd.array(with_gaps(pd.NA), "Int64")}),
    "list with None": with_gaps(None),
    "array with None": np.array(with_gaps(None)),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_way_to_mark_a_gap_gives_the_same_result(form):
    y, before = FORMS[form], copy.deepcopy(FORMS[form])
    model = cs.PiecewiseConstant(0.03, low=0, high=100)  # one model is quicker than a search
    result, filled = (cs.denoise(v, model, fallback=False) for v in (y, GAPPY))
    assert np.array_equal(result.x, filled.x) and np.array_equal(result.std, filled.std)
    assert result.message == filled.message
    if isinstance(y, pd.Series | pd.DataFrame):
        assert y.equals(before)
    else:
        np.testing.assert_equal(np.ma.getdata(y), np.ma.getdata(before))
        np.testing.assert_equal(np.ma.getmask(y), np.ma.getmask(before))


@pytest.mark.parametrize(
    ("y", "error", "words"),
    [
        ([np.nan, 1, -np.inf], ValueError, "y is infinite at index 2"),
        ([np.nan, np.nan], ValueError, "every sample of y is missing"),
        ([None, None], ValueError, "every sample of y is missing"),
        (np.ma.masked_all(3), ValueError, "every sample of y is missing"),
        (pd.Series([pd.NA] * 3, dtype="Float64"), ValueError, "every sample of y is missing"),
        (["1", None], TypeError, "y must hold numbers"),
        (pd.DataFrame(np.ones((5, 2))), ValueError, "several signals.*channel_axis"),
        ([], ValueError, "y is empty"),
    ],
)
def test_bad_recordings_get_clear_errors(y, error, words):
    with pytest.raises(error, match=words):
        cs.denoise(y)


def test_one_sample_is_its_own_estimate():
    result = cs.denoise([1.0], noise_std=0.1)
    assert result.x == pytest.approx([1]) and result.rmse == pytest.approx(0.1)
    assert result.message == "The estimated RMS error is 0.1."
    assert result.reliable and result.nonzero is None


def test_a_result_with_gaps_can_be_drawn(filled):
    ax = filled.plot(truth=STEPS)
    assert any(np.array_equal(line.get_ydata(), filled.x) for line in ax.lines)
    plt.close(ax.figure)


A = np.random.default_rng(1).normal(size=(100, 200))
SPIKES = np.zeros(200)
SPIKES[[3, 31, 64, 90, 122, 150, 171, 198]] = [1, 0.6, 1.4, 0.8, 1.1, 0.7, 1.3, 0.9]
LEVELS = np.repeat([1.0, 3, 2, 4], 50)
HISS = 0.2 * np.random.default_rng(2).normal(size=100)


def test_nonzero_of_exact_and_dense_answers():
    assert np.array_equal(cs.recover(A, A @ SPIKES).nonzero, SPIKES != 0)
    assert cs.recover(A, A @ LEVELS).nonzero is None


def test_nonzero_of_a_noisy_answer():
    chance = cs.recover(A, A @ SPIKES + HISS).nonzero
    assert np.array_equal(chance > 0.5, SPIKES != 0) and 0 < chance.min() <= chance.max() <= 1


@pytest.mark.parametrize("noise", [0, 1])
def test_nonzero_of_a_complex_image(noise):
    z = SPIKES * np.resize([1, 1j, -1 + 1j], 200)
    result = cs.recover(A, A @ z + noise * (HISS + 1j * HISS[::-1]), shape=(10, 20), dtype=complex)
    assert result.nonzero.dtype == float
    assert np.array_equal(result.nonzero > 0.5, z.reshape(10, 20) != 0)


def test_nonzero_of_several_columns():
    chance = cs.recover(A, A @ np.c_[SPIKES, LEVELS]).nonzero
    assert np.array_equal(chance[:, 0], SPIKES != 0) and np.isnan(chance[:, 1]).all()
    assert cs.recover(A, A @ np.c_[LEVELS, -LEVELS]).nonzero is None


def test_the_card_shows_complex_dirt_in_one_column_or_several():
    y = A @ SPIKES + (3 + 4j) + 50 * (np.arange(100) == 7)
    one = cs.recover(A, y, dtype=complex)
    assert ">3+4j, taken out of y<" in one._repr_html_()
    assert "1 of the readings was set aside as wild" in one.message
    card = cs.recover(A, np.c_[y, A @ SPIKES], dtype=complex)._repr_html_()
    assert "of magnitude 0 to 5" in card and ">1 of 200 readings set aside<" in card


@pytest.mark.parametrize(
    ("bounds", "words", "exact_otherwise"),
    [
        (None, "median of 0", True),
        ((-9, 9), "median of 0", True),
        ((1, None), "suit the bounds", True),
        ((0, 1), "outside the bounds", False),
    ],
)
def test_the_message_says_what_set_an_unseen_offset(bounds, words, exact_otherwise):
    blind = A - A.mean(axis=1, keepdims=True)
    with pytest.warns(cs.RecoveryWarning, match=words):
        result = cs.recover(blind, blind @ LEVELS, bounds=bounds)
    assert ("median of 0" in result.message) == (abs(np.median(result.x)) < 1e-9)
    assert ("x is exact" in result.message) == exact_otherwise and not result.exact


@pytest.mark.parametrize("terminal", [False, True])
@pytest.mark.parametrize("call", ["recover", "sweep"])
def test_progress_is_shown_only_on_a_terminal(call, terminal, monkeypatch):
    stderr, bar = io.StringIO(), tqdm.auto.tqdm
    stderr.isatty = lambda: terminal
    monkeypatch.setattr("sys.stderr", stderr)
    monkeypatch.setattr(recovery, "QUIET_SECONDS", -1)  # every run counts as long
    monkeypatch.setattr(tqdm.auto, "tqdm", lambda *a, **k: bar(*a, **k | {"delay": 0}))
    if call == "recover":
        cs.recover(A, A @ SPIKES)
    else:
        cs.sweep(cs.Sparse(0.05), [0.6], n=60, draws=2, n_jobs=1)
    assert call in stderr.getvalue() if terminal else stderr.getvalue() == ""


def test_one_gap_does_not_spoil_the_rest():
    x = np.fromfile(get_sample_data("membrane.dat", asfileobj=False), "<f4")[2000:3024]
    y, rest = x + 0.04 * np.random.default_rng(2).standard_normal(1024), np.r_[:500, 520:1024]
    whole = cs.denoise(y, progress=False)
    y[500:520] = np.nan
    gappy = cs.denoise(y, progress=False)
    assert np.std((gappy.x - x)[rest]) < 1.1 * np.std((whole.x - x)[rest])


def test_the_error_is_no_more_than_a_very_faint_noise():
    result = cs.denoise([1, 5, 2], noise_std=1e-8)
    assert result.rmse == pytest.approx(1e-8, rel=0.5) and "free of noise" not in result.message
