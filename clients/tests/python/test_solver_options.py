import pickle
import unittest

import numpy as np
import rocspx
import scipy.sparse
from array_kinds import for_each_kind, random_array, random_matrix
from numpy.testing import assert_allclose, assert_array_equal
from scipy.sparse.linalg import LinearOperator, aslinearoperator, lsmr


def chain(rows, diagonal=2.5):
    return scipy.sparse.csr_array(scipy.sparse.diags([-1, diagonal, -1], [-1, 0, 1], (rows, rows)))


@for_each_kind()
class Keywords:
    def test_minres_and_fgmres_solve_an_indefinite_system(self):
        host, b = chain(12, 1.0), random_array((12,))
        for method in ("minres", "fgmres"):
            x = rocspx.solve(self.matrix(host), self.array(b), method=method).x
            assert_allclose(host @ self.host(x), b, atol=1e-7)

    def test_lsmr_takes_scipys_steps(self):
        host, b = random_matrix(40, 12, np.complex128), random_array((40,), np.complex128)
        x = rocspx.solve(host, self.array(b), method="lsmr", damping=0.3, iterations=5).x
        assert_allclose(self.host(x), lsmr(host, b, 0.3, maxiter=5)[0], atol=1e-12)
        x = rocspx.solve(host, self.array(b), method="lsmr", x0=x, tolerance=1e-12).x
        assert_allclose(self.host(x), np.linalg.lstsq(host.toarray(), b, rcond=None)[0], atol=1e-9)

    def test_each_column_has_its_own_result(self):
        host, b = chain(10), random_array((10, 3))
        b[:, 1] = 0
        solution = rocspx.solve(host, self.array(b), method="cg")
        assert_allclose(host @ self.host(solution.x), b, atol=1e-7)
        assert_array_equal(solution.iterations, [10, 0, 10])
        assert_array_equal([history[-1] for history in solution.history], solution.residual)
        self.assertEqual(rocspx.solve(host, self.array(b[:, :0])).residual.shape, (0,))

    def test_a_null_space_gives_the_pseudoinverse(self):
        host, b = chain(9, 2.0), random_array((9,), np.complex128)
        host[0, 0] = host[8, 8] = 1
        for ones in (np.ones(9), self.array(np.ones((9, 1), np.float32))):
            x = rocspx.solve(host, self.array(b), method="cg", null_space=ones).x
            assert_allclose(self.host(x), np.linalg.pinv(host.toarray()) @ b, atol=1e-7)

    def test_functions_get_vectors_of_bs_kind(self):
        host, b = chain(10), self.array(random_array((10,)))
        a, seen = rocspx.Matrix(host), set()

        def jacobi(r):
            seen.add(type(r))
            return self.array(self.host(r) / 2.5)

        x = rocspx.solve(lambda v: a @ v, b, method="cg", preconditioner=jacobi).x
        assert_allclose(host @ self.host(x), self.host(b), atol=1e-7)
        self.assertEqual(seen, {type(x)})

    def test_a_preconditioner_may_be_of_single_precision(self):
        host = chain(20)
        factor = rocspx.fsai(host.astype(np.float32))
        for dtype in (np.float64, np.complex128):
            b = random_array((20,), dtype)
            x, iterations, _ = rocspx.solve(
                host, self.array(b), method="cg", preconditioner=factor.H @ factor, tolerance=1e-12
            )
            assert_allclose(host @ self.host(x), b, atol=1e-11)
            self.assertLess(iterations, 20)


