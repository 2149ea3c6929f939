"""The NetworkX back end, as in nx.pagerank(G, backend="rocspx").

NetworkX finds this module by its entry point. Each function has the signature, the result and the
exceptions of NetworkX's own.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator
from numbers import Integral
from typing import Any

import networkx as nx
import numpy as np
import scipy.sparse

from . import _analytics, _graph
from ._host import Array
from ._library import Error

Node = Hashable
# An attribute's name, or a function of an edge's ends and attributes, which may hide it with None.
Weight = Hashable | Callable[[Node, Node, Any], Any]


class NumberedGraph:
    """A NetworkX graph, and its copies on the device: one for each attribute used as the weight."""

    __networkx_backend__ = "rocspx"

    def __init__(self, original: Any) -> None:
        self.original = original
        self.nodes = list(original)
        self.numbers = {node: number for number, node in enumerate(self.nodes)}
        self._copies: dict[Weight, _graph.Graph] = {}

    def is_directed(self) -> bool:
        return bool(self.original.is_directed())

    def is_multigraph(self) -> bool:
        return bool(self.original.is_multigraph())

    def number_of(self, node: Node, role: str) -> int:
        if node not in self.original:
            raise nx.NodeNotFound(f"{role} {node} is not in G")
        return self.numbers[node]

    def on_device(self, weight: Weight = None) -> _graph.Graph:
        if callable(weight):
            return self._upload(weight)
        if weight not in self._copies:
            self._copies[weight] = self._upload(weight)
        return self._copies[weight]

    def _upload(self, weight: Weight) -> _graph.Graph:
        is_multigraph = self.is_multigraph()
        offsets = [0]
        columns: list[int] = []
        weights: list[Any] = []
        for node in self.nodes:
            for neighbour, data in self.original._adj[node].items():
                if callable(weight):
                    found = [weight(node, neighbour, data)]
                else:
                    edges = data.values() if is_multigraph else [data]
                    found = [1 if weight is None else edge.get(weight, 1) for edge in edges]
                weights += [value for value in found if value is not None]
                columns += [self.numbers[neighbour]] * (len(weights) - len(columns))
            offsets.append(len(columns))
        is_whole = all(isinstance(value, Integral) for value in weights)
        fits = is_whole and sum(abs(int(value)) for value in weights) < np.iinfo(np.int64).max
        arrays = np.array(weights, np.int64 if fits else np.float64), columns, offsets
        matrix = scipy.sparse.csr_array(arrays, shape=(len(self.nodes),) * 2)
        return _graph.Graph(matrix, weighted=weight is not None)

    def vector(self, values: dict[Node, float] | None) -> Array:
        if values is None:
            return None
        return np.array([values.get(node, 0) for node in self.nodes], np.float64)

    def by_node(self, values: Array) -> dict[Node, Any]:
        return dict(zip(self.nodes, values.tolist(), strict=True))

    def nearest_first(self, distances: Array, is_reached: Array) -> dict[Node, Any]:
        reached = np.flatnonzero(is_reached)
        order = reached[np.argsort(distances[reached], kind="stable")]
        nodes = [self.nodes[number] for number in order.tolist()]
        return dict(zip(nodes, distances[order].tolist(), strict=True))


def convert_from_nx(graph: Any, **_: Any) -> NumberedGraph:
    return NumberedGraph(graph)


def convert_to_nx(result: Any, **_: Any) -> Any:
    return result.original if isinstance(result, NumberedGraph) else result


def pagerank(
    G: NumberedGraph,
    alpha: float = 0.85,
    personalization: dict[Node, float] | None = None,
    max_iter: int = 100,
    tol: float = 1e-6,
    nstart: dict[Node, float] | None = None,
    weight: Hashable = "weight",
    dangling: dict[Node, float] | None = None,
) -> dict[Node, float]:
    if not G.nodes:
        return {}
    jumps = G.vector(personalization)
    if jumps is not None and jumps.sum() == 0:
        raise ZeroDivisionError("the personalization sums to 0")
    if max_iter <= 0 or tol <= 0:
        raise nx.PowerIterationFailedConvergence(max_iter)
    try:
        ranks = _analytics.pagerank(
            G.on_device(weight),
            damping=alpha,
            personalization=jumps,
            dangling=G.vector(dangling),
            start=G.vector(nstart),
            tolerance=len(G.nodes) * tol,
            max_iterations=max_iter,
        )
    except Error as error:
        if error.status == "ROCSPX_NOT_CONVERGED":
            raise nx.PowerIterationFailedConvergence(max_iter) from error
        raise
    return G.by_node(ranks)


def _levels(G: NumberedGraph, number: int, cutoff: float | None, reverse: bool) -> dict[Node, int]:
    # NetworkX goes one level further while it is below the cutoff.
    last = None if cutoff is None else max(np.ceil(cutoff), 0)
    levels = _graph.bfs(G.on_device(), number, cutoff=last, reverse=reverse)
    return G.nearest_first(levels, levels >= 0)


def single_source_shortest_path_length(
    G: NumberedGraph, source: Node, cutoff: float | None = None
) -> dict[Node, int]:
    return _levels(G, G.number_of(source, "Source"), cutoff, reverse=False)


def single_target_shortest_path_length(
    G: NumberedGraph, target: Node, cutoff: float | None = None
) -> dict[Node, int]:
    return _levels(G, G.number_of(target, "Target"), cutoff, reverse=True)


def multi_source_dijkstra_path_length(
    G: NumberedGraph,
    sources: Iterable[Node],
    cutoff: float | None = None,
    weight: Weight = "weight",
) -> dict[Node, Any]:
    numbers = [G.number_of(source, "Node") for source in sources]
    if not numbers:
        raise ValueError("sources must not be empty")
    if cutoff is not None and cutoff < 0:
        return {G.nodes[number]: 0 for number in numbers}
    if weight is None:
        levels = _graph.bfs(G.on_device(), numbers, cutoff=cutoff)
        return G.nearest_first(levels, levels >= 0)
    try:
        distances = _graph.sssp(G.on_device(weight), numbers, cutoff=cutoff)
    except Error as error:
        if error.status == "ROCSPX_NOT_SUPPORTED":
            raise ValueError("an edge's weight is negative or NaN") from error
        raise
    unreached = np.inf if distances.dtype.kind == "f" else np.iinfo(distances.dtype).max
    return G.nearest_first(distances, distances != unreached)


def single_source_dijkstra_path_length(
    G: NumberedGraph, source: Node, cutoff: float | None = None, weight: Weight = "weight"
) -> dict[Node, Any]:
    return multi_source_dijkstra_path_length(G, [source], cutoff, weight)


def _components(G: NumberedGraph) -> list[set[Node]]:
    found: dict[int, set[Node]] = {}
    if G.nodes:
        for node, label in G.by_node(_analytics.connected_components(G.on_device())).items():
            found.setdefault(label, set()).add(node)
    return list(found.values())


def connected_components(G: NumberedGraph) -> Iterator[set[Node]]:
    return iter(_components(G))


def number_connected_components(G: NumberedGraph) -> int:
    return len(_components(G))


def is_connected(G: NumberedGraph) -> bool:
    if not G.nodes:
        raise nx.NetworkXPointlessConcept("Connectivity is undefined for the null graph.")
    return len(_components(G)) == 1


weakly_connected_components = connected_components
number_weakly_connected_components = number_connected_components
is_weakly_connected = is_connected


def triangles(G: NumberedGraph, nodes: Any = None) -> Any:
    counts = G.by_node(_analytics.triangles(G.on_device())) if G.nodes else {}
    if nodes is None:
        return counts
    if nodes in G.original:
        return counts[nodes]
    return {node: counts[node] for node in G.original.nbunch_iter(nodes)}
