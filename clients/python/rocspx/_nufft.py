"""The non-uniform FFT: a correction, an FFT on a grid of twice the size, and gridding."""

import math
from collections.abc import Sequence
from ctypes import c_int64
from typing import Any

import numpy as np
from scipy.fft import next_fast_len

from . import _abi, _combinators
from ._arrays import Arrays, HostArrays, Operand, arrays_of, dtype_name, library_of
from ._device import Device
from ._fourier import OversampledFourier, complex_dtype
from ._gridding import Gridding
from ._host import Array, floating_dtype, host_array
from ._library import Handle, exclusive
from ._operator import Operator, _as_array, multiply
from ._pickling import Reduced, pack_vector, reduced, restores, unpack_vector
from ._traits import Traits

# For each width, the window's largest relative error along one axis, at any mode and position.
_WINDOW_ERRORS = {2: 0.12, 3: 1.1e-2, 4: 1.6e-3, 5: 1.7e-4, 6: 1.5e-5, 7: 1.8e-6, 8: 2.7e-7}
_LONGEST_AXIS = 2**28


def _image_shape(shape: int | Sequence[int]) -> tuple[int, ...]:
    given: Any = shape if np.ndim(shape) else (shape,)
    counts = tuple(_abi.integer(c_int64, count, "an axis of shape").value for count in given)
    if not 1 <= len(counts) <= 3 or not all(1 <= count <= _LONGEST_AXIS for count in counts):
        raise ValueError(f"shape is {counts}; use 1, 2 or 3 axes of 1 to {_LONGEST_AXIS} pixels")
    return counts


def _width_for(tolerance: float, axes: int) -> int:
    for width, error in _WINDOW_ERRORS.items():
        if axes * error <= tolerance:
            return width
    raise ValueError(f"tolerance is {tolerance}; use {axes * _WINDOW_ERRORS[8]:.2g} or more")


