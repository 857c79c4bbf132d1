"""What do a baseline, wild readings and clipping cost, when `recover` is not told of them?

x is sparse and the noise is 40 dB down. The baseline is twice the spread of y, a wild reading is
off by 2 to 4 times that spread, and clipping is at y's 10% and 90% quantiles. The dirt is ignored
by running one plain `search` on the same readings.
"""

import numpy as np
from scipy import linalg

import cs_literate as cs
from benchmarks import harness
from benchmarks.signals import snr
from cs_literate.inference.linear import pose
from cs_literate.inference.search import Search, search
from cs_literate.operators.traits import Traits
from cs_literate.utils.checks import Floats

N, M, DENSITY = 400, 200, 0.1
NOISE, BASELINE, WILD = 0.01, 2.0, (2.0, 4.0)  # in spreads of the clean y
CLIP_AT = 0.1, 0.9  # quantiles of y
BLUR_WIDTH, BLUR_REACH = 1.5, 9  # samples
OPERATORS = ("Gaussian", "blur")
DIRT = ("clean", "baseline", "five wild", "10% wild", "clipped", "all at once")


def matrix(name: str, rng: np.random.Generator) -> Floats:
    if name == "Gaussian":
        return rng.normal(size=(M, N))
    lag = np.arange(N)
    return np.asarray(linalg.toeplitz(np.exp(-0.5 * (lag / BLUR_WIDTH) ** 2) * (lag <= BLUR_REACH)))


def soiled(y: Floats, dirt: str, rng: np.random.Generator) -> Floats:
    "Noisy readings with `dirt`. All at once is a baseline, five wild readings, and then clipping."
    m, spread = len(y), y.std()
    y = y + NOISE * spread * rng.normal(size=m)
    if dirt in ("baseline", "all at once"):
        y += BASELINE * spread
    count = {"five wild": 5, "10% wild": m // 10, "all at once": 5}.get(dirt, 0)
    errors = spread * rng.uniform(*WILD, count) * rng.choice([-1, 1], count)
    y[rng.choice(m, count, replace=False)] += errors
    return np.clip(y, *np.quantile(y, CLIP_AT)) if dirt in ("clipped", "all at once") else y


def run_case(operator: str, dirt: str, seed: int) -> tuple[float, float, float]:
    "Our SNR, our seconds, and the SNR with the dirt ignored. Each dirt gets the same x and noise."
    rng = harness.generator(seed, operator)
    x, A = cs.Sparse(DENSITY).sample(N, rng), matrix(operator, rng)
    y = soiled(A @ x, dirt, rng)
    result, seconds = harness.timed(harness.recover, A, y)
    return snr(x, result.x), seconds, snr(x, search(Search(pose(Traits(A), y))).mean)


def main(argv: list[str] | None = None) -> None:
    args = harness.options(__doc__, draws=5).parse_args(argv)
    for operator in OPERATORS:
        run_case(operator, "clean", args.seed)  # loads the kernels
    harness.heading(
        f"Dirty readings, n = {N}, no model (dB)",
        *("operator", "dirt", "median SNR", "worst SNR", "median SNR, dirt ignored", "median s"),
    )
    seeds = range(args.seed, args.seed + args.draws)
    for operator in OPERATORS:
        for dirt in DIRT:
            ours, seconds, ignored = np.array([run_case(operator, dirt, s) for s in seeds]).T
            snrs = np.median(ours), ours.min(), np.median(ignored)
            harness.row(operator, dirt, *snrs, f"{np.median(seconds):.2f}")


if __name__ == "__main__":
    main()
