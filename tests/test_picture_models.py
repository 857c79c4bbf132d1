"""The models of pictures and shared spikes: any shape, any number of threads, and their files."""

from dataclasses import fields
from pathlib import Path

import numba
import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import ndimage

import cs_literate as cs
from cs_literate.models.cosines import Cosines
from cs_literate.models.groups import PATCH, box, match, tiling
from cs_literate.models.patches import BATCH, LIBRARY, Patches, library_of
from cs_literate.models.regions import Points, Regions
from cs_literate.models.shared import Shared, shared_spikes
from cs_literate.utils.archive import flatten
from cs_literate.utils.spaces import Space

pytestmark = pytest.mark.filterwarnings("error")
SAMPLE = Path(__file__).with_name("models") / "format1-pictures.npz"
COSINES_SAMPLE = SAMPLE.with_name("format1-cosines.npz")
SIGMA = 0.1
SPACES = [
    Space((301,)),
    Space((23, 37)),
    Space((2, 151)),
    Space((9, 11, 13)),
    Space((19, 21, 3), channel_axis=2),
    Space((5, 17, 16), channel_axis=0),
    Space((21, 22), is_complex=True),
    Space((15, 2, 18), is_complex=True, channel_axis=1),
]
TINY = [Space(shape) for shape in [(1,), (2,), (7,), (1, 5), (2, 2), (3, 5), (7, 6), (2, 3, 2)]]
TINY += [Space((2, 3, 3), channel_axis=2), Space((3, 3), is_complex=True)]
MODELS = [Patches(), Cosines(), Regions(), Points(), shared_spikes(0.0, 0.2)]
EACH_MODEL = pytest.mark.parametrize("model", MODELS, ids=lambda model: type(model).__name__)


def label(space):
    return "x".join(map(str, space.shape)) + "j" * space.is_complex


