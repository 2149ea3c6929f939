"""Sums, multiples, products and transposes of operators, against the same algebra in NumPy."""

import copy
import gc
import pickle
import unittest
import weakref

import numpy as np
import rocspx
import scipy.sparse
import scipy.sparse.linalg
from array_kinds import DEVICE_KINDS, for_each_kind, random_array, random_matrix
from numpy.testing import assert_allclose, assert_array_equal

DTYPES = (np.float32, np.float64, np.complex64, np.complex128)


def random_expression(random, shape, dtype, depth):
    """An operator, and the dense matrix that it stands for."""

    def part(rows, cols):
        return random_expression(random, (rows, cols), dtype, depth - 1)

    rows, cols = shape
    is_complex = np.dtype(dtype).kind == "c"
    if depth == 0:
        if rows == cols and random.random() < 0.4:
            return rocspx.identity(rows), np.eye(rows)
        leaf_dtype = dtype if random.random() < 0.7 else np.finfo(dtype).dtype
        dense = random_array(shape, leaf_dtype, random.integers(1000)) * (
            random.random(shape) < 0.6
        )
        return rocspx.Matrix(dense, packed=random.random() < 0.3), dense
    kind = random.choice(["+", "-", "*", "@", "T", "H"])
    if kind in "+-":
        (a, dense_a), (b, dense_b) = part(rows, cols), part(rows, cols)
        return (a + b, dense_a + dense_b) if kind == "+" else (a - b, dense_a - dense_b)
    if kind == "*":
        (a, dense), factor = part(rows, cols), complex(0.5, -1) if is_complex else -1.5
        return factor * a, factor * dense
    if kind == "@":
        middle = random.choice([rows, 4])
        (a, dense_a), (b, dense_b) = part(rows, middle), part(middle, cols)
        return a @ b, dense_a @ dense_b
    a, dense = part(cols, rows)
    return (a.T, dense.T) if kind == "T" else (a.H, dense.conj().T)


@for_each_kind()
class Algebra:
    def test_random_expressions(self):
        for seed in range(48):
            random, dtype = np.random.default_rng(seed), DTYPES[seed % 4]
            shape = (5, 5) if seed % 3 else (3, 6)
            operator, dense = random_expression(random, shape, dtype, depth=4)
            self.assertEqual(operator.shape, shape)
            for twin in (operator, pickle.loads(pickle.dumps(operator))):
                for columns in ((), (2,), (5,)):
                    x = random_array((shape[1], *columns), dtype)
                    y = self.host(twin @ self.array(x))
                    self.assertEqual(y.dtype, dtype)
                    assert_allclose(y, dense @ x, rtol=0, atol=500 * np.finfo(dtype).eps)

    def test_the_regularised_normal_equations(self):
        host, y = random_matrix(30, 20, np.complex128), random_array((30,), np.complex128)
        a, dense = rocspx.Matrix(self.matrix(host)), host.toarray()
        normal = a.H @ a + 0.1 * rocspx.identity(20)
        expected = np.linalg.solve(dense.conj().T @ dense + 0.1 * np.eye(20), dense.conj().T @ y)
        for method in ("cg", "bicgstab", "gmres"):
            x = rocspx.solve(normal, a.H @ self.array(y), method=method, tolerance=1e-12).x
            assert_allclose(self.host(x), expected, atol=1e-9)

    def test_a_polynomial_is_a_preconditioner(self):
        host = scipy.sparse.identity(40) + 0.2 * random_matrix(40, 40)
        a, b = rocspx.Matrix(host), random_array((40,))
        rest = rocspx.identity(40) - a
        neumann = rocspx.identity(40) + rest + rest @ rest
        plain = rocspx.solve(a, self.array(b), method="gmres")
        solution = rocspx.solve(a, self.array(b), method="gmres", preconditioner=neumann)
        assert_allclose(host @ self.host(solution.x), b, atol=1e-7)
        self.assertLess(2 * solution.iterations, plain.iterations)

    def test_the_identity_takes_the_dtype_that_it_meets(self):
        for dtype in DTYPES:
            b = np.array([2, 4], dtype)
            for y in (
                rocspx.identity(2) / 2 @ self.array(b),
                rocspx.solve(2 * rocspx.identity(2), self.array(b)).x,
            ):
                assert_allclose(self.host(y), [1, 2], rtol=1e-6)
                self.assertEqual(self.host(y).dtype, dtype)

    def test_empty_shapes(self):
        wide = rocspx.Matrix(np.zeros((0, 3)))
        assert_array_equal(
            self.host((wide.T @ wide + rocspx.identity(3)) @ self.array(np.ones(3))), np.ones(3)
        )
        nothing = 2 * rocspx.identity(0) + wide @ wide.T
        self.assertEqual(self.host(nothing @ self.array(np.ones(0))).shape, (0,))
        self.assertEqual(self.host(-wide.T @ wide @ self.array(np.ones((3, 0)))).shape, (3, 0))


@for_each_kind(DEVICE_KINDS)
class Borrowed:
    def test_a_refresh_reaches_every_part(self):
        sources = [self.matrix(scipy.sparse.csr_array([[value]])) for value in (1.0, 2.0)]
        a, b = (rocspx.Matrix(source, packed=True) for source in sources)
        total = a + b.T @ b + rocspx.Matrix([[100.0]])
        self.assertEqual(total @ [1], 105)
        for source in sources:
            values = source.values() if hasattr(source, "values") else source.data
            values[...] = self.array(np.array([3.0]))
        total.refresh()
        self.assertEqual(total @ [1], 112)

    def test_a_conjugate_that_would_go_stale_is_refused(self):
        a = rocspx.Matrix(self.matrix(scipy.sparse.csr_array([[1j]])))
        with self.assertRaisesRegex(NotImplementedError, "deepcopy"):
            _ = a.H.T
        self.assertEqual(copy.deepcopy(a).H.T @ [1], -1j)


