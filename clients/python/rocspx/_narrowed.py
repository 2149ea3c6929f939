"""Solves for a b on the host that has more digits or range than the vectors on the device."""

from typing import Any

import numpy as np

from . import _abi
from ._arrays import HostArrays
from ._device import Device
from ._function import Function
from ._host import Array, holds, holds_every
from ._krylov import NOT_CONVERGED, STOPPED, Krylov
from ._library import Error
from ._operator import Operator, multiply
from ._solution import Solution
from ._storage import SourceFreedError

_CURE = "for more digits or range, use vector_dtype=np.float64 or a matrix of double precision"


def is_narrowed(b: Array, dtype: str) -> bool:
    """Whether a residual in the vectors' dtype says less than the caller's b asks for."""
    if holds_every(dtype, b.dtype):
        return False
    return np.finfo(dtype).bits == 32 or not holds(dtype, b)


def _relative_distance(b: Array, other: Array) -> Any:
    """For each column, or as a float if there is one."""
    with np.errstate(all="ignore"):
        scale = np.abs(b).max(axis=0, initial=0)  # keeps the squares in range
        ratio = np.linalg.norm((b - other) / scale, axis=0) / np.linalg.norm(b / scale, axis=0)
    distances = np.where(scale == 0, 0, ratio).astype(np.float64)
    return distances.item() if distances.size == 1 else distances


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

    def of(self, x: Array) -> Any:
        multiply(self._plan, self._arrays.take(x, "x", self._product.dtype), self._product)
        return _relative_distance(self._b, self._arrays.give(self._product))


def _worst(values: Any) -> Any:
    return np.max(values, initial=0)


def _asks_only_for_a_plain_tolerance(options: _abi.SolveOptions) -> bool:
    others = options.iterations, options.absolute_tolerance, options.norm, options.null_space.cols
    return not any(others) and _abi.METHODS[options.method] != "lsmr"


def run_narrowed(krylov: Krylov, a: Operator | Function, b: Array) -> tuple[Solution, Error | None]:
    if isinstance(a, Operator) and _asks_only_for_a_plain_tolerance(krylov.options):
        return _run_against_given_b(krylov, a, b)
    return _run_if_b_is_near(krylov, b)


def _run_if_b_is_near(krylov: Krylov, b: Array) -> tuple[Solution, Error | None]:
    """The residual is that of the rounded b, so the rounding must be within the tolerance."""
    solution, failure = krylov.run()
    dtype = krylov.b.dtype
    rounding = _worst(_relative_distance(b.astype(np.clongdouble), krylov.arrays.give(krylov.b)))
    if not rounding > (krylov.options.tolerance or np.finfo(dtype).eps):
        return solution, failure
    return solution, Error(
        f"b of {b.dtype} was rounded to the matrix's {dtype}, which changed it by {rounding:.3g} "
        f"of its norm; {_CURE}",
        failure.status if failure else NOT_CONVERGED,
    )


def _run_against_given_b(krylov: Krylov, a: Operator, b: Array) -> tuple[Solution, Error | None]:
    """Judges x by the b that the caller gave, and not by its rounded copy on the device."""
    options, dtype = krylov.options, krylov.b.dtype
    tolerance = options.tolerance or (1e-5 if np.finfo(dtype).bits == 32 else 1e-8)
    true_residual = _TrueResidual(a, b, dtype, krylov.arrays.device)

    def run() -> tuple[Solution, Error | None]:
        solution, failure = krylov.run()
        return solution._replace(residual=true_residual.of(solution.x)), failure

    solution, failure = run()
    spent = int(_worst(solution.iterations))
    if (
        not failure
        and _worst(solution.residual) > tolerance
        and not 0 < options.max_iterations <= spent
    ):
        # The rounding may only have tipped the residual over, and then a few more iterations do.
        options.start_from_x, options.tolerance = True, tolerance / 4
        options.max_iterations = max(options.max_iterations - spent, 0)
        retried, second_failure = run()
        if second_failure and second_failure.status == STOPPED:
            return retried, second_failure
        best = retried if _worst(retried.residual) < _worst(solution.residual) else solution
        solution = retried._replace(x=best.x, residual=best.residual)
    residual = _worst(solution.residual)
    if residual <= tolerance:
        return solution, None
    if failure and not (np.abs(b[np.isfinite(b)]) > np.finfo(dtype).max).any():
        return solution, failure
    return solution, Error(
        f"b of {b.dtype} was rounded to the matrix's {dtype}, and against the b that was given the "
        f"residual is {residual:.3g}, above the tolerance of {tolerance:g}; {_CURE}",
        failure.status if failure else NOT_CONVERGED,
    )
