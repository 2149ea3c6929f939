"""A rocspx_matrix, from the sparse matrices of SciPy, CuPy and PyTorch."""

from ctypes import byref, c_int64, c_void_p
from typing import Any

import numpy as np
import scipy.sparse

from . import _abi
from ._arrays import Array, DeviceArrays, library_of, take_contiguous, type_code
from ._device import Device, open_device
from ._library import Handle, call, exclusive


class Csr:
    """`library` is that of the source. `borrowed` keeps alive the arrays that are not copied."""

    def __init__(
        self, handle: Handle, device: Device, library: str, borrowed: object = None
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

    def pattern(self) -> "Csr":
        """The same arrays, without the values."""
        desc = _abi.MatrixDesc.from_buffer_copy(self._desc)
        desc.value_type, desc.values = 0, None
        handle = Handle("matrix_destroy")
        call("matrix_wrap", self.device.context, byref(desc), handle.address)
        return Csr(handle, self.device, self.library, self)

    def _download(self, address: int | None, count: int, code: int) -> Array:
        host = np.empty(count, _abi.TYPES[code])
        call(
            "copy",
            self.device.context,
            c_void_p(host.ctypes.data),
            c_void_p(address),
            c_int64(host.nbytes),
        )
        return host

    def to_scipy(self) -> Any:
        desc = self._desc
        values = self._download(desc.values, desc.nnz, desc.value_type)
        columns = self._download(desc.columns, desc.nnz, desc.index_type)
        offsets = self._download(desc.offsets, desc.rows + 1, desc.offset_type)
        return scipy.sparse.csr_array((values, columns, offsets), shape=self.shape)


def _describe(
    shape: tuple[int, ...], nnz: int, **arrays: tuple[int | None, str]
) -> _abi.MatrixDesc:
    """Each array is its address and its dtype. A pattern has no values."""
    if len(shape) != 2:
        raise ValueError(f"the matrix has shape {tuple(shape)}, not rows and columns")
    desc = _abi.MatrixDesc(rows=shape[0], cols=shape[1], nnz=nnz)
    type_fields = {"offsets": "offset_type", "columns": "index_type", "values": "value_type"}
    for name, (address, dtype) in arrays.items():
        setattr(desc, name, address)
        setattr(desc, type_fields[name], type_code(dtype))
    return desc


def _upload(source: Any, device: Device, kept_dtypes: tuple[str, ...]) -> Csr:
    if not (
        scipy.sparse.issparse(source) or isinstance(source, list) or hasattr(source, "__array__")
    ):
        raise TypeError(f"a {type(source).__name__} is not a sparse matrix or an array")
    csr = scipy.sparse.csr_array(source)
    offsets = csr.indptr.astype(np.promote_types(csr.indptr.dtype, csr.indices.dtype), copy=False)
    arrays = {"offsets": offsets, "columns": csr.indices}
    if kept_dtypes:
        dtype = csr.dtype.name
        arrays["values"] = csr.data.astype(
            dtype if dtype in kept_dtypes else "float64", casting="same_kind", copy=False
        )
    arrays = {name: np.ascontiguousarray(array) for name, array in arrays.items()}
    places = {name: (array.ctypes.data, array.dtype.name) for name, array in arrays.items()}
    handle = Handle("matrix_destroy")
    call(
        "matrix_upload",
        device.context,
        byref(_describe(csr.shape, csr.nnz, **places)),
        handle.address,
    )
    return Csr(handle, device, "numpy")


def _wrap(shape: tuple[int, ...], parts: dict[str, Array]) -> Csr:
    library = library_of(parts["offsets"])
    device = open_device(parts["offsets"].__dlpack_device__()[1])
    arrays = DeviceArrays(device, library)
    operands = {name: take_contiguous(arrays, part) for name, part in parts.items()}
    places = {name: (operand.view.data, operand.dtype) for name, operand in operands.items()}
    desc = _describe(shape, operands["columns"].shape[0], **places)
    handle = Handle("matrix_destroy")
    call("matrix_wrap", device.context, byref(desc), handle.address)
    return Csr(handle, device, library, operands)


def _device_parts(source: Any) -> dict[str, Array] | None:
    if library_of(source) == "torch":
        csr = source.to_sparse_csr()
        return {"offsets": csr.crow_indices(), "columns": csr.col_indices(), "values": csr.values()}
    if library_of(getattr(source, "data", None)) == "cupy":
        csr = source.tocsr()
        return {"offsets": csr.indptr, "columns": csr.indices, "values": csr.data}
    return None


@exclusive
def make_csr(source: Any, device: int, kept_dtypes: tuple[str, ...]) -> Csr:
    """Host values of other dtypes become float64. With no dtypes, the result is a pattern."""
    parts = _device_parts(source)
    if parts is None:
        return _upload(source, open_device(device), kept_dtypes)
    if not kept_dtypes:
        del parts["values"]
    return _wrap(source.shape, parts)
