"""Plots, displays and explorers, without a browser."""

import subprocess
import sys

import matplotlib.pyplot as plt
import numpy as np
import pytest
from matplotlib.figure import Figure

import cs_literate as cs
from cs_literate import plots, widgets
from cs_literate.explorers import darkroom, display
from cs_literate.explorers.explorer import Control, Explorer
from cs_literate.models.regions import Regions
from cs_literate.models.universal import Blend, candidates
from cs_literate.paper.objective import draw_problem

LINE_MODELS = list(candidates(0.0, 1.0, 400))
MARKUP = "<b>&</b></script>"


@pytest.fixture
def ax():
    return Figure().subplots()


@pytest.fixture(scope="module")
def several():
    x = np.column_stack([cs.Sparse(0.1).sample(60, seed) for seed in range(8)])
    A = np.random.default_rng(0).standard_normal((40, 60))
    return x, cs.recover(A, A @ x, cs.Sparse(0.1))


def test_several_signals_share_axes_or_get_their_own(several, ax):
    x, result = several
    assert result.plot(x, ax) is ax and "6 of 8" in ax.get_xlabel()
    assert ax.lines[1].get_ydata()[61:121] == pytest.approx(result.x[:, 1])
    axes = result.plot(x, Figure().subplots(4, 2))
    assert axes[3, 1].lines[1].get_ydata() == pytest.approx(result.x[:, 7])
    assert "8 of 8 signals" in display.recovery_html(result)


def test_plots_name_a_bad_argument(several, ax):
    x, result = several
    with pytest.raises(ValueError, match="truth has shape"):
        result.plot(x.T, ax)
    with pytest.raises(ValueError, match="there are 8 signals"):
        result.plot(ax=[ax, ax])
    with pytest.raises(TypeError, match="matplotlib axes"):
        cs.Sparse(0.1).plot(ax.figure)


def recovered(x, signals=1):
    "An exact recovery of `x`, or of several copies of it."
    A = np.random.default_rng(0).standard_normal((x.size, x.size))
    y = np.column_stack([A @ x.ravel()] * signals)
    return cs.recover(A, y, noise_std=0, shape=x.shape, dtype=x.dtype)


IMAGE = np.outer([0, 1, 1, 0, 0, 0], [0, 0, 2.0, 2, 2, 0, 0, 0])
WAVE = np.repeat([1 + 2j, -3j, 4], 10)


@pytest.mark.parametrize("phase", [1, -1j])
def test_an_image_is_drawn_beside_its_std(phase):
    result = recovered(phase * IMAGE)
    axes = result.plot(phase * IMAGE / 2, Figure().subplots(1, 3 if phase == 1 else 5))
    truth, estimate, std = (ax.images[0] for ax in axes[:3])
    np.testing.assert_allclose(truth.get_array(), IMAGE / 2)
    np.testing.assert_allclose(estimate.get_array(), IMAGE, atol=1e-6)
    np.testing.assert_array_equal(std.get_array(), result.std)
    assert truth.get_clim() == estimate.get_clim() == pytest.approx((0, 2), abs=1e-6)
    assert [ax.get_title() for ax in recovered(IMAGE).plot()] == ["estimate", "std"]


def test_a_complex_signal_is_drawn_in_parts_and_several_by_magnitude(ax):
    for line in recovered(WAVE).plot(WAVE, ax).lines[:2]:
        assert line.get_ydata() == pytest.approx(
            np.r_[WAVE.real, np.nan, WAVE.imag], abs=1e-6, nan_ok=True
        )
    assert [label.get_text() for label in ax.get_xticklabels()] == ["real", "imaginary"]
    _, second = recovered(WAVE, 2).plot(ax=Figure().subplots(2))
    assert second.lines[0].get_ydata() == pytest.approx(abs(WAVE))
    assert second.get_ylabel() == "magnitude"


def made_up(shape, signals=0, kind=float, model=None):
    "A result with random values, as `recover` would lay them out."
    rng, blend = np.random.default_rng(0), Blend((model or LINE_MODELS[0],), np.ones(1))
    full = (*shape, signals) if signals else shape
    x = rng.random(full) * (np.exp(1j * rng.uniform(-3, 3, full)) if kind is complex else 1)
    each = np.ones(signals) if signals else 1.0
    blends = (blend,) * signals if signals else blend
    return cs.Recovery(x, rng.random(full), each, each < 0, each, blends, each > 0, "")


