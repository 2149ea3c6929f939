"""Linear operators, and their algebra. Each is a rocspx_plan on the device."""

import numbers
from abc import ABC, abstractmethod
from contextlib import ExitStack
from ctypes import c_int64
from dataclasses import dataclass
from functools import cached_property, reduce
from typing import Any

import numpy as np
import scipy.sparse.linalg

from . import _abi, _combinators
from ._arrays import Arrays, Operand, library_of
from ._device import Device
from ._host import Array, host_array, is_tensor, requires_grad
from ._library import Handle, call, exclusive
from ._pickling import Reduced, reduced, restores
from ._storage import PlanCache
from ._traits import Traits

_ZERO, _ONE = _abi.Scalar(0), _abi.Scalar(1)


def multiply(plan: Handle, x: Operand, y: Operand) -> None:
    call("spmv", plan, _ONE, x.view, _ZERO, y.view)


class Operator(ABC):
    """A linear map, for `op @ x`, `y @ op`, `solve` and the solvers of SciPy and CuPy.

    `+`, `-`, `*` or `/` by a number, `@`, `.T` and `.H` give other operators, and form no matrix.

    A new kind of operator defines the abstract members, `_traits` and `__reduce__`.
    """

    __array_ufunc__ = None  # NumPy is not to take this for an array of one object
    ndim = 2
    _traits: Traits

    @property
    @abstractmethod
    def shape(self) -> tuple[int, int]: ...

    @abstractmethod
    def _plan(self, device: Device, vectors: Operand, *, temporary: bool = False) -> Handle:
        """For vectors of that dtype, and tuned for that many. A temporary one is not kept."""

    @abstractmethod
    def _transposed(self, operation: str) -> "Operator":
        """The operation is "transpose" or "adjoint"."""

    def _transposed_preconditioner(self, operation: str) -> "Operator":
        """For the transposed system. It need not be this operator's exact transpose."""
        return self.H if operation == "adjoint" else self.T

    def _conjugates(self, operation: str) -> bool:
        """Whether `_transposed` needs the conjugate of a matrix, which is a copy."""
        return False

    def _transposed_without_copy(self, operation: str) -> tuple["Operator", bool]:
        """`.T` or `.H`, and False. Or the other of the two and True, if conjugating the vectors and
        the result saves conjugating a matrix."""
        other = "adjoint" if operation == "transpose" else "transpose"
        swaps = self._conjugates(operation) and not self._conjugates(other)
        return self.H if (other if swaps else operation) == "adjoint" else self.T, swaps

    @property
    def dtype(self) -> np.dtype[Any]:
        return self._traits.dtype()

    @cached_property  # so that its plans are kept
    def T(self) -> "Operator":
        return self._transposed("transpose")

    @cached_property
    def H(self) -> "Operator":
        return self._transposed("adjoint")

    def __repr__(self) -> str:
        return f"<rocspx.Operator of shape {self.shape} and dtype {self.dtype}>"

    @exclusive
    def __matmul__(self, other: "Array | Operator") -> Any:
        """The product with a vector, or an array's columns. With an Operator, their Composition."""
        if isinstance(other, Operator):
            return Composition(self, other)
        if self._traits.coil_shapes:
            rows = self._traits.flattened(other, self.shape[1])
            if rows is not None:
                return self.matvec(rows) if rows.ndim == 1 else self.matvec(rows.T).T
        if self._traits.needs_autograd(other):
            from . import _autograd

            return _autograd.product(self, other)
        return self._apply(other)

    def __rmatmul__(self, rows: Array) -> Array:
        """The product of a vector, or of an array's rows, with this operator."""
        rows = _as_array(rows, "y")
        shape = tuple(rows.shape)
        if len(shape) not in (1, 2) or shape[-1] != self.shape[0]:
            raise ValueError(
                f"y has shape {shape}, but the operator has {self.shape[0]} rows; use a vector of "
                "that length, or such vectors as rows"
            )
        if len(shape) == 1:
            return self._transposed_product("transpose", rows)
        return self._transposed_product("transpose", rows.T).T

    def matvec(self, x: Array) -> Array:
        """`self @ x`, under the name that the solvers of SciPy and CuPy call."""
        return self @ x

    def rmatvec(self, y: Array) -> Array:
        """`self.H @ y`, under the name that the solvers of SciPy and CuPy call."""
        return self._transposed_product("adjoint", _as_array(y, "y"))

    matmat = matvec
    rmatmat = rmatvec

    def _transposed_product(self, operation: str, vectors: Array) -> Array:
        transposed, conjugates = self._transposed_without_copy(operation)
        if not conjugates:
            return transposed.matvec(vectors)
        result = transposed.matvec(vectors.conj()).conj()
        return result.resolve_conj() if is_tensor(result) else result  # numpy() takes no lazy one

    def _apply(self, vectors: Array) -> Array:
        arrays, x = self._traits.take(vectors, "x")
        y = arrays.empty((self.shape[0], *x.shape[1:]), x.dtype)
        self._multiply(arrays, x, y)
        return arrays.give(y)

    def _multiply(self, arrays: Arrays, x: Operand, y: Operand) -> None:
        multiply(self._plan(arrays.device, x), x, y)

    def __add__(self, other: "Operator") -> "Operator":
        return _Sum(_terms(self, 1.0) + _terms(other, 1.0))

    def __radd__(self, other: object) -> "Operator":
        """Python's `sum` starts from 0."""
        is_zero = isinstance(other, int) and other == 0
        return self if is_zero else _Sum(_terms(other, 1.0) + _terms(self, 1.0))

    def __sub__(self, other: "Operator") -> "Operator":
        return _Sum(_terms(self, 1.0) + _terms(other, -1.0))

    def __rsub__(self, other: object) -> "Operator":
        return _Sum(_terms(other, 1.0) + _terms(self, -1.0))

    def __mul__(self, factor: complex) -> "Operator":
        return _Sum(_terms(self, _number(factor)))

    __rmul__ = __mul__

    def __truediv__(self, divisor: complex) -> "Operator":
        return self * (1 / _number(divisor))

    def __neg__(self) -> "Operator":
        return self * -1

    def __pos__(self) -> "Operator":
        return self

    @exclusive
    def refresh(self) -> None:
        """Takes the present values of CuPy, PyTorch or a refreshable result's operands."""
        refreshed: list[bool] = []
        with ExitStack() as refreshes:  # runs them all, whichever fail
            for storage in self._traits.storages:
                refreshes.callback(lambda each: refreshed.append(each.refresh()), storage)
        if not any(refreshed):
            raise ValueError(
                "this matrix has its own copy of the values; use Matrix.update(), or form a "
                "product, sum or permutation with refreshable=True"
            )

    def linear_operator(self) -> Any:
        """This operator as a scipy.sparse.linalg.LinearOperator."""
        forward, adjoint = self.matvec, self.rmatvec
        return scipy.sparse.linalg.LinearOperator(
            self.shape,
            matvec=forward,
            rmatvec=adjoint,
            matmat=forward,
            rmatmat=adjoint,
            dtype=self._traits.dtype(),
        )


