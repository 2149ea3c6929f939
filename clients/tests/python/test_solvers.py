import subprocess
import sys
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

    def test_x_has_the_shape_of_b(self):
        a, b = rocspx.Matrix(laplacian(2)), np.ones(4)
        for shape in ((4,), (4, 1)):
            for guess in ((4,), (4, 1), (1, 4)):
                x0 = self.array(np.full(guess, 0.5))
                x, iterations, _ = rocspx.solve(a, self.array(b.reshape(shape)), x0=x0)
                self.assertEqual((self.host(x).shape, iterations), (shape, 0))
        with self.assertRaisesRegex(ValueError, r"x0 has shape \(2, 2\); use \(4,\)"):
            rocspx.solve(a, self.array(b), x0=self.array(np.ones((2, 2))))


def true_residual(host, b, x):
    host, b, x = (array.astype(np.clongdouble) for array in (host, np.asarray(b), x))
    return float(np.linalg.norm(b - host @ x) / np.linalg.norm(b))


class NarrowedB(unittest.TestCase):
    def test_a_tolerance_that_rounding_misses_is_a_failure(self):
        single, double = np.eye(3, dtype=np.float32), np.eye(3)
        for host, b, tolerance in (
            (single, [0.1, 0.2, 0.3], 1e-12),
            (single, [0.1j, 0.2, 0.3], 1e-12),
            (single, [16777217, 1, 1], 1e-12),
            (single, np.int32([16777217, 1, 1]), 1e-12),
            (3 * single, np.ones(3), 1e-12),
            (single, np.full(3, 1e-60), 0),
            (single, np.full(3, 1e-300), 0),
            (double, np.ones(3, np.longdouble) / 3, 1e-18),
            (double, [2**53 + 1, 1, 1], 1e-18),
        ):
            with self.subTest(b=b), self.assertRaisesRegex(rocspx.SolveError, "rounded") as caught:
                rocspx.solve(host, b, tolerance=tolerance)
            x, _, residual = caught.exception.solution
            assert_allclose(residual, true_residual(host, b, x), rtol=1e-3)

    def test_success_and_the_residual_are_true_of_the_callers_b(self):
        random, outcomes = np.random.default_rng(5), set()
        for seed in range(30):
            host = (random_matrix(12, 12, seed=seed) + 3 * scipy.sparse.identity(12)).astype("f")
            b, tolerance = random_array((12,), seed=seed), 10 ** random.uniform(-8, -6)
            try:
                x, _, residual = rocspx.solve(host, b, method="gmres", tolerance=tolerance)
                self.assertLessEqual(residual, tolerance)
            except rocspx.SolveError as failure:
                x, _, residual = failure.solution
                self.assertGreater(residual, tolerance)
                self.assertLess(tolerance, 3e-7)
            self.assertEqual(x.dtype, np.float32)
            assert_allclose(residual, true_residual(host, b, x), rtol=1e-6)
            outcomes.add(residual <= tolerance)
        self.assertEqual(outcomes, {False, True})

    def test_a_solve_that_rounding_tips_over_goes_on(self):
        b = np.array([1 + 2.0**-25])  # 1 in float32
        guess = np.float32([1 - 2.0**-20])
        solution = rocspx.solve(np.float32([[1]]), b, x0=guess, tolerance=2.0**-20 + 2.0**-27)
        self.assertEqual((solution.x[0], solution.iterations), (1, 1))

    def test_rounding_is_blamed_only_where_it_is_the_cause(self):
        with np.errstate(over="ignore"), self.assertRaisesRegex(rocspx.SolveError, "or range"):
            rocspx.solve(np.float32([[1]]), [1e300])
        with self.assertRaisesRegex(rocspx.SolveError, "max_iterations") as caught:
            rocspx.solve(laplacian(4).astype("f"), random_array((16,)), max_iterations=1)
        self.assertNotIn("rounded", str(caught.exception))

    def test_a_zero_b_is_solved(self):
        self.assertEqual(rocspx.solve(np.float32([[2]]), [0.0]).residual, 0)