def drawn(result, panels, truth=None):
    axes = result.plot(truth, Figure().subplots(1, panels))
    return [ax.images[0].get_array() for ax in axes], axes[0].get_ylabel().replace("\n", " ")


def test_a_complex_image_shows_its_phase_where_it_has_one():
    result = made_up((9, 12), kind=complex)
    result.x[0] = 0
    (_, size, _, true, phase), _ = drawn(result, 5, result.x.conj())
    np.testing.assert_allclose(size, abs(result.x))
    assert phase.mask[0].all() and phase.count() > 80
    assert np.ma.allclose(phase, np.angle(result.x)) and np.ma.allclose(true, -phase)


@pytest.mark.parametrize("count", [3, 4])
@pytest.mark.parametrize("axis", [0, -1])
def test_colour_is_drawn_in_colour(axis, count):
    result = made_up((count, 9, 12) if axis == 0 else (9, 12, count))
    (image, std), note = drawn(result, 2)
    x, spread = (np.moveaxis(v, axis, -1)[..., :3] for v in (result.x, result.std))
    np.testing.assert_allclose(image, (x - x.min()) / np.ptp(x))
    np.testing.assert_allclose(std**2, np.mean(spread**2, axis=-1))
    assert note == "first 3 of 4 channels" * (count == 4)


@pytest.mark.parametrize(
    "shape, signals, index, words",
    [
        ((10, 10, 10), 0, np.s_[5], "middle slice: 5 of 10 along axis 0"),
        ((12, 10, 7), 0, np.s_[..., 3], "middle slice: 3 of 7 along axis 2"),
        ((9, 12), 3, np.s_[..., 0], "signal 0 of 3"),
        ((9, 1, 12), 0, np.s_[:, 0], ""),
    ],
)
def test_a_picture_says_what_it_leaves_out(shape, signals, index, words):
    result = made_up(shape, signals)
    (image, std), note = drawn(result, 2)
    assert np.array_equal(image, result.x[index]) and np.array_equal(std, result.std[index])
    assert note == words


@pytest.mark.parametrize("shape", [(40, 2), (3, 40), (200, 12)])
def test_the_channels_of_a_line_are_drawn_as_columns(shape):
    result = made_up(shape)
    last = result.plot(ax=Figure().subplots(min(shape)))[-1]
    assert np.array_equal(last.lines[0].get_ydata(), result.x.take(-1, np.argmin(shape)))


def test_a_long_picture_is_not_taken_for_channels():
    assert drawn(made_up((200, 12), model=Regions()), 2)[0][0].shape == (200, 12)


@pytest.mark.parametrize("shape", [(1,), (1, 9), (9, 2), (9, 9, 3), (3, 5, 9, 9), (5, 6, 9, 9)])
def test_every_layout_can_be_plotted_and_displayed(shape):
    for signals, kind in (0, complex), (2, float):
        result = made_up(shape, signals, kind)
        plt.close(np.ravel(result.plot(result.x))[0].figure)
        assert " by ".join(map(str, shape)) in result._repr_html_()


def test_a_real_colour_result_and_its_model_show_themselves(ax):
    photo = darkroom.portrait(16, colour=True)
    result = cs.denoise(photo, noise_std=0.02, channel_axis=-1)
    assert drawn(result, 2)[0][0].shape == photo.shape and "16 by 16 by 3" in result._repr_html_()
    assert result.model.plot(ax) is ax and len(ax.images) > 1


@pytest.mark.parametrize("shape", [(20, 20), (9, 12, 12), (5, 30)])
def test_a_model_learned_from_pictures_shows_its_patches(shape, ax):
    cs.learn([np.random.default_rng(0).random(shape)]).plot(ax)
    assert len(ax.images) == 1 and "from examples" in ax.get_xticklabels()[0].get_text()


def test_a_picture_names_the_axes_it_needs(ax):
    with pytest.raises(ValueError, match="2 panels: estimate, std"):
        recovered(IMAGE).plot(ax=ax)


