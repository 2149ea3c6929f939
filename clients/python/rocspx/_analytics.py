"""Results for every vertex of a graph: PageRank, connected components and triangles."""

import sys
from ctypes import byref
from typing import Any

import numpy as np

from . import _abi
from ._arrays import take_contiguous
from ._graph import as_graph
from ._host import Array
from ._library import call, exclusive


@exclusive
def pagerank(
    graph: Any,
    *,
    damping: float = 0.85,
    personalization: Array = None,
    dangling: Array = None,
    start: Array = None,
    tolerance: float | None = None,
    max_iterations: int = 1000,
    dtype: Any = None,
    reproducible: bool = False,
) -> Array:
    """Each vertex's PageRank, as NetworkX defines it. `graph` is a Graph or a matrix.

    `personalization`, `dangling` and `start` have a weight for each vertex. The iterations end when
    the changes sum to less than `tolerance`: by default 1e-10, or 1e-6 in float32. The ranks are of
    float32 if the edges' weights are, and otherwise of float64.
    """
    for name, value in (("tolerance", tolerance), ("max_iterations", max_iterations)):
        if value is not None and not value > 0:
            raise ValueError(f"{name} is {value!r}; use a positive number")
    prepared = as_graph(graph, push_only=True)
    own = "float32" if prepared._csr.dtype == "float32" else "float64"
    dtype = own if dtype is None else np.dtype(dtype).name
    if dtype not in ("float32", "float64"):
        raise ValueError(f"dtype is {dtype}; use float32 or float64")
    given = {"personalization": personalization, "dangling": dangling, "start": start}
    vectors = {
        name: take_contiguous(prepared._arrays_for(weights), weights, name, dtype)
        for name, weights in given.items()
        if weights is not None
    }
    options = _abi.PagerankOptions(
        damping=sys.float_info.min if damping == 0 else damping,  # 0 would ask for the default
        tolerance=tolerance or 0.0,
        max_iterations=max_iterations,
        reproducible=_abi.flag(reproducible, "reproducible"),
        **{name: vector.view for name, vector in vectors.items()},
    )
    arrays = prepared._csr.select_stream()
    ranks = arrays.empty(prepared.shape[:1], dtype)
    call("pagerank", prepared._handle, byref(options), ranks.view, None)
    return arrays.give(ranks)


def _for_each_vertex(function: str, graph: Any, dtype: str) -> Array:
    prepared = as_graph(graph, weighted=False, push_only=True)
    arrays = prepared._csr.select_stream()
    result = arrays.empty(prepared.shape[:1], dtype)
    call(function, prepared._handle, result.view)
    return arrays.give(result)


@exclusive
def connected_components(graph: Any) -> Array:
    """For each vertex, the least one that it is connected to, by edges in either direction."""
    return _for_each_vertex("connected_components", graph, "int32")


@exclusive
def triangles(graph: Any) -> Array:
    """The triangles at each vertex, whatever the edges' directions, loops and repeats."""
    return _for_each_vertex("triangles", graph, "int64")