def scene(model, space, rng):
    "The planes of a picture that suits `model`: a few points, or else a box."
    if isinstance(model, Points | Shared):
        where = rng.random(space.sides) < 0.03
    else:
        where = np.zeros(space.sides)
        where[tuple(slice(side // 3, None) for side in space.sides)] = 1
    return np.outer(rng.uniform(1, 2, space.planes), where).ravel()


def believed(model, space, r, sigma=SIGMA, calls=4):
    model, belief = model.on(space), None
    for _ in range(calls):
        belief = model.denoise(r, np.full(len(r), sigma**2), belief)
    return belief


@EACH_MODEL
@pytest.mark.parametrize("space", SPACES, ids=label)
def test_most_of_the_noise_is_removed(model, space):
    x = scene(model, space, rng := np.random.default_rng(0))
    belief = believed(model, space, x + SIGMA * rng.normal(size=len(x)), SIGMA)
    assert np.mean((belief.mean - x) ** 2) < 0.5 * SIGMA**2
    assert belief.var.shape == x.shape and belief.var.min() >= 0 and 0 < belief.dof < len(x)


@EACH_MODEL
@pytest.mark.parametrize("space", TINY, ids=label)
def test_tiny_pictures_move_no_further_than_their_noise(model, space):
    r = np.random.default_rng(0).normal(size=space.size)
    belief = believed(model, space, r, 1e-3)
    assert_allclose(belief.mean, r, atol=0.01)
    assert np.isfinite(belief.var).all()


@pytest.mark.parametrize("model", MODELS[:4], ids=repr)
@pytest.mark.parametrize("level", [0.0, -3e6])
def test_a_blank_picture_stays_blank(model, level):
    belief = believed(model, Space((13, 14)), np.full(13 * 14, level))
    assert_allclose(belief.mean, level, rtol=1e-12)


@pytest.mark.parametrize("model", MODELS[:4], ids=repr)
@pytest.mark.parametrize("scale, offset", [(2.0**-60, 0), (2.0**60, 0), (1, 1e6)])
def test_units_and_offsets_do_not_matter(model, scale, offset):
    space, rng = Space((20, 21)), np.random.default_rng(0)
    r = scene(model, space, rng) + SIGMA * rng.normal(size=space.size)
    moved = believed(model, space, scale * r + offset, scale * SIGMA).mean
    assert_allclose((moved - offset) / scale, believed(model, space, r).mean, atol=SIGMA / 100)


@EACH_MODEL
def test_a_call_changes_neither_r_nor_the_last_belief(model):
    space = Space((14, 15))
    r, tau = np.random.default_rng(0).normal(size=space.size), np.full(space.size, 0.25)
    kept, last = r.copy(), believed(model, space, r, 0.5, calls=1)
    first, second = (model.on(space).denoise(r, tau, last).mean for _ in range(2))
    assert np.array_equal(first, second) and np.array_equal(r, kept)


@pytest.mark.parametrize("model", MODELS[2:], ids=repr)
@pytest.mark.parametrize("space", SPACES, ids=label)
def test_the_structure_found_in_faint_noise_holds_the_truth(model, space):
    x = scene(model, space, rng := np.random.default_rng(1))
    belief = believed(model, space, x + 1e-5 * rng.normal(size=len(x)), 1e-4)
    found = model.on(space).subspace(belief)
    assert len(found.start) < len(x) / 10
    assert_allclose(found.base + found.expand(found.gather(x[None])[0]), x, atol=1e-12)


@pytest.mark.parametrize("sides", [(1,), (33,), (5000,), (5, 7), (3, 90), (75, 71), (5, 6, 23)])
def test_tiles_cover_the_picture_and_groups_stay_inside_it(sides):
    patch, x = box(sides, PATCH), np.zeros(np.prod(sides), np.float32)  # every distance ties
    for shift in 0, 1, 5, 100:
        tiles = tiling(sides, patch, shift)
        assert len(np.unique(tiles.corners[:, None] + tiles.offsets)) == len(x)
        groups = match(x, tiles, min(8, len(tiles.rows) * tiles.width))
        assert np.array_equal(groups[:, 0], tiles.corners)
        assert np.all(np.diff(np.sort(groups)) > 0)
        assert np.all(np.stack(np.unravel_index(groups, sides), -1) + patch <= sides)


@pytest.mark.parametrize(
    "space", [Space((90, 91)), Space((60, 61, 3), True, 2), Space((24, 25, 26))], ids=label
)
def test_the_number_of_threads_changes_no_digit(space, monkeypatch):
    rng, patch = (
        np.random.default_rng(0),
        box(space.sides, PATCH // min(space.planes // space.parts, 2)),
    )
    assert len(tiling(space.sides, patch).corners) > BATCH
    model = Patches(library_of([rng.normal(size=[10] * len(space.sides))], rng))
    r, found = ndimage.gaussian_filter(rng.normal(size=space.size), 2), []
    for threads in 1, 5:
        monkeypatch.setattr(numba.config, "NUMBA_NUM_THREADS", threads)
        found.append(believed(model, space, r, calls=3))
    assert np.array_equal(found[0].mean, found[1].mean) and found[0].dof == found[1].dof


@pytest.mark.parametrize(
    "shapes, options, library",
    [
        ([(20, 20), (9, 30)], {}, (15 * 15 + 4 * 25, 6, 6)),
        ([(90, 90)], {}, (LIBRARY, 6, 6)),
        ([(12, 13, 3)], {"channel_axis": -1}, (7 * 8, 6, 6)),
        ([(9, 10, 11)], {}, (6 * 7 * 8, 4, 4, 4)),
    ],
)
def test_learning_keeps_patches_without_their_level(shapes, options, library):
    pictures = [5 + np.random.default_rng(0).random(shape) for shape in shapes]
    first, again = (cs.learn(pictures, **options).members[0] for _ in range(2))
    assert first.library.shape == library and np.array_equal(first.library, again.library)
    assert_allclose(first.library.reshape(library[0], -1).mean(axis=1), 0, atol=1e-12)


@pytest.mark.parametrize("space", [s for s in SPACES if len(s.sides) == 2], ids=label)
def test_a_library_serves_other_sizes_colour_and_complex(space):
    x = scene(None, space, rng := np.random.default_rng(0))
    model = cs.learn([scene(None, Space((20, 20)), rng).reshape(20, 20)]).members[0]
    belief = believed(model, space, x + SIGMA * rng.normal(size=len(x)))
    assert np.mean((belief.mean - x) ** 2) < 0.5 * SIGMA**2


def test_learning_errors():
    with pytest.raises(ValueError, match="not for pictures"):
        cs.learn([np.eye(20)], order=1)
    with pytest.raises(ValueError, match="different numbers of dimensions"):
        cs.learn([np.eye(20), np.ones((9, 9, 9))])
    with pytest.raises(ValueError, match="learned from pictures of 2 dimensions"):
        cs.denoise(np.ones((9, 9, 9)), cs.learn([np.eye(20)]))


def test_the_stored_fields_are_those_of_format_1():
    assert {type(m).__name__: [field.name for field in fields(m)] for m in MODELS} == {
        "Patches": ["library", "sides", "is_complex"],
        "Cosines": ["sides"],
        "Regions": ["sides"],
        "Points": ["planes"],
        "Shared": ["floor", "top", "var", "chance"],
    }


@pytest.mark.parametrize(
    "sample, kinds",
    [(SAMPLE, [Patches, Regions, Points, Shared, Patches]), (COSINES_SAMPLE, [Cosines, Cosines])],
    ids=["pictures", "cosines"],
)
def test_the_sample_opens_whole_and_works(sample, kinds, tmp_path):
    blend = cs.load(sample)
    assert list(map(type, blend.members)) == kinds
    blend.save(tmp_path / "again.npz")
    with np.load(sample) as saved:
        for loaded in flatten(blend, "model"), flatten(cs.load(tmp_path / "again.npz"), "model"):
            assert set(loaded) == set(saved) - {"cs_literate_format"}
            assert all(np.array_equal(saved[key], loaded[key]) for key in loaded)
    space, rng = Space((25, 18)), np.random.default_rng(0)  # not the space that they were saved on
    for model in blend.members:
        x = scene(model, space, rng)
        belief = believed(model, space, x + SIGMA * rng.normal(size=len(x)))
        assert np.mean((belief.mean - x) ** 2) < 0.5 * SIGMA**2


@pytest.mark.parametrize(
    "change, part",
    [
        ({"0.library": np.ones(36)}, "Patches"),
        ({"0.library": np.ones((3, 0, 6))}, "Patches"),
        ({"0.sides.0": -12}, "Patches"),
        ({"0.is_complex": 7}, "Patches"),
        ({"0.sides.0": 0}, "Cosines"),
        ({"0.sides.1": 2.5}, "Cosines"),
        ({"1.sides.1": 0}, "Regions"),
        ({"1.sides.1": 2.5}, "Regions"),
        ({"2.planes": 0}, "Points"),
        ({"2.planes": [1, 2]}, "Points"),
        ({"3.top": np.zeros(2)}, "Shared"),
        ({"3.top": np.zeros(0), "3.floor": np.zeros(0)}, "Shared"),
        ({"3.var": np.ones(5)}, "Shared"),
        ({"3.chance": np.zeros(5)}, "Shared"),
    ],
)
def test_a_damaged_file_is_refused(change, part, tmp_path):
    with np.load(COSINES_SAMPLE if part == "Cosines" else SAMPLE) as saved:
        arrays = dict(saved) | {f"model.members.{key}": value for key, value in change.items()}
    np.savez(path := tmp_path / "model.npz", **arrays)
    with pytest.raises(ValueError, match=f"parts of its {part} do not fit"):
        cs.load(path)


def test_a_results_model_can_be_saved_and_used_again(tmp_path):
    x = scene(None, Space((24, 25)), rng := np.random.default_rng(0)).reshape(24, 25)
    noisy = x + SIGMA * rng.normal(size=x.shape)
    cs.denoise(noisy).model.save(tmp_path / "model.npz")
    again = cs.denoise(noisy.T, cs.load(tmp_path / "model.npz"))
    assert np.mean((again.x - x.T) ** 2) < 0.5 * SIGMA**2
