"""A product with vectors like an earlier one's takes a short cut, which must change nothing."""

import gc
import weakref
from unittest import mock

import numpy as np
import rocspx
from array_kinds import (
    DEVICE_KINDS,
    TorchKind,
    assert_close,
    for_each_kind,
    random_array,
    random_matrix,
)
from rocspx._traits import Traits


@for_each_kind(DEVICE_KINDS)
class Repeats:
    def test_each_product_has_its_own_vectors_and_result(self):
        host = random_matrix(9, 8)
        a, xs = rocspx.Matrix(host), [random_array((8, 3), seed=seed) for seed in range(4)]
        arrays = [self.array(x) for x in xs]
        with mock.patch.object(Traits, "take", autospec=True, side_effect=Traits.take) as checks:
            results = [a @ array for array in arrays]
        self.assertEqual(checks.call_count, 1)
        for x, result in zip(xs, results, strict=True):
            assert_close(self.host(result), host @ x)

    def test_operations_strides_and_dtypes_are_told_apart(self):
        host = random_matrix(8, 8, np.complex64)
        a = rocspx.Matrix(host)
        cuts = np.s_[:8, :8], np.s_[8:, 8:], np.s_[::2, :8], np.s_[:8, 1], np.s_[1, :8]
        for seed, dtype in enumerate(2 * (np.complex64, np.complex128)):
            x = random_array((16, 16), dtype, seed)
            array = self.array(x)
            for ours, theirs in (a, host), (a.T, host.T), (a.H, host.conj().T):
                for cut in cuts:
                    assert_close(self.host(ours @ array[cut]), theirs @ x[cut])
                    assert_close(self.host(ours @ array.T[cut]), theirs @ x.T[cut])

    def test_broadcast_vectors_are_copied_each_time(self):
        host = random_matrix(9, 8)
        a = rocspx.Matrix(host)
        for seed in range(3):
            x = random_array((1, 3), seed=seed)
            product = a @ self.broadcast(self.array(x), (8, 3))
            assert_close(self.host(product), host @ np.broadcast_to(x, (8, 3)))

    def test_a_wrong_length_is_refused_each_time(self):
        a = rocspx.Matrix(random_matrix(9, 8))
        for _ in range(2):
            a @ self.array(np.ones(8))
            with self.assertRaisesRegex(rocspx.Error, "7"):
                a @ self.array(np.ones(7))

    def test_they_take_new_values(self):
        host, x = random_matrix(9, 8), random_array((8,))
        a, array = rocspx.Matrix(host, packed=True), self.array(x)
        for factor in range(1, 4):
            assert_close(self.host(a @ array), factor * host @ x)
            a.update((factor + 1) * host)

    def test_they_keep_no_plan_that_was_freed(self):
        host, x = random_matrix(9, 8), random_array((8,))
        for free in rocspx.Matrix.free_plans, rocspx.Matrix.free_source:
            a = rocspx.Matrix(self.matrix(host), packed=True)
            a @ self.array(x)
            (plan,) = (weakref.ref(plan.handle) for plan in a._storage._plans.values())
            free(a)
            self.assertIsNone(plan())
            assert_close(self.host(a @ self.array(x)), host @ x)

    def test_they_keep_no_array_alive(self):
        a, x = rocspx.Matrix(random_matrix(9, 8)), self.array(np.ones(8))
        references = [weakref.ref(array) for array in (x, a @ x, a @ x)]
        del x
        gc.collect()
        self.assertEqual([reference() for reference in references], [None] * 3)


@for_each_kind((TorchKind,))
class Tensors:
    def test_lazy_conjugates_and_gradients_are_told_apart(self):
        host, x = random_matrix(9, 8), random_array((8,), np.complex128)
        a, tensor = rocspx.Matrix(host), self.array(x)
        for _ in range(2):
            assert_close(self.host(a @ tensor), host @ x)
            assert_close(self.host(a @ tensor.conj()), host @ x.conj())
            assert_close(self.host(a @ tensor.imag), host @ x.imag)
            assert_close(self.host(a @ tensor.conj().imag), host @ -x.imag)
            self.assertTrue((a @ tensor.clone().requires_grad_()).requires_grad)
