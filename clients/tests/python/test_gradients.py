"""Gradients in PyTorch, with tensors on the CPU and on the GPU."""

import runpy
import subprocess
import sys
import unittest
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import rocspx
import scipy.sparse
from array_kinds import import_or_skip, random_array

SAMPLE = Path(__file__).resolve().parents[2] / "samples" / "graph_convolution.py"

# Square, and regular when its diagonal is raised.
PATTERN = scipy.sparse.csr_array([[1, 0, 1, 0], [0, 1, 0, 0], [1, 1, 1, 0], [0, 1, 0, 1]])
# The columns of its first row are unsorted and repeat, and its second is empty.
UNTIDY = scipy.sparse.csr_array((np.ones(4), [2, 0, 2, 1], [0, 3, 3, 4]), shape=(3, 4))
SYMMETRIC = scipy.sparse.csr_array([[4.0, 1, 0], [1, 5, 2], [0, 2, 6]])
ON_DIAGONAL = PATTERN.tocoo().row == PATTERN.tocoo().col
DTYPES = (np.float64, np.complex128)
EXACT = {"tolerance": 1e-13}


class Gradients:
    def tensor(self, host):
        return self.torch.tensor(host, device=self.device)

    def leaf(self, shape, dtype=np.float64, seed=1):
        return self.tensor(random_array(shape, dtype, seed)).requires_grad_()

    def regular_values(self, dtype):
        values = random_array((PATTERN.nnz,), dtype, seed=3) + 4 * ON_DIAGONAL
        return self.tensor(values).requires_grad_()

    def csr(self, values, pattern=PATTERN):
        indices = map(self.tensor, (pattern.indptr, pattern.indices))
        return self.torch.sparse_csr_tensor(*indices, values, pattern.shape, check_invariants=False)

    def check(self, function, *inputs, twice=False, **options):
        """Products with a transpose add with atomics, so their last bits may vary."""
        autograd = self.torch.autograd
        self.assertTrue(autograd.gradcheck(function, inputs, nondet_tol=1e-10, **options))
        if twice:
            self.assertTrue(
                autograd.gradgradcheck(function, inputs, nondet_tol=1e-10, fast_mode=True)
            )

    def assert_close(self, actual, expected):
        self.torch.testing.assert_close(actual, expected)

    def test_to_the_vectors(self):
        for dtype in DTYPES:
            a = rocspx.Matrix(UNTIDY, values=random_array((4,), dtype))
            self.check(a.__matmul__, self.leaf((4,), dtype), twice=True)
            self.check(lambda y, a=a: y @ a, self.leaf((2, 3), dtype))
        self.check(rocspx.Matrix(UNTIDY, pattern=True).matvec, self.leaf((4, 2), complex))

    def test_to_the_values_of_each_operation(self):
        for dtypes in ((float, float), (complex, complex), (float, complex)):
            for turn, length in ((lambda a: a, 4), (lambda a: a.T, 3), (lambda a: a.H, 3)):

                def product(values, x, turn=turn):
                    return turn(rocspx.Matrix(UNTIDY, values=values)) @ x

                inputs = self.leaf((4,), dtypes[0], seed=2), self.leaf((length, 2), dtypes[1])
                self.check(product, *inputs, twice=True)

    def test_to_the_values_that_a_csr_tensor_is_made_of(self):
        def product(values, x):
            return rocspx.Matrix(self.csr(values)) @ x

        self.check(product, self.regular_values(float), self.leaf((4, 2)))

    def test_to_a_csr_tensor(self):
        for dtype in DTYPES:
            source = self.csr(self.regular_values(dtype).detach()).requires_grad_()
            inputs = source, self.leaf((4,), dtype)
            self.check(lambda a, x: rocspx.Matrix(a) @ x, *inputs, masked=True)
            self.check(lambda a, b: rocspx.solve(a, b, **EXACT).x, *inputs, masked=True)

    def test_to_a_csr_tensor_in_step_after_step(self):
        for dtype in DTYPES:
            source = self.csr(self.regular_values(dtype).detach()).requires_grad_()
            a, x = rocspx.Matrix(source, packed=True), self.leaf((4, 2), dtype).detach()
            with self.torch.inference_mode():
                a @ x
            for _ in range(2):
                dense = source.detach().to_dense().requires_grad_()
                source.grad = None
                for matrix in (a, dense):
                    (matrix.T @ (matrix @ x)).abs().sum().backward()
                self.assertEqual(source.grad.layout, self.torch.sparse_csr)
                self.assert_close(source.grad.values(), dense.grad[PATTERN.nonzero()])
                source.detach().values().sub_(0.1 * source.grad.values())

    def test_through_sums_and_products_of_operators(self):
        def product(first, second, x):
            a, b = (rocspx.Matrix(PATTERN, values=values) for values in (first, second))
            return ((1 + 2j) * (a.H @ b @ a) - b + 3 * rocspx.identity(4)) @ x

        values = (self.leaf((PATTERN.nnz,), complex, seed) for seed in (2, 3))
        self.check(product, *values, self.leaf((4,), complex))

    def test_through_sddmm(self):
        a = rocspx.Matrix(UNTIDY, pattern=True)
        for dtype, conjugate, alpha in (
            (float, False, 2),
            (complex, False, 2j),
            (complex, True, 2j),
        ):

            def sampled(u, v, values, conjugate=conjugate, alpha=alpha):
                options = {"conjugate": conjugate, "alpha": alpha, "beta": alpha + 1}
                return rocspx.sddmm(a, u, v, values=values, **options)

            self.check(sampled, *(self.leaf(shape, dtype) for shape in ((3, 2), (4, 2), (4,))))

    def test_through_a_solve(self):
        for dtype, method, turn in (
            (float, "bicgstab", lambda a: a),
            (complex, "gmres", lambda a: a),
            (complex, "gmres", lambda a: a.T),
            (complex, "cg", lambda a: a.H @ a + rocspx.identity(4)),
        ):

            def solution(values, b, method=method, turn=turn):
                a = rocspx.Matrix(PATTERN, values=values)
                m = None if method == "cg" else rocspx.jacobi(a)
                return rocspx.solve(turn(a), b, method=method, preconditioner=m, **EXACT).x

            with self.subTest(dtype=dtype, method=method):
                self.check(solution, self.regular_values(dtype), self.leaf((4,), dtype), twice=True)

    def test_a_solve_takes_a_csr_tensor_a_guess_and_progress(self):
        source = self.csr(self.regular_values(complex).detach()).requires_grad_()
        dense, b = source.detach().to_dense().requires_grad_(), self.leaf((4,), complex)
        calls = []
        x, iterations, residual = rocspx.solve(
            source, b, x0=b, progress=lambda *report: calls.append(report), wait_interval=1, **EXACT
        )
        self.assertTrue(iterations > 0 and residual <= 1e-13 and calls)
        calls.clear()
        actual = self.torch.autograd.grad(x.sum().real, (source, b))
        reference = self.torch.linalg.solve(dense, b).sum().real
        expected = self.torch.autograd.grad(reference, (dense, b))
        self.assert_close(actual[0].values(), expected[0][PATTERN.nonzero()])
        self.assert_close(actual[1], expected[1])
        self.assertEqual(calls, [])

    def test_a_sum_sends_back_a_broadcast_gradient(self):
        values, x = self.leaf((4,), np.float32), self.leaf((1, 2), np.float32)
        y = rocspx.Matrix(UNTIDY, values=values) @ x.expand(4, 2)
        y.mul_(2).sum().backward()
        self.assert_close(x.grad, 2 * values.detach().sum().expand(1, 2))
        self.assert_close(values.grad, 2 * x.detach().sum().expand(4))

    def test_a_matrix_follows_its_values(self):
        for stride in (1, 2):
            values = self.leaf((4 * stride,)).detach()[::stride].requires_grad_()
            for options in ({}, {"packed": True}, {"compressed": True}):
                a, ones = rocspx.Matrix(UNTIDY, values=values, **options), self.tensor(np.ones(4))
                stale = (a @ ones).sum()
                with self.torch.no_grad():
                    values += 1
                    np.testing.assert_array_equal(a.to_scipy().data, values.cpu())
                    self.assert_close((a @ ones).sum(), values.sum())
                with self.assertRaisesRegex(RuntimeError, "modified by an inplace operation"):
                    stale.backward()

    def test_values_that_no_longer_fit_are_refused(self):
        values = self.leaf((4,))
        a = rocspx.Matrix(UNTIDY, values=values)
        values.data = values.data[:3]
        with self.assertRaisesRegex(ValueError, "changed its size"):
            a @ self.leaf((4,))
        with self.assertRaisesRegex(TypeError, r"sparse_csr; use its values\(\)"):
            rocspx.Matrix(UNTIDY, values=self.csr(self.regular_values(float)))

    def test_no_gradient_is_dropped_in_silence(self):
        source = self.csr(self.regular_values(float))
        with self.assertRaisesRegex(TypeError, r"sparse_coo; use to_sparse_csr\(\)"):
            rocspx.Matrix(source.detach().to_sparse_coo().requires_grad_())
        with self.assertRaisesRegex(ValueError, "present values of its tensor"):
            rocspx.Matrix(source, packed=True).free_source()
        with self.assertRaisesRegex(TypeError, "alpha requires a gradient"):
            rocspx.sddmm(PATTERN, self.leaf((4,)), self.leaf((4,)), alpha=self.leaf((1,))[0])
        weight, identity = self.leaf((1,))[0], rocspx.identity(4)
        for scale in (lambda: weight * identity, lambda: identity / weight):
            with self.assertRaisesRegex(TypeError, "factor requires a gradient"):
                scale()

    def positive_definite(self):
        """A Matrix, and the values that it tracks."""
        values = self.tensor(SYMMETRIC.data).requires_grad_()
        return rocspx.Matrix(SYMMETRIC, values=values), values

    def test_a_function_with_no_derivative_refuses_the_gradient_of_the_values(self):
        a, _ = self.positive_definite()
        x, single = self.tensor(np.ones(3)), np.eye(3, dtype=np.complex64)
        for name, operator in (
            ("jacobi", rocspx.jacobi(a)),
            ("fsai", rocspx.fsai(a).H),
            ("spai", rocspx.spai(a)[0]),
            ("triangular", rocspx.triangular(a)),
            ("factorisation", rocspx.ilu(a)),
            ("factorisation", rocspx.ic(a)),
            ("factors", rocspx.ilu(a).factors()[0]),
            ("multigrid", rocspx.amg(a)),
            ("spgemm", rocspx.spgemm(SYMMETRIC, a.T)),
            ("spgemm", rocspx.spgemm(a, a, refreshable=True)),
            ("add", rocspx.add(a, single).H.T),
            ("permute", rocspx.permute(a, [2, 0, 1])),
            ("scale", rocspx.scale(a, [1, 2, 3])),
            ("jacobi", a + a @ rocspx.Matrix(rocspx.jacobi(a), packed=True)),
            ("jacobi", rocspx.jacobi(rocspx.add(a, a))),
            ("add", rocspx.ilu(rocspx.add(a, a))),
        ):
            with self.subTest(name):
                y = operator @ x.to(getattr(self.torch, operator.dtype.name))
                np.testing.assert_allclose(y.detach().cpu(), operator @ np.ones(3))
                with self.assertRaisesRegex(NotImplementedError, f"through .*{name}.* detached"):
                    y.abs().sum().backward()

    def test_so_does_any_other_use_of_its_result(self):
        a, _ = self.positive_definite()
        total, x = rocspx.add(a, a), self.tensor(np.ones(3))
        results = [rocspx.solve(total, x).x, rocspx.sddmm(total, x, x, beta=1), x @ total]
        if self.device == "cuda":  # on the CPU it is a NumPy array
            results.append(rocspx.diagonal(a))
        for result in results:
            with self.assertRaisesRegex(NotImplementedError, r"through (add|diagonal)\(\)"):
                result.sum().backward()

    def test_gradients_that_need_no_such_derivative_flow(self):
        (a, values), x = self.positive_definite(), self.leaf((3,))
        with self.torch.no_grad():
            frozen = rocspx.jacobi(a)
        detached = rocspx.jacobi(rocspx.Matrix(a, values=values.detach()))
        expected = self.tensor(1 / SYMMETRIC.diagonal())
        self.assert_close(self.torch.autograd.grad((rocspx.jacobi(a) @ x).sum(), x)[0], expected)
        for m in (frozen, detached):
            x.grad = None
            (m @ x).sum().backward()
            self.assert_close(x.grad, expected)
        self.assertIsNone(values.grad)

    def test_each_preconditioner_leaves_the_gradients_of_a_solve(self):
        (a, values), b = self.positive_definite(), self.leaf((3,))

        def gradients(m, method):
            x = rocspx.solve(a, b, method=method, preconditioner=m, **EXACT).x
            return self.torch.autograd.grad(x.sum(), (values, b))

        expected, g = gradients(None, "cg"), rocspx.fsai(a)
        for m in (rocspx.jacobi(a), g.H @ g, rocspx.ic(a), rocspx.amg(a)):
            self.assert_close(gradients(m, "cg"), expected)
        for m in (rocspx.spai(a)[0], rocspx.ilu(a), rocspx.triangular(a), rocspx.spgemm(g.H, g)):
            self.assert_close(gradients(m, "gmres"), expected)

    def test_an_unsymmetric_solve_with_multigrid_has_gradients(self):
        for dtype in (float, complex):

            def solution(values, b):
                a = rocspx.Matrix(PATTERN, values=values)
                m = rocspx.amg(a, near_null=np.ones(4))
                return rocspx.solve(a, b, preconditioner=m, **EXACT).x

            self.check(solution, self.regular_values(dtype), self.leaf((4,), dtype))

    def test_the_sample_trains_as_torch_sparse_does(self):
        sample = runpy.run_path(str(SAMPLE))
        self.assertEqual(sample["main"](self.device), 0)


class OnTheCpu(Gradients, unittest.TestCase):
    device = "cpu"

    def setUp(self):
        if not find_spec("torch"):
            self.skipTest("torch is not installed")
        self.torch = import_module("torch")


class OnTheGpu(Gradients, unittest.TestCase):
    device = "cuda"

    def setUp(self):
        self.torch = import_or_skip("torch")


class WithoutTensors(unittest.TestCase):
    def test_pytorch_is_not_imported(self):
        program = (
            "import sys, rocspx; a = rocspx.Matrix([[2]], pattern=True); a @ [1]; [1] @ a; "
            "rocspx.solve(a, [1]); rocspx.sddmm(a, [1], [1]); "
            "assert not {'torch', 'rocspx._autograd'} & set(sys.modules)"
        )
        subprocess.run([sys.executable, "-B", "-c", program], check=True)
