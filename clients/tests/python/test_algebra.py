"""Explicit products and sums, the small tools, and new values for a Matrix, against SciPy."""

import gc
import pickle
import unittest

import numpy as np
import rocspx
import scipy.sparse
from array_kinds import DTYPES, assert_close, for_each_kind, random_array, random_matrix
from numpy.testing import assert_array_equal


def assert_holds(matrix, expected):
    assert_close(matrix.to_scipy().toarray(), expected.toarray())


def assembly(seed, dtype=np.float64):
    """COO with repeats, and the same entries for every seed."""
    rows, cols = np.random.default_rng(0).integers(0, 12, (2, 90))
    return scipy.sparse.coo_array((random_array((90,), dtype, seed), (rows, cols)), shape=(12, 12))


@for_each_kind()
class Algebra:
    def test_products_and_sums_in_each_dtype(self):
        for dtype in DTYPES:
            left, right = random_matrix(14, 11, dtype), random_matrix(14, 11, dtype, seed=1)
            a, b = rocspx.Matrix(self.matrix(left)), rocspx.Matrix(self.matrix(right))
            assert_holds(rocspx.spgemm(a.H, self.matrix(right)), left.conj().T @ right)
            assert_holds(rocspx.spgemm(a, b.T), left @ right.T)
            assert_holds(rocspx.add(a, b, alpha=2, beta=-0.5), 2 * left - 0.5 * right)

    def test_tools(self):
        host = scipy.sparse.csr_array(assembly(1, np.complex128))
        a, dense = rocspx.Matrix(self.matrix(host)), host.toarray()
        assert_close(self.host(rocspx.diagonal(a)), dense.diagonal())
        order = np.random.default_rng(2).permutation(12)
        assert_holds(rocspx.permute(a, self.array(order)), host[order][:, order])
        rows, cols = rocspx.equilibrate(a)
        scaled = rocspx.scale(a, rows, cols).to_scipy().toarray()
        assert_array_equal(scaled, self.host(rows)[:, None] * dense * self.host(cols))
        for axis in (0, 1):
            largest = abs(scaled).max(axis)
            self.assertTrue(((largest >= 0.5) & (largest < 2)).all())


class AlgebraOnTheHost(unittest.TestCase):
    def test_dtypes_promote_and_a_pattern_counts_as_ones(self):
        single, double = random_matrix(9, 9, np.float32), random_matrix(9, 9, np.complex128, 1)
        assert_holds(rocspx.spgemm(single, double), single @ double)
        assert_holds(rocspx.add(single, single, beta=1j), single * np.complex64(1 + 1j))
        pattern, ones = rocspx.Matrix(single, pattern=True), (single != 0).astype(float)
        assert_holds(rocspx.spgemm(pattern, pattern), ones @ ones)
        assert_close(rocspx.diagonal(rocspx.Matrix(double).H), double.diagonal().conj())
        with self.assertRaisesRegex(TypeError, "refreshable"):
            rocspx.spgemm(single, double, refreshable=True)

    def test_cancelled_entries_stay_and_empty_matrices_work(self):
        a = random_matrix(9, 7)
        self.assertEqual(rocspx.add(a, a, beta=-1).nnz, a.nnz)
        product = rocspx.spgemm(np.zeros((3, 0)), np.zeros((0, 4)))
        self.assertEqual((product.shape, product.nnz), ((3, 4), 0))

    def test_bad_input(self):
        a = random_matrix(4, 3)
        for call, error, text in (
            (lambda: rocspx.spgemm(a, a), rocspx.Error, "3 columns, but b has 4 rows"),
            (lambda: rocspx.add(a, a, alpha="2"), TypeError, "alpha"),
            (lambda: rocspx.permute(np.eye(2), [0, 0]), rocspx.Error, "repeats"),
            (lambda: rocspx.permute(np.eye(2), [0, 0.5]), ValueError, "order"),
            (lambda: rocspx.scale(a, [1j] * 4), TypeError, "rows"),
        ):
            with self.assertRaisesRegex(error, text):
                call()

    def test_a_refresh_reaches_through_a_chain_of_results(self):
        p, x = random_matrix(12, 5), random_array((5,))
        a, prolong = rocspx.Matrix(assembly(1), packed=True), rocspx.Matrix(p, packed=True)
        symmetric = rocspx.add(a, a.T, refreshable=True)
        half = rocspx.spgemm(symmetric, prolong, refreshable=True)
        coarse = rocspx.spgemm(prolong.H, half, refreshable=True)
        del symmetric, half
        gc.collect()
        for seed in (2, 3):
            a.update(new := assembly(seed))
            coarse.refresh()
            assert_close(coarse @ x, p.T @ ((new + new.T) @ (p @ x)))
        assert_holds(pickle.loads(pickle.dumps(coarse)), coarse.to_scipy())
        with self.assertRaisesRegex(ValueError, "call refresh"):
            coarse.update(coarse.to_scipy())


