"""The plans of rocspx/operator.h. Each holds its own references to its parts."""

from collections.abc import Sequence
from ctypes import byref, c_int64, c_void_p

from . import _abi
from ._arrays import Operand, type_code
from ._callbacks import VectorMap, described
from ._device import Device
from ._library import Handle, call

_MOST_PRODUCT_VECTORS = 256


def _create(kind: str, *arguments: object) -> Handle:
    plan = Handle("plan_destroy")
    call(f"plan_create_{kind}", *arguments, plan.address)
    return plan


def _counted(plans: Sequence[Handle]) -> tuple[object, object]:
    return c_int64(len(plans)), (c_void_p * len(plans))(*(plan.value for plan in plans))


def product(factors: Sequence[Handle], vectors: Operand) -> Handle:
    """The last factor is applied first."""
    options = _abi.ProductOptions(vectors=min(vectors.view.cols, _MOST_PRODUCT_VECTORS))
    return _create("product", *_counted(factors), byref(options))


def weighted_sum(terms: Sequence[Handle], weights: Sequence[complex]) -> Handle:
    scalars = [_abi.Scalar(weight.real, weight.imag) for weight in weights]
    return _create("sum", *_counted(terms), (_abi.Scalar * len(scalars))(*scalars))


def identity(device: Device, size: int, dtype: str) -> Handle:
    return _create("identity", device.context, type_code(dtype), c_int64(size), _abi.Scalar(1))


def function(device: Device, apply: VectorMap, shape: tuple[int, int], dtype: str) -> Handle:
    with described(apply, rows=shape[0], cols=shape[1], vector_type=type_code(dtype)) as desc:
        return _create("function", device.context, byref(desc))
