import unittest

import numpy as np
import rocspx
import scipy.sparse
from array_kinds import for_each_kind, random_matrix
from numpy.testing import assert_allclose, assert_array_equal
from scipy.sparse.csgraph import connected_components, dijkstra


def sparse_graph():
    dense = np.abs(random_matrix(60, 60, seed=3).toarray())
    return scipy.sparse.csr_array(np.where(dense < 0.25, dense, 0))


@for_each_kind()
class Graphs:
    def test_several_sources_a_cutoff_and_reversed_edges(self):
        host = sparse_graph()
        graph = rocspx.Graph(self.matrix(host))
        expected = dijkstra(host.T, indices=[5, 9], min_only=True, limit=0.3)
        distances, parents = map(
            self.host, rocspx.sssp_tree(graph, [5, 9], cutoff=0.3, reverse=True)
        )
        assert_allclose(distances, expected)
        for vertex in np.flatnonzero((expected > 0) & (expected < np.inf)):
            parent = parents[vertex]
            self.assertEqual(distances[vertex], distances[parent] + host[vertex, parent])
        hops = dijkstra(host, indices=[5, 9], min_only=True, unweighted=True, limit=2)
        levels = self.host(rocspx.bfs(graph, {5, 9}, cutoff=2))
        assert_array_equal(levels, np.where(np.isinf(hops), -1, hops))
        with self.assertRaisesRegex(rocspx.Error, "source holds 60"):
            rocspx.bfs(graph, [0, 60])

    def test_a_loop_of_products_finds_shortest_paths(self):
        host = sparse_graph()
        graph = rocspx.Graph(self.matrix(host))
        distances = self.array(np.where(np.arange(60) == 5, 0, np.inf))
        frontier = self.array(np.array([5])), self.array(np.zeros(1))
        while frontier[0].shape[0]:
            frontier = rocspx.vxm(
                graph, *frontier, add="min", multiply="plus", reverse=True, accumulator=distances
            )
        assert_allclose(self.host(distances), dijkstra(host.T, indices=5))

    def test_analytics_match_their_definitions(self):
        host = sparse_graph()
        dense = host.toarray()
        _, numbers = connected_components(host, directed=False)
        least = np.unique(numbers, return_index=True)[1][numbers]
        assert_array_equal(self.host(rocspx.connected_components(self.matrix(host))), least)
        simple = ((dense + dense.T > 0) & ~np.eye(60, dtype=bool)).astype(int)
        closed_walks = np.diag(simple @ simple @ simple)
        assert_array_equal(self.host(rocspx.triangles(self.matrix(host))), closed_walks // 2)
        jumps = np.arange(60) / np.arange(60).sum()
        steps = np.array([row / row.sum() if row.any() else jumps for row in dense])
        ranks = rocspx.pagerank(self.matrix(host), damping=0.5, personalization=np.arange(60))
        expected = np.linalg.solve(np.eye(60) - 0.5 * steps.T, 0.5 * jumps)
        assert_allclose(self.host(ranks), expected, atol=1e-10)

    def test_searches_match_scipy(self):
        host = sparse_graph()
        hops = dijkstra(host, indices=5, unweighted=True)
        self.assertTrue(np.isinf(hops).any() and hops[np.isfinite(hops)].max() > 3)
        assert_array_equal(
            self.host(rocspx.bfs(self.matrix(host), 5)), np.where(np.isinf(hops), -1, hops)
        )
        graph = rocspx.Graph(self.matrix(host))
        assert_allclose(self.host(rocspx.sssp(graph, 5)), dijkstra(host, indices=5))
        levels, parents = map(self.host, rocspx.bfs_tree(graph, np.int64(5)))
        for vertex in np.flatnonzero(levels > 0):
            self.assertEqual(levels[parents[vertex]], levels[vertex] - 1)
            self.assertGreater(host[parents[vertex], vertex], 0)

    def test_a_matrix_on_the_device_serves_as_a_graph(self):
        host = sparse_graph()
        a = rocspx.Matrix(self.matrix(host))
        unweighted = rocspx.Graph(a, weighted=False)
        assert_allclose(self.host(rocspx.sssp(a, 5)), dijkstra(host, indices=5))
        del a
        hops = dijkstra(host, indices=5, unweighted=True)
        assert_array_equal(self.host(rocspx.sssp(unweighted, 5)), hops)

    def test_vxm_is_the_masked_product(self):
        host = random_matrix(20, 30)
        rows, weights, mask = np.array([7, 1, 12]), np.array([1.0, 2, 3]), np.arange(30) % 3
        dense = host.toarray()[rows]
        u = self.array(rows), self.array(weights)
        columns, sums = map(self.host, rocspx.vxm(host, *u, mask=self.array(mask)))
        assert_array_equal(columns, np.flatnonzero(dense.any(axis=0) & (mask != 0)))
        assert_allclose(sums, (weights @ dense)[columns])
        columns, least = map(self.host, rocspx.vxm(host, *u, add="min", multiply="plus"))
        assert_allclose(
            least, np.where(dense != 0, dense + weights[:, None], np.inf).min(axis=0)[columns]
        )


class Integers(unittest.TestCase):
    def test_an_unweighted_graph_counts_edges(self):
        graph = rocspx.Graph(
            scipy.sparse.csr_array([[0, 5, 5], [0, 0, 5], [0, 0, 0]]), weighted=False
        )
        assert_array_equal(rocspx.vxm(graph, [0, 1]), [[1, 2], [1, 2]])
        assert_array_equal(rocspx.vxm(graph, []), [[], []])
        assert_array_equal(rocspx.sssp(graph, 1), [np.inf, 0, 1])

    def test_a_number_is_converted_only_if_it_stays_the_same(self):
        edge = scipy.sparse.csr_array([[0, 1], [0, 0]])
        for dtype in ("int32", "int64", "uint32", "bool"):
            for one in (1, 1.0):
                assert_array_equal(rocspx.vxm(edge.astype(dtype), [0], [one]), [[1], [1]])
            for value in (0.5, 2**63, np.nan):
                with self.assertRaisesRegex(ValueError, f"which {dtype} cannot"):
                    rocspx.vxm(edge.astype(dtype), [0], [value])
        mask = np.array([1, -1], np.int8)
        assert_array_equal(rocspx.vxm(edge, [0], mask=mask, select="negative"), [[1], [1]])

    def test_mistakes_are_named(self):
        graph = rocspx.Graph(scipy.sparse.csr_array([[0, 5], [0, 0]]))
        assert_array_equal(rocspx.sssp(graph, 0), [0, 5])
        with self.assertRaisesRegex(rocspx.Error, "source is 2"):
            rocspx.bfs(graph, 2)
        with self.assertRaisesRegex(rocspx.Error, "9"):
            rocspx.vxm(graph, [9])
        with self.assertRaisesRegex(ValueError, "2 indices and 1 values"):
            rocspx.vxm(graph, [0, 1], [1])
        with self.assertRaisesRegex(TypeError, "flatnonzero"):
            rocspx.vxm(graph, np.array([True, False]))
        with self.assertRaisesRegex(OverflowError, "source is"):
            rocspx.bfs(graph, 2**64)
        with self.assertRaisesRegex(TypeError, "weighted=False"):
            rocspx.sssp(scipy.sparse.csr_array([[True]]), 0)
