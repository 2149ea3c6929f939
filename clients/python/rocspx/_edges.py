"""Edge lists, by the C library's reader."""

import os
import warnings
from collections.abc import Sequence
from ctypes import addressof, byref, memmove
from typing import Any

import numpy as np
import scipy.sparse

from . import _abi
from ._arrays import type_code
from ._host import Array
from ._library import Error, call, release

# The C library's options in its messages, and the keywords for them.
_KEYWORDS = {
    "options->source_column, target_column and weight_column": "columns=(source, target, weight)",
    "options->names": "renumber=True",
}


def _column_names(columns: Sequence[str | int] | None) -> dict[str, bytes]:
    if columns is None:
        return {}
    if isinstance(columns, str) or len(columns) not in (2, 3):
        raise ValueError(
            f"columns is {columns!r}; use (source, target) or (source, target, weight)"
        )
    roles = ("source_column", "target_column", "weight_column")
    return {role: os.fsencode(str(name)) for role, name in zip(roles, columns, strict=False)}


def _copy(address: int, code: int, count: int) -> Array:
    dtype = np.dtype(_abi.TYPES[code])
    copy = np.empty(count, dtype)
    memmove(copy.ctypes.data, address, copy.nbytes)
    return copy


def _to_scipy(desc: _abi.MatrixDesc, dtype: str) -> Any:
    values = (
        _copy(desc.values, desc.value_type, desc.nnz) if desc.values else np.ones(desc.nnz, dtype)
    )
    columns = _copy(desc.columns, desc.index_type, desc.nnz)
    offsets = _copy(desc.offsets, desc.offset_type, desc.rows + 1)
    return scipy.sparse.csr_array((values, columns, offsets), shape=(desc.rows, desc.cols))


def _to_array(names: list[bytes]) -> Array:
    """Integers, if each would be written just as the file has it."""
    try:
        numbers = [int(name) for name in names]
        if all(b"%d" % number == name for number, name in zip(numbers, names, strict=True)):
            return np.array(numbers, np.int64)
    except (ValueError, OverflowError):
        pass
    return np.array([name.decode(errors="surrogateescape") for name in names], object)


def read_edges(
    path: str | os.PathLike[str],
    *,
    renumber: bool = False,
    symmetrize: bool = False,
    weighted: bool = True,
    columns: Sequence[str | int] | None = None,
    dtype: Any = "float64",
) -> Any:
    """A plain or gzip edge list as a SciPy CSR array, in which parallel edges stay apart.

    With `renumber`, a vertex may have any name, and the result is (matrix, names). `columns` gives
    the source, the target and perhaps the weight, each by heading or by number from 1.
    """
    dtype = np.dtype(dtype).name
    if dtype not in ("float32", "float64"):
        raise ValueError(f"dtype is {dtype}; use float32 or float64")
    if b"\0" in (encoded := os.fsencode(path)):
        raise ValueError(f"path is {path!r}, which holds a null character")
    desc, names = _abi.MatrixDesc(), _abi.VertexNames()
    options = _abi.EdgesOptions(
        value_type=type_code(dtype) if _abi.flag(weighted, "weighted") else 0,
        symmetrize=_abi.flag(symmetrize, "symmetrize"),
        pattern=not weighted,
        names=addressof(names) if _abi.flag(renumber, "renumber") else None,
        **_column_names(columns),
    )
    try:
        call("edges_read", encoded, byref(options), byref(desc))
        matrix = _to_scipy(desc, dtype)
        if renumber:
            return matrix, _to_array(names.names[: names.count])
    except Error as error:
        message = str(error)
        for option, keyword in _KEYWORDS.items():
            message = message.replace(option, keyword)
        raise Error(message, error.status) from None
    finally:
        release("mtx_release", byref(desc))
        release("vertex_names_release", byref(names))
    if desc.rows > 4 * desc.nnz + 1000:
        warnings.warn(
            f"{path} has {desc.nnz} edges, but its vertex numbers make {desc.rows} rows; "
            "renumber=True keeps only the vertices that occur",
            stacklevel=2,
        )
    return matrix
