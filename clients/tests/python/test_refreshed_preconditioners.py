"""FSAI, SPAI and Jacobi follow the values of their matrix."""

import gc
import pickle
import unittest
import weakref

import numpy as np
import rocspx
import scipy.sparse
from array_kinds import DEVICE_KINDS, DTYPES, assert_close, for_each_kind, random_matrix
from numpy.testing import assert_allclose, assert_array_equal

SIZE = 12
MAKERS = (rocspx.jacobi, rocspx.fsai, lambda a: rocspx.spai(a)[0])


def definite(step, dtype=np.float64):
    """Each step has other values on the same pattern."""
    half = random_matrix(SIZE, SIZE, dtype)
    diagonal = scipy.sparse.diags(4.0 + step * np.arange(SIZE))
    return scipy.sparse.csr_array(half + half.conj().T + diagonal).astype(dtype)


def dense(matrix):
    return matrix.to_scipy().toarray()


class Updates(unittest.TestCase):
    def test_each_gets_the_values_of_a_fresh_one_and_so_do_its_plans(self):
        for dtype, kind in zip(DTYPES, ("packed", None, "compressed", "packed"), strict=True):
            a = rocspx.Matrix(definite(0, dtype), **({kind: True} if kind else {}))
            made, x = [make(a) for make in MAKERS], np.ones(SIZE, dtype)
            squares = [m.H @ m for m in made]
            for step in range(3):
                if step:
                    a.update(definite(step, dtype))
                for make, m, square in zip(MAKERS, made, squares, strict=True):
                    fresh = dense(make(definite(step, dtype)))
                    assert_array_equal(dense(m), fresh)
                    assert_close(square @ x, fresh.conj().T @ (fresh @ x))
                    square.refresh()

    def test_an_adaptive_inverse_keeps_its_pattern(self):
        for side in ("right", "left"):
            a = rocspx.Matrix(definite(0))
            m = rocspx.spai(a, eps=0.1, side=side)[0]
            pattern = m.to_scipy()
            a.update(definite(5))
            assert_array_equal(dense(m), dense(rocspx.spai(a, side=side, pattern=pattern)[0]))
            self.assertLess(rocspx.spai(a, eps=0.1, side=side)[0].nnz, m.nnz)

    def test_a_solver_takes_the_new_preconditioner(self):
        a, b = rocspx.Matrix(definite(0), packed=True), np.ones(SIZE)
        g = rocspx.fsai(a, power=SIZE)  # the exact inverse
        solver = rocspx.Solver(a, method="cg", preconditioner=g.H @ g)
        for step in range(3):
            x, iterations, _ = solver.solve(b)
            self.assertEqual(iterations, 1)
            assert_allclose(definite(step) @ x, b)
            a.update(definite(step + 1))

    def test_what_is_made_of_a_preconditioner_follows_too(self):
        a = rocspx.Matrix(definite(0))
        g = rocspx.fsai(a)
        packed, scales = rocspx.Matrix(g, packed=True).prepare(), rocspx.jacobi(g)
        a.update(definite(1))
        fresh = dense(rocspx.fsai(definite(1)))
        assert_close(packed @ np.ones(SIZE), fresh.sum(axis=1))
        assert_allclose(dense(scales).diagonal(), 1 / fresh.diagonal())

    def test_values_that_do_not_suit_one_fail_each_of_its_uses_and_nothing_else(self):
        a, x = rocspx.Matrix(definite(0)), np.ones(SIZE)
        g, diagonal = rocspx.fsai(a), rocspx.jacobi(a)
        square, scales = g.H @ g, rocspx.jacobi(g)
        solver = rocspx.Solver(a, method="cg", preconditioner=square)
        uses = (lambda: square @ x, lambda: scales @ x, lambda: solver.solve(x), g.to_scipy)
        for step in (1, 2):
            for use in uses:
                use()
            a.update(-definite(step))
            assert_close(a @ x, -definite(step) @ x)
            assert_close(diagonal @ x, -1 / definite(step).diagonal())
            for use in (*uses, g.refresh):
                with self.assertRaisesRegex(rocspx.Error, "row 0 .* not positive definite"):
                    use()
            a.update(definite(step))
            fresh = dense(rocspx.fsai(definite(step)))
            assert_close(square @ x, fresh.T @ (fresh @ x))
        a.update(np.zeros(a.nnz))
        with self.assertRaisesRegex(rocspx.Error, "row 0 has zero on its diagonal"):
            diagonal @ x

    def test_a_copy_does_not_follow(self):
        for make in MAKERS:
            a = rocspx.Matrix(definite(0))
            copies = pickle.loads(pickle.dumps(make(a))), make(definite(0))
            a.update(definite(1))
            assert_array_equal(*map(dense, copies))
            for m in copies:
                with self.assertRaisesRegex(ValueError, "own copy"):
                    m.refresh()


@for_each_kind()
class FreedMatrix:
    def test_no_preconditioner_holds_the_source(self):
        gc.disable()
        self.addCleanup(gc.enable)
        a = rocspx.Matrix(self.matrix(definite(0)), packed=True)
        made, source = [make(a) for make in MAKERS], weakref.ref(a._storage._csr)
        a.free_source()
        self.assertIsNone(source())
        for make, m in zip(MAKERS, made, strict=True):
            assert_array_equal(dense(m), dense(make(definite(0))))


@for_each_kind(DEVICE_KINDS)
class InPlace:
    def test_refresh_takes_the_present_values(self):
        pattern, x = definite(0), np.ones(SIZE)
        values = self.array(pattern.data)
        a = rocspx.Matrix(pattern, values=values, packed=True)
        for make in MAKERS:
            m = make(a)
            formed = rocspx.spgemm(m, m, refreshable=True)
            for step, refreshed in ((1, m), (2, formed), (3, 2 * m)):
                m @ x
                values[:] = self.array(definite(step).data)
                refreshed.refresh()
                assert_close(m @ x, dense(make(definite(step))) @ x)

    def test_refresh_raises_a_failure_and_a_later_one_recovers(self):
        pattern, x = definite(0), np.ones(SIZE)
        values = self.array(pattern.data)
        a = rocspx.Matrix(pattern, values=values, packed=True)
        g = rocspx.fsai(a)
        expected = g @ x
        values[:] = self.array(-pattern.data)
        for use in (g.refresh, lambda: g @ x):
            with self.assertRaisesRegex(rocspx.Error, "not positive definite"):
                use()
        values[:] = self.array(4 * pattern.data)
        g.refresh()
        assert_close(g @ x, expected / 2)

    def test_refresh_needs_the_source(self):
        a = rocspx.Matrix(self.matrix(definite(0)), packed=True)
        g = rocspx.fsai(a)
        a.free_source()
        with self.assertRaisesRegex(ValueError, "free_source"):
            g.refresh()
