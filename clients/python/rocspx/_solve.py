"""Preconditioners and Krylov solvers."""

from ctypes import byref
from typing import Any, Literal, NamedTuple

from . import _abi
from ._arrays import Array, Operand, arrays_of, library_of
from ._csr import Csr
from ._library import Error, Handle, call, exclusive
from ._matrix import Composition, Matrix

_STATUSES_WITH_AN_ITERATE = ("ROCSPX_NOT_CONVERGED", "ROCSPX_BREAKDOWN", "ROCSPX_NOT_FINITE")


class SpaiReport(NamedTuple):
    residual_norm: float
    missed: int
    deficient: int
    first_deficient: int


class Solution(NamedTuple):
    x: Array
    iterations: int
    residual: float


class SolveError(Error):
    """A solve that ended above its tolerance. `solution` is where it stopped."""

    solution: Solution


def _as_matrix(matrix: Any, device: int = 0) -> Matrix:
    return matrix if isinstance(matrix, Matrix) else Matrix(matrix, device=device)


@exclusive
def _derive(
    name: str, source: Any, before: tuple[object, ...] = (), after: tuple[object, ...] = ()
) -> Matrix:
    """Calls name(source, *before, &result, *after). The result has the source's plan options."""
    matrix = _as_matrix(source)
    csr = matrix._stored()
    arrays_of(csr.library, csr.device)  # selects the stream that wrote the values
    handle = Handle("matrix_destroy")
    call(name, csr.handle, *before, handle.address, *after)
    derived = Matrix(Csr(handle, csr.device, "numpy"))
    derived._options = dict(matrix._options)
    return derived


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
    source = _as_matrix(matrix)
    given = None if pattern is None else _as_matrix(pattern, source._csr.device.number)
    options = _abi.SpaiOptions(
        side=_abi.enumerator(_abi.SIDES, side, "side"),
        adaptive=eps is not None,
        pattern=None if given is None else given._stored().handle.value,
        power=power,
        eps=eps or 0,
        max_steps=max_steps,
        max_additions=max_additions,
        max_entries=max_entries,
    )
    report = _abi.SpaiReport()
    inverse = _derive("spai", source, (byref(options),), (byref(report),))
    return inverse, SpaiReport(*(getattr(report, name) for name in SpaiReport._fields))


def fsai(matrix: Any, *, power: int = 1) -> Matrix:
    """The factor G of a Hermitian positive definite matrix. The preconditioner is `G.H @ G`."""
    factor = _derive("fsai", matrix, (byref(_abi.FsaiOptions(power=power)),))
    # Only a packed G.H can be reproducible or compensated.
    factor._options["kind"] = any(factor._options.values())
    return factor


def jacobi(matrix: Any) -> Matrix:
    """The inverse of the diagonal."""
    return _derive("jacobi", matrix)


def _factors(operator: Any, device: int = 0) -> tuple[Matrix, ...]:
    """In the order in which they are applied."""
    if isinstance(operator, Composition):
        return operator.inner, operator.outer
    return (_as_matrix(operator, device),)


def _operator(factors: tuple[Matrix, ...], b: Operand) -> object:
    plans = (factor._plan(b).value for factor in factors)
    fields = dict(zip(("plan", "second_plan"), plans, strict=False))
    return byref(_abi.Operator(**fields)) if factors else None


@exclusive
def solve(
    a: Any,
    b: Array,
    *,
    method: Literal["bicgstab", "cg", "gmres"] = "bicgstab",
    preconditioner: Any = None,
    x0: Array = None,
    tolerance: float = 0,
    max_iterations: int = 0,
    restart: int = 0,
) -> Solution:
    """Solves `a @ x = b` to a true relative residual, or raises SolveError.

    `a` and the preconditioner are each a matrix or a Composition. A zero takes the C default.
    """
    a_factors = _factors(a)
    device = a_factors[0]._csr.device
    m_factors = () if preconditioner is None else _factors(preconditioner, device.number)
    if any(factor._csr.device is not device for factor in a_factors + m_factors):
        raise ValueError("the matrices are on different devices")
    arrays = arrays_of(library_of(b), device)
    right = a_factors[0]._take_vectors(arrays, b)
    x = arrays.empty(right.shape, right.dtype) if x0 is None else arrays.copy(x0, right.dtype)
    options = _abi.SolveOptions(
        method=_abi.enumerator(_abi.METHODS, method, "method"),
        start_from_x=x0 is not None,
        tolerance=tolerance,
        max_iterations=max_iterations,
        restart=restart,
    )
    operators = _operator(a_factors, right), _operator(m_factors, right)
    report = _abi.SolveReport()
    try:
        call("solve", device.context, *operators, right.view, x.view, byref(options), byref(report))
    except Error as error:
        if error.status not in _STATUSES_WITH_AN_ITERATE:
            raise
        failure = SolveError(str(error), error.status)
        failure.solution = Solution(arrays.give(x), report.iterations, report.residual)
        raise failure from None
    return Solution(arrays.give(x), report.iterations, report.residual)
