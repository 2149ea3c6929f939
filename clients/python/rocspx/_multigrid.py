"""Algebraic multigrid, as an operator that applies one cycle."""

from ctypes import byref, c_int64
from dataclasses import dataclass, replace
from operator import index
from typing import Any, NamedTuple

import numpy as np

from . import _abi
from ._arrays import Operand, arrays_of, dtype_name, library_of, type_code
from ._device import Device
from ._host import Array, host_array
from ._library import Handle, call, exclusive
from ._matrix import Matrix, as_matrix
from ._operator import Operator
from ._pickling import Reduced, reduced, restores
from ._plan_options import PlanOptions, read_options, require_vector_dtype
from ._storage import Product, Storage, _Plan


@restores("MultigridLevel")
class MultigridLevel(NamedTuple):
    rows: int
    nnz: int
    prolongator_nnz: int  # from the next level to this one
    nbytes: int  # on the device, with what a refresh needs
    stored: str  # the dtype of its values
    is_inverted: bool  # the last level, if it is small enough to be solved exactly

    def __reduce__(self) -> Reduced:
        return reduced("MultigridLevel", **self._asdict())


@dataclass(frozen=True)
class _Settings:
    near_null: Array | None
    block_size: int
    degree: int
    strength: float
    stored: str | None


class _CycleStorage(Storage):
    """A matrix's source, with cycles in place of the plans that multiply."""

    def __init__(self, matrix: Matrix, settings: _Settings, values_can_change: bool) -> None:
        super().__init__(matrix._stored("amg()"), matrix._options)
        self.matrix, self.settings = matrix, settings
        self._values_can_change = values_can_change or self.is_borrowed
        self._plans_refresh = True  # so that an update keeps the aggregates

    def _create(self, product: Product, options: PlanOptions, no_refresh: bool) -> _Plan:
        settings = self.settings
        c_options = _abi.AmgOptions(
            block_size=settings.block_size,
            degree=settings.degree,
            strength=settings.strength,
            vector_type=type_code(product.dtype),
            stored_type=type_code(settings.stored) if settings.stored else 0,
        )
        if (given := settings.near_null) is not None:
            dtype = np.promote_types(dtype_name(given), np.float32).name
            vectors = arrays_of(library_of(given), self.device).take(given, "near_null", dtype)
            c_options.near_null = vectors.view
        handle, csr = Handle("plan_destroy"), self.source("a cycle")
        call("plan_create_amg", csr.handle, byref(c_options), handle.address)
        return _Plan(product, handle)

    def refresh(self) -> bool:
        if not super().refresh() and self._values_can_change:
            self._refresh_plans()
        return self._values_can_change


class Multigrid(Operator):
    """What `amg` gives: one V-cycle, for a solver's `preconditioner`."""

    def __init__(self, storage: _CycleStorage) -> None:
        self._storage = storage
        self._traits = replace(storage.matrix._traits, storages=frozenset({storage}))
        self._own_plan()

    @exclusive
    def _own_plan(self) -> Handle:
        self._storage.select_stream()
        return self._storage.plan(Product("forward", self.dtype.name, 1))

    @property
    def shape(self) -> tuple[int, int]:
        return self._storage.shape

    @property
    @exclusive
    def levels(self) -> tuple[MultigridLevel, ...]:
        """From the matrix itself to the coarsest."""
        plan, info = self._own_plan(), _abi.AmgLevel(levels=1)
        levels: list[MultigridLevel] = []
        while len(levels) < info.levels:
            call("plan_describe_level", plan, c_int64(len(levels)), byref(info))
            sizes = info.rows, info.nnz, info.prolongator_nnz, info.bytes
            stored = _abi.TYPES[info.stored_type]
            levels.append(MultigridLevel(*sizes, stored, bool(info.is_inverted)))
        return tuple(levels)

    def _plan(self, device: Device, vectors: Operand, *, temporary: bool = False) -> Handle:
        require_vector_dtype(self._storage.options.vector_dtype, vectors.dtype)
        return self._storage.plan(Product("forward", vectors.dtype, 1))

    def _transposed(self, operation: str) -> Operator:
        raise NotImplementedError(
            f"a multigrid cycle has no {operation}; that of a Hermitian matrix is its own adjoint, "
            f"and for another, call amg() on a copy of the matrix's {operation}"
        )

    @exclusive
    def _transposed_preconditioner(self, operation: str) -> Operator:
        settings = self._storage.settings
        if operation == "transpose" and settings.near_null is not None:
            settings = replace(settings, near_null=settings.near_null.conj())
        matrix = Matrix(self._storage.source("a gradient").transposed(operation))
        return Multigrid(_CycleStorage(matrix, settings, values_can_change=False))

    def __reduce__(self) -> Reduced:
        return reduced("Multigrid", matrix=self._storage.matrix, **vars(self._storage.settings))


@restores("Multigrid")
def _restore_multigrid(matrix: Matrix, **settings: Any) -> Multigrid:
    return Multigrid(_CycleStorage(matrix, _Settings(**settings), values_can_change=True))


def amg(
    matrix: Any,
    *,
    near_null: Array | None = None,
    block_size: int = 1,
    degree: int | None = None,
    strength: float = 0.25,
    stored: Any = None,
) -> Multigrid:
    """The multigrid preconditioner, by smoothed aggregation.

    `near_null` has as its columns the vectors that the matrix nearly maps to zero, such as rigid
    motions, and `block_size` counts the unknowns of a mesh node. `degree` is the smoother's, and a
    coupling is strong from the share `strength` of the largest in its row. With `stored="float32"`
    the levels keep their values in single precision, if it has the range.

    `Matrix.update` and `refresh` give it new values, and keep its aggregates.
    """
    source = as_matrix(matrix)
    dtype = source._stored("amg()").dtype
    if not dtype:
        raise TypeError("amg() needs values, and this matrix is a pattern")
    if near_null is not None and library_of(near_null) == "numpy":
        near_null = host_array(near_null, "near_null").copy()
    stored = read_options(dtype, stored, None, packed=True).stored
    settings = _Settings(near_null, index(block_size), index(degree or 0), float(strength), stored)
    return Multigrid(_CycleStorage(source, settings, isinstance(matrix, Matrix)))
