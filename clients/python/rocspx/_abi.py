"""The public structs and enumerations of librocspx, in ctypes."""

from ctypes import (
    CFUNCTYPE,
    POINTER,
    Structure,
    c_char_p,
    c_double,
    c_int,
    c_int32,
    c_int64,
    c_size_t,
    c_uint,
    c_void_p,
    sizeof,
)
from operator import index
from typing import Any

import numpy as np

# Each enumeration's names, in the order of its values. An empty name is one that Python never uses.
TYPES = ("", "float32", "float64", "complex64", "complex128", "int32", "int64", "uint32", "bool")
OPERATIONS = ("forward", "transpose", "adjoint")
PLAN_KINDS = ("in_place", "packed", "compressed")
TRIANGLES = ("lower", "upper")
ORDERINGS = ("natural", "multicolour")
SIDES = ("right", "left")
METHODS = ("bicgstab", "cg", "gmres", "fgmres", "minres", "lsmr")
NORMS = ("plain", "preconditioned")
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
    try:
        converted = c_type(index(value))
    except TypeError:
        raise TypeError(f"{what} is {value!r}; use an integer") from None
    if converted.value != value:
        raise OverflowError(f"{what} is {value}, which is out of range")
    return converted


def flag(value: object, what: str) -> bool:
    """NumPy's booleans are not integers, which is all that ctypes takes."""
    array = np.asarray(value)
    if array.ndim or array.dtype.kind not in "biu":
        raise TypeError(f"{what} is {value!r}; use True or False")
    return bool(array)


def _real(value: Any, what: str) -> c_double:
    """A number that rounds to zero would ask for the option's default."""
    try:
        converted = c_double(value)
    except TypeError:
        raise TypeError(f"{what} is {value!r}; use a real number") from None
    if converted.value == 0 and value != 0:
        raise OverflowError(f"{what} is {value!s}, which is too small for float64")
    return converted


def _fields(**types: Any) -> list[tuple[str, Any]]:
    return list(types.items())


class Versioned(Structure):
    _fields_ = _fields(struct_size=c_size_t)

    def __init__(self, **values: Any) -> None:
        """A field is checked under its own name, which is also the keyword that users give."""
        for name, c_type, *_ in self._fields_:
            if name in values and c_type is c_int64:
                values[name] = integer(c_type, values[name], name)
            elif name in values and c_type is c_double:
                values[name] = _real(values[name], name)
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
        kind=c_uint,
        reproducible=c_int32,
        compensated=c_int32,
        vector_type=c_uint,
        vectors=c_int64,
        algorithm=c_char_p,
        stored_type=c_uint,
        tune=c_int32,
        no_refresh=c_int32,
        reserved=c_int32,
    )


class PlanInfo(Versioned):
    _fields_ = _fields(
        algorithm=c_char_p,
        rows=c_int64,
        cols=c_int64,
        bytes=c_int64,
        vector_type=c_uint,
        reproducible=c_int32,
    )


class ProductOptions(Versioned):
    _fields_ = _fields(vectors=c_int64)


class AlgebraOptions(Versioned):
    _fields_ = _fields(offset_type=c_uint, refreshable=c_int32)


ApplyFunction = CFUNCTYPE(c_int, c_void_p, Dense, Dense)
ReleaseFunction = CFUNCTYPE(None, c_void_p)


class FunctionDesc(Versioned):
    _fields_ = _fields(
        rows=c_int64,
        cols=c_int64,
        vector_type=c_uint,
        reproducible=c_int32,
        apply=ApplyFunction,
        refresh=c_void_p,
        release=ReleaseFunction,
        data=c_void_p,
    )


class GriddingDesc(Versioned):
    _fields_ = _fields(
        coordinates=Dense,
        sizes=c_int64 * 3,
        period=c_double,
        weights=Dense,
        width=c_int64,
        beta=c_double,
        table=c_void_p,
        table_length=c_int64,
        vector_type=c_uint,
        reproducible=c_int32,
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
        accumulator=Dense,
        accumulate=c_uint,
        reverse=c_int32,
    )


class BfsOptions(Versioned):
    _fields_ = _fields(
        parents=Dense,
        direction=c_uint,
        reserved=c_int32,
        sources=Dense,
        reverse=c_int32,
        has_cutoff=c_int32,
        cutoff=c_int64,
    )


class SsspOptions(Versioned):
    _fields_ = _fields(
        window=c_double,
        parents=Dense,
        sources=Dense,
        reverse=c_int32,
        has_cutoff=c_int32,
        cutoff=c_double,
    )


class PagerankOptions(Versioned):
    _fields_ = _fields(
        damping=c_double,
        tolerance=c_double,
        max_iterations=c_int64,
        personalization=Dense,
        dangling=Dense,
        start=Dense,
        reproducible=c_int32,
        reserved=c_int32,
    )


class VertexNames(Structure):
    _fields_ = _fields(count=c_int64, names=POINTER(c_char_p))


class EdgesOptions(Versioned):
    _fields_ = _fields(
        value_type=c_uint,
        offset_type=c_uint,
        index_type=c_uint,
        base=c_int32,
        symmetrize=c_int32,
        pattern=c_int32,
        source_column=c_char_p,
        target_column=c_char_p,
        weight_column=c_char_p,
        names=c_void_p,
    )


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
        refreshable=c_int32,
        reserved=c_int32,
    )


class SpaiReport(Versioned):
    _fields_ = _fields(
        residual_norm=c_double, missed=c_int64, deficient=c_int64, first_deficient=c_int64
    )


class FsaiOptions(Versioned):
    _fields_ = _fields(power=c_int64, refreshable=c_int32, reserved=c_int32)


class TriangularOptions(Versioned):
    _fields_ = _fields(unit_diagonal=c_int32, vector_type=c_uint, vectors=c_int64)


class AmgOptions(Versioned):
    _fields_ = _fields(
        near_null=Dense,
        block_size=c_int64,
        degree=c_int64,
        strength=c_double,
        vector_type=c_uint,
        stored_type=c_uint,
    )


class AmgLevel(Versioned):
    _fields_ = _fields(
        levels=c_int64,
        rows=c_int64,
        nnz=c_int64,
        prolongator_nnz=c_int64,
        bytes=c_int64,
        stored_type=c_uint,
        is_inverted=c_int32,
    )


class IluOptions(Versioned):
    _fields_ = _fields(
        ordering=c_uint,
        vector_type=c_uint,
        vectors=c_int64,
        shift=c_double,
        relative_shift=c_double,
    )


class Operator(Versioned):
    _fields_ = _fields(
        plan=c_void_p,
        second_plan=c_void_p,
        apply=ApplyFunction,
        apply_data=c_void_p,
        adjoint=c_void_p,
    )


class SolveReport(Versioned):
    _fields_ = _fields(iterations=c_int64, residual=c_double)


ProgressFunction = CFUNCTYPE(c_int, c_void_p, POINTER(SolveReport))


class SolveOptions(Versioned):
    _fields_ = _fields(
        method=c_uint,
        start_from_x=c_int32,
        tolerance=c_double,
        max_iterations=c_int64,
        restart=c_int64,
        wait_interval=c_int64,
        progress=ProgressFunction,
        progress_data=c_void_p,
        sum=c_void_p,
        sum_data=c_void_p,
        absolute_tolerance=c_double,
        iterations=c_int64,
        norm=c_uint,
        reserved=c_int32,
        damping=c_double,
        null_space=Dense,
        history=c_void_p,
        history_length=c_int64,
    )
