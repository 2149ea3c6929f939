"""The gridding plans of one trajectory, from rocspx/gridding.h."""

import math
from ctypes import byref, c_double, c_int64
from typing import Any

import numpy as np

from . import _abi
from ._arrays import Operand, arrays_of, device_number_of, library_of, type_code
from ._device import open_device
from ._host import Array, floating_dtype, host_array, requires_grad
from ._library import Handle, call
from ._operator import multiply


class Gridding:
    """Interpolation from a grid with a period of 2 pi, and spreading to it."""

    def __init__(
        self,
        coordinates: Array,
        sizes: tuple[int, ...],
        width: int,
        reproducible: bool,
        device: int | None,
    ) -> None:
        if requires_grad(coordinates):
            raise ValueError("no gradient flows to the coordinates; detach() them")
        self.library = library_of(coordinates)
        self.device = open_device(device_number_of(coordinates) if device is None else device)
        self.coordinates = self._copy(coordinates, len(sizes))
        self.samples, self.sizes = self.coordinates.shape[0], sizes
        self._fields = {
            "coordinates": self.coordinates.view,
            "sizes": sizes,
            "period": 2 * math.pi,
            "width": width,
            "reproducible": reproducible,
        }
        self._plans: dict[tuple[str, str], Handle] = {}
        # It refuses bad coordinates and sizes now, and is the plan that most callers use.
        self._plan("forward", np.promote_types(self.coordinates.dtype, "complex64").name)

    def _copy(self, coordinates: Array, axes: int) -> Operand:
        """Plans are made on first use, by when the caller may have changed the array."""
        if self.library == "numpy":
            coordinates = host_array(coordinates, "coordinates")
        shape = tuple(coordinates.shape)
        if shape[1:] != (axes,) and not (axes == len(shape) == 1):
            raise ValueError(
                f"coordinates has shape {shape}, but the image has {axes} axes; use a row for each "
                "sample and a column for each axis"
            )
        arrays = arrays_of(self.library, self.device)
        if self.library == "numpy":
            real = np.finfo(floating_dtype(coordinates)).dtype.name
            return arrays.take(coordinates, "coordinates", real)
        return arrays.copy_like(
            coordinates, "coordinates", arrays.take(coordinates, "coordinates", "")
        )

    def _plan(self, operation: str, dtype: str) -> Handle:
        if (operation, dtype) not in self._plans:
            desc = _abi.GriddingDesc(vector_type=type_code(dtype), **self._fields)
            code, plan = _abi.OPERATIONS.index(operation), Handle("plan_destroy")
            call("plan_create_gridding", self.device.context, byref(desc), code, plan.address)
            self._plans[operation, dtype] = plan
        return self._plans[operation, dtype]

    def multiply(self, operation: str, x: Operand, y: Operand) -> None:
        multiply(self._plan(operation, x.dtype), x, y)

    def corrections(self, axis: int, count: int) -> np.ndarray[Any, Any]:
        """For the modes from -(count // 2) up."""
        factors = (c_double * count)()
        desc = _abi.GriddingDesc(**self._fields)
        call("gridding_correction", byref(desc), c_int64(axis), c_int64(count), factors)
        return np.array(factors)

    def density_compensation(self, iterations: int) -> Array:
        """Pipe and Menon's w /= G G^T w."""
        arrays, dtype = arrays_of(self.library, self.device), self.coordinates.dtype
        cells = math.prod(self.sizes)
        grid, density = arrays.empty((cells,), dtype), arrays.empty((self.samples,), dtype)
        weights = arrays.give(arrays.empty((self.samples,), dtype))
        weights[...] = 1
        for _ in range(iterations):
            self.multiply("adjoint", arrays.take(weights, "weights", dtype), grid)
            self.multiply("forward", grid, density)
            weights /= arrays.give(density)
        # Each of G and G^T has scaled the density by the window's integral.
        integral = math.prod(
            1 / float(self.corrections(axis, 1)[0]) for axis in range(len(self.sizes))
        )
        return weights * (integral**2 / cells)
