"""Explicit products and sums of sparse matrices, and small tools. No gradient flows through them.

Each takes a Matrix or what makes one. A result has the plan options of the first operand. With
`refreshable` it keeps its operands, and its `refresh()` computes it again from their new values.
"""

from ctypes import byref
from dataclasses import asdict, replace
from typing import Any

import numpy as np

from . import _abi
from ._arrays import Operand, arrays_of, library_of, type_code
from ._csr import Csr, dead_end_of, upload
from ._entries import in_dtype
from ._host import Array, host_array, is_tensor
from ._library import Error, Handle, call, exclusive
from ._matrix import Matrix, as_matrix
from ._sddmm import as_scalar
from ._sources import device_number_of_matrix


def _pair(a: Any, b: Any) -> tuple[Matrix, Matrix]:
    """An operand from the host goes to the other's device."""
    numbers = [m.device if isinstance(m, Matrix) else device_number_of_matrix(m) for m in (a, b)]
    if None not in numbers and numbers[0] != numbers[1]:
        raise ValueError(f"a is on device {numbers[0]}, but b on {numbers[1]}")
    device = numbers[1] if numbers[0] is None else numbers[0]
    first = as_matrix(a, device)
    return first, first if b is a else as_matrix(b, device)


def _source(matrix: Matrix, dtype: str, refreshable: bool = False) -> Csr:
    """As it is stored. Values of another dtype are converted on the host."""
    csr = matrix._storage.source("forming another matrix")
    csr.select_stream()
    if csr.dtype == dtype:
        return csr
    if refreshable and csr.dtype:
        raise TypeError(
            f"an operand is of {csr.dtype}, but the result of {dtype}; give the operands of a "
            "refreshable result its dtype"
        )
    return upload(in_dtype(csr.to_scipy(), dtype), csr.device, csr.library)


def _formed(matrix: Matrix, dtype: str, refreshable: bool = False) -> Csr:
    """The same, but a matrix's .T or .H is a copy."""
    csr, operation = _source(matrix, dtype, refreshable), matrix._operation
    if operation == "forward":
        return csr

    def recompute(copy: Csr) -> None:
        csr.take_present_values()
        copy.overwrite_values(csr.transposed(operation))

    turned = csr.transposed(operation)
    turned.recompute = recompute
    return turned


def _result(name: str, csr: Csr, *operands: Matrix) -> Matrix:
    """With the first operand's options. Those that name a dtype hold only for that operand's."""
    csr.computed_from(name, *(operand._storage.indices(name) for operand in operands))
    model = operands[0]
    options = model._options
    if csr.dtype != model._storage.dtype:
        options = replace(options, stored=None, vector_dtype=None)
    return Matrix(csr, **asdict(options))


def _form(name: str, arguments: tuple[object, ...], operands: list[Csr], refreshable: bool) -> Csr:
    """Calls name(*arguments, &options, &result), with wider offsets if the result needs them."""
    handle, options = Handle("matrix_destroy"), _abi.AlgebraOptions(refreshable=refreshable)
    try:
        call(name, *arguments, byref(options), handle.address)
    except Error as error:
        if error.status != "ROCSPX_TOO_LARGE":
            raise
        options.offset_type = type_code("int64")
        call(name, *arguments, byref(options), handle.address)

    def recompute(result: Csr) -> None:
        for operand in dict.fromkeys(operands):
            operand.take_present_values()
        call("matrix_refresh", result.handle)

    result = Csr(handle, operands[0].device, operands[0].library)
    if refreshable:
        result.in_place, result.recompute = True, recompute
    return result


@exclusive
def spgemm(a: Any, b: Any, *, refreshable: bool = False) -> Matrix:
    """The entries of `a @ b`, in sorted rows. Those that cancel are stored zeros."""
    refreshable = _abi.flag(refreshable, "refreshable")
    a, b = _pair(a, b)
    dtype = np.result_type(a.dtype, b.dtype).name
    left, right = _source(a, dtype, refreshable), _formed(b, dtype, refreshable)
    arguments = _abi.OPERATIONS.index(a._operation), left.handle, right.handle
    return _result("spgemm()", _form("spgemm", arguments, [left, right], refreshable), a, b)


