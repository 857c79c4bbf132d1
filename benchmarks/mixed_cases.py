"""Problems drawn at random: any of 23 operators, any kind of signal, any size and any noise."""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from scipy import fft, linalg

from benchmarks import signals, uneven_cases
from benchmarks.harness import generator
from cs_literate.utils.checks import Floats

SIZES = (128, 256, 512)  # powers of two, for the Hadamard rows
RATES = 0.15, 0.7  # from too few rows for most signals to plenty
NOISE_DB = (np.inf, 60, 40, 30, 20, 10)  # below the measurements' spread
RIDGE = 20  # the weight of the rows that read single samples, in a stacked operator


class Case(NamedTuple):
    operator: str
    signal: str
    noise_db: float
    x: Floats
    A: NDArray[Any]
    y: NDArray[Any]


def operators(rng: Generator, n: int) -> dict[str, NDArray[Any]]:
    "The uneven operators, and ten more whose rate or width is drawn too."
    m = round(rng.uniform(*RATES) * n)
    gaussian, rows = rng.standard_normal((m, n)), np.sort(rng.choice(n, m, replace=False))
    width = int(rng.integers(2, 12))
    return uneven_cases.operators(rng, n) | {
        "gaussian": gaussian,
        "signs": np.sign(gaussian),
        "zeros_and_ones": (gaussian > 0).astype(float),
        "scaled_columns": gaussian * rng.lognormal(0, 1, n),
        "tall": rng.standard_normal((n + m, n)),
        "stacked": np.vstack([gaussian, RIDGE * np.eye(n)]),
        "cosines": fft.dct(np.eye(n), norm="ortho", axis=0)[rows],
        "any_hadamard": linalg.hadamard(n, dtype=float)[rows],
        "missing": np.eye(n)[rows],
        "box": linalg.convolution_matrix(np.ones(width), n, "same"),
    }


def _few_spikes(n: int, rng: Generator) -> Floats:
    x, count = np.zeros(n), int(rng.integers(3, n // 16))
    x[rng.choice(n, count, replace=False)] = rng.standard_normal(count)
    return x


def _correlated(n: int, rng: Generator) -> Floats:
    "Gaussian, with a memory that runs from none to a random walk's."
    memory = rng.choice([0, 0.7, 0.95, 1])
    return np.tril(linalg.toeplitz(memory ** np.arange(n))) @ rng.standard_normal(n)


@cache
def _recordings() -> list[Floats]:
    return list(signals.recordings().values())


def _recording(n: int, rng: Generator) -> Floats:
    x = _recordings()[rng.integers(len(_recordings()))]
    start = signals.windows(x, 1, rng, n)[0]
    return x[start : start + n]


DRAWS: dict[str, Callable[[int, Generator], Floats]] = {
    "sparse": signals.sparse,
    "few_spikes": _few_spikes,
    "steps": signals.steps,
    "levels": signals.levels,
    "gaussian": _correlated,
    "recording": _recording,
}
ODDS = np.array([1, 1, 1.5, 0.5, 1, 3]) / 8  # recordings are what people have most of


def case(seed: int, index: int) -> Case:
    "One problem. Each has a stream of its own, so any can be drawn alone."
    rng = generator(seed, "mixed", index)
    n, noise_db = int(rng.choice(SIZES)), float(rng.choice(NOISE_DB))
    matrices = operators(rng, n)
    operator, signal = str(rng.choice(list(matrices))), str(rng.choice(list(DRAWS), p=ODDS))
    A, x = matrices[operator], DRAWS[signal](n, rng)
    return Case(
        operator, signal, noise_db, x, A, uneven_cases.measure(A, x, rng, 10 ** (-noise_db / 20))
    )