class Nufft(Operator):
    """`n @ image` is the sum over k of image[k] exp(-i k . x), at each row x of the coordinates.

    They are in radians, with column d for axis d of the image. Along an axis of N pixels, k runs
    from -(N // 2). `n.H @ samples` is the adjoint. Both take a leading axis of coils, and work in
    the precision and the library of their operand.

    As an Operator its `shape` is (samples, pixels): sums, compositions and `solve` flatten images
    in C order. `reproducible` gives the adjoint the same bits on every run.
    """

    @exclusive
    def __init__(
        self,
        coordinates: Array,
        shape: int | Sequence[int],
        tolerance: float = 1e-4,
        *,
        reproducible: bool = False,
        device: int | None = None,
    ) -> None:
        self.image_shape, self.tolerance = _image_shape(shape), tolerance
        self.reproducible = _abi.flag(reproducible, "reproducible")
        sizes = tuple(next_fast_len(2 * count, real=True) for count in self.image_shape)
        width = _width_for(tolerance, len(sizes))
        self._gridding = Gridding(coordinates, sizes, width, self.reproducible, device)
        corrections = [self._gridding.corrections(*axis) for axis in enumerate(self.image_shape)]
        self._fourier = OversampledFourier(corrections, sizes)
        self._spreads, self._sign = False, -1
        self._traits = Traits(
            is_complex=True,
            devices=frozenset({self._gridding.device}),
            coil_shapes=frozenset(self._ends),
        )

    @property
    def _ends(self) -> tuple[tuple[int, ...], tuple[int, ...]]:
        """The shapes of one result and one operand."""
        samples = (self._gridding.samples,)
        return (self.image_shape, samples) if self._spreads else (samples, self.image_shape)

    @property
    def shape(self) -> tuple[int, int]:
        result, operand = self._ends
        return math.prod(result), math.prod(operand)

    def __repr__(self) -> str:
        return "<rocspx.Nufft from shape {1} to {0}>".format(*self._ends)

    @exclusive
    def __matmul__(self, other: "Array | Operator") -> Any:
        """Takes an image or its samples, with or without coils in front. Flat vectors as columns
        give flat columns, unless they can be read as coils."""
        if isinstance(other, Operator):
            return super().__matmul__(other)
        other = _as_array(other, "x")
        given, (result, operand) = tuple(other.shape), self._ends
        if given == operand:
            return self.matvec(other.reshape(-1)).reshape(result)
        if given[1:] == operand:
            columns = other.reshape(given[0], self.shape[1]).T
            return self.matvec(columns).T.reshape(given[0], *result)
        if len(given) in (1, 2) and given[0] == self.shape[1]:
            return self.matvec(other)
        raise ValueError(f"x has shape {given}; use {operand}, with or without coils in front")

    def matvec(self, x: Array) -> Array:
        """The product with a flat vector, or with such vectors as columns."""
        return super().__matmul__(x)

    matmat = matvec

    @exclusive
    def density_compensation(self, iterations: int = 20) -> Array:
        """A weight for each sample, by Pipe and Menon's iteration, in the coordinates' library.

        It is the sample's share of the period: `n.H @ (weights * (n @ image))` is near the image.
        """
        if _abi.integer(c_int64, iterations, "iterations").value < 1:
            raise ValueError(f"iterations is {iterations}; use 1 or more")
        gridding = self._gridding
        with arrays_of(gridding.library, gridding.device).on_device():
            return gridding.density_compensation(iterations)

    def _apply(self, vectors: Array) -> Array:
        library = library_of(vectors)
        if library == "numpy":
            vectors = host_array(vectors, "x")
            vectors = vectors.astype(floating_dtype(vectors), copy=False)
        elif dtype_name(vectors) not in ("float32", "float64", "complex64", "complex128"):
            raise TypeError(f"x is of {dtype_name(vectors)}; use single or double precision")
        given, (rows, cols) = tuple(vectors.shape), self.shape
        if len(given) not in (1, 2) or given[0] != cols:
            raise ValueError(f"x has shape {given}; use a vector of {cols}, or such columns")
        arrays = arrays_of(library, self._gridding.device)
        stack = vectors.T if len(given) == 2 else vectors[None]
        with arrays.on_device():
            result = (self._spread if self._spreads else self._sample)(arrays, library, stack)
        return result.reshape(len(stack), rows).T if len(given) == 2 else result.reshape(rows)

    def _sample(self, arrays: Arrays, library: str, stack: Array) -> Array:
        images = stack.reshape(len(stack), *self.image_shape)
        grids = self._fourier.to_grids(library, images, self._sign)
        grids = grids.reshape(len(stack), math.prod(self._gridding.sizes))
        return self._grid(arrays, "forward", grids, self._gridding.samples)

    def _spread(self, arrays: Arrays, library: str, stack: Array) -> Array:
        sizes = self._gridding.sizes
        samples = stack if "complex" in dtype_name(stack) else stack + 0j
        grids = self._grid(arrays, "adjoint", samples, math.prod(sizes))
        return self._fourier.to_images(library, grids.reshape(len(stack), *sizes), self._sign)

    def _grid(self, arrays: Arrays, operation: str, rows: Array, length: int) -> Array:
        """Each row is a vector, so that the FFT finds each grid contiguous."""
        x = arrays.take(rows, "x", complex_dtype(rows))
        y = arrays.empty((len(rows), length), x.dtype)
        self._gridding.multiply(operation, x.transposed(), y.transposed())
        return arrays.give(y)

    def _plan(self, device: Device, vectors: Operand, *, temporary: bool = False) -> Handle:
        """The C library calls back, with vectors of its own that are copied in and out."""
        dtype, library = vectors.dtype, library_of(vectors.owner)
        if "complex" not in dtype:
            raise TypeError(f"the vectors are of {dtype}, but those of a Nufft are complex")
        copy_out, copy_in = (_combinators.identity(device, length, dtype) for length in self.shape)

        def apply(x: _abi.Dense, y: _abi.Dense) -> None:
            arrays = arrays_of(library, device)
            operand = arrays.empty((x.rows,), dtype)
            multiply(copy_in, Operand(x, operand.shape, None), operand)
            result = arrays.take(self._apply(arrays.give(operand)), "y", dtype)
            multiply(copy_out, result, Operand(y, result.shape, None))

        return _combinators.function(device, apply, self.shape, dtype)

    def _transposed(self, operation: str) -> "Nufft":
        return self._turned(
            not self._spreads, -self._sign if operation == "adjoint" else self._sign
        )

    def _turned(self, spreads: bool, sign: int) -> "Nufft":
        """It shares this one's plans."""
        turned = Nufft.__new__(Nufft)
        kept = {name: value for name, value in vars(self).items() if name not in ("T", "H")}
        vars(turned).update(kept, _spreads=spreads, _sign=sign)
        return turned

    @exclusive
    def __reduce__(self) -> Reduced:
        gridding = self._gridding
        host = HostArrays(gridding.device)
        coordinates = host.empty(gridding.coordinates.shape, gridding.coordinates.dtype)
        identity = _combinators.identity(gridding.device, gridding.samples, coordinates.dtype)
        multiply(identity, gridding.coordinates, coordinates)
        return reduced(
            "Nufft",
            coordinates=pack_vector(host.give(coordinates)),
            shape=self.image_shape,
            tolerance=float(self.tolerance),
            reproducible=self.reproducible,
            device=gridding.device.number,
            spreads=self._spreads,
            sign=self._sign,
        )


@restores("Nufft")
def _restore(coordinates: tuple[str, bytes], spreads: bool, sign: int, **options: Any) -> Nufft:
    rows = unpack_vector(coordinates).reshape(-1, len(options["shape"]))
    return Nufft(rows, **options)._turned(spreads, sign)
