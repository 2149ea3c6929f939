import unittest

import numpy as np
import rocspx
import scipy.sparse
from array_kinds import for_each_kind, random_array, random_matrix
from numpy.testing import assert_allclose, assert_array_equal


def laplacian(side):
    line = scipy.sparse.diags([-1.0, 2.0, -1.0], [-1, 0, 1], shape=(side, side))
    return scipy.sparse.csr_array(scipy.sparse.kronsum(line, line))


@for_each_kind()
class Solves:
    def test_each_method_and_preconditioner_meets_the_tolerance(self):
        host, b = laplacian(10), random_array((100,))
        a = rocspx.Matrix(self.matrix(host))
        factor = rocspx.fsai(a)
        for method, preconditioner in (
            ("cg", factor.H @ factor),
            ("bicgstab", rocspx.spai(a)[0]),
            ("gmres", rocspx.spai(a, eps=0.3)[0]),
        ):
            plain = rocspx.solve(a, self.array(b), method=method)
            solution = rocspx.solve(a, self.array(b), method=method, preconditioner=preconditioner)
            residual = np.linalg.norm(b - host @ self.host(solution.x)) / np.linalg.norm(b)
            self.assertLess(residual, 1e-8)
            assert_allclose(solution.residual, residual, rtol=1e-4)
            self.assertLess(solution.iterations, plain.iterations)

    def test_the_normal_equations_give_least_squares(self):
        host, y = random_matrix(60, 12, np.complex128), random_array((60,), np.complex128)
        a = rocspx.Matrix(host)
        x = rocspx.solve(a.H @ a, a.H @ self.array(y), method="cg", tolerance=1e-12).x
        assert_allclose(self.host(x), np.linalg.lstsq(host.toarray(), y, rcond=None)[0], atol=1e-9)

    def test_a_solve_that_stops_short_raises_and_can_go_on(self):
        a, b = rocspx.Matrix(laplacian(8)), self.array(random_array((64,)))
        with self.assertRaisesRegex(rocspx.SolveError, "max_iterations") as caught:
            rocspx.solve(a, b, method="cg", max_iterations=20)
        guess, iterations, _ = caught.exception.solution
        self.assertEqual(iterations, 20)
        before = self.host(guess).copy()
        self.assertLess(
            rocspx.solve(a, b, method="cg", x0=guess).iterations,
            rocspx.solve(a, b, method="cg").iterations,
        )
        assert_array_equal(self.host(guess), before)


class Preconditioners(unittest.TestCase):
    def test_spai_reports_its_own_residual(self):
        host = random_matrix(30, 30) + 3 * scipy.sparse.identity(30)
        for side in ("right", "left"):
            inverse, report = rocspx.spai(host, eps=0.1, side=side)
            m = inverse.to_scipy()
            product = host @ m if side == "right" else m @ host
            assert_allclose(report.residual_norm, np.linalg.norm(product.toarray() - np.eye(30)))
            self.assertEqual(rocspx.spai(host, side=side, pattern=inverse)[0].nnz, inverse.nnz)

    def test_fsai_serves_a_reproducible_or_compensated_matrix(self):
        host, b = laplacian(4), random_array((16,))
        for option in ("reproducible", "compensated"):
            a = rocspx.Matrix(host, **{option: True})
            factor = rocspx.fsai(a)
            x = rocspx.solve(a, b, method="cg", preconditioner=factor.H @ factor).x
            assert_allclose(host @ x, b, atol=1e-7)

    def test_a_numpy_integer_names_the_same_device(self):
        inverse = rocspx.Matrix(scipy.sparse.identity(4), device=np.int64(0))
        x = rocspx.solve(laplacian(2), np.ones(4), preconditioner=inverse).x
        assert_allclose(x, 0.5)

    def test_jacobi_is_the_inverse_diagonal(self):
        assert_array_equal(rocspx.jacobi(laplacian(3)).to_scipy().toarray(), np.eye(9) / 4)

    def test_mistakes_are_named(self):
        with self.assertRaisesRegex(ValueError, "use one of bicgstab, cg, gmres"):
            rocspx.solve(laplacian(2), np.ones(4), method="minres")
        with self.assertRaisesRegex(rocspx.Error, "not positive definite"):
            rocspx.fsai(-laplacian(2))
        with self.assertRaisesRegex(ValueError, "as it is stored"):
            rocspx.spai(rocspx.Matrix(laplacian(2)).T)
        with self.assertRaisesRegex(ValueError, "eps is 0"):
            rocspx.spai(laplacian(2), eps=0)
        with self.assertRaisesRegex(ValueError, "need eps"):
            rocspx.spai(laplacian(2), max_steps=3)
        with self.assertRaisesRegex(TypeError, "a tuple is not a sparse matrix"):
            rocspx.solve(laplacian(2), np.ones(4), preconditioner=rocspx.spai(laplacian(2)))
