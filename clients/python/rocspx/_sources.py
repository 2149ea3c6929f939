"""The caller's matrix as a Csr, for products or for a graph. Device arrays stay where they can."""

from typing import Any, NamedTuple

from . import _abi
from ._arrays import arrays_of, device_number_of, dtype_name, library_of, take_contiguous
from ._csr import Csr, upload, wrap
from ._device import open_device
from ._entries import (
    Sparse,
    check_shape,
    csr_for_products,
    csr_with_repeats,
    in_dtype,
    layout_of,
    read_entries,
)
from ._host import Array, detached, floating_dtype, graph_dtype, host_array, is_tensor
from ._library import exclusive
from ._operator import Operator
from ._tracking import TrackedValues

_FLOATING = ("float32", "float64", "complex64", "complex128")
_WEIGHTS = ("float32", "float64", "int32", "int64", "uint32", "bool")


class _Parts(NamedTuple):
    arrays: dict[str, Array]  # of CSR
    shares_values: bool  # with the source


def _library_of(source: Any) -> str:
    """CuPy's sparse matrices are known by their array of values."""
    library = library_of(source)
    if library == "numpy" and hasattr(source, "tocsr"):
        return library_of(getattr(source, "data", None))
    return library


def device_number_of_matrix(source: Any) -> int | None:
    """None for what lies on the host."""
    library = _library_of(source)
    if library == "torch":
        return int(source.device.index)
    if library == "cupy":
        return device_number_of(source.data if hasattr(source, "tocsr") else source)
    return None


def _torch_parts(tensor: Any, dtypes: tuple[str, ...]) -> _Parts | None:
    layout = layout_of(tensor)
    if layout not in ("csr", "csc", "coo"):
        return None
    if dtypes and dtype_name(tensor) not in (_abi.TYPES if layout == "csr" else dtypes):
        return None
    csr = tensor.to_sparse_csr()
    if csr._nnz() != tensor._nnz():
        return None
    given, values = tensor._values() if layout == "coo" else tensor.values(), csr.values()
    parts = {"offsets": csr.crow_indices(), "columns": csr.col_indices(), "values": values}
    if layout != "csr":  # the conversion of COO gives views of its arrays, with their strides
        parts = {name: part.contiguous() for name, part in parts.items()}
    return _Parts(parts, parts["values"].data_ptr() == given.data_ptr())


def _cupy_parts(source: Any, dtypes: tuple[str, ...]) -> _Parts | None:
    if not hasattr(source, "tocsr"):
        return None
    csr = source.tocsr()
    if csr is not source and (csr.nnz != source.nnz or (dtypes and csr.dtype.name not in dtypes)):
        return None
    parts = {"offsets": csr.indptr, "columns": csr.indices, "values": csr.data}
    return _Parts(parts, csr is source)


def _wrapped(source: Any, dtypes: tuple[str, ...]) -> Csr | None:
    """With no dtypes, the result is a pattern.

    None if the source must go through the host: it lies there, or its library's conversion to CSR
    would add repeats, keep padding or give another dtype.
    """
    library = _library_of(source)
    if library == "numpy":
        return None
    check_shape(source.shape)
    found = (_torch_parts if library == "torch" else _cupy_parts)(source, dtypes)
    if found is None:
        return None
    parts, shares_values = found
    if not dtypes:
        del parts["values"]
    device = open_device(device_number_of_matrix(source))
    arrays = arrays_of(library, device)
    operands = {
        name: take_contiguous(arrays, part, f"the matrix's array of {name}")
        for name, part in parts.items()
    }
    csr = wrap(source.shape, operands, device, library)
    # Values that are broadcast or lazily conjugated have been copied.
    csr.in_place = shares_values and (not dtypes or operands["values"].owner is parts["values"])
    return csr


def _on_host(source: Any) -> Any:
    if isinstance(source, Operator):
        raise TypeError(
            "this takes a matrix's entries, and those of a sum, a multiple, a product or the "
            "identity are never formed; form them by rocspx.add or rocspx.spgemm"
        )
    return source.get() if _library_of(source) == "cupy" else source


def _target(source: Any, device: int | None) -> int | None:
    return device_number_of_matrix(source) if device is None else device


@exclusive
def product_csr(source: Any, device: int | None) -> Csr:
    if wrapped := _wrapped(source, _FLOATING):
        return wrapped.on(device)
    stored, edges = read_entries(_on_host(source))
    host = csr_for_products(stored)
    csr = upload(host, open_device(_target(source, device)), _library_of(source))
    if edges.nnz != host.nnz:
        csr.edges = in_dtype(edges, csr.dtype).copy()
    return csr


@exclusive
def pattern_csr(source: Any, device: int | None) -> Csr:
    """The entries of the source, with repeats apart and with no values."""
    source = detached(source)
    if wrapped := _wrapped(source, ()):
        return wrapped.on(device)
    stored = read_entries(_on_host(source)).stored
    return _upload_edges(stored, _target(source, device), _library_of(source), weighted=False)


def is_csr(source: Any) -> bool:
    return (layout_of(source) if is_tensor(source) else getattr(source, "format", "")) == "csr"


def checked_values(values: Array, nnz: int) -> Array:
    """The caller's vector with an element for each entry, as an array."""
    if is_tensor(values):
        if layout_of(values) != "dense":
            raise TypeError(f"values has the layout {values.layout}; use its values()")
    elif library_of(values) == "numpy":
        values = host_array(values, "values")
    if tuple(values.shape) != (nnz,):
        raise ValueError(
            f"values has shape {tuple(values.shape)}; use ({nnz},), one for each entry"
        )
    return values


@exclusive
def with_new_values(pattern: Csr, values: Array) -> Csr:
    """`values` is from `checked_values`, or is the sparse CSR tensor of that pattern."""
    library = library_of(values)
    number = device_number_of(values)
    if number not in (None, pattern.device.number):
        raise ValueError(f"values is on device {number}, but the matrix on {pattern.device.number}")
    pattern.select_stream()
    arrays = arrays_of(library, pattern.device)
    tracked = TrackedValues(values, arrays) if is_tensor(values) else None
    if tracked:
        operand = tracked.operand
    else:
        dtype = floating_dtype(values) if library == "numpy" else ""
        operand = take_contiguous(arrays, values, "values", dtype)
    csr = pattern.with_values(operand, pattern.library if library == "numpy" else library)
    csr.tracked, csr.in_place = tracked, tracked is not None or operand.owner is values
    return csr


def _upload_edges(edges: Sparse, device: int | None, library: str, weighted: bool) -> Csr:
    if weighted:
        edges = in_dtype(edges, graph_dtype(edges.data, "the matrix"))
    return upload(csr_with_repeats(edges), open_device(device), library, with_values=weighted)


@exclusive
def graph_csr(source: Any, device: int | None, weighted: bool) -> Csr:
    """The source may be the Csr of a Matrix."""
    if not isinstance(source, Csr):
        if wrapped := _wrapped(source, _WEIGHTS if weighted else ()):
            return wrapped.on(device)
        edges = read_entries(_on_host(source)).edges
        return _upload_edges(edges, _target(source, device), _library_of(source), weighted)
    if source.edges is None:
        return (source if weighted else source.pattern()).on(device)
    number = source.device.number if device is None else device
    return _upload_edges(source.edges, number, source.library, weighted)
