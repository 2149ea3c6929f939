"""Krylov solvers."""

from collections.abc import Callable
from ctypes import byref
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

import numpy as np

from . import _abi
from ._arrays import Arrays, HostArrays, Operand, device_number_of, library_of
from ._device import Device
from ._host import Array, detached, holds, holds_every, host_array
from ._library import Error, Handle, call, exclusive
from ._matrix import Matrix
from ._operator import Operator, multiply
from ._pickling import Reduced, reduced, restores
from ._plan_options import require_vector_dtype, widened
from ._precondition import SpaiReport as SpaiReport  # pickles of 0.1.0 look for it here
from ._progress import c_progress
from ._sources import device_number_of_matrix
from ._storage import SourceFreedError
from ._traits import Traits

_NOT_CONVERGED = "ROCSPX_NOT_CONVERGED"
_STOPPED = "ROCSPX_STOPPED"
_STATUSES_WITH_AN_ITERATE = (_NOT_CONVERGED, _STOPPED, "ROCSPX_BREAKDOWN", "ROCSPX_NOT_FINITE")


@restores("Solution")
class Solution(NamedTuple):
    x: Array
    iterations: int
    residual: float

    def __reduce__(self) -> Reduced:
        return reduced("Solution", **self._asdict())


class SolveError(Error):
    """A solve that ended above its tolerance. `solution` is where it stopped."""

    solution: Solution

    def __reduce__(self) -> Reduced:
        solution = getattr(self, "solution", None)
        return reduced("SolveError", message=str(self), status=self.status, solution=solution)


@restores("SolveError")
def _failure(message: str, status: str, solution: Solution) -> SolveError:
    failure = SolveError(message, status)
    failure.solution = solution
    return failure


def _as_operators(given: tuple[Any, ...], b: Array) -> list[Operator]:
    """A matrix on the host goes to the device of the other operator, or else of b."""
    numbers = [device_number_of(b)]
    for operator in given:
        if isinstance(operator, Operator):
            numbers += [device.number for device in operator._traits.devices]
        else:
            numbers.append(device_number_of_matrix(operator))
    device = next((number for number in reversed(numbers) if number is not None), None)
    return [_as_operator(operator, device) for operator in given]


def _as_operator(given: Any, device: int | None) -> Operator:
    if isinstance(given, Operator):
        return given
    return Matrix(given, device=device if device_number_of_matrix(given) is None else None)


def _flat(a: Operator, array: Array) -> Array:
    """An image of a Nufft in the system stands for its pixels in C order."""
    flat = a._traits.flattened(array, a.shape[0])
    return array if flat is None else flat


@dataclass
class _Krylov:
    """A system on the device, and a method that can be run on it more than once."""

    arrays: Arrays
    a: Handle  # plans, which `progress` cannot free while this holds them
    m: Handle | None
    b: Operand
    x: Operand
    options: _abi.SolveOptions
    progress: Callable[[int, float], object] | None
    iterations: int = 0

    def run(self) -> tuple[Solution, Error | None]:
        """The failure is one that leaves an iterate. Any other is raised."""
        operators = [plan and byref(_abi.Operator(plan=plan.value)) for plan in (self.a, self.m)]
        report, failure = _abi.SolveReport(), None
        with c_progress(self.progress, self.iterations) as self.options.progress:
            arguments = self.b.view, self.x.view, byref(self.options), byref(report)
            try:
                call("solve", self.arrays.device.context, *operators, *arguments)
            except Error as error:
                if error.status not in _STATUSES_WITH_AN_ITERATE:
                    raise
                failure = Error(str(error), error.status)
        self.iterations += report.iterations
        return Solution(self.arrays.give(self.x), self.iterations, report.residual), failure


def _is_narrowed(b: Array, dtype: str) -> bool:
    """Whether a residual in the vectors' dtype says less than the caller's b asks for."""
    if holds_every(dtype, b.dtype):
        return False
    return np.finfo(dtype).bits == 32 or not holds(dtype, b)


class _TrueResidual:
    """Against the caller's b, with the product in double precision on the device."""

    def __init__(self, a: Operator, b: Array, dtype: str, device: Device) -> None:
        double = np.promote_types(dtype, "float64")
        wide = double if holds(double.name, b) else np.promote_types(double, np.longdouble)
        self._b = b.astype(wide)
        self._arrays = HostArrays(device)
        self._product = self._arrays.empty(b.shape, double.name)
        try:
            self._plan = a._plan(device, self._product, temporary=True)
        except SourceFreedError as error:
            raise ValueError(
                f"b is of {b.dtype}, so the residual is checked in {double}; give b as {dtype} to "
                f"do without that. As it is, {error}"
            ) from None

    def of(self, x: Array) -> float:
        multiply(self._plan, self._arrays.take(x, "x", self._product.dtype), self._product)
        b, product = self._b, self._arrays.give(self._product)
        with np.errstate(all="ignore"):
            scale = np.abs(b).max(initial=0)  # keeps the squares in range
            if scale == 0:
                return 0.0
            return float(np.linalg.norm((b - product) / scale) / np.linalg.norm(b / scale))


