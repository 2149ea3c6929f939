"""The operator of a sparse matrix."""

from ctypes import c_int64
from dataclasses import asdict
from typing import Any

import numpy as np

from . import _abi, _repeats
from ._arrays import Arrays, DeviceArrays, Operand, device_number_of, real_and_imaginary
from ._csr import Csr
from ._device import Device
from ._entries import in_dtype, read_entries
from ._following import Follower
from ._host import Array, converted_in_range, host_array, requires_grad
from ._library import Handle, exclusive
from ._operator import Operator, multiply
from ._pickling import Reduced, reduced, restores
from ._plan_options import PlanOptions, read_options, require_vector_dtype, widened
from ._sources import checked_values, is_csr, pattern_csr, product_csr, with_new_values
from ._storage import PlanInfo, Product, Storage, restore_storage
from ._traits import Traits


class Matrix(Operator):
    """A sparse matrix on a GPU, for `A @ x`, `A.T @ y` and `A.H @ y`.

    A matrix on the host is copied to `device`, by default 0. CSR of CuPy or PyTorch, or another
    Matrix, is used where it lies, unless `device` names another. The other arguments are those of
    its plans, each of which is made at the first product that needs it.

    `packed` and `compressed` plans have a lossless copy of the matrix, unless `stored=np.float32`
    rounds it. `tune` chooses that copy's layout by timing. `vector_dtype=np.float64` gives a matrix
    of single precision vectors and sums of double.

    With `pattern`, each entry counts as 1 and no value is kept. `values` replaces those of a CSR
    matrix or a Matrix. Gradients flow to it if it is a tensor, or else to a sparse CSR tensor.
    """

    @exclusive
    def __init__(
        self,
        matrix: Any,
        *,
        packed: bool = False,
        compressed: bool = False,
        reproducible: bool = False,
        compensated: bool = False,
        tune: bool = False,
        stored: Any = None,
        vector_dtype: Any = None,
        pattern: bool = False,
        values: Array = None,
        device: int | None = None,
    ) -> None:
        csr = _read_source(matrix, _abi.flag(pattern, "pattern"), values, device)
        options = read_options(
            csr.dtype,
            stored,
            vector_dtype,
            packed=packed,
            compressed=compressed,
            reproducible=reproducible,
            compensated=compensated,
            tune=tune,
        )
        operation = matrix._operation if isinstance(matrix, Matrix) else "forward"
        self._attach(Storage(csr, options), operation)

    def _attach(self, storage: Storage, operation: str) -> None:
        self._storage = storage
        self._operation: str = operation
        dtype = storage.options.vector_dtype or storage.dtype
        vectors = np.promote_types(dtype or "float32", "float32")
        self._traits = Traits(
            precisions=frozenset({np.finfo(vectors).dtype.name} if dtype else ()),
            is_complex=vectors.kind == "c",
            devices=frozenset({storage.device}),
            storages=frozenset({storage}),
        )

    @property
    def _options(self) -> PlanOptions:
        return self._storage.options

    @property
    def shape(self) -> tuple[int, int]:
        rows, cols = self._storage.shape
        return (rows, cols) if self._operation == "forward" else (cols, rows)

    @property
    def dtype(self) -> np.dtype[Any]:
        """Of the source's values, whatever `stored` and `vector_dtype` are.

        That of a pattern is `vector_dtype`, or else float64.
        """
        return np.dtype(self._storage.dtype or self._traits.dtype())

    @property
    def nnz(self) -> int:
        return self._storage.nnz

    @property
    def device(self) -> int:
        return self._storage.device.number

    @property
    def T(self) -> "Matrix":
        return self._transposed("transpose")

    @property
    def H(self) -> "Matrix":
        return self._transposed("adjoint")

    @property
    @exclusive
    def plans(self) -> tuple[PlanInfo, ...]:
        """Those that this matrix and its transposes hold now."""
        return self._storage.describe_plans()

    @property
    @exclusive
    def nbytes(self) -> int:
        """The device memory that this matrix and its transposes keep alive: source and plans."""
        return self._storage.nbytes

    @exclusive
    def prepare(self, *, dtype: Any = None, vectors: int = 1) -> "Matrix":
        """Makes now the plan for that many vectors of that dtype, and returns this matrix."""
        if _abi.integer(c_int64, vectors, "vectors").value < 1:
            raise ValueError(f"vectors is {vectors}; use a count from 1 up")
        least = self._traits.dtype("float32").name
        wanted = self._traits.dtype().name if dtype is None else widened(least, dtype, "dtype")
        self._storage.select_stream()
        self._storage.plan(self._product(wanted, int(vectors)))
        return self

    @exclusive
    def free_plans(self) -> None:
        """Frees the plans of this matrix and its transposes. Later products make theirs again."""
        self._storage.free_plans()

    @exclusive
    def free_source(self) -> None:
        """Gives up the CSR and `refresh`, and keeps only the packed or compressed plans.

        It makes a plan for this matrix's products if there is none. No other can be made later, so
        call `prepare` first for a transpose or for another dtype.
        """
        self._storage.free_source(self._product(self._traits.dtype().name, 1))

    @exclusive
    def update(self, source: Any) -> None:
        """Takes new values from the host, for this matrix and all that is made of it lazily.

        The source is a matrix with no entry that this one lacks, or a vector in the order of
        `to_scipy().data`. Its repeats are added, and an entry that it lacks becomes a stored zero.
        The first update makes the plans anew, and later ones refresh them. If that fails, all still
        have the new values: the plans that could not take them are freed, and the error is raised.
        """
        storage = self._storage
        if not self._stored("update()").dtype:
            raise ValueError("a pattern has no values; use Matrix(pattern, values=...)")
        if storage.is_borrowed:
            raise ValueError(
                "this matrix follows other arrays or matrices; change those, and call refresh()"
            )
        if np.ndim(source) == 1:
            values = checked_values(host_array(source, "values"), self.nnz)
            storage.update(converted_in_range(values, storage.dtype, "values"), None)
            return
        stored, edges = read_entries(source)
        if stored.shape != self.shape:
            raise ValueError(f"the source has shape {stored.shape}, but the matrix {self.shape}")
        values = storage.values_for(stored)
        storage.update(
            values, in_dtype(edges, storage.dtype).copy() if edges.nnz != self.nnz else None
        )

    def __repr__(self) -> str:
        return f"<rocspx.Matrix of shape {self.shape} with {self.nnz} entries of {self.dtype}>"

    def __copy__(self) -> "Matrix":
        twin = object.__new__(type(self))
        vars(twin).update(vars(self))
        return twin

    def __reduce__(self) -> Reduced:
        return reduced("Matrix", storage=self._storage, operation=self._operation)

    def to_scipy(self) -> Any:
        """A copy of the source on the host, as a scipy.sparse.csr_array."""
        stored = self._storage.source("to_scipy()").to_scipy()
        if not self._storage.dtype:
            stored = in_dtype(stored, self.dtype.name)
        if self._operation == "forward":
            return stored
        return (stored.conj() if self._operation == "adjoint" else stored).T.tocsr()

    def _require_as_stored(self) -> None:
        if self._operation != "forward":
            raise ValueError("this takes a matrix as it is stored, not its .T or .H")

    def _stored(self, user: str) -> Csr:
        self._require_as_stored()
        return self._storage.source(user)

    @property
    def _has_complex_values(self) -> bool:
        return self._storage.dtype.startswith("complex")

    def _product(self, dtype: str, vectors: int) -> Product:
        is_transpose = self._operation == "adjoint" and not self._has_complex_values
        return Product("transpose" if is_transpose else self._operation, dtype, max(vectors, 1))

    def _plan(self, device: Device, vectors: Operand, *, temporary: bool = False) -> Handle:
        require_vector_dtype(self._options.vector_dtype, vectors.dtype)
        product = self._product(vectors.dtype, vectors.view.cols)
        storage = self._storage
        return storage.temporary_plan(product) if temporary else storage.plan(product, vectors)

    def _apply(self, vectors: Array) -> Array:
        result = _repeats.repeat(self._storage, self._operation, vectors)
        return super()._apply(vectors) if result is None else result

    def _multiply(self, arrays: Arrays, x: Operand, y: Operand) -> None:
        if self._has_only_a_real_plan(x.dtype):
            for x_part, y_part in zip(real_and_imaginary(x), real_and_imaginary(y), strict=True):
                multiply(self._plan(arrays.device, x_part), x_part, y_part)
            return
        plan = self._plan(arrays.device, x)
        multiply(plan, x, y)
        # A matrix that follows a tensor has to take its values before each product.
        if isinstance(arrays, DeviceArrays) and not self._storage.tracked:
            _repeats.keep(self._storage, self._operation, arrays, plan, x, y)

    def _has_only_a_real_plan(self, dtype: str) -> bool:
        """With no source to plan from, complex vectors go through that plan part by part."""
        storage = self._storage
        if storage.has_source or np.dtype(dtype).kind != "c":
            return False
        operation, real = self._product(dtype, 1).operation, np.finfo(dtype).dtype.name
        return storage.has_plan(operation, real) and not storage.has_plan(operation, dtype)

    def _conjugates(self, operation: str) -> bool:
        return self._operation not in ("forward", operation) and self._has_complex_values

    def _transposed(self, operation: str) -> "Matrix":
        if self._conjugates(operation):
            return self._conjugate()
        transposed = self.__copy__()
        transposed._operation = operation if self._operation == "forward" else "forward"
        return transposed

    def _conjugate(self) -> "Matrix":
        """Of the stored matrix. No plan conjugates without transposing, so this is a copy."""
        csr = self._storage.source("the conjugate")
        if csr.in_place:
            raise NotImplementedError(
                "the conjugate alone needs a copy, which would not follow the values of a matrix "
                "that is used in place; conjugate the vectors, or use copy.deepcopy(matrix)"
            )
        return Matrix(_Conjugate(csr), **asdict(self._options))


