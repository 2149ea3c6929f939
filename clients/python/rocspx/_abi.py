"""The public structs and enumerations of librocspx, in ctypes."""

from ctypes import (
    Structure,
    c_char_p,
    c_double,
    c_int32,
    c_int64,
    c_size_t,
    c_uint,
    c_void_p,
    sizeof,
)
from operator import index
from typing import Any

# Each enumeration's names, in the order of its values. An empty name is one that Python never uses.
TYPES = ("", "float32", "float64", "complex64", "complex128", "int32", "int64", "uint32", "bool")
OPERATIONS = ("forward", "transpose", "adjoint")
SIDES = ("right", "left")
METHODS = ("bicgstab", "cg", "gmres")
DIRECTIONS = ("either", "push", "pull")
BINARY_OPS = (
    "",
    "plus",
    "times",
    "min",
    "max",
    "or",
    "and",
    "any",
    "minus",
    "div",
    "first",
    "second",
    "one",
)
SELECTS = (
    "",
    "zero",
    "nonzero",
    "positive",
    "nonnegative",
    "negative",
    "nonpositive",
    "always",
    "never",
)


def enumerator(names: tuple[str, ...], name: str, what: str) -> int:
    if not name or name not in names:
        raise ValueError(f"{what} is {name!r}; use one of {', '.join(filter(None, names))}")
    return names.index(name)


def integer(c_type: Any, value: int, what: str) -> Any:
    """ctypes alone would wrap a number that does not fit."""
    converted = c_type(index(value))
    if converted.value != value:
        raise OverflowError(f"{what} is {value}, which is out of range")
    return converted


def _fields(**types: Any) -> list[tuple[str, Any]]:
    return list(types.items())


class Versioned(Structure):
    _fields_ = _fields(struct_size=c_size_t)

    def __init__(self, **values: Any) -> None:
        super().__init__(sizeof(self), **values)


class Dense(Structure):
    _fields_ = _fields(
        data=c_void_p,
        type=c_uint,
        rows=c_int64,
        cols=c_int64,
        row_stride=c_int64,
        col_stride=c_int64,
    )


class Scalar(Structure):
    _fields_ = _fields(real=c_double, imag=c_double, device_value=c_void_p, device_type=c_uint)


class Sparse(Structure):
    _fields_ = _fields(
        index_type=c_uint,
        value_type=c_uint,
        indices=c_void_p,
        values=c_void_p,
        capacity=c_int64,
        count=c_int64,
        device_count=c_void_p,
    )


class ContextInfo(Versioned):
    _fields_ = _fields(platform=c_char_p, device_name=c_char_p)


class MatrixDesc(Versioned):
    _fields_ = _fields(
        format=c_uint,
        value_type=c_uint,
        offset_type=c_uint,
        index_type=c_uint,
        base=c_int64,
        rows=c_int64,
        cols=c_int64,
        nnz=c_int64,
        offsets=c_void_p,
        columns=c_void_p,
        values=c_void_p,
    )


class PlanOptions(Versioned):
    _fields_ = _fields(
        kind=c_uint, reproducible=c_int32, compensated=c_int32, vector_type=c_uint, vectors=c_int64
    )


class GraphOptions(Versioned):
    _fields_ = _fields(symmetric=c_int32, push_only=c_int32)


class VxmOptions(Versioned):
    _fields_ = _fields(
        add=c_uint,
        multiply=c_uint,
        mask=Dense,
        select=c_uint,
        direction=c_uint,
        reproducible=c_int32,
        reserved=c_int32,
    )


class BfsOptions(Versioned):
    _fields_ = _fields(parents=Dense)


class SpaiOptions(Versioned):
    _fields_ = _fields(
        side=c_uint,
        adaptive=c_int32,
        pattern=c_void_p,
        power=c_int64,
        eps=c_double,
        max_steps=c_int64,
        max_additions=c_int64,
        max_entries=c_int64,
    )


class SpaiReport(Versioned):
    _fields_ = _fields(
        residual_norm=c_double, missed=c_int64, deficient=c_int64, first_deficient=c_int64
    )


class FsaiOptions(Versioned):
    _fields_ = _fields(power=c_int64)


class Operator(Versioned):
    _fields_ = _fields(plan=c_void_p, second_plan=c_void_p)


class SolveOptions(Versioned):
    _fields_ = _fields(
        method=c_uint,
        start_from_x=c_int32,
        tolerance=c_double,
        max_iterations=c_int64,
        restart=c_int64,
    )


class SolveReport(Versioned):
    _fields_ = _fields(iterations=c_int64, residual=c_double)