class Update(unittest.TestCase):
    def test_every_plan_and_composition_follows(self):
        x = random_array((12,), np.complex64)
        for options in ({}, {"packed": True}, {"compressed": True}):
            a = rocspx.Matrix(assembly(0, np.complex64), **options)
            normal, twin = a.H @ a, rocspx.Matrix(a, packed=True)
            for seed, form in enumerate(("coo", "coo", "csr", "csc"), 1):
                new = assembly(seed, np.complex64) / np.float32(4)
                a.update(new.asformat(form))
                assert_close(twin @ x, new @ x)
                assert_close(normal @ x, new.conj().T @ (new @ x))

    def test_each_update_refuses_a_value_that_overflows_the_stored_dtype(self):
        for kind in ("packed", "compressed"):
            for earlier_updates in (0, 1):
                a = rocspx.Matrix(np.eye(2), stored=np.float32, **{kind: True}).prepare()
                for _ in range(earlier_updates):
                    a.update([1, 2])
                    a.prepare()
                with self.assertRaisesRegex(rocspx.Error, "row 1 .* too large"):
                    a.update([1, 1e300])
                for _ in range(2):
                    with self.assertRaisesRegex(rocspx.Error, "row 1 .* too large"):
                        a @ [1, 1]
                a.update([3, 4])
                assert_array_equal(a @ [1, 1], [3, 4])

    def test_readers_that_fail_leave_none_with_old_values(self):
        a = rocspx.Matrix(np.eye(2))
        kinds = ({"packed": True}, {"compressed": True}) * 2
        sound = [rocspx.Matrix(a, **kind) for kind in kinds]
        failing = [rocspx.Matrix(a, stored=np.float32, **kind) for kind in kinds]
        failing += [2 * failing[0], failing[1].T]
        inverse = rocspx.triangular(a)
        a.update([1, 2])
        for reader in sound + failing:
            reader @ [1, 1]
        with self.assertRaisesRegex(rocspx.Error, "row 1 .* too large"):
            a.update([4, 1e300])
        for reader in (a, *sound):
            assert_array_equal(reader @ [1, 1], [4, 1e300])
        assert_array_equal(inverse @ [4, 0], [1, 0])
        for reader in failing:
            with self.assertRaisesRegex(rocspx.Error, "row 1 .* too large"):
                reader @ [1, 1]

    def test_a_refresh_that_fails_leaves_no_part_with_old_values(self):
        a = rocspx.Matrix(np.eye(2))
        total = rocspx.add(a, a, refreshable=True)
        sound = [rocspx.Matrix(total, packed=True).prepare() for _ in range(2)]
        failing = [rocspx.Matrix(total, compressed=True, stored="f4").prepare() for _ in range(2)]
        a.update([4, 1e300])
        with self.assertRaisesRegex(rocspx.Error, "row 1 .* too large"):
            sum(sound + failing).refresh()
        for part in sound:
            assert_array_equal(part @ [1, 1], [8, 2e300])
        for part in failing:
            with self.assertRaisesRegex(rocspx.Error, "row 1 .* too large"):
                part @ [1, 1]

    def test_the_fault_of_an_earlier_call_stops_an_update_before_it_starts(self):
        a, b = (rocspx.Matrix(np.eye(2), packed=True).prepare() for _ in range(2))
        narrow = rocspx.Matrix(rocspx.add(b, b, refreshable=True), packed=True, stored="f4")
        narrow.prepare()
        b.update([1, 1e300])
        narrow.refresh()  # only enqueues
        with self.assertRaisesRegex(rocspx.Error, "failed earlier"):
            a.update([3, 4])
        assert_array_equal(a.to_scipy().data, [1, 1])

    def test_a_vector_or_fewer_entries(self):
        a = rocspx.Matrix(np.array([[1.0, 2], [0, 3]]))
        a.update([4, 5, 6])
        assert_array_equal(a.to_scipy().data, [4, 5, 6])
        a.update(scipy.sparse.identity(2, int))
        assert_array_equal(a.to_scipy().data, [1, 0, 1])

    def test_a_refusal_changes_nothing(self):
        a = rocspx.Matrix(np.array([[1.0, 2], [0, 3]]))
        for source, error, text in (
            (np.ones((2, 2)), ValueError, r"entry at \(1, 0\)"),
            (np.eye(3), ValueError, "shape"),
            ([1, 2], ValueError, r"use \(3,\)"),
            (1j * np.eye(2), TypeError, "real"),
        ):
            with self.assertRaisesRegex(error, text):
                a.update(source)
        assert_array_equal(a.to_scipy().data, [1, 2, 3])
