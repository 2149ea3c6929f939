"""A rocspx_solver, and its runs on vectors that are on the device."""

from collections.abc import Callable
from ctypes import addressof, byref
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import numpy as np

from . import _abi
from ._arrays import Arrays, Operand
from ._function import Function
from ._library import Error, Handle, call
from ._progress import c_progress
from ._solution import Solution

Progress: TypeAlias = Callable[[int, float], object] | None
Map: TypeAlias = Handle | Function | None

NOT_CONVERGED = "ROCSPX_NOT_CONVERGED"
STOPPED = "ROCSPX_STOPPED"
_STATUSES_WITH_AN_ITERATE = (NOT_CONVERGED, STOPPED, "ROCSPX_BREAKDOWN", "ROCSPX_NOT_FINITE")

_DEFAULT_MAX_ITERATIONS = 10_000
_LONGEST_HISTORY = 2**20


class DeviceSolver:
    """The maps are A, its adjoint and the preconditioner."""

    def __init__(self, arrays: Arrays, maps: tuple[Map, Map, Map], b: Operand, x: Operand) -> None:
        self._made_for = type(arrays), maps, b.dtype, b.shape[0]
        rows, cols = b.shape[0], x.shape[0]
        plans = [
            given.plan(arrays, shape, b.dtype) if isinstance(given, Function) else given
            for given, shape in zip(maps, ((rows, cols), (cols, rows), (cols, rows)), strict=True)
        ]
        a, adjoint, m = (_abi.Operator(plan=plan and plan.value) for plan in plans)
        a.adjoint = addressof(adjoint) if adjoint.plan else None
        self.handle = Handle("solver_destroy")
        operators = byref(a), byref(m) if m.plan else None
        call("solver_create", arrays.device.context, *operators, self.handle.address)

    def serves(self, arrays: Arrays, maps: tuple[Map, Map, Map], b: Operand) -> bool:
        return self._made_for == (type(arrays), maps, b.dtype, b.shape[0])


@dataclass
class Krylov:
    """A system on the device. A second run counts on from the first."""

    solver: DeviceSolver
    arrays: Arrays
    b: Operand
    x: Operand
    options: _abi.SolveOptions
    progress: Progress
    iterations: Any = 0
    histories: list[Any] = field(default_factory=list)

    def run(self) -> tuple[Solution, Error | None]:
        """The failure is one that leaves an iterate. Any other is raised."""
        options, count = self.options, self.b.view.cols
        most = options.iterations or options.max_iterations or _DEFAULT_MAX_ITERATIONS
        history = np.empty((count, min(max(most, 0), _LONGEST_HISTORY) + 1))
        options.history, options.history_length = history.ctypes.data, history.shape[1]
        reports, failure = (_abi.SolveReport * max(count, 1))(_abi.SolveReport()), None
        with c_progress(self.progress, int(np.max(self.iterations, initial=0))) as options.progress:
            try:
                arguments = self.b.view, self.x.view, byref(options), reports
                call("solver_run", self.solver.handle, *arguments)
            except Error as error:
                if error.status not in _STATUSES_WITH_AN_ITERATE:
                    raise
                failure = Error(str(error), error.status)
        return self._solution(reports[:count], history), failure

    def _solution(self, reports: list[_abi.SolveReport], history: Any) -> Solution:
        steps = np.array([report.iterations for report in reports], np.int64)
        residuals = np.array([report.residual for report in reports])
        self.iterations = self.iterations + steps
        self.histories = [
            np.concatenate((earlier[:-1], row[: taken + 1]))
            for earlier, row, taken in zip(
                self.histories or history[:, :0], history, steps, strict=True
            )
        ]
        x = self.arrays.give(self.x)
        if len(reports) == 1:
            return Solution(x, int(self.iterations[0]), float(residuals[0]), self.histories[0])
        return Solution(x, self.iterations, residuals, self.histories)
