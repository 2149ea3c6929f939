"""Operators that solve with triangles: one of a matrix, or its incomplete factors."""

from ctypes import byref, c_void_p
from dataclasses import asdict, dataclass, replace
from typing import Any, ClassVar, Literal

import numpy as np

from . import _abi
from ._arrays import Operand, type_code
from ._csr import Csr
from ._device import Device
from ._library import Error, Handle, call, exclusive
from ._matrix import Matrix, as_matrix
from ._operator import Operator
from ._pickling import Reduced, reduced, restores
from ._plan_options import PlanOptions, require_vector_dtype
from ._storage import Product, Storage, _Plan


@dataclass(frozen=True)
class _Triangle:
    lower: bool
    unit_diagonal: bool
    name: ClassVar[str] = "triangular"

    def arguments(self, operation: int, **common: int) -> tuple[object, ...]:
        """Those of rocspx_plan_create_triangular between the matrix and the plan."""
        options = _abi.TriangularOptions(unit_diagonal=self.unit_diagonal, **common)
        return _abi.TRIANGLES.index("lower" if self.lower else "upper"), operation, byref(options)


@dataclass(frozen=True)
class _Factorisation:
    name: str
    ordering: str
    shift: float
    relative_shift: float

    def arguments(self, operation: int, **common: int) -> tuple[object, ...]:
        options = _abi.IluOptions(
            ordering=_abi.enumerator(_abi.ORDERINGS, self.ordering, "ordering"),
            shift=self.shift,
            relative_shift=self.relative_shift,
            **common,
        )
        return operation, byref(options)


_Recipe = _Triangle | _Factorisation


class _InverseStorage(Storage):
    """A matrix's source, with plans that solve in place of those that multiply."""

    def __init__(self, matrix: Any, recipe: _Recipe) -> None:
        self.matrix, self.recipe = as_matrix(matrix), recipe
        super().__init__(self.matrix._stored(f"{recipe.name}()"), self.matrix._options)
        if not self.dtype:
            raise TypeError(f"{recipe.name}() needs values, and this matrix is a pattern")
        self._takes_updates = isinstance(matrix, Matrix)
        self._plans_refresh = True  # as all of these can

    def _create(self, product: Product, options: PlanOptions, no_refresh: bool) -> _Plan:
        arguments = self.recipe.arguments(
            _abi.OPERATIONS.index(product.operation),
            vector_type=type_code(product.dtype),
            vectors=product.vectors,
        )
        handle, csr = Handle("plan_destroy"), self.source("a solve")
        call(f"plan_create_{self.recipe.name}", csr.handle, *arguments, handle.address)
        return _Plan(product, handle)

    def refresh(self) -> bool:
        """Matrix.update() has left nothing to do."""
        return super().refresh() or self._takes_updates

    def _refresh_plans(self) -> None:
        """A pivot that fails is no fault of the matrix's update. Each use of this operator raises
        it, as it tries to plan again."""
        try:
            super()._refresh_plans()
        except Error as error:
            if self.is_borrowed or error.status not in ("ROCSPX_BREAKDOWN", "ROCSPX_NOT_FINITE"):
                raise


