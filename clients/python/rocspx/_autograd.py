"""Gradients for PyTorch. This module is imported only once a caller has given a tensor.

For y = A x and a gradient g of y, that of x is A^H g, and that of A's values is g x^H at its
entries. For x = A^-1 b and a gradient g of x, that of b is z = A^-H g, and that of the values is
-z x^H. Each backward pass is made of these same functions, so it can be differentiated in turn.
"""

from collections.abc import Callable, Iterator
from importlib import import_module
from typing import Any

from ._host import Array, detached, is_tensor
from ._library import exclusive
from ._matrix import Matrix
from ._operator import Composition, Operator, _Sum
from ._sddmm import sample
from ._solution import Solution
from ._solve import Solver
from ._storage import Storage

torch: Any = import_module("torch")
_Function: Any = torch.autograd.Function


def _like(gradient: Array, tensor: Array) -> Array:
    """A real tensor in a complex product has the real part of the gradient."""
    if not tensor.is_complex():
        gradient = gradient.real
    return gradient.to(tensor.device, tensor.dtype)


def _if_defined(backward: Callable[..., Any]) -> Callable[..., Any]:
    """An output with no gradient gives none to the inputs, which saves a pass over zeros."""

    def guarded(ctx: Any, gradient: Array, *others: None) -> Any:
        if gradient is None:
            return (None,) * len(ctx.needs_input_grad)
        return backward(ctx, gradient, *others)

    return guarded


class _Values(_Function):  # type: ignore[misc]
    """Unlike Tensor.values(), it saves no tensor, and so serves any number of backward passes."""

    @staticmethod
    def forward(ctx: Any, csr: Array) -> Array:
        ctx.set_materialize_grads(False)
        ctx.indices, ctx.shape = (csr.crow_indices(), csr.col_indices()), csr.shape
        return csr.values().detach()

    @staticmethod
    @_if_defined
    def backward(ctx: Any, gradient: Array) -> Array:
        values = gradient.resolve_conj().contiguous()
        return torch.sparse_csr_tensor(*ctx.indices, values, ctx.shape, check_invariants=False)


def values_of(csr: Array) -> Array:
    """The result is kept, so it is recorded even if its first use is under no_grad."""
    with torch.inference_mode(False), torch.enable_grad():
        return _Values.apply(csr)


def _refusal(name: str) -> NotImplementedError:
    return NotImplementedError(
        f"no gradient flows through {name} to the values of its matrix; make it from a Matrix of "
        "detached values, or use it only as the preconditioner of solve()"
    )


class _DeadEnd(_Function):  # type: ignore[misc]
    @staticmethod
    def forward(ctx: Any, name: str, *tensors: Array) -> Array:
        ctx.function_name = name
        return torch.tensor(-0.0, dtype=torch.float32, device="cpu")

    @staticmethod
    def backward(ctx: Any, _: Array) -> None:
        raise _refusal(ctx.function_name)


def dead_end(name: str, tensors: list[Array]) -> Array:
    """A zero to add to whatever depends on the tensors by way of a function that has no derivative.

    A backward pass that needs their gradients then fails, and no other does. It is None under
    no_grad.
    """
    zero = _DeadEnd.apply(name, *tensors)
    return zero if zero.requires_grad else None


def _tracked_values(operator: Operator) -> list[Array]:
    trackers = (storage.tracked for storage in operator._traits.tracked)
    return [tracker.for_autograd() for tracker in trackers if tracker]


def _sampled_parts(operator: Operator, g: Array, x: Array) -> Iterator[tuple[Storage, Array]]:
    """For each use of a tracked matrix in the operator, its share of the gradient g x^H."""
    if not operator._traits.tracked:
        return
    if isinstance(operator, Matrix):
        if operator._operation == "forward":
            yield operator._storage, sampled_product(operator, g, x, conjugate=True)
        elif operator._operation == "adjoint":
            yield operator._storage, sampled_product(operator.H, x, g, conjugate=True)
        else:
            yield operator._storage, sampled_product(operator.T, x, g, conjugate=True).conj()
    elif isinstance(operator, _Sum):
        for weight, part in operator.terms:
            yield from _sampled_parts(part, weight.conjugate() * g, x)
    elif isinstance(operator, Composition):
        factors, inputs = operator._parts, [x]
        for factor in factors[:0:-1]:
            inputs.append(product(factor, inputs[-1]))
        for factor in factors:
            yield from _sampled_parts(factor, g, inputs.pop())
            if inputs:
                g = _adjoint_product(factor, g)
    else:
        raise _refusal("a triangular solve, an incomplete factorisation or a multigrid cycle")


def _value_gradients(operator: Operator, g: Array, x: Array, values: list[Array]) -> list[Array]:
    """One for each of the operator's tracked values."""
    if not any(tensor.requires_grad for tensor in values):
        return [None] * len(values)
    totals: dict[Storage, Array] = {}
    for storage, part in _sampled_parts(operator, g, x):
        totals[storage] = totals[storage] + part if storage in totals else part
    pairs = zip(operator._traits.tracked, values, strict=True)
    return [_like(totals[storage], tensor) for storage, tensor in pairs]


