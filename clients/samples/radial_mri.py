"""Reconstructs a phantom from simulated 8-coil radial MRI data, and saves a picture.

Usage: radial_mri.py [PICTURE]. Needs Matplotlib. Exits with 0 if CG is much nearer to the phantom
than the density-compensated adjoint is.
"""

import sys
from typing import Any

import numpy as np
import rocspx
import scipy.sparse

Array = np.ndarray[Any, Any]

COILS = 8
NOISE = 2e-3  # of the samples' root mean square
REGULARISATION = 0.01  # lambda, over the count of samples

# Each ellipse adds a value: the value, the centre, the half-axes and the tilt in degrees.
ELLIPSES = (
    (1.0, 0, 0, 0.70, 0.90, 0),
    (-0.7, 0, -0.01, 0.64, 0.84, 0),
    (-0.25, 0.22, 0.02, 0.11, 0.32, -18),
    (-0.25, -0.22, 0.02, 0.15, 0.40, 18),
    (0.25, 0, 0.45, 0.20, 0.18, 0),
    (0.4, -0.15, -0.6, 0.06, 0.04, 0),
    (0.4, 0, -0.6, 0.03, 0.03, 0),
    (0.4, 0.13, -0.6, 0.03, 0.06, 0),
)


def pixel_positions(side: int) -> Array:
    """As complex numbers in the square from -1 - i to 1 + i."""
    steps = np.linspace(-1, 1, side)
    return np.asarray(steps - 1j * steps[:, None])


def make_phantom(side: int) -> Array:
    phantom = np.zeros((side, side))
    for value, x, y, width, height, tilt in ELLIPSES:
        turned = (pixel_positions(side) - complex(x, y)) * np.exp(-1j * np.radians(tilt))
        phantom += value * (np.hypot(turned.real / width, turned.imag / height) <= 1)
    return phantom


def make_sensitivities(side: int) -> Array:
    """Coils on a ring, each of which sees most of what is near it. Their squares sum to 1."""
    ring = 1.5 * np.exp(2j * np.pi * np.arange(COILS) / COILS)
    fields = 1 / (pixel_positions(side) - ring[:, None, None]) ** 2
    return np.asarray(fields / np.linalg.norm(fields, axis=0), np.complex64)


def make_spokes(side: int) -> Array:
    """A quarter of the spokes that one coil would need, at golden angles."""
    angles = np.arange(round(np.pi / 8 * side)) * np.pi * (np.sqrt(5) - 1) / 2
    points = np.outer(np.exp(1j * angles), np.linspace(-np.pi, np.pi, 2 * side, endpoint=False))
    return np.stack([points.imag.ravel(), points.real.ravel()], axis=1).astype(np.float32)


def reconstruct(side: int) -> dict[str, Array]:
    phantom, sensitivities = make_phantom(side), make_sensitivities(side)
    nufft = rocspx.Nufft(make_spokes(side), phantom.shape)

    clean = nufft @ (sensitivities * phantom)
    real, imag = np.random.default_rng(0).standard_normal((2, *clean.shape))
    samples = (clean + NOISE * clean.std() * (real + 1j * imag)).astype(np.complex64)

    def combine(coil_images: Array) -> Array:
        return np.asarray((sensitivities.conj() * coil_images).sum(axis=0))

    gridded = combine(nufft.H @ (nufft.density_compensation() * samples))

    normal = REGULARISATION * nufft.shape[0] * rocspx.identity(phantom.size)
    for sensitivity in sensitivities:
        encoding = nufft @ rocspx.Matrix(scipy.sparse.diags(sensitivity.ravel()).tocsr())
        normal += encoding.H @ encoding
    solved = rocspx.solve(normal, combine(nufft.H @ samples), method="cg", tolerance=2e-4)
    print(f"CG took {solved.iterations} iterations")
    return {"Phantom": phantom, "Compensated adjoint": gridded, "CG": solved.x.reshape(side, side)}


def errors_of(images: dict[str, Array]) -> dict[str, float]:
    phantom = images["Phantom"]
    return {
        name: float(np.linalg.norm(image - phantom) / np.linalg.norm(phantom))
        for name, image in images.items()
    }


def save_picture(images: dict[str, Array], path: str) -> None:
    from matplotlib.figure import Figure

    figure, errors = Figure(figsize=(9, 3.3), layout="constrained"), errors_of(images)
    for position, (name, image) in enumerate(images.items(), 1):
        axes = figure.add_subplot(1, len(images), position)
        axes.imshow(np.abs(image), cmap="gray", vmin=0, vmax=1, interpolation="nearest")
        axes.set_title(f"{name}: error {errors[name]:.0%}" if errors[name] else name)
        axes.set_axis_off()
    figure.savefig(path, dpi=90)


def main() -> int:
    images = reconstruct(128)
    save_picture(images, sys.argv[1] if len(sys.argv) > 1 else "radial_mri.png")
    errors = errors_of(images)
    return 0 if errors["CG"] < 0.7 * errors["Compensated adjoint"] else 1


if __name__ == "__main__":
    sys.exit(main())
