"""The non-uniform FFT, against the sum that defines it."""

import gc
import pickle
import runpy
import unittest
import weakref
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from unittest import mock

import numpy as np
import rocspx
from array_kinds import CupyKind, NumpyKind, TorchKind, for_each_kind, random_array

SAMPLE = Path(__file__).resolve().parents[2] / "samples" / "radial_mri.py"
SHAPES = ((33,), (12, 7), (5, 8, 6), (1, 2))
TOLERANCES = {np.complex64: (1e-2, 1e-3, 1e-4), np.complex128: (1e-2, 1e-3, 1e-4, 1e-5, 1e-6)}


def random_coordinates(samples, axes, dtype=np.float64):
    return (9 * random_array((samples, axes), seed=5)).astype(np.finfo(dtype).dtype)


def direct_matrix(coordinates, shape):
    modes = np.indices(shape).reshape(len(shape), -1) - np.array(shape)[:, None] // 2
    return np.exp(-1j * (coordinates.astype(np.float64) @ modes))


def assert_within(tolerance, actual, expected):
    assert actual.shape == expected.shape, (actual.shape, expected.shape)
    error = np.linalg.norm(actual - expected) / np.linalg.norm(expected)
    assert error <= tolerance, f"{error} is above {tolerance}"


@for_each_kind((NumpyKind, CupyKind, TorchKind))
class Transforms:
    def make(self, shape, dtype=np.complex128, tolerance=1e-6, samples=90):
        coordinates = random_coordinates(samples, len(shape), dtype)
        nufft = rocspx.Nufft(self.array(coordinates), shape, tolerance)
        return nufft, direct_matrix(coordinates, shape)

    def times(self, operator, host):
        return self.host(operator @ self.array(host))

    def test_both_ways_are_within_the_tolerance(self):
        for shape in SHAPES:
            for dtype, tolerance in ((d, t) for d, each in TOLERANCES.items() for t in each):
                nufft, direct = self.make(shape, dtype, tolerance)
                images, samples = random_array((2, *shape), dtype), random_array((90,), dtype)
                images[1] = 0
                images[1].flat[0] = 1  # the highest mode has the largest error
                forward, adjoint = self.times(nufft, images), self.times(nufft.H, samples)
                self.assertEqual((forward.dtype, adjoint.dtype), (dtype, dtype))
                for actual, image in zip(forward, images, strict=True):
                    assert_within(tolerance, actual, direct @ image.ravel())
                assert_within(tolerance, adjoint, (direct.conj().T @ samples).reshape(shape))

    def test_the_adjoint_is_exact_at_any_tolerance(self):
        nufft, _ = self.make((6, 9), tolerance=1e-1)
        image, samples = random_array((6, 9), np.complex128), random_array((90,), np.complex128)
        forward = np.vdot(samples, self.times(nufft, image))
        self.assertAlmostEqual(np.vdot(self.times(nufft.H, samples), image) / forward, 1, 13)

    def test_real_data_coils_columns_and_transposes(self):
        nufft, direct = self.make((4, 5))
        image, samples = random_array((4, 5), np.float32), random_array((3, 90))
        self.assertEqual(self.times(nufft, image).dtype, np.complex64)
        assert_within(1e-5, self.times(nufft, image), direct @ image.ravel())
        assert_within(1e-6, self.times(nufft.T, samples), (samples @ direct).reshape(3, 4, 5))
        assert_within(1e-6, self.times(nufft.H.T, np.eye(20)), direct.conj())
        assert_within(
            1e-6, self.host(nufft.rmatvec(self.array(samples.T))), (samples @ direct.conj()).T
        )

    def test_compositions_and_solve_flatten_images(self):
        nufft, direct = self.make((4, 5))
        normal = nufft.H @ nufft + 3 * rocspx.identity(20)
        dense = direct.conj().T @ direct + 3 * np.eye(20)
        images = random_array((2, 4, 5), np.complex128)
        flat = images.reshape(2, 20)
        assert_within(1e-5, self.times(nufft.H @ nufft, flat[0]), dense @ flat[0] - 3 * flat[0])
        assert_within(1e-5, self.times(normal, images), flat @ dense.T)
        for b in (flat[0], images[0]):
            solution = rocspx.solve(normal, self.array(b), method="cg")
            assert_within(1e-5, self.host(solution.x), np.linalg.solve(dense, flat[0]))

    def test_compositions_and_solve_take_coils(self):
        nufft, direct = self.make((4, 5))
        samples = random_array((3, 90), np.complex128)
        assert_within(1e-5, self.times(2 * nufft.H, samples), 2 * samples @ direct.conj())
        images = nufft.H @ self.array(samples)
        solution = rocspx.solve(nufft.H @ nufft, images, x0=0 * images, method="cg")
        assert_within(1e-4, self.host(solution.x), np.linalg.pinv(direct) @ samples.T)

    def test_least_squares(self):
        nufft, direct = self.make((4, 5))
        samples = random_array((90,), np.complex128)
        solution = rocspx.solve(nufft, self.array(samples), method="lsmr")
        assert_within(1e-4, self.host(solution.x), np.linalg.pinv(direct) @ samples)

    def test_density_compensation_inverts_radial_sampling(self):
        spokes = np.outer(np.exp(1j * np.pi * np.arange(40) / 40), np.arange(-32, 32) * np.pi / 32)
        coordinates = np.stack([spokes.real.ravel(), spokes.imag.ravel()], axis=1)
        nufft = rocspx.Nufft(self.array(coordinates), (16, 16))
        bump = np.exp(-((np.indices((16, 16)) - 7.0) ** 2).sum(axis=0) / 12)
        weights = nufft.density_compensation()
        assert_within(0.05, self.host(nufft.H @ (weights * (nufft @ self.array(bump)))), bump)

    def test_no_samples_and_no_coils(self):
        nufft, _ = self.make((3, 4), samples=0)
        self.assertEqual(self.times(nufft, np.ones((3, 4))).shape, (0,))
        np.testing.assert_array_equal(self.times(nufft.H, np.ones(0)), np.zeros((3, 4)))
        self.assertEqual(self.times(self.make((3, 4))[0], np.ones((0, 3, 4))).shape, (0, 90))

    def test_it_keeps_its_own_coordinates_and_pickles(self):
        host = random_coordinates(30, 2)
        coordinates, samples = self.array(host.copy()), random_array((30,))
        nufft = rocspx.Nufft(coordinates, (4, 3), reproducible=True)
        coordinates[...] = 0
        expected = (samples @ direct_matrix(host, (4, 3))).reshape(4, 3)
        assert_within(1e-4, self.times(nufft.T, samples), expected)
        np.testing.assert_array_equal(
            self.times(pickle.loads(pickle.dumps(nufft.T)), samples), self.times(nufft.T, samples)
        )