class Habits(unittest.TestCase):
    def test_any_number_scales_and_keeps_the_precision(self):
        a = rocspx.Matrix(np.float32([[2]]))
        for factor in (3, 3.0, np.float64(3), np.uint8(3), np.longdouble(3), np.array(3.0)):
            for scaled in (factor * a, a * factor, -a / factor * -9):
                self.assertEqual((scaled @ [1], scaled.dtype), (6, np.float32))
        rotated = np.complex128(1j) * a
        self.assertEqual((rotated @ [1], rotated.H @ [1], rotated.dtype), (2j, -2j, np.complex64))

    def test_a_conjugate_follows_an_update(self):
        host, x = random_matrix(6, 6, np.complex128) + 4 * scipy.sparse.identity(6), np.arange(6)

        def conjugates(a):
            """Some are made from a matrix that nothing else keeps."""
            inverses = rocspx.jacobi(a).H.T, rocspx.ilu(a).H.T, rocspx.jacobi(a.H.T)
            return a.H.T, a.H.T.H.T, (a.H @ a).T, *inverses, rocspx.jacobi(rocspx.jacobi(a))

        for options in ({}, {"packed": True}, {"compressed": True}):
            a = rocspx.Matrix(host, **options)
            kept, both = conjugates(a), a.T + a.H
            for factor in (1, 2j, -3):
                a.update(factor * host)
                fresh = rocspx.Matrix(factor * host)
                for operator, expected in zip(kept, conjugates(fresh), strict=True):
                    assert_allclose(operator @ x, expected @ x, atol=1e-11)
                assert_allclose(x @ both, 2 * (factor * host).real @ x, atol=1e-12)

    def test_a_conjugate_does_not_keep_a_freed_source(self):
        a = rocspx.Matrix([[1j]], packed=True)
        source, conjugate = weakref.ref(a._stored("a test")), a.H.T
        a.free_source()
        self.assertIsNone(source())
        self.assertEqual(conjugate @ [1], -1j)

    def test_a_long_sum_does_not_nest(self):
        self.assertEqual(sum([rocspx.Matrix([[1.0]])] * 1100) @ [1], 1100)

    def test_a_long_product_does_not_nest(self):
        shear = rocspx.Matrix([[1.0, 1.0], [0.0, 1.0]])
        power = shear
        for _ in range(1099):
            power = power @ shear
        assert_array_equal(power @ [0, 1], [1100, 1])
        assert_array_equal((2 * power.T) @ [1, 0], [2, 2200])

    def test_a_composition_is_as_it_was(self):
        single, double = rocspx.Matrix(np.float32([[2, 1]])), rocspx.Matrix([[3.0], [4.0]])
        product = single @ double
        self.assertEqual(product, rocspx.Composition(outer=single, inner=double))
        self.assertEqual((product.outer, product.inner, product @ [1]), (single, double, 10))

    def test_scipys_solvers_take_any_operator(self):
        host, b = random_matrix(20, 20, np.complex128), random_array((20,), np.complex128)
        shifted = rocspx.Matrix(host).T + 3j * rocspx.identity(20)
        x = scipy.sparse.linalg.lsqr(shifted.linear_operator(), b, atol=1e-12, btol=1e-12)[0]
        assert_allclose(host.T @ x + 3j * x, b, atol=1e-9)

    def test_a_rounded_weight_counts_in_the_residual(self):
        operator = rocspx.Matrix(np.float32([[0]])) + (1 + 1e-9) * rocspx.identity(1)
        with self.assertRaises(rocspx.SolveError) as caught:
            rocspx.solve(operator, [1.0], tolerance=1e-12)
        assert_allclose(caught.exception.solution.residual, 1e-9, rtol=1e-5)

    def test_an_operator_keeps_its_parts_and_frees_them_at_once(self):
        gc.disable()
        self.addCleanup(gc.enable)
        a = rocspx.Matrix([[2.0]])
        storage, total = weakref.ref(a._storage), a.H @ a + a
        del a
        self.assertEqual((total @ [1], total.H @ [1]), (6, 6))
        del total
        self.assertIsNone(storage())

    def test_a_misuse_is_named(self):
        a = rocspx.Matrix(np.eye(2))
        for misuse, error, message in (
            (lambda: a + rocspx.identity(3), ValueError, r"\(2, 2\) and \(3, 3\) do not add"),
            (lambda: a + 1, TypeError, "rocspx.identity"),
            (lambda: 1.5 - a, TypeError, "rocspx.identity"),
            (lambda: np.eye(2) + a, TypeError, "rocspx.Matrix"),
            (lambda: a - scipy.sparse.identity(2), TypeError, "rocspx.Matrix"),
            (lambda: a * a, TypeError, "@ gives a product"),
            (lambda: a * np.ones(2), TypeError, "@ gives a product"),
            (lambda: a + rocspx.Matrix(np.eye(2, dtype="f")), TypeError, "single and double"),
            (lambda: rocspx.identity(-1), ValueError, "n is -1"),
            (lambda: rocspx.identity(2.5), TypeError, "n is 2.5"),
            (lambda: rocspx.spai(a + a), TypeError, "never formed"),
            (lambda: rocspx.bfs(a @ a, 0), TypeError, "never formed"),
            (lambda: (a + a) @ np.ones(3), rocspx.Error, "x.rows is 3"),
            (lambda: (a + a).refresh(), ValueError, "own copy"),
        ):
            with self.subTest(message=message), self.assertRaisesRegex(error, message):
                misuse()
