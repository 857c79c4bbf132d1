"""Images, complex signals and channels, beside peers that are tuned on the truth."""

import resource
from functools import partial
from importlib.util import find_spec
from typing import Any

import numpy as np

import cs_literate as cs
from benchmarks import harness, picture_cases, picture_peers
from benchmarks.harness import generator, heading, recover, row, timed
from benchmarks.picture_cases import PHOTOGRAPHS, photograph, psnr
from benchmarks.signals import snr

SIDE, HAS_BM3D = 128, find_spec("bm3d") is not None
EXACT_DB, NEARLY_DB = 80, 40  # an iterative peer is slow to add digits, so it needs only the second
EXACT_RATES = (0.03, 0.04, 0.05, 0.06, 0.08, 0.1, 0.12, 0.15, 0.2, 0.25, 0.3)


def optimism(x: Any, result: cs.Recovery) -> float:
    "By how many decibels the error exceeds its estimate."
    return float(10 * np.log10(np.mean(np.abs(x - result.x) ** 2) / result.rmse**2))


def scrambled(x: Any, rate: float, rng: np.random.Generator) -> tuple[Any, Any]:
    A = cs.scrambled_operator(round(rate * x.size), x.size, rng)
    return A, A @ x.ravel()


def best_vamp(A: Any, y: Any, x: Any) -> float:
    "BM3D-VAMP's PSNR at its best step."
    steps = picture_peers.denoising_vamp(A, y, x.shape) if HAS_BM3D else ()
    return max((psnr(x, estimate) for estimate in steps), default=np.nan)


def random_rows(seed: int, draws: int) -> None:
    heading("Scrambled rows (PSNR)", "picture", "rate", "recover", "BM3D-VAMP", "gain", "optimism")
    for name in PHOTOGRAPHS:
        for rate in 0.1, 0.25:
            A, y = scrambled(x := photograph(name, SIDE), rate, generator(seed, name, rate))
            result, peer = timed(recover, A, y, shape=x.shape)[0], best_vamp(A, y, x)
            ours = psnr(x, result.x)
            row(name, str(rate), ours, peer, f"{ours - peer:+.2f}", optimism(x, result))


def devices(seed: int, draws: int) -> None:
    heading("Instruments (PSNR)", "picture", "instrument", "recover", "TV", "gain", "optimism")
    for name in PHOTOGRAPHS:
        for kind in picture_cases.NOISE:
            rng = generator(seed, name, kind)
            x, A, y = picture_cases.device_case(photograph(name, SIDE), kind, rng)
            result = timed(recover, A, y, shape=x.shape)[0]
            ours, peer = psnr(x, result.x), picture_peers.tuned_tv(A, y, x.shape, partial(psnr, x))
            row(name, kind, ours, peer, f"{ours - peer:+.2f}", optimism(x, result))


def exact(seed: int, draws: int) -> None:
    heading("The least share of Fourier rows that is exact", "picture", "recover", "TV or l1")
    for name in "phantom", "blobs", "stars":
        x, first = picture_cases.drawing(name, SIDE, generator(seed, name)), {}
        for rate in EXACT_RATES:
            A = picture_cases.fourier(SIDE, rate, generator(seed, name, rate))
            y = A @ x
            if "ours" not in first:
                result = timed(recover, A, y, dtype=float)[0]
                if result.exact and snr(x, result.x) > EXACT_DB:
                    first["ours"] = rate
            if "peer" not in first:
                if snr(x, picture_peers.exact_convex(A, y, x.shape, name == "stars")) > NEARLY_DB:
                    first["peer"] = rate
            if len(first) == 2:
                break
        row(name, *(str(first.get(who, "none")) for who in ("ours", "peer")))


def channels(seed: int, draws: int) -> None:
    heading("Exact from 140 Gaussian rows, n = 1000", "signal", "exact")
    kinds = {
        "complex, 5%": lambda rng: rng.normal(size=(50, 2)) @ [1, 1j],
        "8 Gaussian channels, 10%": lambda rng: rng.normal(size=(100, 8)),
        "8 positive channels, 10%": lambda rng: rng.random((100, 8)),
        "1 Gaussian channel, 10%": lambda rng: rng.normal(size=100),
    }
    for name, heights in kinds.items():
        won = 0
        for draw in range(draws):
            values = heights(rng := generator(seed, name, draw))
            x = np.zeros((1000, *values.shape[1:]), values.dtype)
            x[rng.choice(1000, len(values), replace=False)] = values
            A = rng.normal(size=(140, 1000, 2)) @ [1, 1j if np.iscomplexobj(x) else 0]
            found = timed(recover, A, A @ x, channel_axis=-1 if x.ndim > 1 else None)[0]
            won += found.exact and np.abs(found.x - x).max() < 1e-8
        row(name, f"{won} of {draws}")
    heading("Colour, scrambled rows at rate 0.2 (PSNR)", "picture", "together", "apart")
    for name in "hopper", "rocket", "retina":
        x = photograph(name, SIDE, colour=True)
        A = scrambled(x[..., 0], 0.2, generator(seed, name))[0]
        solve = partial(timed, recover, A, A @ x.reshape(-1, 3), shape=x.shape[:2])
        row(name, psnr(x, solve(channel_axis=-1)[0].x), psnr(x, solve()[0].x))


def denoising(seed: int, draws: int) -> None:
    peers = "non-local means", "wavelet", "TV", "BM3D, told the noise"
    heading("Denoising (PSNR)", "picture", "noise", "denoise", *peers, "noise found")
    for name in PHOTOGRAPHS:
        for sigma in 10, 25:
            x = photograph(name, SIDE)
            y = x + sigma * generator(seed, name, sigma).normal(size=x.shape)
            result = timed(cs.denoise, y, progress=False)[0]
            grids = picture_peers.tuned_denoisers(y, sigma).values()
            tuned = [max(psnr(x, estimate) for estimate in grid) for grid in grids]
            best = psnr(x, picture_peers.bm3d_denoise(y, sigma)) if HAS_BM3D else np.nan
            row(name, sigma, psnr(x, result.x), *tuned, best, result.noise_std)


def speed(seed: int, draws: int) -> None:
    heading("Scrambled rows at rate 0.25", "side", "seconds", "BM3D-VAMP seconds", "peak GiB")
    cs.denoise(photograph("retina", 32), progress=False)  # loads the kernels
    for side in 128, 256, 512, 1024:
        A, y = scrambled(x := photograph("retina", side), 0.25, generator(seed, side))
        ours = timed(recover, A, y, shape=x.shape)[1]
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20  # Linux counts in KiB
        row(side, ours, timed(best_vamp, A, y, x)[1] if side == 256 else "", f"{peak:.2f}")


PARTS = {part.__name__: part for part in (speed, random_rows, devices, exact, channels, denoising)}


def main(argv: list[str] | None = None) -> None:
    parser = harness.options(__doc__, draws=10)
    parser.add_argument("--parts", nargs="+", choices=list(PARTS), default=list(PARTS))
    args = parser.parse_args(argv)
    for name in args.parts:
        PARTS[name](args.seed, args.draws)


if __name__ == "__main__":
    main()