class OnTheHost(unittest.TestCase):
    def test_bad_arguments_are_named(self):
        coordinates = random_coordinates(9, 2)
        for error, text, arguments in (
            (ValueError, r"shape \(2, 9\)", (coordinates.T, (4, 4))),
            (ValueError, r"shape is \(4, 0\)", (coordinates, (4, 0))),
            (TypeError, "shape is 4.5", (coordinates, (4, 4.5))),
            (ValueError, "use 5.4e-07 or more", (coordinates, (4, 4), 1e-9)),
            (TypeError, "complex128", (coordinates + 1j, (4, 4))),
            (rocspx.Error, "sample 1 ", ([0, np.nan, 1], 4)),
        ):
            with self.assertRaisesRegex(error, text):
                rocspx.Nufft(*arguments)
        with self.assertRaisesRegex(ValueError, r"\(4, 3\); use \(3, 4\)"):
            rocspx.Nufft(coordinates, (3, 4)) @ np.ones((4, 3))

    def test_a_failure_inside_a_solve_is_raised_and_nothing_stays_alive(self):
        nufft = rocspx.Nufft(random_coordinates(20, 1), 4)
        normal = nufft.H @ nufft
        failing = mock.patch("numpy.fft.fftn", side_effect=MemoryError("no room"))
        with failing, self.assertRaisesRegex(MemoryError, "no room"):
            rocspx.solve(normal, np.ones(4), method="cg")
        assert_within(1e-7, normal @ rocspx.solve(normal, np.ones(4), method="cg").x, np.ones(4))
        alive = weakref.ref(nufft)
        del nufft, normal, failing
        gc.collect()
        gc.collect()
        self.assertIsNone(alive())

    @unittest.skipUnless(find_spec("finufft"), "finufft is not installed")
    def test_it_agrees_with_finufft(self):
        finufft = import_module("finufft")
        for shape in ((500,), (40, 31), (12, 15, 10)):
            coordinates = random_coordinates(600, len(shape))
            columns = [np.ascontiguousarray(column) for column in coordinates.T]
            image, samples = random_array(shape, np.complex128), random_array((600,), np.complex128)
            forward = getattr(finufft, f"nufft{len(shape)}d2")(*columns, image, eps=1e-12)
            adjoint = getattr(finufft, f"nufft{len(shape)}d1")(*columns, samples, shape, eps=1e-12)
            for dtype, tolerances in TOLERANCES.items():
                for tolerance in tolerances[::2]:
                    nufft = rocspx.Nufft(coordinates, shape, tolerance)
                    assert_within(tolerance, nufft @ image.astype(dtype), forward)
                    assert_within(tolerance, nufft.H @ samples.astype(dtype), adjoint)

    @unittest.skipUnless(find_spec("torch"), "torch is not installed")
    def test_gradients_flow_to_the_data(self):
        torch = import_module("torch")
        on_gpu = torch.cuda.is_available() and "emulator" not in rocspx.device_name()
        nufft = rocspx.Nufft(random_coordinates(7, 2), (2, 3), reproducible=True)
        normal = nufft.H @ nufft + 5 * rocspx.identity(6)
        for function, host in (
            (nufft.__matmul__, random_array((2, 2, 3), np.complex128)),
            (nufft.__matmul__, random_array((2, 3))),
            (nufft.H.__matmul__, random_array((7,), np.complex128)),
            (
                lambda b: rocspx.solve(normal, b, method="cg", tolerance=1e-13).x,
                random_array((2, 3), np.complex128),
            ),
        ):
            data = torch.tensor(host, device="cuda" if on_gpu else "cpu", requires_grad=True)
            self.assertTrue(
                torch.autograd.gradcheck(
                    lambda x, f=function: torch.as_tensor(f(x)), data, fast_mode=True
                )
            )
        with self.assertRaisesRegex(ValueError, "coordinates; detach"):
            rocspx.Nufft(torch.zeros(3, requires_grad=True), 4)

    def test_the_sample_beats_the_compensated_adjoint(self):
        sample = runpy.run_path(str(SAMPLE))
        errors = sample["errors_of"](sample["reconstruct"](24))
        self.assertLess(errors["CG"], 0.8 * errors["Compensated adjoint"])
