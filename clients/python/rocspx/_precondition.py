"""Preconditioners. Each is a Matrix with the plan options of the one that it comes from.

Each follows that matrix's `update`, and keeps its pattern. Where the matrix is used in place, the
preconditioner's `refresh()` takes its present values.
"""

from collections.abc import Callable
from ctypes import byref
from dataclasses import asdict, replace
from functools import partial
from typing import Any, Literal, NamedTuple

from . import _abi
from ._csr import Csr
from ._following import Follower, require_values
from ._library import Handle, call, exclusive
from ._matrix import Matrix, as_matrix
from ._pickling import Reduced, reduced, restores
from ._storage import Storage, pass_on_values

_Arguments = tuple[object, ...]


@restores("SpaiReport")
class SpaiReport(NamedTuple):
    residual_norm: float
    missed: int
    deficient: int
    first_deficient: int

    def __reduce__(self) -> Reduced:
        return reduced("SpaiReport", **self._asdict())


def _create(name: str, csr: Csr, before: _Arguments = (), after: _Arguments = ()) -> Handle:
    """Calls name(matrix, *before, &result, *after).

    A refreshable result keeps its matrix, so it gets one that owns none of the arrays.
    """
    csr.select_stream()
    view, handle = Handle("matrix_destroy"), Handle("matrix_destroy")
    call("matrix_wrap", csr.device.context, byref(csr._desc), view.address)
    call(name, view, *before, handle.address, *after)
    return handle


def _refresh(result: Csr, source: Csr) -> None:
    source.select_stream()
    call("matrix_refresh", result.handle)


def _invert_diagonal_again(result: Csr, source: Csr) -> None:
    result.overwrite_values(Csr(_create("jacobi", source), source.device))


def _take_present_values(storage: Storage, result: Follower) -> None:
    source = storage.indices("refresh()", "make the preconditioner from a new Matrix")
    source.take_present_values()
    result.follow(source)
    pass_on_values(result)
    require_values(result)


@exclusive
def _derive(
    name: str,
    given: Any,
    matrix: Matrix,
    compute: Callable[[Csr, Csr], None],
    before: _Arguments = (),
    after: _Arguments = (),
) -> Csr:
    """`matrix` is what the caller has given, as a Matrix."""
    csr = matrix._stored(f"{name}()")
    result = Follower(_create(name, csr, before, after), csr, compute)
    if csr.in_place:
        result.recompute = partial(_take_present_values, matrix._storage)
    elif given is matrix:
        result.recompute = require_values  # Matrix.update() has left nothing else to do
    return result.computed_from(f"{name}()", csr)


def spai(
    matrix: Any,
    *,
    eps: float | None = None,
    side: Literal["right", "left"] = "right",
    power: int = 0,
    pattern: Any = None,
    max_steps: int = 0,
    max_additions: int = 0,
    max_entries: int = 0,
) -> tuple[Matrix, SpaiReport]:
    """The sparse approximate inverse. With `eps` it is adaptive. A zero count takes its default."""
    if eps == 0:
        raise ValueError("eps is 0; use a number above 0, or None to keep the pattern")
    if eps is None and (max_steps or max_additions or max_entries):
        raise ValueError("max_steps, max_additions and max_entries need eps")
    source = as_matrix(matrix)
    given = None if pattern is None else as_matrix(pattern, source.device)
    options = _abi.SpaiOptions(
        side=_abi.enumerator(_abi.SIDES, side, "side"),
        adaptive=eps is not None,
        pattern=None if given is None else given._stored("a pattern").handle.value,
        power=power,
        eps=eps or 0,
        max_steps=max_steps,
        max_additions=max_additions,
        max_entries=max_entries,
        refreshable=True,
    )
    report = _abi.SpaiReport()
    inverse = _derive("spai", matrix, source, _refresh, (byref(options),), (byref(report),))
    return Matrix(inverse, **asdict(source._options)), SpaiReport(
        *(getattr(report, name) for name in SpaiReport._fields)
    )


def fsai(matrix: Any, *, power: int = 1) -> Matrix:
    """The factor G of a Hermitian positive definite matrix. The preconditioner is `G.H @ G`."""
    source = as_matrix(matrix)
    c_options = _abi.FsaiOptions(power=power, refreshable=True)
    factor = _derive("fsai", matrix, source, _refresh, (byref(c_options),))
    options = source._options
    if options.reproducible or options.compensated:  # which G.H cannot be in place
        options = replace(options, packed=True)
    return Matrix(factor, **asdict(options))


def jacobi(matrix: Any) -> Matrix:
    """The inverse of the diagonal."""
    source = as_matrix(matrix)
    inverse = _derive("jacobi", matrix, source, _invert_diagonal_again)
    return Matrix(inverse, **asdict(source._options))