def _run_narrowed(krylov: _Krylov, a: Operator, b: Array) -> tuple[Solution, Error | None]:
    """Judges x by the b that the caller gave, and not by its rounded copy on the device."""
    options, dtype = krylov.options, krylov.b.dtype
    tolerance = options.tolerance or (1e-5 if np.finfo(dtype).bits == 32 else 1e-8)
    true_residual = _TrueResidual(a, b, dtype, krylov.arrays.device)

    def run() -> tuple[Solution, Error | None]:
        solution, failure = krylov.run()
        return solution._replace(residual=true_residual.of(solution.x)), failure

    solution, failure = run()
    is_spent = 0 < options.max_iterations <= solution.iterations
    if not failure and solution.residual > tolerance and not is_spent:
        # The rounding may only have tipped the residual over, and then a few more iterations do.
        options.start_from_x, options.tolerance = True, tolerance / 4
        options.max_iterations = max(options.max_iterations - solution.iterations, 0)
        retried, second_failure = run()
        if second_failure and second_failure.status == _STOPPED:
            return retried, second_failure
        best = retried if retried.residual < solution.residual else solution
        solution = best._replace(iterations=retried.iterations)
    if solution.residual <= tolerance:
        return solution, None
    if failure and not (np.abs(b[np.isfinite(b)]) > np.finfo(dtype).max).any():
        return solution, failure
    return solution, Error(
        f"b of {b.dtype} was rounded to the matrix's {dtype}, and against the b that was given the "
        f"residual is {solution.residual:.3g}, above the tolerance of {tolerance:g}; for more "
        "digits or range, use vector_dtype=np.float64 or a matrix of double precision",
        failure.status if failure else _NOT_CONVERGED,
    )


def _take_b(operators: list[Operator], b: Array, vector_dtype: Any) -> tuple[Arrays, Operand]:
    traits = Traits.union(operator._traits for operator in operators)
    dtype = None
    if vector_dtype is not None:
        dtype = widened(traits.dtype("float32").name, vector_dtype, "vector_dtype")
        precisions = frozenset({np.finfo(dtype).dtype.name})
        traits = replace(traits, precisions=precisions, is_complex=np.dtype(dtype).kind == "c")
    if len(traits.precisions) > 1:
        raise Error(
            "the system has matrices of single and of double precision, in a or in the "
            "preconditioner; add vector_dtype=np.float64, or give them one dtype with astype",
            "ROCSPX_INVALID_ARGUMENT",
        )
    arrays, right = traits.take(b, "b")
    require_vector_dtype(dtype, right.dtype)
    return arrays, right


@dataclass(frozen=True)
class Solver:
    """All of a solve that its adjoint solve shares."""

    operators: list[Operator]  # the system's, then any preconditioner
    options: _abi.SolveOptions
    vector_dtype: Any

    @exclusive
    def run(
        self, b: Array, x0: Array = None, progress: Callable[[int, float], object] | None = None
    ) -> Solution:
        options = _abi.SolveOptions.from_buffer_copy(self.options)  # a run changes them
        options.start_from_x = x0 is not None
        if library_of(b) == "numpy":
            b = host_array(b, "b")
        arrays, right = _take_b(self.operators, b, self.vector_dtype)
        x = (
            arrays.empty(right.shape, right.dtype)
            if x0 is None
            else arrays.copy_like(x0, "x0", right)
        )
        a, *m = (operator._plan(arrays.device, right) for operator in self.operators)
        krylov = _Krylov(arrays, a, m[0] if m else None, right, x, options, progress)
        if library_of(b) == "numpy" and _is_narrowed(b, right.dtype):
            solution, failure = _run_narrowed(krylov, self.operators[0], b)
        else:
            solution, failure = krylov.run()
        if failure:
            raise _failure(str(failure), failure.status, solution)
        return solution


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
    progress: Callable[[int, float], object] | None = None,
    wait_interval: int = 0,
    vector_dtype: Any = None,
) -> Solution:
    """Solves `a @ x = b` to a true relative residual, or raises SolveError.

    `a` and the preconditioner are each a matrix or an Operator. A zero takes the C default.
    `progress(iterations, residual)` is called at each wait, and stops the solve by returning True.
    `vector_dtype=np.float64` solves in double precision with matrices of single, or of both.

    If b is a tensor, gradients flow to it and to the values of `a` by a solve with the adjoint.
    """
    options = _abi.SolveOptions(
        method=_abi.enumerator(_abi.METHODS, method, "method"),
        tolerance=tolerance,
        max_iterations=max_iterations,
        restart=restart,
        wait_interval=wait_interval,
    )
    operators = _as_operators((a,) if preconditioner is None else (a, preconditioner), b)
    solver = Solver(operators, options, vector_dtype)
    b, x0 = (_flat(operators[0], array) for array in (b, x0))
    if operators[0]._traits.needs_autograd(b):
        from . import _autograd

        return _autograd.solution(solver, b, detached(x0), progress)
    return solver.run(b, detached(x0), progress)
