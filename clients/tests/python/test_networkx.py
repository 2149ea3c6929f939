"""The NetworkX back end gives what NetworkX itself does."""

import unittest
import warnings
from importlib.util import find_spec

import rocspx

if find_spec("networkx"):
    import networkx as nx

has_back_ends = find_spec("networkx") and hasattr(nx.pagerank, "backends")


def graphs():
    edges = [("a", "b", 2), ("b", "c", 0), ("c", "a", 1), ("a", "b", 1), ("c", "c", 3), (7, "c", 4)]
    for kind in (nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph):
        graph = kind()
        graph.add_weighted_edges_from(edges)
        graph.add_edge((1, 2), 8)
        graph.add_node("alone")
        yield graph


@unittest.skipUnless(has_back_ends, "NetworkX 3.2 or later is not installed")
class BackEnd(unittest.TestCase):
    def setUp(self):
        warnings.filterwarnings("ignore", "Note: conversions to backend graphs")

    def assert_same(self, function, *arguments, **keywords):
        results = [function(*arguments, **keywords, backend=name) for name in (None, "rocspx")]
        self.assertEqual(*(list(r) if hasattr(r, "__next__") else r for r in results))

    def test_pagerank(self):
        options = {"personalization": {"a": 1, 7: 3}, "dangling": {"b": 1}, "nstart": {8: 2}}
        for graph in graphs():
            for keywords in ({}, {"weight": None, "alpha": 0.5}, {"alpha": 0}, options):
                ours = nx.pagerank(graph, **keywords, backend="rocspx")
                for node, rank in nx.pagerank(graph, **keywords).items():
                    self.assertAlmostEqual(ours[node], rank, delta=1e-12)
        with self.assertRaises(nx.PowerIterationFailedConvergence):
            nx.pagerank(graph, max_iter=1, backend="rocspx")

    def test_a_call_on_matrices_names_the_back_end(self):
        with self.assertRaisesRegex(TypeError, 'backend="rocspx"'):
            rocspx.pagerank(nx.path_graph(3))

    def test_path_lengths(self):
        for graph in graphs():
            for cutoff in (None, -1, 0, 1.5):
                self.assert_same(nx.single_source_shortest_path_length, graph, 7, cutoff)
                self.assert_same(nx.single_source_dijkstra_path_length, graph, "a", cutoff)
                self.assert_same(nx.single_source_dijkstra_path_length, graph, "b", cutoff)
                self.assert_same(nx.multi_source_dijkstra_path_length, graph, {7, 8}, cutoff, None)
        with self.assertRaises(nx.NodeNotFound):
            nx.single_source_shortest_path_length(graph, "z", backend="rocspx")

    def test_components_and_triangles(self):
        for graph in (*graphs(), nx.Graph()):
            if graph.is_directed():
                self.assert_same(nx.weakly_connected_components, graph)
            else:
                self.assert_same(nx.connected_components, graph)
                self.assert_same(nx.triangles, graph)
