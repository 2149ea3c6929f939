"""Triangular solves, ILU(0) and IC(0)."""

import pickle
import unittest
from importlib import import_module
from importlib.util import find_spec

import numpy as np
import rocspx
import scipy.sparse

DTYPES = (np.float32, np.float64, np.complex64, np.complex128)


def dominant(dtype, n=30, hermitian=False):
    random = np.random.default_rng(5)
    dense = random.uniform(-1, 1, (n, n)) + 1j * random.uniform(-1, 1, (n, n))
    dense = (dense if np.dtype(dtype).kind == "c" else dense.real) * (random.random((n, n)) < 0.2)
    if hermitian:
        dense = dense + dense.conj().T
    return (dense + np.diag(1 + np.abs(dense).sum(axis=1))).astype(dtype)


def plain_ilu(dense):
    """L - I + U."""
    stored = (dense != 0) | np.eye(len(dense), dtype=bool)
    factors = dense.astype(np.complex128)
    for i, k in zip(*np.nonzero(np.tril(stored, -1)), strict=True):
        factors[i, k] /= factors[k, k]
        factors[i, k + 1 :] -= factors[i, k] * factors[k, k + 1 :] * stored[i, k + 1 :]
    return factors


def product_of(factors):
    return (np.tril(factors, -1) + np.eye(len(factors))) @ np.triu(factors)


def sparse(dense):
    return scipy.sparse.csr_array(dense)


class InverseCase(unittest.TestCase):
    def assert_inverts(self, operator, dense, shape=()):
        b = np.random.default_rng(1).uniform(1, 2, (len(dense), *shape)).astype(operator.dtype)
        x = operator @ b
        self.assertEqual(x.dtype, operator.dtype)
        np.testing.assert_allclose(dense @ x, b, rtol=100 * np.finfo(x.dtype).eps)


class Triangular(InverseCase):
    def test_each_triangle_and_dtype(self):
        for dtype in DTYPES:
            a = dominant(dtype)
            self.assert_inverts(rocspx.triangular(sparse(a)), np.tril(a))
            self.assert_inverts(rocspx.triangular(sparse(a), lower=False), np.triu(a), (3,))
            unit = rocspx.triangular(sparse(a / 8), unit_diagonal=True)
            self.assert_inverts(unit, np.tril(a / 8, -1) + np.eye(len(a)))

    def test_transposes_and_pickles(self):
        a = np.tril(dominant(np.complex128))
        t = rocspx.triangular(sparse(a))
        for operator, dense in ((t.T, a.T), (t.H, a.conj().T), (t.H.H, a), (t.T.H, a.conj())):
            self.assert_inverts(operator, dense)
        self.assert_inverts(pickle.loads(pickle.dumps(t.H)), a.conj().T)

    def test_the_triangle_of_a_transpose(self):
        for dtype in (np.float64, np.complex128):
            a = dominant(dtype)
            matrix = rocspx.Matrix(sparse(a))
            self.assert_inverts(rocspx.triangular(matrix.T), np.tril(a.T))
            self.assert_inverts(rocspx.triangular(matrix.H, lower=False), np.triu(a.conj().T))

    @unittest.skipUnless(find_spec("torch"), "torch is not installed")
    def test_gradients_flow_to_b(self):
        torch = import_module("torch")
        real, complex_ = (sparse(dominant(dtype, n=8)) for dtype in (np.float64, np.complex128))
        for inverse, shape in (
            (rocspx.triangular(real), (8,)),
            (rocspx.triangular(complex_, lower=False).T, (8, 2)),
            (rocspx.ilu(complex_, ordering="multicolour"), (8,)),
        ):
            b = torch.tensor(np.ones(shape, inverse.dtype), requires_grad=True)
            self.assertTrue(
                torch.autograd.gradcheck(
                    lambda b, m=inverse: torch.as_tensor(m @ b), b, fast_mode=True
                )
            )

    def test_a_real_matrix_takes_complex_vectors(self):
        a, b = np.tril(dominant(np.float64)), np.arange(30) * (1 + 2j) + 1
        np.testing.assert_allclose(a @ (rocspx.triangular(sparse(a)) @ b), b)

    def test_the_nan_with_all_bits_set_is_only_a_nan(self):
        """Those bits also mark a result that is still to come."""
        for dtype in DTYPES:
            a, b = sparse(np.eye(3, dtype=dtype) + np.eye(3, k=-2, dtype=dtype)), np.ones(3, dtype)
            b[:1].view(np.uint8)[:] = 0xFF
            for inverse in (rocspx.triangular(a, unit_diagonal=True), rocspx.ilu(a)):
                np.testing.assert_array_equal(np.isnan(inverse @ b), [True, False, True])
            a.data[:1] = b[:1]
            for make in (rocspx.ilu, rocspx.ic):
                with self.assertRaisesRegex(rocspx.Error, "row 0 of the factors"):
                    make(a)

    def test_refusals(self):
        with self.assertRaisesRegex(rocspx.Error, "row 1, counted from 0, has zero"):
            rocspx.triangular(sparse(np.diag([1.0, 0, 0])))
        with self.assertRaisesRegex(rocspx.Error, "not square"):
            rocspx.triangular(sparse(np.ones((2, 3))))
        with self.assertRaisesRegex(TypeError, "is a pattern"):
            rocspx.triangular(rocspx.Matrix(sparse(np.eye(2)), pattern=True))
        with self.assertRaisesRegex(TypeError, "lower is 'U'"):
            rocspx.triangular(sparse(np.eye(2)), lower="U")
        with self.assertRaisesRegex(ValueError, "its own copy"):
            rocspx.triangular(sparse(np.eye(2))).refresh()


