"""Peers for pictures. BM3D is for non-commercial use only, so it runs only if you install it."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from scipy.sparse.linalg import LinearOperator, aslinearoperator, cg
from skimage import restoration

from cs_literate.utils.checks import Floats


def gradient(x: Any) -> Any:
    return np.array([np.diff(x, axis=a, append=x.take([-1], a)) for a in range(x.ndim)])


def gradient_adjoint(g: Any) -> Any:
    return -sum(np.diff(part, axis=a, prepend=0) for a, part in enumerate(g))


def tv_path(
    A: Any, y: Any, shape: tuple[int, ...], weights: Floats, steps: int = 60
) -> Iterator[Any]:
    "Minimisers of |y - A x|**2 / 2 + weight * isotropic TV, by ADMM, each started from the last."
    A = aslinearoperator(A)
    back, ones = A.rmatvec(y), A.matvec(np.ones(A.shape[1]))
    x = np.full(A.shape[1], np.vdot(ones, y) / np.vdot(ones, ones))
    g = u = gradient(x.reshape(shape))
    for weight in weights:
        ridge = weight / 10  # so that the threshold is 10 grey levels, about a typical edge

        def normal(v: Any, ridge: float = ridge) -> Any:
            bends = gradient_adjoint(gradient(v.reshape(shape))).ravel()
            return A.rmatvec(A.matvec(v)) + ridge * bends

        system = LinearOperator((x.size, x.size), normal, dtype=x.dtype)
        for _ in range(steps):
            x = cg(
                system, back + ridge * gradient_adjoint(g - u).ravel(), x, rtol=1e-12, maxiter=6
            )[0]
            u = u + gradient(x.reshape(shape))
            g = u * np.maximum(1 - 10 / (np.linalg.norm(u, axis=0) + 1e-300), 0)
            u = u - g
        yield x.reshape(shape)


def tuned_tv(A: Any, y: Any, shape: tuple[int, ...], score: Callable[[Any], float]) -> float:
    "The best score as the weight halves, stopping once it no longer rises."
    probe = np.random.default_rng(0).normal(size=A.shape[0])
    length = np.linalg.norm(aslinearoperator(A).rmatvec(probe)) / np.linalg.norm(probe)
    best = -np.inf
    for x in tv_path(A, y, shape, 8 * length**2 * 0.5 ** np.arange(12)):
        if score(x) < best + 0.01:
            break
        best = score(x)
    return max(best, score(x))


def exact_convex(A: Any, y: Any, shape: tuple[int, ...], spikes: bool, steps: int = 3000) -> Floats:
    "The real x with A x = y and the least TV, or l1 norm, for rows of a unitary transform."
    forward, back = (
        ((lambda x: x[None]), (lambda g: g[0])) if spikes else (gradient, gradient_adjoint)
    )
    x = ahead = np.zeros(shape)
    g, w, small = forward(x), 0 * y, 0.01  # the primal step; x is of size 1
    large = 0.99 / small / 9  # the stacked operator has a squared norm of at most 9
    for _ in range(steps):
        g, w = g + large * forward(ahead), w + large * (A.matvec(ahead.ravel()) - y)
        g /= np.maximum(np.linalg.norm(g, axis=0), 1)
        change = small * (back(g) + A.rmatvec(w).real.reshape(shape))
        x, ahead = x - change, x - 2 * change
    return x


def bm3d_denoise(r: Floats, sigma: float) -> Floats:
    import bm3d

    return np.asarray(255 * bm3d.bm3d(r / 255, sigma / 255))


def denoising_vamp(
    A: Any, y: Floats, shape: tuple[int, ...], denoise: Any = bm3d_denoise, steps: int = 20
) -> Iterator[Floats]:
    "Each estimate of VAMP, for orthogonal rows of squared length n and no noise."
    (m, n), rng, guess = A.shape, np.random.default_rng(0), np.zeros(shape)
    for step in range(steps):
        e = y - A @ guess.ravel()
        r, sigma = guess + (A.T @ e).reshape(shape) / m, np.sqrt(e @ e / m * (1 / m - 1 / n))
        x, nudge = denoise(r, sigma), sigma / 10 * rng.normal(size=shape)
        slope = np.sum(nudge * (denoise(r + nudge, sigma) - x)) / np.sum(nudge**2)
        guess += (0.8 if step else 1) * ((x - slope * r) / (1 - slope) - guess)
        yield x + (A.T @ (y - A @ x.ravel())).reshape(shape) / n


def tuned_denoisers(y: Floats, sigma: float) -> dict[str, list[Floats]]:
    "What each of scikit-image's denoisers gives, over a grid of its settings."
    means, wavelet = restoration.denoise_nl_means, restoration.denoise_wavelet
    return {
        "non-local means": [
            means(y, size, reach, share * sigma, sigma=sigma)
            for size in (3, 5, 7)
            for reach in (5, 10)
            for share in (0.4, 0.6, 0.8, 1.0)
        ],
        "wavelet": [
            wavelet(y, share * sigma, name)
            for name in ("db1", "db2", "sym4")
            for share in (0.6, 0.8, 1.0, 1.2)
        ],
        "TV": [restoration.denoise_tv_chambolle(y, w * sigma) for w in np.geomspace(0.1, 2, 12)],
    }
