"""What a Matrix holds: showing it, sharing it and freeing it."""

import copy
import gc
import pickle
import unittest
import weakref

import numpy as np
import rocspx
import scipy.sparse
from array_kinds import DEVICE_KINDS, for_each_kind, random_array, random_matrix
from numpy.testing import assert_allclose, assert_array_equal


def held(matrix):
    return [(plan.operation, plan.vector_dtype, plan.vectors) for plan in matrix.plans]


def layouts(matrix):
    return [plan.algorithm for plan in matrix.plans]


def tridiagonal():
    """Large enough that the cost model prefers a stencil's layout to CSR."""
    return scipy.sparse.diags([1.0, 4.0, 1.0], [-1, 0, 1], shape=(20000, 20000), format="csr")


@for_each_kind()
class FreedSource:
    def test_the_prepared_products_go_on_for_any_count(self):
        for dtype, kind in ((np.float64, "compressed"), (np.complex64, "packed")):
            host = random_matrix(30, 20, dtype)
            a = rocspx.Matrix(self.matrix(host), **{kind: True})
            a.H.prepare(vectors=4)
            a.free_source()
            self.assertEqual(a.nbytes, sum(plan.nbytes for plan in a.plans))
            normal = a.H @ a + rocspx.identity(20)
            for vectors in ((), (3,), (70,)):
                x = random_array((20, *vectors), dtype)
                y, expected = self.host(normal @ self.array(x)), host.conj().T @ (host @ x) + x
                assert_allclose(y, expected, rtol=0, atol=500 * np.finfo(dtype).eps)
            self.assertEqual(len(a.plans), 2)

    def test_a_real_plan_serves_complex_vectors(self):
        host, x = random_matrix(9, 8), random_array((16, 5), np.complex128)
        a = rocspx.Matrix(self.matrix(host), packed=True)
        a.free_source()
        for part in (np.s_[:8, 0], np.s_[::2, 1:4], np.s_[8:], np.s_[:8, :0]):
            assert_allclose(self.host(a @ self.array(x)[part]), host @ x[part], atol=1e-14)

    def test_nothing_holds_the_source(self):
        gc.disable()
        self.addCleanup(gc.enable)
        a = rocspx.Matrix(self.matrix(random_matrix(5, 5)), packed=True)
        source, operator = weakref.ref(a._stored("a test")), a.T @ a + a
        expected = operator @ np.ones(5)
        a.free_source()
        self.assertIsNone(source())
        assert_allclose(operator @ np.ones(5), expected)
        # In C, only a plan that holds nothing of the matrix refuses a refresh.
        for plan in a._storage._plans.values():
            with self.assertRaisesRegex(rocspx.Error, "no_refresh"):
                rocspx._library.call("plan_refresh", plan.handle)


@for_each_kind(DEVICE_KINDS)
class Borrowed:
    def packed_and_values(self):
        source = self.matrix(scipy.sparse.csr_array([[2.0]]))
        values = source.values() if hasattr(source, "values") else source.data
        return rocspx.Matrix(source, packed=True), values

    def test_column_major_vectors_get_their_plan_after_interleaved_ones(self):
        host, x = tridiagonal(), random_array((20000, 8))
        a = rocspx.Matrix(host, packed=True).prepare()
        doubled = 2 * a
        for vectors, count in ((self.array(x), 1), (self.array(x.T.copy()).T, 2)):
            assert_allclose(self.host(doubled @ vectors), 2 * host @ x, atol=1e-14)
            self.assertEqual(len(a.plans), count)

    def test_a_sum_follows_a_refresh_after_the_plans_were_freed(self):
        a, values = self.packed_and_values()
        total = a + a
        self.assertEqual(total @ [1], 4)
        a.free_plans()
        self.assertEqual(total @ [1], 4)
        values[...] = self.array(np.array([5.0]))
        a.refresh()
        self.assertEqual(total @ [1], 10)

    def test_freeing_the_source_takes_its_values_for_the_last_time(self):
        a, values = self.packed_and_values()
        total = a + a
        self.assertEqual(total @ [1], 4)
        values[...] = self.array(np.array([5.0]))
        a.free_source()
        values[...] = self.array(np.array([7.0]))
        self.assertEqual((a @ [1], total @ [1]), (5, 10))
        with self.assertRaisesRegex(ValueError, r"refresh\(\) needs .* free_source\(\)"):
            total.refresh()