class Progress(unittest.TestCase):
    def solve(self, **options):
        a = rocspx.Matrix(laplacian(8), reproducible=True)
        return rocspx.solve(a, random_array((64,)), method="cg", **options)

    def test_it_sees_each_wait_and_changes_no_bit(self):
        seen = []
        solution = self.solve(progress=lambda *so_far: seen.append(so_far), wait_interval=1)
        assert_array_equal(solution.x, self.solve(wait_interval=7).x)
        iterations, residuals = zip(*seen, strict=True)
        self.assertLessEqual(set(range(1, solution.iterations)), set(iterations))
        self.assertLess(residuals[-1], 1e-6 * residuals[0])

    def test_it_can_stop_the_solve(self):
        with self.assertRaises(rocspx.SolveError) as caught:
            self.solve(progress=lambda done, _: np.int64(done) >= 3, wait_interval=1)
        self.assertEqual(caught.exception.status, "ROCSPX_STOPPED")
        self.assertEqual(caught.exception.solution.iterations, 3)

    def test_its_exception_reaches_the_caller(self):
        with self.assertRaises(ZeroDivisionError):
            self.solve(progress=lambda *_: 1 / 0)
        with self.assertRaisesRegex(TypeError, "progress is True; use a function"):
            self.solve(progress=True)

    def test_an_interrupt_between_its_calls_stops_the_solve(self):
        program = """
import signal, numpy, rocspx, scipy.sparse
a = scipy.sparse.diags([-1.0, 2.0, -1.0], [-1, 0, 1], shape=(20000, 20000))
signal.signal(signal.SIGALRM, signal.default_int_handler)
def progress(done, _):
    if not signal.getitimer(signal.ITIMER_REAL)[0]:
        signal.setitimer(signal.ITIMER_REAL, 0.001, 100)
try:
    rocspx.solve(a, numpy.ones(20000), method="cg", progress=progress)
except KeyboardInterrupt:
    print("interrupted")
"""
        ran = subprocess.run([sys.executable, "-c", program], capture_output=True, timeout=120)
        self.assertEqual((ran.stdout, ran.stderr), (b"interrupted\n", b""))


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

    def test_an_empty_matrix_has_each_preconditioner(self):
        empty = scipy.sparse.csr_array((0, 0))
        for m in (rocspx.fsai(empty), rocspx.jacobi(empty), rocspx.spai(empty)[0]):
            self.assertEqual(m.to_scipy().shape, (0, 0))
            self.assertEqual(rocspx.solve(empty, [], preconditioner=m.H @ m).x.shape, (0,))

    def test_jacobi_is_the_inverse_diagonal(self):
        assert_array_equal(rocspx.jacobi(laplacian(3)).to_scipy().toarray(), np.eye(9) / 4)

    def test_mistakes_are_named(self):
        with self.assertRaisesRegex(ValueError, "use one of bicgstab, cg, gmres"):
            rocspx.solve(laplacian(2), np.ones(4), method="qmr")
        with self.assertRaisesRegex(rocspx.Error, "not positive definite"):
            rocspx.fsai(-laplacian(2))
        with self.assertRaisesRegex(ValueError, "as it is stored"):
            rocspx.spai(rocspx.Matrix(laplacian(2)).T)
        with self.assertRaisesRegex(rocspx.Error, "single and of double precision"):
            rocspx.solve(laplacian(2).astype("f"), np.ones(4), preconditioner=np.eye(4))
        with self.assertRaisesRegex(ValueError, "eps is 0"):
            rocspx.spai(laplacian(2), eps=0)
        with self.assertRaisesRegex(ValueError, "need eps"):
            rocspx.spai(laplacian(2), max_steps=3)
        with self.assertRaisesRegex(TypeError, "a tuple is not a sparse matrix"):
            rocspx.solve(laplacian(2), np.ones(4), preconditioner=rocspx.spai(laplacian(2)))
        with self.assertRaisesRegex(TypeError, "the preconditioner must be .*: a str is not"):
            rocspx.solve(laplacian(2), np.ones(4), preconditioner="amg")