class _Product(_Function):  # type: ignore[misc]
    @staticmethod
    @exclusive
    def forward(ctx: Any, operator: Operator, x: Array, *values: Array) -> Array:
        ctx.set_materialize_grads(False)
        ctx.operator, ctx.x_model = operator, x.new_empty(0)
        # Only the values' gradient reads x.
        ctx.save_for_backward(x if values else None, *values)
        return torch.as_tensor(operator._apply(x.detach()))

    @staticmethod
    @_if_defined
    def backward(ctx: Any, g: Array) -> tuple[Array, ...]:
        x, *values = ctx.saved_tensors
        of_x = None
        if ctx.needs_input_grad[1]:
            of_x = _like(_adjoint_product(ctx.operator, g), ctx.x_model)
        return None, of_x, *_value_gradients(ctx.operator, g, x, values)


def product(operator: Operator, x: Array) -> Array:
    """A Composition goes factor by factor, so that the backward pass has each one's input."""
    for factor in reversed(operator._parts) if isinstance(operator, Composition) else (operator,):
        x = _Product.apply(factor, x, *_tracked_values(factor))
        x = sum(factor._traits.dead_ends, x)
    return x


def _adjoint_product(operator: Operator, g: Array) -> Array:
    transposed, conjugates = operator._transposed_without_copy("adjoint")
    return product(transposed, g.conj()).conj() if conjugates else product(transposed, g)


class _SampledProduct(_Function):  # type: ignore[misc]
    @staticmethod
    def forward(
        ctx: Any, u: Array, v: Array, values: Array, matrix: Matrix, *options: Any
    ) -> Array:
        ctx.set_materialize_grads(False)
        ctx.matrix, ctx.options = matrix, options
        conjugate, alpha, beta = options
        ctx.save_for_backward(u, v, values)
        u, v, values = map(detached, (u, v, values))
        return torch.as_tensor(sample(matrix._storage, u, v, conjugate, alpha, beta, values))

    @staticmethod
    @_if_defined
    def backward(ctx: Any, g: Array) -> tuple[Array, ...]:
        u, v, values = ctx.saved_tensors
        conjugate, alpha, beta = ctx.options
        needs_u, needs_v, needs_values = ctx.needs_input_grad[:3]
        reproducible = ctx.matrix._options.reproducible  # which a transpose in place cannot be
        weights = Matrix(
            ctx.matrix, values=alpha.conjugate() * g, packed=reproducible, reproducible=reproducible
        )
        of_u = of_v = of_values = None
        if needs_u:
            of_u = _like(product(weights, v if conjugate else v.conj()), u).reshape(u.shape)
        if needs_v:
            of_v = product(weights.H, u) if conjugate else product(weights.T, u.conj())
            of_v = _like(of_v, v).reshape(v.shape)
        if needs_values:
            of_values = _like(beta.conjugate() * g, values)
        return of_u, of_v, of_values, None, None, None, None


def sampled_product(
    matrix: Matrix,
    u: Array,
    v: Array,
    conjugate: bool,
    alpha: complex = 1,
    beta: complex = 0,
    values: Array = None,
) -> Array:
    for name, array in (("u", u), ("v", v), ("values", values)):
        if array is not None and not is_tensor(array):
            raise TypeError(
                f"{name} is a {type(array).__name__}, but another operand is a tensor; use one kind"
            )
    return _SampledProduct.apply(u, v, values, matrix, conjugate, alpha, beta)


class _Solve(_Function):  # type: ignore[misc]
    @staticmethod
    def forward(
        ctx: Any, solver: Solver, run: Callable[[Array], Solution], b: Array, *values: Array
    ) -> tuple[Array, int, float]:
        x, iterations, residual = run(b.detach())
        x = torch.as_tensor(x)
        ctx.set_materialize_grads(False)
        ctx.solver, ctx.b_model = solver, b.new_empty(0)
        ctx.save_for_backward(x if values else None, *values)
        return x, iterations, residual

    @staticmethod
    @_if_defined
    def backward(ctx: Any, g: Array, *_: None) -> tuple[Array, ...]:
        x, *values = ctx.saved_tensors
        z = _adjoint_solution(ctx.solver, g)
        of_values = _value_gradients(ctx.solver._matrices()[0], -z, x, values)
        return None, None, _like(z, ctx.b_model), *of_values


def solution(
    solver: Solver,
    b: Array,
    x0: Array = None,
    progress: Callable[[int, float], object] | None = None,
) -> Solution:
    histories = []

    def run(detached_b: Array) -> Solution:
        found = solver._run(detached_b, x0, progress)
        histories.append(found.history)
        return found

    a = solver._matrices()[0]
    x, iterations, residual = _Solve.apply(solver, run, b, *_tracked_values(a))
    return Solution(sum(a._traits.dead_ends, x), iterations, residual, histories[0])


def _adjoint_solution(solver: Solver, g: Array) -> Array:
    a, *preconditioners = solver._matrices()
    # These methods' operators are their own adjoints, which saves their plans. A second derivative
    # still depends on which of the two it is.
    if solver._method in ("cg", "minres") and not torch.is_grad_enabled():
        return solution(solver._for_gradient([a, *preconditioners], False), g).x
    transposed, conjugates = a._transposed_without_copy("adjoint")
    operation = "transpose" if conjugates else "adjoint"
    operators = [transposed, *(m._transposed_preconditioner(operation) for m in preconditioners)]
    adjoint = solver._for_gradient(operators, conjugates)
    return solution(adjoint, g.conj()).x.conj() if conjugates else solution(adjoint, g).x
