"""A rocspx_matrix: a copy of host arrays, or a view of another library's device arrays."""

from collections.abc import Callable
from ctypes import byref, c_int64, c_void_p
from importlib import import_module
from typing import Any

import numpy as np
import scipy.sparse

from . import _abi
from ._arrays import Arrays, Operand, arrays_of, type_code
from ._device import Device, open_device
from ._entries import Sparse, csr_with_repeats
from ._host import Array, requires_grad
from ._library import Error, Handle, call, exclusive
from ._pickling import Reduced, pack_vector, reduced, restores, unpack_vector
from ._tracking import TrackedValues


class Csr:
    """`library` is that of the source. `borrowed` keeps alive the arrays that are not copied."""

    # Whether the values are the caller's own, which may change.
    in_place = False
    # The source as a graph, on the host, where that differs from the entries stored here.
    edges: Sparse = None
    # The tensor that the values follow, and that their gradients go to.
    tracked: TrackedValues | None = None
    # If the values were computed from tensors that require a gradient: see _autograd.dead_end().
    dead_end: Array = None
    # For a refreshable result: computes the values again from those of its operands.
    recompute: Callable[["Csr"], None] | None = None
    # The Csr whose offsets and columns these are, so that a chain of new values keeps no old ones.
    _index_owner: "Csr | None" = None

    def __init__(
        self, handle: Handle, device: Device, library: str = "numpy", borrowed: object = None
    ) -> None:
        self.handle = handle
        self.device = device
        self.library = library
        self._borrowed = borrowed
        self._desc = _abi.MatrixDesc()
        call("matrix_describe", handle, byref(self._desc))
        self.shape: tuple[int, int] = (self._desc.rows, self._desc.cols)
        self.nnz: int = self._desc.nnz
        self.dtype: str = _abi.TYPES[self._desc.value_type]

    @property
    def nbytes(self) -> int:
        desc = self._desc
        arrays = (
            (desc.offsets, desc.rows + 1, desc.offset_type),
            (desc.columns, desc.nnz, desc.index_type),
            (desc.values, desc.nnz, desc.value_type),
        )
        return sum(
            count * np.dtype(_abi.TYPES[code]).itemsize
            for address, count, code in arrays
            if address
        )

    def select_stream(self) -> Arrays:
        """Orders later work after that of the source's library, which may be writing the values."""
        return arrays_of(self.library, self.device)

    def pattern(self) -> "Csr":
        """The same arrays, without the values."""
        return self.with_values(None, self.library)

    def with_values(self, values: Operand | None, library: str) -> "Csr":
        """The same offsets and columns, with a contiguous vector of that library as the values."""
        desc = _abi.MatrixDesc.from_buffer_copy(self._desc)
        desc.value_type, desc.values = (values.view.type, values.view.data) if values else (0, None)
        handle = Handle("matrix_destroy")
        call("matrix_wrap", self.device.context, byref(desc), handle.address)
        indices = self._index_owner or self
        csr = Csr(handle, self.device, library, (indices, values))
        csr._index_owner = indices
        return csr

    def copy_values_to(self, target: Operand) -> None:
        """The target is a contiguous vector of their dtype."""
        self._copy_values(target.view.data, self._desc.values)

    def overwrite_values(self, source: "Csr | Array") -> None:
        """The source has as many of their dtype. An array is on the host, and contiguous."""
        address = source._desc.values if isinstance(source, Csr) else source.ctypes.data
        self._copy_values(self._desc.values, address)

    def _copy_values(self, target: int | None, source: int | None) -> None:
        size = c_int64(self.nnz * np.dtype(self.dtype).itemsize)
        call("copy", self.device.context, c_void_p(target), c_void_p(source), size)

    def take_present_values(self) -> None:
        """Those of the tensor that it follows, or of the operands that it was made from."""
        if self.tracked:
            self.tracked.update()
        if self.recompute:
            self.recompute(self)
        self.select_stream()

    def computed_from(self, name: str, *operands: "Csr") -> "Csr":
        """Marks it as the result of a function that passes no gradient, and returns it."""
        self.dead_end = dead_end_of(name, *operands)
        return self

    def transposed(self, operation: str) -> "Csr":
        """A copy."""
        self.select_stream()
        handle = Handle("matrix_destroy")
        call("matrix_transpose", self.handle, _abi.OPERATIONS.index(operation), handle.address)
        turned = Csr(handle, self.device, self.library)
        turned.dead_end = self.dead_end
        return turned

    @exclusive
    def conjugate(self) -> "Csr":
        """A copy: the transpose of the adjoint."""
        return self.transposed("adjoint").transposed("transpose")

    def on(self, number: int | None) -> "Csr":
        """Itself, or a copy if it lies on another device."""
        device = self.device if number is None else open_device(number)
        if device is self.device:
            return self
        moved = upload(self.to_scipy(), device, self.library, with_values=bool(self.dtype))
        moved.edges, moved.dead_end = self.edges, self.dead_end
        return moved

    def _download(self, address: int | None, count: int, code: int) -> Array:
        """A matrix with no entries may have no arrays, and then its offsets are all zero."""
        host = np.zeros(count, _abi.TYPES[code])
        if address:
            target, size = c_void_p(host.ctypes.data), c_int64(host.nbytes)
            call("copy", self.device.context, target, c_void_p(address), size)
        return host

    @exclusive
    def to_scipy(self) -> Sparse:
        """With repeats apart. The entries of a pattern are True."""
        self.select_stream()
        desc = self._desc
        if self.dtype:
            values = self._download(desc.values, desc.nnz, desc.value_type)
        else:
            values = np.ones(desc.nnz, bool)
        columns = self._download(desc.columns, desc.nnz, desc.index_type)
        offsets = self._download(desc.offsets, desc.rows + 1, desc.offset_type)
        return scipy.sparse.csr_array((values, columns, offsets), shape=self.shape)

    def __reduce__(self) -> Reduced:
        return reduced(
            "Csr",
            shape=self.shape,
            entries=_pack(self.to_scipy()),
            edges=None if self.edges is None else _pack(csr_with_repeats(self.edges)),
            with_values=bool(self.dtype),
            device=self.device.number,
            library=self.library,
        )