def _as_array(vectors: Array, what: str) -> Array:
    is_array = is_tensor(vectors) or library_of(vectors) != "numpy"
    return vectors if is_array else host_array(vectors, what)


class _Combination(Operator):
    """An operator whose plan is made of the plans of its parts."""

    @property
    @abstractmethod
    def _parts(self) -> tuple[Operator, ...]: ...

    @abstractmethod
    def _combine(self, plans: list[Handle], device: Device, vectors: Operand) -> Handle: ...

    @cached_property
    def _traits(self) -> Traits:  # type: ignore[override]
        return Traits.union(part._traits for part in self._parts)

    def _conjugates(self, operation: str) -> bool:
        return any(part._conjugates(operation) for part in self._parts)

    @cached_property
    def _cache(self) -> PlanCache:
        cache = PlanCache()
        for storage in self._traits.storages:
            storage.dependents.add(cache)
        return cache

    def _plan(self, device: Device, vectors: Operand, *, temporary: bool = False) -> Handle:
        several = vectors.view.cols > 1
        # A non-uniform FFT's plan calls the FFT of the vectors' library.
        key = device, vectors.dtype, several, several and vectors.is_wide, library_of(vectors.owner)
        if held := self._cache.plans.get(key):
            return held
        parts = [part._plan(device, vectors, temporary=temporary) for part in self._parts]
        plan = self._combine(parts, device, vectors)
        if not temporary:
            self._cache.plans[key] = plan
        return plan