@exclusive
def add(
    a: Any, b: Any, *, alpha: complex = 1, beta: complex = 1, refreshable: bool = False
) -> Matrix:
    """The entries of `alpha * a + beta * b`, in sorted rows: one wherever either has one."""
    refreshable = _abi.flag(refreshable, "refreshable")
    weights = as_scalar(alpha, "alpha"), as_scalar(beta, "beta")
    a, b = _pair(a, b)
    least = "complex64" if any(weight.imag for weight in weights) else "float32"
    dtype = np.result_type(a.dtype, b.dtype, least).name
    left, right = _formed(a, dtype, refreshable), _formed(b, dtype, refreshable)
    first, second = (_abi.Scalar(weight.real, weight.imag) for weight in weights)
    arguments = first, left.handle, second, right.handle
    return _result("add()", _form("add", arguments, [left, right], refreshable), a, b)


def _vector(array: Array, what: str, csr: Csr, dtype: str) -> Operand:
    """One from the host is converted to the dtype."""
    return arrays_of(library_of(array), csr.device).take(array, what, dtype)


@exclusive
def permute(matrix: Any, order: Array, *, refreshable: bool = False) -> Matrix:
    """`matrix[order][:, order]`, in sorted rows. The order holds each row once."""
    refreshable = _abi.flag(refreshable, "refreshable")
    source = as_matrix(matrix)
    csr = _formed(source, source._storage.dtype)
    rows = _vector(order, "order", csr, "int64")
    permuted = _form("matrix_permute", (csr.handle, rows.view), [csr], refreshable)
    return _result("permute()", permuted, source)


@exclusive
def diagonal(matrix: Any) -> Array:
    """With repeats added, and zero where there is no entry."""
    source = as_matrix(matrix)
    csr = _source(source, source.dtype.name)
    arrays = csr.select_stream()
    vector = arrays.empty((min(csr.shape),), csr.dtype)
    call("matrix_diagonal", csr.handle, vector.view)
    result = arrays.give(vector)
    if is_tensor(result) and (dead_end := dead_end_of("diagonal()", csr)) is not None:
        result = result + dead_end
    return result.conj() if source._operation == "adjoint" else result


@exclusive
def scale(matrix: Any, rows: Array = None, cols: Array = None) -> Matrix:
    """`diag(rows) @ matrix @ diag(cols)`, with the matrix's pattern and dtype. None is all ones."""
    source = as_matrix(matrix)
    csr = _formed(source, source.dtype.name)
    vectors = [_scales(rows, "rows", csr), _scales(cols, "cols", csr)]
    handle = Handle("matrix_destroy")
    call("matrix_scale", csr.handle, *(v and byref(v.view) for v in vectors), handle.address)
    return _result("scale()", Csr(handle, csr.device, csr.library), source)


def _scales(array: Array, what: str, csr: Csr) -> Operand | None:
    if array is None:
        return None
    is_real = library_of(array) == "numpy" and host_array(array, what).dtype.kind != "c"
    return _vector(array, what, csr, np.finfo(csr.dtype).dtype.name if is_real else csr.dtype)


@exclusive
def equilibrate(matrix: Any) -> tuple[Array, Array]:
    """Powers of two for `scale`, which bring each row's and column's largest entry near 1."""
    source = as_matrix(matrix)
    csr = _formed(source, source.dtype.name)
    arrays = csr.select_stream()
    rows, cols = (arrays.empty((count,), np.finfo(csr.dtype).dtype.name) for count in csr.shape)
    call("matrix_equilibrate", csr.handle, rows.view, cols.view)
    return arrays.give(rows), arrays.give(cols)
