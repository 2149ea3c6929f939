"""Krylov solvers."""

from copy import copy
from dataclasses import replace
from typing import Any, Literal, TypeAlias

import numpy as np

from . import _abi
from ._arrays import Arrays, HostArrays, Operand, device_number_of, dtype_name, library_of
from ._device import Device
from ._function import Function, is_function
from ._host import Array, detached, floating_dtype, host_array
from ._krylov import DeviceSolver, Krylov, Map, Progress
from ._library import Error, exclusive
from ._matrix import Matrix
from ._narrowed import is_narrowed, run_narrowed
from ._operator import Operator
from ._pickling import Reduced
from ._plan_options import require_vector_dtype, widened

# Pickles of 0.1.0 look for these three here.
from ._precondition import SpaiReport as SpaiReport
from ._solution import Solution as Solution
from ._solution import SolveError as SolveError
from ._solution import solve_error
from ._sources import device_number_of_matrix
from ._traits import Traits

Method: TypeAlias = Literal["bicgstab", "cg", "gmres", "fgmres", "minres", "lsmr"]
Norm: TypeAlias = Literal["plain", "preconditioned"]
_Operators: TypeAlias = list[Operator | Function]  # the system's, then any preconditioner


def _as_operators(given: tuple[Any, ...], b: Array) -> _Operators:
    """A matrix on the host goes to the device of the other operator, or else of b."""
    numbers = [device_number_of(b)]
    for operator in given:
        if isinstance(operator, Operator):
            numbers += [device.number for device in operator._traits.devices]
        elif not is_function(operator):
            numbers.append(device_number_of_matrix(operator))
    device = next((number for number in reversed(numbers) if number is not None), None)
    named = zip(given, ("a", "the preconditioner"), strict=False)
    return [_as_operator(operator, name, device) for operator, name in named]


def _as_operator(given: Any, name: str, device: int | None) -> Operator | Function:
    if isinstance(given, Operator):
        return given
    if is_function(given):
        return Function.of(given, name)
    try:
        return Matrix(given, device=device if device_number_of_matrix(given) is None else None)
    except TypeError as error:
        raise TypeError(f"{name} must be a matrix, an operator or a function: {error}") from error


def _flat(a: Operator | Function, array: Array, axis: int) -> Array:
    """An image of a Nufft in the system stands for its pixels in C order, and coils for columns."""
    flat = a._traits.flattened(array, a.shape[axis]) if isinstance(a, Operator) else None
    if flat is None:
        return array
    return flat.T if flat.ndim == 2 else flat


def _system_traits(operators: _Operators, b: Array) -> Traits:
    """A preconditioner of single precision leaves a system of double as it is."""
    a, traits = operators[0], Traits.union(operator._traits for operator in operators)
    precisions = a._traits.precisions
    if isinstance(a, Function):
        dtypes = [floating_dtype(b) if library_of(b) == "numpy" else dtype_name(b), a.dtype]
        given = [dtype for dtype in dtypes if dtype is not None and np.dtype(dtype).kind in "fc"]
        precisions = frozenset({np.finfo(np.result_type("float32", *given)).dtype.name})
    return replace(traits, precisions=precisions) if precisions == {"float64"} else traits


def _take_b(traits: Traits, b: Array, vector_dtype: Any) -> tuple[Arrays, Operand]:
    dtype = None
    if vector_dtype is not None:
        dtype = widened(traits.dtype("float32").name, vector_dtype, "vector_dtype")
        precisions = frozenset({np.finfo(dtype).dtype.name})
        traits = replace(traits, precisions=precisions, is_complex=np.dtype(dtype).kind == "c")
    if len(traits.precisions) > 1:
        raise Error(
            "the system has matrices of single and of double precision, and only the "
            "preconditioner may have the lower; add vector_dtype=np.float64, or give them one "
            "dtype with astype",
            "ROCSPX_INVALID_ARGUMENT",
        )
    arrays, right = traits.take(b, "b")
    require_vector_dtype(dtype, right.dtype)
    return arrays, right


def _as_map(operator: Operator | Function, device: Device, vectors: Operand) -> Map:
    """A solver's own vectors are column-major, whatever b is."""
    if isinstance(operator, Function):
        return operator
    return operator._plan(device, vectors.column_major_model())


