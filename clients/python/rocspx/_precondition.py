"""Preconditioners. Each is a Matrix with the plan options of the one that it comes from."""

from ctypes import byref
from dataclasses import asdict, replace
from typing import Any, Literal, NamedTuple

from . import _abi
from ._csr import Csr
from ._library import Handle, call, exclusive
from ._matrix import Matrix, as_matrix
from ._pickling import Reduced, reduced, restores


@restores("SpaiReport")
class SpaiReport(NamedTuple):
    residual_norm: float
    missed: int
    deficient: int
    first_deficient: int

    def __reduce__(self) -> Reduced:
        return reduced("SpaiReport", **self._asdict())


@exclusive
def _derive(
    name: str, matrix: Matrix, before: tuple[object, ...] = (), after: tuple[object, ...] = ()
) -> Csr:
    """Calls name(matrix, *before, &result, *after)."""
    csr = matrix._stored(f"{name}()")
    csr.select_stream()
    handle = Handle("matrix_destroy")
    call(name, csr.handle, *before, handle.address, *after)
    return Csr(handle, csr.device).computed_from(f"{name}()", csr)


def spai(
    matrix: Any,
    *,
    eps: float | None = None,
    side: Literal["right", "left"] = "right",
    power: int = 0,
    pattern: Any = None,
    max_steps: int = 0,
    max_additions: int = 0,
    max_entries: int = 0,
) -> tuple[Matrix, SpaiReport]:
    """The sparse approximate inverse. With `eps` it is adaptive. A zero count takes its default."""
    if eps == 0:
        raise ValueError("eps is 0; use a number above 0, or None to keep the pattern")
    if eps is None and (max_steps or max_additions or max_entries):
        raise ValueError("max_steps, max_additions and max_entries need eps")
    source = as_matrix(matrix)
    given = None if pattern is None else as_matrix(pattern, source.device)
    options = _abi.SpaiOptions(
        side=_abi.enumerator(_abi.SIDES, side, "side"),
        adaptive=eps is not None,
        pattern=None if given is None else given._stored("a pattern").handle.value,
        power=power,
        eps=eps or 0,
        max_steps=max_steps,
        max_additions=max_additions,
        max_entries=max_entries,
    )
    report = _abi.SpaiReport()
    inverse = _derive("spai", source, (byref(options),), (byref(report),))
    return Matrix(inverse, **asdict(source._options)), SpaiReport(
        *(getattr(report, name) for name in SpaiReport._fields)
    )


def fsai(matrix: Any, *, power: int = 1) -> Matrix:
    """The factor G of a Hermitian positive definite matrix. The preconditioner is `G.H @ G`."""
    source = as_matrix(matrix)
    factor = _derive("fsai", source, (byref(_abi.FsaiOptions(power=power)),))
    options = source._options
    if options.reproducible or options.compensated:  # which G.H cannot be in place
        options = replace(options, packed=True)
    return Matrix(factor, **asdict(options))


def jacobi(matrix: Any) -> Matrix:
    """The inverse of the diagonal."""
    source = as_matrix(matrix)
    return Matrix(_derive("jacobi", source), **asdict(source._options))