class Endings(unittest.TestCase):
    def test_a_fixed_count_has_a_history_that_survives_pickling(self):
        solution = rocspx.solve(chain(30), np.ones(30), method="cg", iterations=4)
        _, iterations, residual = solution
        self.assertEqual((iterations, len(solution.history)), (4, 5))
        self.assertEqual((solution.history[0], solution.history[-1]), (1, residual))
        shorter = rocspx.solve(chain(30), np.ones(30), method="cg", iterations=2)
        assert_allclose(shorter.residual, solution.history[2])
        assert_array_equal(pickle.loads(pickle.dumps(solution)).history, solution.history)
        assert_array_equal(solution._replace(x=None).history, solution.history)

    def test_an_absolute_tolerance_is_on_the_scale_of_b(self):
        host, b = chain(60), 1e6 * random_array((60,))
        x = rocspx.solve(host, b, absolute_tolerance=1.0).x
        self.assertTrue(1e-2 < np.linalg.norm(b - host @ x) <= 1)

    def test_the_preconditioned_norm_sees_past_a_penalty(self):
        a = rocspx.Matrix(np.array([[1e30, -1], [-1, 2]]))
        for method in ("cg", "bicgstab", "gmres", "minres"):
            options = {"method": method, "preconditioner": rocspx.jacobi(a)}
            assert_allclose(rocspx.solve(a, [1e30, 1], norm="preconditioned", **options).x, 1)

    def test_a_b_that_is_rounded_away_is_no_success(self):
        a, b = np.eye(2, dtype=np.float32), np.array([[0.1, 1e-60], [0.2, 1e-60]])
        for options in ({}, {"iterations": 2}, {"method": "lsmr"}):
            assert_allclose(rocspx.solve(a, b[:, [0, 0]], **options).x, b[:, [0, 0]], rtol=1e-6)
            with self.assertRaisesRegex(rocspx.SolveError, "rounded"):
                rocspx.solve(a, b, **options)

    def test_mistakes_are_named(self):
        for error, text, options in (
            (ValueError, "iterations is 0", {"iterations": 0}),
            (ValueError, "plain, preconditioned", {"norm": "energy"}),
            (rocspx.Error, "only for LSMR", {"damping": 1}),
            (rocspx.Error, "vectors as columns", {"null_space": np.ones((1, 3))}),
            (ValueError, r"result of the preconditioner has shape \(\)", {"preconditioner": sum}),
            (TypeError, "a real float64", {"preconditioner": lambda r: 1j * r}),
            (ValueError, r"shape \(2, 2\)", {"preconditioner": aslinearoperator(np.eye(2))}),
        ):
            with self.subTest(text), self.assertRaisesRegex(error, text):
                rocspx.solve(chain(3), np.ones(3), **options)
        with self.assertRaisesRegex(TypeError, "rmatvec"):
            rocspx.solve(lambda v: v, np.ones(3), method="lsmr")


class Functions(unittest.TestCase):
    def test_a_linear_operator_gives_its_shape_dtype_and_adjoint(self):
        host, b = random_matrix(20, 6, np.complex128), random_array((20,), np.float32)
        x = rocspx.solve(aslinearoperator(host), b, method="lsmr", tolerance=1e-12).x
        assert_allclose(x, np.linalg.lstsq(host.toarray(), b, rcond=None)[0], atol=1e-9)

    def test_fgmres_takes_a_solve_as_its_preconditioner(self):
        a, b = rocspx.Matrix(chain(30)), random_array((30,))
        inner = rocspx.Solver(a, method="cg", iterations=4)
        m = LinearOperator(a.shape, lambda r: inner.solve(r).x, dtype=float)
        x, iterations, _ = rocspx.solve(a, b, method="fgmres", preconditioner=m)
        assert_allclose(a @ x, b, atol=1e-7)
        self.assertLess(iterations, 10)

    def test_an_exception_reaches_the_caller_and_leaves_the_solver_usable(self):
        factors = [None]
        solver = rocspx.Solver(lambda v: factors[0] * v)
        with self.assertRaisesRegex(TypeError, "NoneType"):
            solver.solve(np.ones(3))
        factors[0] = 4
        assert_allclose(solver.solve(np.ones(3)).x, 0.25)


class KeptSolver(unittest.TestCase):
    def test_it_takes_one_b_after_another_of_any_dtype_and_count(self):
        host = chain(8)
        solver = rocspx.Solver(host, method="minres", preconditioner=rocspx.jacobi(host))
        for shape, dtype in (((8,), float), ((8,), float), ((8, 2), float), ((8,), complex)):
            b = random_array(shape, dtype)
            solution = solver.solve(b)
            assert_allclose(host @ solution.x, b, atol=1e-7)
        self.assertEqual(solver.solve(b, x0=solution.x).iterations, 0)
        with self.assertRaisesRegex(TypeError, "cannot be pickled"):
            pickle.dumps(solver)
