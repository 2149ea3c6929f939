"""Between images and their oversampled grids, in the arrays' own library."""

import sys
from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import product
from typing import Any

import numpy as np

from ._arrays import dtype_name
from ._host import Array


class OversampledFourier:
    """Both ways take a stack of arrays. The sign is that of the exponent, and nothing is scaled."""

    def __init__(self, corrections: Sequence[np.ndarray[Any, Any]], sizes: tuple[int, ...]) -> None:
        self._axis_corrections, self._sizes = corrections, sizes
        self._shape = tuple(len(factors) for factors in corrections)
        self._corrections: dict[tuple[str, str], Array] = {}

    def to_grids(self, library: str, images: Array, sign: int) -> Array:
        corrected = images * self._correction(library, images)
        grids = _zeros(library, corrected, (len(images), *self._sizes))
        for in_image, in_grid in self._corners():
            grids[in_grid] = corrected[in_image]
        return _fft(library, grids, sign)

    def to_images(self, library: str, grids: Array, sign: int) -> Array:
        modes = _fft(library, grids, sign)
        images = _zeros(library, modes, (len(grids), *self._shape))
        for in_image, in_grid in self._corners():
            images[in_image] = modes[in_grid]
        images *= self._correction(library, images)
        return images

    def _corners(self) -> Iterator[tuple[tuple[slice, ...], ...]]:
        """Along each axis, the image's negative modes go to the end of the grid."""
        halves = [
            (
                (slice(count // 2), slice(size - count // 2, size)),
                (slice(count // 2, count), slice(count - count // 2)),
            )
            for count, size in zip(self._shape, self._sizes, strict=True)
        ]
        for corner in product(*halves):
            yield tuple((slice(None), *slices) for slices in zip(*corner, strict=True))

    def _correction(self, library: str, model: Array) -> Array:
        key = library, np.finfo(dtype_name(model)).dtype.name
        if key not in self._corrections:
            host = reduce(np.multiply.outer, self._axis_corrections).astype(key[1])
            place = {"device": model.device} if library == "torch" else {}
            self._corrections[key] = sys.modules[library].asarray(host, **place)
        return self._corrections[key]


def _zeros(library: str, model: Array, shape: tuple[int, ...]) -> Array:
    """Complex, in the model's precision."""
    module, dtype = sys.modules[library], complex_dtype(model)
    if library == "torch":
        return model.new_zeros(shape, dtype=getattr(module, dtype))
    return module.zeros(shape, dtype)


def _fft(library: str, stack: Array, sign: int) -> Array:
    fft, axes = sys.modules[library].fft, tuple(range(1, stack.ndim))
    if len(stack) == 0:
        return stack
    result = fft.fftn(stack, None, axes) if sign < 0 else fft.ifftn(stack, None, axes, "forward")
    # NumPy 1 transforms in double precision only.
    return result.astype(stack.dtype, copy=False) if library == "numpy" else result


def complex_dtype(array: Array) -> str:
    return "complex64" if dtype_name(array) in ("float32", "complex64") else "complex128"
