"""The sampled product."""

from typing import Any

import numpy as np

from . import _abi
from ._arrays import Arrays, DeviceArrays, Operand, arrays_of, device_number_of, library_of
from ._host import Array, floating_dtype, host_array, is_tensor, requires_grad
from ._library import call, exclusive
from ._matrix import Matrix
from ._sources import checked_values, device_number_of_matrix, is_csr
from ._storage import Storage


@exclusive
def sddmm(
    matrix: Any,
    u: Array,
    v: Array,
    *,
    conjugate: bool = False,
    alpha: complex = 1,
    beta: complex = 0,
    values: Array = None,
) -> Array:
    """`alpha * (u @ v.T) + beta * values` at the matrix's entries, as a vector in CSR's order.

    u has a row for each row of the matrix, and v for each column. With `conjugate`, v is
    conjugated. `values` are by default the matrix's own, and are not changed.
    """
    conjugate = _abi.flag(conjugate, "conjugate")
    alpha, beta = as_scalar(alpha, "alpha"), as_scalar(beta, "beta")
    if not isinstance(matrix, Matrix):
        device = device_number_of(u) if device_number_of_matrix(matrix) is None else None
        reads_values = beta != 0 and values is None
        matrix = Matrix(matrix, pattern=is_csr(matrix) and not reads_values, device=device)
    matrix._require_as_stored()
    storage = matrix._storage
    values = None if beta == 0 or values is None else checked_values(values, storage.nnz)
    if not any(map(is_tensor, (u, v, values))):
        return sample(storage, u, v, conjugate, alpha, beta, values)
    from . import _autograd

    if beta != 0 and values is None and storage.tracked:
        values = storage.tracked.for_autograd()
    result = _autograd.sampled_product(matrix, u, v, conjugate, alpha, beta, values)
    return sum(matrix._traits.dead_ends, result) if beta != 0 and values is None else result


def as_scalar(value: Any, what: str) -> complex:
    """A Python float unless it has an imaginary part."""
    if requires_grad(value):
        raise TypeError(f"{what} requires a gradient; multiply the tensors by it instead")
    try:
        number = complex(value + 0)
    except TypeError:
        raise TypeError(f"{what} is {value!r}; use a number") from None
    return number if number.imag else number.real


@exclusive
def sample(
    storage: Storage,
    u: Array,
    v: Array,
    conjugate: bool,
    alpha: complex,
    beta: complex,
    values: Array,
) -> Array:
    """`sddmm`, with no gradients."""
    storage.indices("sddmm()").select_stream()
    given = {"u": u, "v": v} | ({} if values is None else {"values": values})
    library = next((name for name in map(library_of, given.values()) if name != "numpy"), "numpy")
    arrays, dtype = arrays_of(library, storage.device), ""
    if library == "numpy":
        given = {name: host_array(array, name) for name, array in given.items()}
        dtypes = [floating_dtype(array) for array in given.values()]
        if isinstance(alpha, complex) or isinstance(beta, complex):
            dtypes.append("complex64")
        if beta != 0 and values is None:
            dtypes.append(storage.dtype or "float32")
        dtype = np.result_type(*dtypes).name
    left, right = (arrays.take(given[name], name, dtype) for name in "uv")
    result = arrays.empty((storage.nnz,), left.dtype)
    if values is not None:
        _fill(result, arrays, given["values"])
    elif beta != 0:
        _fill_from_matrix(result, arrays, storage)
    operation = _abi.OPERATIONS.index("adjoint" if conjugate else "transpose")
    scale, old_scale = (_abi.Scalar(number.real, number.imag) for number in (alpha, beta))
    plan = storage.sampling_plan()
    call("sddmm", plan, operation, scale, left.view, right.view, old_scale, result.view)
    return arrays.give(result)


def _fill(result: Operand, arrays: Arrays, values: Array) -> None:
    if isinstance(arrays, DeviceArrays):
        dtype = arrays.take(values, "values").dtype
        if dtype != result.dtype:
            raise TypeError(f"values is of {dtype}, but u of {result.dtype}; give them one dtype")
    arrays.overwrite(result, values, "values")


def _fill_from_matrix(result: Operand, arrays: Arrays, storage: Storage) -> None:
    csr = storage.source("sddmm()")
    if csr.dtype == result.dtype:
        csr.copy_values_to(result)
    elif isinstance(arrays, DeviceArrays):
        raise TypeError(
            f"beta needs values of {result.dtype}, and the matrix has {csr.dtype or 'none'}; "
            "give them as values="
        )
    else:
        arrays.overwrite(result, csr.to_scipy().data, "the matrix")