class _Conjugate(Follower):
    """It follows `update()`, or `(a.H @ a).T` would mix old values with new ones."""

    def __init__(self, source: Csr) -> None:
        super().__init__(source.conjugate().handle, source, _conjugate_again)
        self.library, self.dead_end = source.library, source.dead_end


def _conjugate_again(result: Csr, source: Csr) -> None:
    result.overwrite_values(source.conjugate())


def _read_source(matrix: Any, pattern: bool, values: Array, device: int | None) -> Csr:
    if pattern and values is not None:
        raise ValueError("a pattern has no values; give pattern=True or values, not both")
    if values is not None:
        csr = _pattern_for(matrix, values, device)
        return with_new_values(csr, checked_values(values, csr.nnz))
    source = matrix._storage.source("a new Matrix") if isinstance(matrix, Matrix) else matrix
    if isinstance(source, Csr):
        csr = source.pattern() if pattern else source
        moved = csr.on(device)
        if csr.tracked and moved is not csr:
            raise ValueError(
                f"device is {device}, and a copy there would not follow the matrix's tensor; make "
                "it from a tensor on that device"
            )
        return moved
    if pattern:
        return pattern_csr(source, device)
    if not requires_grad(source):
        return product_csr(source, device)
    if not is_csr(source):
        raise TypeError(
            f"the matrix requires a gradient, but its layout is {source.layout}; use "
            "to_sparse_csr(), or detach() it"
        )
    return with_new_values(pattern_csr(source, device), source)


def _pattern_for(matrix: Any, values: Array, device: int | None) -> Csr:
    if isinstance(matrix, Matrix):
        return matrix._stored("a new Matrix").pattern().on(device)
    if not is_csr(matrix):
        raise TypeError(
            f"values are in the order of CSR, and this {type(matrix).__name__} is in another; "
            "convert it with tocsr() or to_sparse_csr()"
        )
    return pattern_csr(matrix, device_number_of(values) if device is None else device)


@restores("Matrix")
def _restore(operation: str, storage: Storage | None = None, **fields: Any) -> Matrix:
    """In format version 1, the fields of the Storage are the matrix's own."""
    matrix = object.__new__(Matrix)
    matrix._attach(storage or restore_storage(**fields), operation)
    return matrix


def as_matrix(matrix: Any, device: int | None = None) -> Matrix:
    """A Matrix stays where it is."""
    return matrix if isinstance(matrix, Matrix) else Matrix(matrix, device=device)