class Plans(unittest.TestCase):
    def test_plans_are_shown_and_freed(self):
        host, x = random_matrix(30, 20, np.complex128), np.ones(20)
        a = rocspx.Matrix(host, packed=True)
        source_bytes = host.data.nbytes + host.indices.nbytes + host.indptr.nbytes
        self.assertEqual((a.plans, a.nbytes), ((), source_bytes))
        expected = a.H @ (a @ x)
        self.assertEqual(held(a.T), [("forward", "complex128", 1), ("adjoint", "complex128", 1)])
        self.assertGreater(a.nbytes, source_bytes + 2 * host.data.nbytes)
        self.assertEqual(pickle.loads(pickle.dumps(a.plans)), a.plans)
        a.free_plans()
        self.assertEqual((a.plans, a.nbytes), ((), source_bytes))
        assert_allclose(a.H @ (a @ x), expected)

    def test_the_transpose_and_adjoint_of_a_real_matrix_share_a_plan(self):
        a = rocspx.Matrix(random_matrix(5, 4), packed=True)
        assert_array_equal(a.T @ np.ones(5), a.H @ np.ones(5))
        self.assertEqual(held(a), [("transpose", "float64", 1)])

    def test_counts_that_get_the_same_layout_share_a_plan(self):
        host = random_matrix(30, 20)
        for counts, expected in (((1, 8), [1]), ((8, 1), [8]), ((1, 40), [1])):
            a = rocspx.Matrix(host)
            for count in counts:
                x = random_array((20, count))
                assert_allclose(a @ x, host @ x, atol=1e-14)
            self.assertEqual([plan.vectors for plan in a.plans], expected)

    def test_counts_that_get_other_layouts_have_a_plan_each(self):
        a = rocspx.Matrix(tridiagonal(), packed=True)
        for count in (1, 8):
            a.prepare(vectors=count)
        self.assertEqual(layouts(a), ["stencil", "csr_copy"])

    def test_many_interleaved_vectors_share_the_plan_for_one(self):
        host, x = tridiagonal(), random_array((20000, 8))
        for kind, layout in (("packed", "stencil"), ("compressed", "diagonals")):
            a = rocspx.Matrix(host, **{kind: True}).prepare()
            assert_allclose(a @ x, host @ x, atol=1e-14)
            assert_allclose((2 * a) @ x, 2 * host @ x, atol=1e-14)
            self.assertEqual(layouts(a), [layout])

    def test_fewer_vectors_and_those_of_a_solve_get_their_own_plan(self):
        x = random_array((20000, 8))
        for use in (lambda a: a @ x[:, :7], lambda a: rocspx.solve(a, 0 * x, method="cg")):
            a = rocspx.Matrix(tridiagonal(), packed=True).prepare()
            use(a)
            self.assertEqual(len(a.plans), 2)

    def test_a_pickle_keeps_a_matrix_and_its_transpose_together(self):
        a = rocspx.Matrix(random_matrix(5, 4))
        twin, transpose = pickle.loads(pickle.dumps((a, a.T)))
        transpose.prepare(dtype=complex, vectors=2)
        self.assertEqual((held(twin), held(a)), ([("transpose", "complex128", 2)], []))

    def test_a_solve_outlives_its_freed_plans(self):
        a = rocspx.Matrix(np.diag([1.0, 2, 3, 4]), packed=True)
        x = rocspx.solve(a, np.ones(4), progress=lambda *_: a.free_plans(), wait_interval=1).x
        assert_allclose(x, 1 / np.arange(1, 5))
        self.assertEqual(a.plans, ())

    def test_another_matrix_keeps_a_shared_source(self):
        kept = rocspx.Matrix([[2.0]])
        rocspx.Matrix(kept, compressed=True).free_source()
        self.assertEqual(kept.T @ [1], 2)

    def test_a_wider_b_needs_a_plan_to_check_it(self):
        a, prepared = (rocspx.Matrix(np.float32([[2]]), packed=True).prepare() for _ in range(2))
        a.free_source()
        with self.assertRaisesRegex(ValueError, r'give b as float32 .*prepare\(dtype="float64"\)'):
            rocspx.solve(a, [1.0])
        self.assertEqual(rocspx.solve(a, np.float32([1])).x, 0.5)
        prepared.prepare(dtype="float64").free_source()
        self.assertEqual(rocspx.solve(prepared, [1.0]).x, 0.5)

    def test_what_needs_a_freed_source_says_so(self):
        a = rocspx.Matrix(np.eye(2, dtype=complex), compressed=True)
        a.free_source()
        a.free_source()
        for misuse, name in (
            (lambda: a.H @ [1, 1], "a.H @ x"),
            (lambda: (a + a.T) @ [1, 1], "a.T @ x"),
            (lambda: a.H.T, "conjugate"),
            (lambda: rocspx.bfs(a, 0), "a graph"),
            (lambda: rocspx.spai(a), "spai"),
            (lambda: rocspx.spai(np.eye(2), pattern=a), "pattern"),
            (lambda: rocspx.fsai(a), "fsai"),
            (lambda: rocspx.jacobi(a), "jacobi"),
            (lambda: rocspx.Matrix(a), "new Matrix"),
            (lambda: pickle.dumps(2 * a), "pickle"),
            (lambda: copy.deepcopy(a), "deepcopy"),
            (a.to_scipy, "to_scipy"),
            (a.free_plans, "plans"),
        ):
            with (
                self.subTest(name),
                self.assertRaisesRegex(ValueError, rf"{name}.*free_source\(\)"),
            ):
                misuse()
        assert_array_equal(copy.copy(a) @ [1, 2], [1, 2])
        self.assertEqual((a.shape, a.nnz, a.dtype, a.device), ((2, 2), 2, complex, 0))

    def test_a_failure_frees_nothing(self):
        for options, error, message in (
            ({}, ValueError, "packed=True or compressed=True"),
            ({"packed": True, "stored": np.float32}, rocspx.Error, "row 0"),
        ):
            a = rocspx.Matrix([[1e300]], **options)
            with self.assertRaisesRegex(error, message):
                a.free_source()
            self.assertEqual(a.to_scipy().data, 1e300)

    def test_a_misuse_of_prepare_is_named(self):
        a = rocspx.Matrix([[1.0]])
        with self.assertRaisesRegex(ValueError, "vectors is 0"):
            a.prepare(vectors=0)
        with self.assertRaisesRegex(ValueError, "dtype is float32, which cannot hold"):
            a.prepare(dtype=np.float32)
