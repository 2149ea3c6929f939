"""Traversals. Entry (i, j) of a matrix is an edge from vertex i to vertex j."""

from collections.abc import Set
from ctypes import byref, c_int64
from typing import Any, Literal

import numpy as np

from . import _abi
from ._arrays import (
    Arrays,
    Operand,
    arrays_of,
    device_number_of,
    dtype_name,
    library_of,
    take_contiguous,
)
from ._csr import Csr
from ._host import Array, converted_in_range, graph_dtype, holds_every, host_array
from ._library import Error, Handle, call, exclusive
from ._matrix import Matrix
from ._pickling import Reduced, reduced, restores
from ._sources import device_number_of_matrix, graph_csr


class Graph:
    """A Matrix, or one of SciPy, CuPy or PyTorch, made ready for many traversals.

    `symmetric` and `push_only` each save a transposed copy. Unless `weighted`, each edge weighs 1.
    """

    @exclusive
    def __init__(
        self,
        matrix: Any,
        *,
        weighted: bool = True,
        symmetric: bool = False,
        push_only: bool = False,
        device: int | None = None,
    ) -> None:
        self._options = {
            "symmetric": _abi.flag(symmetric, "symmetric"),
            "push_only": _abi.flag(push_only, "push_only"),
        }
        if hasattr(matrix, "__networkx_backend__"):
            raise TypeError(
                "this takes a matrix, such as nx.to_scipy_sparse_array(G); "
                'or call NetworkX\'s own function with backend="rocspx"'
            )
        source = matrix._stored("a graph") if isinstance(matrix, Matrix) else matrix
        self._csr: Csr = graph_csr(source, device, bool(weighted))
        self._csr.select_stream()
        self._handle = Handle("graph_destroy")
        options = _abi.GraphOptions(**self._options)
        call("graph_create", self._csr.handle, byref(options), self._handle.address)

    @property
    def shape(self) -> tuple[int, int]:
        return self._csr.shape

    @property
    def device(self) -> int:
        return self._csr.device.number

    def _arrays_for(self, array: Array) -> Arrays:
        """An operand may be on the host, whatever the matrix came from."""
        return arrays_of(library_of(array), self._csr.device)

    def __reduce__(self) -> Reduced:
        return reduced("Graph", csr=self._csr, **self._options)


@restores("Graph")
def _restore(csr: Csr, **options: Any) -> Graph:
    return Graph(csr, **options)


def as_graph(graph: Any, **options: Any) -> Graph:
    return graph if isinstance(graph, Graph) else Graph(graph, **options)


def _take_sources(graph: Graph, sources: Array) -> Operand:
    """Those on the host are checked here, so that this call and no later one fails."""
    if library_of(sources) == "numpy":
        sources = host_array(list(sources) if isinstance(sources, Set) else sources, "source")
        outside = sources[(sources < 0) | (sources >= graph.shape[0])]
        if outside.size:
            message = f"source holds {outside[0]}, but the vertices are 0 to {graph.shape[0] - 1}"
            raise Error(message, "ROCSPX_INVALID_ARGUMENT")
    return _take_indices(graph._arrays_for(sources), sources, "source")


def _search(
    function: str, graph: Graph, source: Array, options: Any, dtype: str, with_parents: bool
) -> tuple[Array, Array]:
    is_single = not source.shape if hasattr(source, "shape") else not hasattr(source, "__len__")
    number = _abi.integer(c_int64, source if is_single else 0, "source")
    sources = None if is_single else _take_sources(graph, source)
    arrays = graph._csr.select_stream()
    result = arrays.empty(graph.shape[:1], dtype)
    parents = arrays.empty(graph.shape[:1], "int32") if with_parents else None
    options.sources = sources.view if sources else _abi.Dense()
    options.parents = parents.view if parents else _abi.Dense()
    call(function, graph._handle, number, byref(options), result.view)
    return arrays.give(result), arrays.give(parents) if parents else None


def _limits(cutoff: float | None, reverse: bool) -> dict[str, bool]:
    if cutoff is not None and not cutoff >= 0:
        raise ValueError(f"cutoff is {cutoff!r}; use 0 or more, or None")
    return {"has_cutoff": cutoff is not None, "reverse": _abi.flag(reverse, "reverse")}


@exclusive
def _find_levels(
    graph: Any, source: Array, cutoff: float | None, reverse: bool, with_parents: bool
) -> tuple[Array, Array]:
    options = _abi.BfsOptions(**_limits(cutoff, reverse), cutoff=int(min(cutoff or 0, 2**31)))
    return _search("bfs", as_graph(graph, weighted=False), source, options, "int32", with_parents)


def bfs(graph: Any, source: Array, *, cutoff: float | None = None, reverse: bool = False) -> Array:
    """The fewest edges from the source to each vertex, or -1. `graph` is a Graph or a matrix.

    `source` is a vertex or several. A vertex past `cutoff` is not reached. With `reverse`, edges
    are followed backwards.
    """
    return _find_levels(graph, source, cutoff, reverse, with_parents=False)[0]


def bfs_tree(
    graph: Any, source: Array, *, cutoff: float | None = None, reverse: bool = False
) -> tuple[Array, Array]:
    """The levels of `bfs`, and each vertex's parent: itself for a source, -1 if not reached."""
    return _find_levels(graph, source, cutoff, reverse, with_parents=True)


@exclusive
def _find_distances(
    graph: Any, source: Array, cutoff: float | None, reverse: bool, with_parents: bool
) -> tuple[Array, Array]:
    options = _abi.SsspOptions(**_limits(cutoff, reverse), cutoff=cutoff or 0)
    prepared = as_graph(graph, push_only=not reverse)
    if prepared._csr.dtype == "bool":
        raise TypeError("bool weights have no sums; use Graph(matrix, weighted=False)")
    dtype = prepared._csr.dtype or "float32"
    return _search("sssp", prepared, source, options, dtype, with_parents)