def test_the_display_tells_images_columns_and_complex_values_apart():
    assert ">6 by 8 samples, 0 to 2<" in recovered(IMAGE)._repr_html_()
    assert ">2 signals of 6 by 8 samples, 0 to 2<" in recovered(IMAGE, 2)._repr_html_()
    assert ">30 complex samples, of magnitude 2.24 to 4<" in recovered(WAVE)._repr_html_()


def test_every_universal_candidate_can_be_plotted():
    for model in LINE_MODELS:
        ax = plots.plot_model(Blend((model,), np.ones(1)), Figure().subplots())
        assert model.describe() in ax.texts[0].get_text()
        assert all(np.isfinite(line.get_ydata()).all() for line in ax.lines)


def test_a_model_makes_up_signals_like_its_training():
    (model,) = cs.learn(cs.Bursts(0.05, 0.2).sample(20_000, 0), order=1).members
    on = model.sample(5000, np.random.default_rng(0)) != 0
    assert on[1:][on[:-1]].mean() == pytest.approx(0.8, abs=0.05)
    assert on[1:][~on[:-1]].mean() == pytest.approx(0.05, abs=0.015)


def test_sources_and_solutions_show_themselves(ax):
    source = cs.MarkovChain.levels(np.arange(200), 0.1)
    assert source.plot(ax=ax) is ax and len(source._repr_html_()) < 2000
    x, A, y = draw_problem(cs.Sparse(0.2), 8, 6, seed=0)
    solution = cs.lmep(A, y, b=2)
    assert solution.plot(x, ax).lines[-1].get_ydata() == pytest.approx(solution.x)
    assert "yes, proved" in solution._repr_html_()


def test_displays_need_no_matplotlib():
    code = "import sys, cs_literate.explorers.display; assert 'matplotlib' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_text_stays_text():
    assert "<b>" not in display.card(MARKUP, MARKUP, [(MARKUP, MARKUP)])
    control = Control(MARKUP, [MARKUP, "other"], MARKUP)
    explorer = Explorer(MARKUP, lambda ax, word: word, [MARKUP], {"word": control})
    html = explorer.html()
    assert "<b>" not in html and html.count("</script>") == 1
    assert not any("<b>" in part.value for part in explorer.widget().children[1:])


def test_a_live_explorer_says_it_is_working_then_shows_a_failure_and_recovers():
    explorer = Explorer("", lambda ax, d: str(1 / d), ["A plot."], {"d": Control("d", [0, 2], 2)})
    (slider, picture, status), said = explorer.widget().children, []
    status.observe(lambda change: said.append(change.new), "value")
    slider.value = 0
    assert "Working" in said[0] and "ZeroDivisionError" in said[1] and not picture.value
    slider.value = 2
    assert "0.5" in status.value and "<img" in picture.value
    with pytest.raises(ZeroDivisionError):
        explorer.html()


@pytest.mark.parametrize("name", widgets.__all__)
def test_every_control_changes_the_picture_and_works_at_its_ends(name, monkeypatch):
    monkeypatch.setattr(darkroom, "SIDE", 32)  # a quarter of the work
    explorer = getattr(widgets, name)()
    start = explorer.frame()
    for key, control in explorer.controls.items():
        menu, options = isinstance(control.value, str), control.options
        for value in set(options if menu else [options[0], options[-1]]) - {control.value}:
            assert explorer.frame(**{key: value}).images != start.images, (key, value)


def test_the_lab_takes_a_source_or_an_array_in_any_units():
    x = cs.PiecewiseConstant(0.05).sample(100, 0)
    for signal in cs.Sparse(0.05), 1e6 * x - 3e5, x[:, None].astype(np.float32):
        assert "recover is exact" in widgets.recovery(signal).frame(rate=0.5).caption
    for bad, cause in (np.ones(20), "constant"), ([np.nan] * 20, "NaN"), (np.eye(9), "shape"):
        with pytest.raises(ValueError, match=cause):
            widgets.recovery(bad)


def test_the_darkroom_takes_any_grey_picture():
    explorer = widgets.imaging(1e3 * darkroom.phantom(40)[:, :36] - 50)
    assert "single-pixel camera" not in explorer.controls["instrument"].options
    assert "recover is exact" in explorer.frame(rate=0.4).caption
    for bad, cause in (np.ones((32, 32)), "constant"), (np.eye(9), "32 to 256"), ([np.nan], "NaN"):
        with pytest.raises(ValueError, match=cause):
            widgets.imaging(bad)
