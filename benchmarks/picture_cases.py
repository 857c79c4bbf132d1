"""Pictures, and the instruments that read them.

They come with scikit-image (rocket: SpaceX, public domain; coffee: Rachel Michetti, CC0; gravel:
CC0Textures, CC0; retina: Mikael Häggström, CC0; text: public domain) and with matplotlib (Grace
Hopper: US Navy, public domain).
"""

from typing import Any

import numpy as np
from matplotlib import cbook, image
from scipy import sparse
from skimage import data, transform

import cs_literate as cs
from cs_literate.utils.checks import Floats

PHOTOGRAPHS = ("hopper", "rocket", "coffee", "gravel", "retina", "text")
NOISE = {"Fourier": 1.0, "blur": 2.0, "pixels": 0.0, "Hadamard": 1.0, "tomography": 8.0}
RATE, PIXELS, BLUR_WIDTH, VIEWS = 0.25, 0.3, 1.2, 30


def photograph(name: str, side: int, colour: bool = False) -> Floats:
    "The middle of a photograph, from 0 to 255, shrunk by averaging whole blocks."
    if name == "hopper":
        x = image.imread(cbook.get_sample_data("grace_hopper.jpg", asfileobj=False))
    else:
        x = getattr(data, name)()
    x = np.atleast_3d(x).astype(float)
    block = min(x.shape[:2]) // side
    top, left = ((n - block * side) // 2 for n in x.shape[:2])
    x = x[top : top + block * side, left : left + block * side]
    x = transform.downscale_local_mean(x, (block, block, 1))
    return x if colour else x.mean(axis=2)


def drawing(name: str, side: int, rng: np.random.Generator) -> Floats:
    "A picture with exact structure."
    if name == "stars":
        return (rng.random((side, side)) < 0.02) * rng.exponential(size=(side, side))
    if name == "blobs":
        return data.binary_blobs(side, blob_size_fraction=0.15, rng=rng).astype(float)
    return transform.resize(data.shepp_logan_phantom(), (side, side), 0, anti_aliasing=False)


def lowest(keys: Floats, rate: float) -> Any:
    "True for the share `rate` of the entries that have the lowest keys."
    return keys.argsort(None, "stable").argsort().reshape(keys.shape) < round(rate * keys.size)


def fourier(side: int, rate: float, rng: np.random.Generator) -> Any:
    "Frequencies drawn with a chance that falls as the square of their size."
    squares = np.add.outer(*[np.fft.fftfreq(side) ** 2] * 2)
    return cs.fourier_operator(lowest(squares * rng.random(squares.shape), rate))


def projections(side: int, views: int) -> Any:
    "Parallel rays. A pixel gives to each detector within a pixel's width, the nearer the more."
    detectors, places = int(np.ceil(np.sqrt(2) * side)) + 2, np.arange(side) - (side - 1) / 2
    blocks = []
    for angle in np.pi * np.arange(views) / views:
        at = np.add.outer(places * np.sin(angle), places * np.cos(angle)).ravel()
        below, past = np.divmod(at + (detectors - 1) / 2, 1)
        shape, pixels = (detectors, side**2), np.arange(side**2)
        near, far = (
            sparse.csr_array((share, (below.astype(int) + k, pixels)), shape)
            for k, share in enumerate((1 - past, past))
        )
        blocks.append(near + far)
    return sparse.vstack(blocks, format="csr")


def instrument(name: str, side: int, rng: np.random.Generator) -> Any:
    if name == "Fourier":
        return fourier(side, RATE, rng)
    if name == "blur":
        bell = np.exp(-0.5 * (np.arange(-5, 6) / BLUR_WIDTH) ** 2)
        return cs.blur_operator((side, side), np.outer(bell, bell) / bell.sum() ** 2)
    if name == "pixels":
        return cs.pixel_operator(lowest(rng.random((side, side)), PIXELS))
    if name == "Hadamard":
        return cs.hadamard_operator(lowest(np.outer(*[np.arange(1.0, side + 1)] * 2), RATE))
    return projections(side, VIEWS)


def device_case(x: Floats, name: str, rng: np.random.Generator) -> tuple[Any, Any, Any]:
    "x, A and y. Under Fourier rows the picture gets a smooth phase, as in MRI."
    A = instrument(name, len(x), rng)
    noise = NOISE[name] * rng.normal(size=(2, A.shape[0]))
    if name != "Fourier":
        return x, A, A @ x.ravel() + noise[0]
    u, v = np.indices(x.shape) / len(x)
    x = x * np.exp(1j * np.tensordot(1.5 * rng.normal(size=4), [u, v, u * v, v * v], 1))
    return x, A, A @ x.ravel() + (noise[0] + 1j * noise[1]) / np.sqrt(2)


def psnr(x: Any, estimate: Any) -> float:
    "In decibels, for a peak of 255."
    return float(10 * np.log10(255**2 / np.mean(np.abs(x - np.reshape(estimate, x.shape)) ** 2)))