def sssp(graph: Any, source: Array, *, cutoff: float | None = None, reverse: bool = False) -> Array:
    """The distance from the source to each vertex, or infinity, or an integer type's largest.

    The arguments are those of `bfs`.
    """
    return _find_distances(graph, source, cutoff, reverse, with_parents=False)[0]


def sssp_tree(
    graph: Any, source: Array, *, cutoff: float | None = None, reverse: bool = False
) -> tuple[Array, Array]:
    """The distances of `sssp`, and each vertex's predecessor, marked as in `bfs_tree`."""
    return _find_distances(graph, source, cutoff, reverse, with_parents=True)


def _sparse(indices: Operand, values: Operand | None) -> _abi.Sparse:
    count = indices.shape[0]
    vector = _abi.Sparse(
        index_type=indices.view.type, indices=indices.view.data, capacity=count, count=count
    )
    if values:
        if values.shape != indices.shape:
            raise ValueError(f"there are {count} indices and {values.shape[0]} values")
        vector.value_type, vector.values = values.view.type, values.view.data
    return vector


def _take_indices(arrays: Arrays, indices: Array, what: str) -> Operand:
    if library_of(indices) == "numpy":
        indices = host_array(indices, what)
        if indices.dtype == bool:
            raise TypeError(f"{what} is a mask; np.flatnonzero gives its indices")
    return take_contiguous(arrays, indices, what, "int64")


def _take_values(arrays: Arrays, values: Array, multiply: str, weights: str) -> Operand:
    """Host values take the dtype of the weights, unless the two never meet and that loses some."""
    if library_of(values) != "numpy":
        return take_contiguous(arrays, values, "values")
    host = host_array(values, "values")
    stay_apart = multiply in ("first", "second", "one")
    if not weights or (stay_apart and not holds_every(weights, host.dtype)):
        dtype = graph_dtype(host, "values")
    else:
        dtype = weights
    return take_contiguous(arrays, converted_in_range(host, dtype, "values"), "values", dtype)


def _take_mask(arrays: Arrays, mask: Array) -> Operand:
    if library_of(mask) != "numpy":
        return arrays.take(mask, "mask", dtype_name(mask))
    host = host_array(mask, "mask")
    if host.dtype.name not in _abi.TYPES and host.dtype.kind != "c":
        host = np.sign(host).astype(np.float32)  # all that a select looks at
    return arrays.take(host, "mask", graph_dtype(host, "mask"))


def _take_accumulator(arrays: Arrays, accumulator: Array) -> Operand:
    if library_of(accumulator) == "numpy" and not isinstance(accumulator, np.ndarray):
        kind = type(accumulator).__name__
        raise TypeError(f"accumulator is a {kind}; it is updated in place, so use an array")
    return take_contiguous(arrays, accumulator, "accumulator", dtype_name(accumulator))


@exclusive
def vxm(
    graph: Any,
    indices: Array,
    values: Array = None,
    *,
    add: str = "plus",
    multiply: str = "times",
    mask: Array = None,
    select: str | None = None,
    direction: Literal["either", "push", "pull"] = "either",
    reproducible: bool = False,
    reverse: bool = False,
    accumulator: Array = None,
    accumulate: str | None = None,
) -> tuple[Array, Array]:
    """The product of a sparse vector and the graph's matrix: its ascending indices and its values.

    With no values, each counts as 1. Only the columns whose element of `mask` passes `select` are
    kept; by default, those that are not zero. With `reverse`, the matrix is transposed.

    The product is combined into `accumulator`, in place, by `accumulate` or else by `add`. Only
    the entries that changed are then returned, with their new values.
    """
    is_on_host = not isinstance(graph, Matrix) and device_number_of_matrix(graph) is None
    prepared = as_graph(graph, device=device_number_of(indices) if is_on_host else None)
    weights = prepared._csr.dtype
    arrays = prepared._arrays_for(indices)
    u_indices = _take_indices(arrays, indices, "indices")
    u_values = None if values is None else _take_values(arrays, values, multiply, weights)
    mask_operand = None if mask is None else _take_mask(arrays, mask)
    sums = None if accumulator is None else _take_accumulator(arrays, accumulator)
    options = _abi.VxmOptions(
        add=_abi.enumerator(_abi.BINARY_OPS, add, "add"),
        multiply=_abi.enumerator(_abi.BINARY_OPS, multiply, "multiply"),
        mask=mask_operand.view if mask_operand else _abi.Dense(),
        select=0 if select is None else _abi.enumerator(_abi.SELECTS, select, "select"),
        direction=_abi.enumerator(_abi.DIRECTIONS, direction, "direction"),
        reproducible=_abi.flag(reproducible, "reproducible"),
        reverse=_abi.flag(reverse, "reverse"),
        accumulator=sums.view if sums else _abi.Dense(),
        accumulate=_abi.enumerator(_abi.BINARY_OPS, accumulate, "accumulate") if accumulate else 0,
    )
    shape = prepared.shape[:1] if reverse else prepared.shape[1:]
    w_indices = arrays.empty(shape, u_indices.dtype)
    u_dtype = u_values.dtype if u_values else ""
    dtype = weights or u_dtype if multiply == "second" else u_dtype or weights
    w_values = arrays.empty(shape, dtype or (sums.dtype if sums else "int64"))
    w = _sparse(w_indices, w_values)
    call("vxm", prepared._handle, _sparse(u_indices, u_values), byref(options), byref(w))
    if sums and sums.owner is not accumulator:
        accumulator[...] = arrays.give(sums)
    return arrays.give(w_indices, w.count), arrays.give(w_values, w.count)
