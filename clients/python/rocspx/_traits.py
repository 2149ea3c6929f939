"""What an operator asks of its vectors, which a sum or a product takes from its parts."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ._arrays import Arrays, Operand, arrays_of, device_number_of, library_of
from ._device import Device, open_device
from ._host import Array, floating_dtype, host_array, is_tensor
from ._storage import Storage


@dataclass(frozen=True)
class Traits:
    """The defaults, which ask nothing, are those of the identity."""

    precisions: frozenset[str] = frozenset()  # of the vectors: float32 or float64
    is_complex: bool = False
    devices: frozenset[Device] = frozenset()
    storages: frozenset[Storage] = frozenset()  # of its matrices
    coil_shapes: frozenset[tuple[int, ...]] = frozenset()  # a Nufft's image, and its samples

    @staticmethod
    def union(all_traits: Iterable["Traits"]) -> "Traits":
        each = tuple(all_traits)
        return Traits(
            frozenset().union(*(traits.precisions for traits in each)),
            any(traits.is_complex for traits in each),
            frozenset().union(*(traits.devices for traits in each)),
            frozenset().union(*(traits.storages for traits in each)),
            frozenset().union(*(traits.coil_shapes for traits in each)),
        )

    @cached_property
    def tracked(self) -> tuple[Storage, ...]:
        """The matrices whose values follow a tensor."""
        return tuple(storage for storage in self.storages if storage.tracked)

    @cached_property
    def dead_ends(self) -> tuple[Array, ...]:
        """Those of the matrices that were computed from tensors which require a gradient."""
        return tuple(storage.dead_end for storage in self.storages if storage.dead_end is not None)

    @cached_property
    def _depends_on_tensors(self) -> bool:
        return bool(self.tracked or self.dead_ends)

    def needs_autograd(self, vectors: Array) -> bool:
        return is_tensor(vectors) and (vectors.requires_grad or self._depends_on_tensors)

    def flattened(self, array: Array, length: int) -> Array:
        """An image as a vector of that length, or the images or samples of several coils as rows.
        None for any other array, and for one that is such vectors already."""
        shape = tuple(getattr(array, "shape", ())) if self.coil_shapes else ()
        if len(shape) < 2 or (len(shape) == 2 and shape[0] == length):
            return None
        for coils, each in (((), shape), (shape[:1], shape[1:])):
            if each in self.coil_shapes and math.prod(each) == length:
                return array.reshape(*coils, length)
        return None

    def dtype(self, default: str = "float64") -> np.dtype[Any]:
        """`default` gives the precision if there is none, and stays complex if it is."""
        is_complex = self.is_complex or np.dtype(default).kind == "c"
        precision = max(self.precisions, default=default)
        return np.promote_types(precision, "complex64" if is_complex else "float32")

    def device(self, default: int | None = None) -> Device:
        if len(self.devices) > 1:
            raise ValueError(
                "the matrices are on different devices, "
                f"{sorted(device.number for device in self.devices)}; "
                "Matrix(matrix, device=) copies one"
            )
        return next(iter(self.devices)) if self.devices else open_device(default)

    def take(self, vectors: Array, what: str) -> tuple[Arrays, Operand]:
        """Host vectors take the operator's precision. Device vectors are never converted."""
        device = self.device(None if self.devices else device_number_of(vectors))
        library, dtype = library_of(vectors), ""
        for storage in self.tracked:
            storage.refresh()
        if library == "numpy":
            vectors = host_array(vectors, what)
            dtype = self.dtype(floating_dtype(vectors)).name
            for storage in self.storages:
                storage.select_stream()
        arrays = arrays_of(library, device)
        return arrays, arrays.take(vectors, what, dtype)