@restores("Composition")
@dataclass(frozen=True)
class Composition(_Combination):
    """`outer @ inner`, such as `A.H @ A`. It is never formed: a product applies both in turn."""

    outer: Operator
    inner: Operator

    def __post_init__(self) -> None:
        if self.outer.shape[1] != self.inner.shape[0]:
            raise ValueError(f"the shapes {self.outer.shape} and {self.inner.shape} do not chain")

    @cached_property
    def shape(self) -> tuple[int, int]:
        return self.outer.shape[0], self.inner.shape[1]

    @property
    def _parts(self) -> tuple[Operator, ...]:
        """A product of products is one product, so a long one does not nest."""
        factors, pending = [], [self.inner, self.outer]
        while pending:
            factor = pending.pop()
            if isinstance(factor, Composition):
                pending += factor.inner, factor.outer
            else:
                factors.append(factor)
        return tuple(factors)

    def _apply(self, vectors: Array) -> Array:
        """With no plan of its own, `a.H @ a @ x` in a loop neither allocates one nor waits."""
        for factor in reversed(self._parts):
            vectors = factor._apply(vectors)
        return vectors

    def _combine(self, plans: list[Handle], device: Device, vectors: Operand) -> Handle:
        return _combinators.product(plans, vectors)

    def _transposed(self, operation: str) -> Operator:
        return reduce(
            Composition, (factor._transposed(operation) for factor in reversed(self._parts))
        )

    def __reduce__(self) -> Reduced:
        return reduced("Composition", outer=self.outer, inner=self.inner)


_Terms = tuple[tuple[complex, Operator], ...]


@restores("Sum")
class _Sum(_Combination):
    """Operators with their weights. A multiple is a sum of one."""

    def __init__(self, terms: _Terms) -> None:
        self.terms = terms
        weights = Traits(is_complex=any(isinstance(weight, complex) for weight, _ in terms))
        self._traits = Traits.union((weights, *(part._traits for part in self._parts)))
        for part in self._parts:
            if part.shape != self.shape:
                raise ValueError(f"the shapes {self.shape} and {part.shape} do not add")
        if len(self._traits.precisions) > 1:
            raise TypeError(
                "the matrices have single and double precision; give those of single precision "
                "vector_dtype=np.float64, or give all one dtype with astype"
            )
        if self._traits.devices:
            self._traits.device()  # refuses several

    @property
    def shape(self) -> tuple[int, int]:
        return self.terms[0][1].shape

    @property
    def _parts(self) -> tuple[Operator, ...]:
        return tuple(part for _, part in self.terms)

    def _combine(self, plans: list[Handle], device: Device, vectors: Operand) -> Handle:
        return _combinators.weighted_sum(plans, [weight for weight, _ in self.terms])

    def _transposed(self, operation: str) -> Operator:
        return _Sum(
            tuple(
                (
                    weight.conjugate() if operation == "adjoint" else weight,
                    part._transposed(operation),
                )
                for weight, part in self.terms
            )
        )

    def __reduce__(self) -> Reduced:
        return reduced("Sum", terms=self.terms)


def _terms(operator: object, factor: complex) -> _Terms:
    """A sum of sums is one sum, so a long one does not nest."""
    if isinstance(operator, _Sum):
        return tuple((factor * weight, part) for weight, part in operator.terms)
    if isinstance(operator, Operator):
        return ((factor, operator),)
    cure = "number * rocspx.identity(n)" if np.isscalar(operator) else "rocspx.Matrix(matrix)"
    raise TypeError(f"{type(operator).__name__} does not add to an operator; use {cure}")


def _number(value: Any) -> complex:
    """A Python float unless its type is complex. As in NumPy 2, it never widens the precision."""
    number = value.item() if getattr(value, "shape", None) == () else value
    if number is not value and requires_grad(value):
        raise TypeError(
            "the factor requires a gradient, and an operator gives it none; detach() it, or scale "
            "the vectors, as in factor * (a @ x)"
        )
    if isinstance(number, numbers.Real):
        return float(number)
    if isinstance(number, numbers.Complex):
        return complex(number)
    raise TypeError(
        f"an operator is scaled by a number, not by a {type(value).__name__}; @ gives a product"
    )


class _Identity(_Combination):
    def __init__(self, size: int) -> None:
        self._size = size

    @property
    def shape(self) -> tuple[int, int]:
        return self._size, self._size

    @property
    def _parts(self) -> tuple[Operator, ...]:
        return ()

    def _combine(self, plans: list[Handle], device: Device, vectors: Operand) -> Handle:
        return _combinators.identity(device, self._size, vectors.dtype)

    def _transposed(self, operation: str) -> Operator:
        return _Identity(self._size)

    def __reduce__(self) -> Reduced:
        return reduced("identity", n=self._size)


@restores("identity")
def identity(n: int) -> Operator:
    """I, of n rows. It takes its dtype and device from the operators or vectors that it meets."""
    size = _abi.integer(c_int64, n, "n").value
    if size < 0:
        raise ValueError(f"n is {n}; use a count of rows")
    return _Identity(size)
