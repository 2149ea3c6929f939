"""Where the entries of a matrix of SciPy fall among those of a Matrix, for Matrix.update."""

import numpy as np

from ._entries import Sparse
from ._host import Array, converted_in_range


def _indices(sparse: Sparse) -> tuple[Array, Array]:
    return (sparse.row, sparse.col) if sparse.format == "coo" else (sparse.indptr, sparse.indices)


def _keys(sparse: Sparse) -> Array:
    """A number for each entry, which repeats share."""
    rows, columns = _indices(sparse)
    if sparse.format == "csr":
        rows = np.repeat(np.arange(sparse.shape[0]), np.diff(rows))
    return np.ravel_multi_index((rows, columns), sparse.shape)


def _find_places(entries: Sparse, target: Sparse) -> Array | None:
    """None if each entry is in its place already."""
    wanted, present = _keys(entries), _keys(target)
    if np.array_equal(wanted, present):
        return None
    if (missing := wanted[~np.isin(wanted, present)]).size:
        place = divmod(int(missing[0]), target.shape[1])
        raise ValueError(
            f"the source has an entry at {place}, and the matrix none; make a new Matrix"
        )
    order = np.argsort(present, kind="stable")
    return order[np.searchsorted(present, wanted, sorter=order)]


class Placement:
    """Found once, and used for as long as the source's entries come in the same order."""

    def __init__(self, entries: Sparse, target: Sparse) -> None:
        self._places = _find_places(entries, target)
        self._format = entries.format
        self._indices = [array.copy() for array in _indices(entries)]
        self._count = target.nnz

    def fits(self, entries: Sparse) -> bool:
        same = map(np.array_equal, self._indices, _indices(entries))
        return bool(entries.format == self._format and all(same))

    def assemble(self, values: Array, dtype: str) -> Array:
        """Adds repeats, in double precision."""
        if self._places is not None:
            is_complex = values.dtype.kind == "c"
            wide = converted_in_range(
                values, "complex128" if is_complex else "float64", "the source"
            )
            values = np.zeros(self._count, wide.dtype)
            values.real = np.bincount(self._places, wide.real, self._count)
            if is_complex:
                values.imag = np.bincount(self._places, wide.imag, self._count)
        return converted_in_range(values, dtype, "the source")