def _take_null_space(arrays: Arrays, vectors: Array, dtype: str) -> Operand:
    """Vectors on the host serve any b, and those on the device are converted to its dtype."""
    if library_of(vectors) == "numpy":
        return HostArrays(arrays.device).take(vectors, "null_space", dtype)
    if isinstance(arrays, HostArrays):
        return arrays.take(vectors, "null_space", dtype)
    space = arrays.take(vectors, "null_space")
    if space.dtype == dtype or np.dtype(space.dtype).kind == "c":
        return space
    converted = arrays.empty(space.shape, dtype)
    arrays.overwrite(converted, vectors, "null_space")
    return converted


class Solver:
    """`rocspx.solve` for one b after another, with the work vectors kept between them.

    The keywords are those of `rocspx.solve`. The operators may be refreshed between solves.
    """

    def __init__(
        self,
        a: Any,
        *,
        method: Method = "bicgstab",
        preconditioner: Any = None,
        norm: Norm = "plain",
        null_space: Array = None,
        vector_dtype: Any = None,
        tolerance: float = 0,
        absolute_tolerance: float = 0,
        max_iterations: int = 0,
        iterations: int | None = None,
        restart: int = 0,
        damping: float = 0,
        wait_interval: int = 0,
    ) -> None:
        self._given = (a,) if preconditioner is None else (a, preconditioner)
        self._options = _abi.SolveOptions(
            method=_abi.enumerator(_abi.METHODS, method, "method"),
            norm=_abi.enumerator(_abi.NORMS, norm, "norm"),
            tolerance=tolerance,
            absolute_tolerance=absolute_tolerance,
            max_iterations=max_iterations,
            iterations=0 if iterations is None else iterations,
            restart=restart,
            damping=damping,
            # A function waits for its input anyway, and then gets no needless call.
            wait_interval=wait_interval or int(any(map(is_function, self._given))),
        )
        if iterations is not None and self._options.iterations <= 0:
            raise ValueError(f"iterations is {iterations}; use a positive count")
        self._method, self._vector_dtype = method, vector_dtype
        self._null_space = detached(null_space)
        self._operators: _Operators = []  # made by the first solve, whose b may choose the device
        self._device_solver: DeviceSolver | None = None

    @exclusive
    def solve(self, b: Array, *, x0: Array = None, progress: Progress = None) -> Solution:
        """Raises SolveError if any column of b is left above the tolerance."""
        self._operators = self._operators or _as_operators(self._given, b)
        a = self._operators[0]
        b, x0 = _flat(a, b, 0), _flat(a, x0, 1)
        if a._traits.needs_autograd(b):
            from . import _autograd

            return _autograd.solution(self, b, detached(x0), progress)
        return self._run(b, detached(x0), progress)

    def __reduce__(self) -> Reduced:
        raise TypeError("a Solver cannot be pickled; pickle its operators, and make another")

    @exclusive
    def _run(self, b: Array, x0: Array, progress: Progress) -> Solution:
        options = _abi.SolveOptions.from_buffer_copy(self._options)  # a run changes them
        options.start_from_x = x0 is not None
        if library_of(b) == "numpy":
            b = host_array(b, "b")
        arrays, right = _take_b(_system_traits(self._operators, b), b, self._vector_dtype)
        x = self._first_x(arrays, right, x0)
        if self._null_space is not None:
            space = _take_null_space(arrays, self._null_space, right.dtype)
            options.null_space = space.view
        krylov = Krylov(self._on_device(arrays, right, x), arrays, right, x, options, progress)
        if library_of(b) == "numpy" and is_narrowed(b, right.dtype):
            solution, failure = run_narrowed(krylov, self._operators[0], b)
        else:
            solution, failure = krylov.run()
        if failure:
            raise solve_error(str(failure), failure.status, solution)
        return solution

    def _first_x(self, arrays: Arrays, right: Operand, x0: Array) -> Operand:
        rows = cols = right.shape[0]
        a = self._operators[0]
        if self._method == "lsmr" and a.shape is not None:
            cols = a.shape[1]
        for operator in self._operators:  # the C library checks the plans
            if isinstance(operator, Function) and operator.shape not in (None, (rows, cols)):
                raise ValueError(f"{operator.name} has shape {operator.shape}; use {(rows, cols)}")
        shape = cols, *right.shape[1:]
        if x0 is None:
            return arrays.empty(shape, right.dtype)
        return arrays.copy_like(x0, "x0", replace(right, shape=shape))

    def _on_device(self, arrays: Arrays, right: Operand, x: Operand) -> DeviceSolver:
        (a, *m), device = self._operators, arrays.device
        maps = (
            _as_map(a, device, right),
            _as_map(a.H, device, right) if self._method == "lsmr" else None,
            _as_map(m[0], device, self._vectors_for(m[0], right)) if m else None,
        )
        if not (self._device_solver and self._device_solver.serves(arrays, maps, right)):
            self._device_solver = DeviceSolver(arrays, maps, right, x)
        return self._device_solver

    def _vectors_for(self, preconditioner: Operator | Function, right: Operand) -> Operand:
        """Only their dtype and count are of use."""
        if self._vector_dtype is not None or preconditioner._traits.precisions != {"float32"}:
            return right
        view = _abi.Dense.from_buffer_copy(right.view)
        view.type = _abi.TYPES.index("complex64" if "complex" in right.dtype else "float32")
        return replace(right, view=view)

    def _matrices(self) -> list[Operator]:
        """The operators, if a gradient can flow through this solve."""
        matrices = [operator for operator in self._operators if isinstance(operator, Operator)]
        if self._method == "lsmr" or len(matrices) < len(self._operators):
            raise NotImplementedError(
                "no gradient flows through LSMR or through a function; detach b and the matrix's "
                "values, or use another method on matrices"
            )
        return matrices

    def _for_gradient(self, operators: list[Operator], conjugates: bool) -> "Solver":
        """A gradient is on another scale than b, so the absolute tolerance does not hold for it."""
        solver = copy(self)
        solver._operators, solver._device_solver = list(operators), None
        solver._options = _abi.SolveOptions.from_buffer_copy(self._options)
        solver._options.absolute_tolerance = 0
        if conjugates and hasattr(self._null_space, "conj"):
            solver._null_space = self._null_space.conj()
        return solver

    def __copy__(self) -> "Solver":
        twin = object.__new__(Solver)
        vars(twin).update(vars(self))
        return twin