def dead_end_of(name: str, *operands: Csr) -> Array:
    """None unless a gradient would have to pass through that function to reach a tensor."""
    tensors = [csr.tracked.for_autograd() if csr.tracked else csr.dead_end for csr in operands]
    if not any(map(requires_grad, tensors)):
        return None
    from . import _autograd

    return _autograd.dead_end(name, tensors)


def _describe(
    shape: tuple[int, ...], nnz: int, **arrays: tuple[int | None, str]
) -> _abi.MatrixDesc:
    """Each array is its address and its dtype. A pattern has no values."""
    desc = _abi.MatrixDesc(rows=shape[0], cols=shape[1], nnz=nnz)
    type_fields = {"offsets": "offset_type", "columns": "index_type", "values": "value_type"}
    for name, (address, dtype) in arrays.items():
        setattr(desc, name, address)
        setattr(desc, type_fields[name], type_code(dtype))
    return desc


def upload(csr: Sparse, device: Device, library: str, *, with_values: bool = True) -> Csr:
    offsets = csr.indptr.astype(np.promote_types(csr.indptr.dtype, csr.indices.dtype), copy=False)
    arrays = {"offsets": offsets, "columns": csr.indices}
    if with_values:
        arrays["values"] = csr.data
    arrays = {name: np.ascontiguousarray(array) for name, array in arrays.items()}
    places = {name: (array.ctypes.data, array.dtype.name) for name, array in arrays.items()}
    desc = _describe(csr.shape, csr.nnz, **places)
    handle = Handle("matrix_destroy")
    call("matrix_upload", device.context, byref(desc), handle.address)
    return Csr(handle, device, library)


def wrap(shape: tuple[int, ...], operands: dict[str, Operand], device: Device, library: str) -> Csr:
    places = {name: (operand.view.data, operand.dtype) for name, operand in operands.items()}
    desc = _describe(shape, operands["columns"].shape[0], **places)
    handle = Handle("matrix_destroy")
    call("matrix_wrap", device.context, byref(desc), handle.address)
    return Csr(handle, device, library, operands)


def _pack(csr: Sparse) -> tuple[Any, ...]:
    return tuple(map(pack_vector, (csr.data, csr.indices, csr.indptr)))


def _unpack(packed: tuple[Any, ...], shape: tuple[int, int]) -> Sparse:
    return scipy.sparse.csr_array(tuple(map(unpack_vector, packed)), shape=shape)


@restores("Csr")
def _restore(
    shape: tuple[int, int],
    entries: tuple[Any, ...],
    edges: tuple[Any, ...] | None,
    with_values: bool,
    device: int,
    library: str,
) -> Csr:
    """The process that loads a pickle may have fewer devices and libraries than its writer."""
    try:
        target = open_device(device)
    except Error:
        target = open_device(0)
    try:
        import_module(library)
    except ImportError:
        library = "numpy"
    csr = upload(_unpack(entries, shape), target, library, with_values=with_values)
    csr.edges = None if edges is None else _unpack(edges, shape)
    return csr