class IncompleteFactors(InverseCase):
    def test_the_factors_are_those_of_plain_elimination(self):
        for make in (rocspx.ilu, rocspx.ic):
            for ordering in ("natural", "multicolour"):
                a = dominant(np.complex128, hermitian=make is rocspx.ic)
                m = make(sparse(a), ordering=ordering, shift=0.5, relative_shift=0.25)
                factors, order = m.factors()
                shifted = a + np.diag(0.5 + 0.25 * np.diag(a))
                expected = plain_ilu(shifted[order][:, order])
                np.testing.assert_allclose(factors.to_scipy().toarray(), expected, atol=1e-13)
                ranks = np.argsort(order)
                whole = product_of(expected)[ranks][:, ranks]
                self.assert_inverts(m, whole)
                self.assert_inverts(pickle.loads(pickle.dumps(m.T)), whole.T, (2,))

    def test_they_precondition(self):
        line = scipy.sparse.diags([-1.0, 2.0, -1.0], [-1, 0, 1], (12, 12))
        a, b = scipy.sparse.kronsum(line, line).tocsr(), np.arange(144.0)
        for make, method in ((rocspx.ic, "cg"), (rocspx.ilu, "bicgstab")):
            solution = rocspx.solve(a, b, method=method, preconditioner=make(a))
            self.assertLess(solution.iterations, rocspx.solve(a, b, method=method).iterations / 2)

    def test_a_failed_pivot_names_its_row_and_a_shift_cures_it(self):
        a = sparse(np.array([[1.0, 2], [2, 4]]))
        with self.assertRaisesRegex(rocspx.Error, "row 1, .* zero pivot; set shift"):
            rocspx.ilu(a)
        with self.assertRaisesRegex(rocspx.Error, "row 1, .* not positive"):
            rocspx.ic(a)
        self.assert_inverts(rocspx.ic(a, shift=1), np.array([[2, 2], [2, 5]]))
        with self.assertRaisesRegex(ValueError, "use one of natural, multicolour"):
            rocspx.ilu(a, ordering="red")


class NewValues(InverseCase):
    def test_an_update_reaches_the_same_plans(self):
        a = dominant(np.float64, hermitian=True)
        matrix = rocspx.Matrix(sparse(a))
        lower, ilu, ic = (make(matrix) for make in (rocspx.triangular, rocspx.ilu, rocspx.ic))
        doubled, plan = 2 * ilu.T, ilu._forward_plan()
        for _ in range(2):
            a = a + np.diag(np.arange(30))
            matrix.update(sparse(a))
            whole = product_of(plain_ilu(a))
            self.assert_inverts(lower, np.tril(a))
            self.assert_inverts(ilu, whole)
            self.assert_inverts(doubled, whole.T / 2)
            ic.refresh()
            self.assert_inverts(ic, whole)
        self.assertIs(ilu._forward_plan(), plan)

    def test_a_pivot_that_an_update_spoils_fails_each_use_and_nothing_else(self):
        good, singular = np.array([[1.0, 2], [2, 5]]), np.array([[1.0, 2], [2, 4]])
        matrix = rocspx.Matrix(sparse(good))
        ilu, lower = rocspx.ilu(matrix), rocspx.triangular(matrix)
        doubled = 2 * ilu
        for _ in range(2):
            self.assert_inverts(doubled, good / 2)
            matrix.update(sparse(singular))
            np.testing.assert_array_equal(matrix @ np.ones(2), [3, 6])
            self.assert_inverts(lower, np.tril(singular))
            for operator in (ilu, ilu, doubled):
                with self.assertRaisesRegex(rocspx.Error, "row 1, .* zero pivot"):
                    operator @ np.ones(2)
            matrix.update(sparse(good))
