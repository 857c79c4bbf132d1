"""Can `rmse`, `std` and `reliable` be believed? Problems are drawn at random, and nothing is told.

One set is the uneven operators' cases. The other mixes operators, signals, sizes and noise.
"""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from benchmarks import harness, mixed_cases, uneven_cases
from benchmarks.signals import EXACT_DB, snr
from cs_literate.utils.checks import Floats

CLOSE_DB = 6.0  # `rmse` is within a factor of two
MISLEADING_DB = 20 * np.log10(3)  # a `reliable` result whose error is three times `rmse` misleads
COVERED = 0.8  # of the samples; two standard deviations would hold 0.95 of Gaussian errors
GOOD_DB = 20.0  # a result this good should not come with a warning


class Verdict(NamedTuple):
    "What one result claimed, beside the truth."

    name: str
    snr: float
    optimism: float  # the error over `rmse`, in dB
    covered: float  # the share of the samples that lie within two `std`
    reliable: bool
    exact: bool


def judge(name: str, x: Floats, result: Any) -> Verdict:
    "Errors below those of an exact answer are rounding, so they count as that large."
    error, least = np.abs(result.x - x), x.std() * 10 ** (-EXACT_DB / 20)
    ratio = max(np.sqrt(np.mean(error**2)), least) / max(result.rmse, least)
    covered = np.mean(error <= 2 * result.std + least)
    flags = bool(result.reliable), bool(result.exact)
    return Verdict(name, snr(x, result.x), float(20 * np.log10(ratio)), float(covered), *flags)


def share(flags: Iterable[bool]) -> str:
    flags = list(flags)
    return f"{sum(flags)} of {len(flags)} ({np.mean(flags):.0%})" if flags else "none"


def figures(verdicts: list[Verdict]) -> list[str]:
    trusted = [v for v in verdicts if v.reliable]
    return [
        share(not v.optimism <= MISLEADING_DB for v in trusted),
        share(abs(v.optimism) <= CLOSE_DB for v in verdicts),
        share(v.covered >= COVERED for v in trusted),
        share(v.reliable for v in verdicts if v.snr > GOOD_DB),
        share(v.snr < EXACT_DB for v in verdicts if v.exact),
    ]


def run(case: Any, detail: str = "") -> Verdict:
    result, _ = harness.timed(harness.recover, case.A, case.y)
    return judge(f"{case.operator}, {case.signal}{detail}", case.x, result)


def main(argv: list[str] | None = None) -> None:
    parser = harness.options(__doc__, draws=1)
    parser.add_argument("--mixed", type=harness.count, default=300, help="a draw; default: 300")
    args = parser.parse_args(argv)
    seeds = range(args.seed, args.seed + args.draws)
    mixed = (mixed_cases.case(seed, index) for seed in seeds for index in range(args.mixed))
    sets = {
        "uneven operators": [run(case) for seed in seeds for case in uneven_cases.cases(seed)],
        "random mix": [run(c, f", n = {len(c.x)}, noise at {c.noise_db:g} dB") for c in mixed],
    }
    harness.heading(
        "The error estimate",
        *("set", "`reliable`, but over 3 times too optimistic", "`rmse` within 6 dB"),
        *("`reliable`, and 2 `std` covers 80%", "over 20 dB, and `reliable`", "`exact`, but wrong"),
    )
    for name, verdicts in sets.items():
        harness.row(name, *figures(verdicts))
    harness.heading("The results that misled (dB)", "case", "SNR", "optimism")
    for v in (v for verdicts in sets.values() for v in verdicts):
        if v.reliable and not v.optimism <= MISLEADING_DB:
            harness.row(v.name, v.snr, v.optimism)


if __name__ == "__main__":
    main()
