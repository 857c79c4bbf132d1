"""Small problems under the operators that instruments have, with noise 30 dB down."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from scipy import fft, linalg

from benchmarks import signals
from benchmarks.harness import generator
from cs_literate.utils.checks import Floats

N = 512  # a power of two, for the Hadamard rows
EVENTS = 15  # spikes or jumps: few enough for the operators with a quarter as many rows
FAINTEST = 0.3  # spikes are uniform from here to 1, so that none is lost in the noise
NOISE_SHARE = 0.03  # of the measurements' spread: 30 dB down
HONESTY_ONLY = "centred"  # this operator all but hides x's offset, so its gains mean little


class Case(NamedTuple):
    operator: str
    signal: str  # "sparse", "steps" or a recording's name
    x: Floats
    A: NDArray[Any]  # complex for the Fourier rows, as y is
    y: NDArray[Any]


def _gaps(rng: Generator, n: int, count: int = 6, length: int = 12) -> Floats:
    "Every sample but a few runs, which may overlap."
    lost = rng.choice(n, count, replace=False)[:, None] + np.arange(length) - length // 2
    return np.eye(n)[~np.isin(np.arange(n), lost)]


def _fourier(rng: Generator, n: int) -> NDArray[np.complex128]:
    "The mean and a third of the frequencies, each drawn with odds of 1/frequency."
    frequencies = np.arange(1, n // 2)
    odds = 1 / frequencies
    chosen = rng.choice(frequencies, n // 6, replace=False, p=odds / odds.sum())
    return fft.fft(np.eye(n)[np.sort(np.append(chosen, 0))])


def _twins(rng: Generator, n: int, every: int = 20) -> Floats:
    "Gaussian, but some columns equal their neighbour, so only the pair's sum is seen."
    columns = np.arange(n)
    return rng.standard_normal((n // 2, n))[:, columns - (columns % every == 1)]


def _centred(rng: Generator, n: int, decimals: int = 4) -> Floats:
    "Rows that summed to zero until they were rounded, as by saving them as text."
    rows = rng.standard_normal((n // 2, n))
    return np.round(rows - rows.mean(axis=1)[:, None], decimals)


def operators(rng: Generator, n: int = N) -> dict[str, NDArray[Any]]:
    "Thirteen matrices of n columns, by name."
    lag = np.subtract.outer(np.arange(n), np.arange(n))
    near = np.abs(lag) <= 25  # six widths of the wider kernel
    blur = near * np.exp(-0.5 * (lag / 3) ** 2)
    walsh = linalg.hadamard(n, dtype=float)
    walsh = walsh[np.count_nonzero(np.diff(walsh), axis=1).argsort()]  # slowest rows first
    return {
        "blur": blur,
        "decimated": blur[::3],
        "decay": (lag >= 0) * 0.95 ** np.abs(lag),
        "integral": (lag >= 0).astype(float),
        "ricker": near * (1 - (lag / 4) ** 2) * np.exp(-0.5 * (lag / 4) ** 2),
        "fourier": _fourier(rng, n),
        "low_hadamard": walsh[: n // 4],
        "hadamard": np.vstack([walsh[0], rng.permutation(walsh[1:])[: n // 2]]),
        "gaps": _gaps(rng, n),
        "binary": rng.binomial(1, 0.03, (n // 3, n)).astype(float),
        "twins": _twins(rng, n),
        HONESTY_ONLY: _centred(rng, n),
        "square": rng.standard_normal((n - 20, n)),
    }


def _spikes(rng: Generator) -> Floats:
    x = np.zeros(N)
    x[rng.choice(N, EVENTS, replace=False)] = rng.uniform(FAINTEST, 1, EVENTS)
    return x


def _steps(rng: Generator) -> Floats:
    jumps = np.sort(rng.choice(np.arange(1, N), EVENTS, replace=False))
    return rng.random(EVENTS + 1).repeat(np.diff(jumps, prepend=0, append=N))


def measure(A: NDArray[Any], x: Floats, rng: Generator, share: float = NOISE_SHARE) -> NDArray[Any]:
    "A x with noise. x's offset does not count towards the spread that sets the noise level."
    noise = rng.standard_normal(len(A))
    if np.iscomplexobj(A):
        noise = (noise + 1j * rng.standard_normal(len(A))) / np.sqrt(2)
    return A @ x + share * np.std(A @ (x - x.mean())) * noise


def draw_windows(
    seed: int, count: int = 2, recordings: dict[str, Floats] | None = None
) -> dict[str, Floats]:
    "One window from each of `count` recordings, by NAME:START. Default: the packaged recordings."
    found = {}
    for name, x in (signals.recordings() if recordings is None else recordings).items():
        for start in signals.windows(x, 1, generator(seed, "window", name), N):
            found[f"{name}:{start}"] = x[start : start + N]
    if len(found) < count:
        raise ValueError(
            f"{count} recordings are wanted, and {len(found)} have {N} samples that vary"
        )
    chosen = generator(seed, "recordings").permutation(list(found))[:count].tolist()
    return {name: found[name] for name in chosen}


def cases(seed: int = 0, windows: dict[str, Floats] | None = None) -> Iterator[Case]:
    "Each operator on fresh spikes, fresh steps and `windows` (default: `draw_windows(seed)`)."
    windows = draw_windows(seed) if windows is None else windows
    for operator, A in operators(generator(seed, "operators")).items():
        rng = generator(seed, operator)
        for signal, x in [("sparse", _spikes(rng)), ("steps", _steps(rng)), *windows.items()]:
            yield Case(operator, signal, x, A, measure(A, x, generator(seed, operator, signal)))