def solve(
    a: Any,
    b: Array,
    *,
    method: Method = "bicgstab",
    preconditioner: Any = None,
    x0: Array = None,
    tolerance: float = 0,
    absolute_tolerance: float = 0,
    norm: Norm = "plain",
    max_iterations: int = 0,
    iterations: int | None = None,
    restart: int = 0,
    damping: float = 0,
    null_space: Array = None,
    progress: Progress = None,
    wait_interval: int = 0,
    vector_dtype: Any = None,
) -> Solution:
    """Solves `a @ x = b` to a true relative residual, or raises SolveError. b may have columns.

    `a` and the preconditioner are each a matrix, an Operator, a LinearOperator or a function of a
    vector. A preconditioner may be of single precision under a system of double. A zero takes the C
    default.

    - `absolute_tolerance`: a residual this small also ends the solve.
    - `norm="preconditioned"`: the residual is |M r| / |M b|, which sees past rows with a penalty.
    - `iterations`: runs so many, and is no failure whatever the residual.
    - `method="lsmr"`: least squares for an `a` of any shape, with `damping`. Its residual is that
      of the normal equations.
    - `null_space`: a vector, or vectors as columns, that are projected out of b and x.
    - `progress(iterations, residual)`: called at each wait. It stops the solve by returning True.
    - `vector_dtype=np.float64`: solves in double precision with matrices of single.

    If b is a tensor, gradients flow to it and to the values of `a` by a solve with the adjoint.
    """
    solver = Solver(
        a,
        method=method,
        preconditioner=preconditioner,
        tolerance=tolerance,
        absolute_tolerance=absolute_tolerance,
        norm=norm,
        max_iterations=max_iterations,
        iterations=iterations,
        restart=restart,
        damping=damping,
        null_space=null_space,
        wait_interval=wait_interval,
        vector_dtype=vector_dtype,
    )
    return solver.solve(b, x0=x0, progress=progress)
