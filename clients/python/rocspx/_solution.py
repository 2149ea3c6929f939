"""What a solve returns or raises."""

from typing import Any, NamedTuple

from ._host import Array
from ._library import Error
from ._pickling import Reduced, reduced, restores


class _Fields(NamedTuple):
    x: Array
    iterations: Any
    residual: Any


@restores("Solution")
class Solution(_Fields):
    """It unpacks into x, iterations and residual. `history[i]` is the residual after i iterations.

    For several right-hand sides, iterations, residual and history have an element for each.
    """

    history: Any = None

    def __new__(cls, x: Array, iterations: Any, residual: Any, history: Any = None) -> "Solution":
        solution = super().__new__(cls, x, iterations, residual)
        solution.history = history
        return solution

    def _replace(self, **changes: Any) -> "Solution":
        return Solution(**{**self._asdict(), "history": self.history, **changes})

    def __reduce__(self) -> Reduced:
        return reduced("Solution", **self._asdict(), history=self.history)


class SolveError(Error):
    """A solve that ended above its tolerance. `solution` is where it stopped."""

    solution: Solution

    def __reduce__(self) -> Reduced:
        solution = getattr(self, "solution", None)
        return reduced("SolveError", message=str(self), status=self.status, solution=solution)


@restores("SolveError")
def solve_error(message: str, status: str, solution: Solution) -> SolveError:
    failure = SolveError(message, status)
    failure.solution = solution
    return failure