class _Inverse(Operator):
    """Its first plan is made at once, so that a pivot fails where the operator is made."""

    def __init__(self, storage: _InverseStorage, operation: str = "forward") -> None:
        self._storage, self._operation = storage, operation
        self._traits = replace(storage.matrix._traits, storages=frozenset({storage}))
        self._forward_plan()

    @exclusive
    def _forward_plan(self) -> Handle:
        self._storage.select_stream()
        return self._storage.plan(Product("forward", self.dtype.name, 1))

    @property
    def shape(self) -> tuple[int, int]:
        return self._storage.shape

    def _plan(self, device: Device, vectors: Operand, *, temporary: bool = False) -> Handle:
        require_vector_dtype(self._storage.options.vector_dtype, vectors.dtype)
        is_transpose = self._operation == "adjoint" and not self._storage.matrix._has_complex_values
        operation = "transpose" if is_transpose else self._operation
        product = Product(operation, vectors.dtype, max(vectors.view.cols, 1))
        return self._storage.temporary_plan(product) if temporary else self._storage.plan(product)

    def _conjugates(self, operation: str) -> bool:
        is_complex = self._storage.matrix._has_complex_values
        return is_complex and self._operation not in ("forward", operation)

    def _transposed(self, operation: str) -> Operator:
        storage = self._storage
        if self._conjugates(operation):
            return type(self)(_InverseStorage(storage.matrix._conjugate(), storage.recipe))
        return type(self)(storage, operation if self._operation == "forward" else "forward")

    def __reduce__(self) -> Reduced:
        storage = self._storage
        kind = "IncompleteFactors" if isinstance(self, IncompleteFactors) else "Triangular"
        return reduced(
            kind, matrix=storage.matrix, operation=self._operation, **asdict(storage.recipe)
        )


class IncompleteFactors(_Inverse):
    """What `ilu` and `ic` give: the inverse of `L @ U`, for a solver's `preconditioner`."""

    @exclusive
    def factors(self) -> tuple[Matrix, np.ndarray[Any, Any]]:
        """A copy of L - I + U, and `order`. `L @ U` stands for `a[order][:, order]`."""
        if self._operation != "forward":
            raise ValueError("factors() takes the operator as it was made, not its .T or .H")
        handle, order = Handle("matrix_destroy"), np.empty(self.shape[0], np.int32)
        call("plan_factors", self._forward_plan(), handle.address, c_void_p(order.ctypes.data))
        source = self._storage.indices("factors()")
        return Matrix(Csr(handle, source.device).computed_from("factors()", source)), order


@restores("Triangular")
def _restore_triangular(matrix: Matrix, operation: str, **recipe: Any) -> Operator:
    return _Inverse(_InverseStorage(matrix, _Triangle(**recipe)), operation)


@restores("IncompleteFactors")
def _restore_factors(matrix: Matrix, operation: str, **recipe: Any) -> IncompleteFactors:
    return IncompleteFactors(_InverseStorage(matrix, _Factorisation(**recipe)), operation)


def triangular(matrix: Any, *, lower: bool = True, unit_diagonal: bool = False) -> Operator:
    """The inverse of the matrix's lower or upper triangle: `triangular(a) @ b` solves with it.

    The other triangle plays no part, and with `unit_diagonal` neither does the diagonal.
    """
    recipe = _Triangle(_abi.flag(lower, "lower"), _abi.flag(unit_diagonal, "unit_diagonal"))
    if isinstance(matrix, Matrix) and matrix._operation != "forward":
        stored = matrix._transposed(matrix._operation)
        storage = _InverseStorage(stored, replace(recipe, lower=not recipe.lower))
        return _Inverse(storage, matrix._operation)
    return _Inverse(_InverseStorage(matrix, recipe))


def ilu(
    matrix: Any,
    *,
    ordering: Literal["natural", "multicolour"] = "natural",
    shift: float = 0,
    relative_shift: float = 0,
) -> IncompleteFactors:
    """The ILU(0) preconditioner. A diagonal entry d counts as `d + relative_shift * d + shift`.

    The multicolour order is faster to apply, and usually takes more iterations.
    """
    recipe = _Factorisation("ilu", ordering, shift, relative_shift)
    return IncompleteFactors(_InverseStorage(matrix, recipe))


def ic(
    matrix: Any,
    *,
    ordering: Literal["natural", "multicolour"] = "natural",
    shift: float = 0,
    relative_shift: float = 0,
) -> IncompleteFactors:
    """The IC(0) preconditioner of a Hermitian positive definite matrix, with the options of `ilu`.

    Only the lower triangle is read.
    """
    recipe = _Factorisation("ic", ordering, shift, relative_shift)
    return IncompleteFactors(_InverseStorage(matrix, recipe))
