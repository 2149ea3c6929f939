"""The flags of compressed plans, and the generators whose values repeat, against SciPy."""

import itertools

from bench_case import BenchCase, needs_scipy, scipy

if scipy is not None:
    import numpy as np
    from numpy.testing import assert_allclose, assert_array_equal
    from scipy.io import mmread, mmwrite

HEADER = "%%MatrixMarket matrix coordinate"


class MatrixCase(BenchCase):
    def dense(self, *source):
        """The matrix that these flags give."""
        path = self.folder / "given.mtx"
        self.lines("-f", "info", "--out", path, *source)
        return mmread(str(path)).toarray()

    def file(self, text):
        path = self.folder / "a.mtx"
        path.write_text(f"{HEADER} {text}")
        return "--mtx", path


class Plans(MatrixCase):
    def product(self, flags):
        (line,) = self.lines(*flags.split())
        return line

    def test_a_compressed_stencil_is_smaller_than_a_packed_one(self):
        packed = self.product("--gen hpcg:16 --plan packed")
        compressed = self.product("--gen hpcg:16 --plan compressed")
        self.assertEqual(compressed["plan"], "compressed")
        self.assertLess(compressed["plan_bytes"], packed["plan_bytes"] / 2)

    def test_the_flags_combine_in_each_precision(self):
        flags = "--gen diffusion:4 -r sdcz --transposeA C --tune --stored s --free-source --plan"
        for kind in ("packed", "compressed"):
            lines = self.lines(*flags.split(), kind)
            found = [(line["plan"], line["tuned"], line["stored_single"]) for line in lines]
            self.assertEqual(found, 4 * [(kind, True, True)])

    def test_a_freed_source_has_no_refresh(self):
        for kind in ("packed", "compressed"):
            flags = f"--gen aniso:4 --plan {kind}"
            self.assertIn("refresh_us", self.product(flags))
            self.assertNotIn("refresh_us", self.product(f"{flags} --free-source"))

    def test_stored_values_take_four_bytes(self):
        flags = "--gen uniform:500 --plan packed --algorithm csr_copy"
        double, single = self.product(flags), self.product(f"{flags} --stored s")
        saved = double["plan_bytes"] - single["plan_bytes"]
        self.assertAlmostEqual(saved / double["nnz"], 4, delta=0.2)

    @needs_scipy
    def test_stored_values_are_rounded_and_sums_are_not(self):
        x_path, y_path = self.folder / "x.mtx", self.folder / "y.mtx"
        source, x = ("--gen", "diffusion:3"), np.random.default_rng(1).random((27, 1))
        mmwrite(str(x_path), x, precision=17)
        self.lines(*source, "--plan", "packed", "--stored", "s", "--x", x_path, "--out", y_path)
        rounded = self.dense(*source).astype(np.float32)
        assert_allclose(mmread(str(y_path)), rounded @ x, rtol=0, atol=1e-14)

    def test_a_value_that_overflows_names_its_row(self):
        source = self.file("real general\n2 2 2\n1 1 1\n2 2 1e300\n")
        self.assert_refused("row 1", *source, "--plan", "compressed", "--stored", "s")

    def test_a_solve_takes_the_lossless_flags(self):
        flags = "-f solve --gen hpcg:4 --solver cg --precond fsai --plan compressed"
        line = self.product(f"{flags} --tune --free-source")
        self.assertEqual((line["plan"], line["tuned"]), ("compressed", True))
        self.assert_refused("--stored needs --precond amg", *flags.split(), "--stored", "s")

    def test_a_flag_that_would_be_ignored_is_refused(self):
        for text, flags in [
            ("--stored needs --plan", "--stored s"),
            ("--tune needs --plan", "--tune"),
            ("--free-source needs --plan", "--free-source"),
            ("--stored is 'h'", "--plan packed --stored h"),
            ("no effect with --reproducible", "--plan compressed --tune --reproducible"),
            ("--keep-values needs --tile", "--keep-values"),
            ("not bfs", "-f bfs --plan compressed"),
        ]:
            self.assert_refused(text, *flags.split())


@needs_scipy
class KeepValues(MatrixCase):
    def assert_copies_are_multiples(self, source, tiling):
        one, tiled = self.dense(*source), self.dense(*source, *tiling, "--keep-values")
        factors = np.diag(tiled)[:: len(one)] / one[0, 0]
        self.assertEqual(len(set(factors.real.round(9))), 3)
        assert_allclose(tiled, np.kron(np.diag(factors), one), rtol=1e-14)
        self.assertEqual(len(np.unique(tiled[tiled != 0])), 3 * len(np.unique(one[one != 0])))

    def test_each_copy_of_a_file_has_a_factor_of_its_own(self):
        for text in (
            "real general\n2 2 3\n1 1 0.1\n2 1 3\n2 2 0.1\n",
            "complex general\n2 2 3\n1 1 1 2\n2 1 3 -1\n2 2 1 2\n",
            "integer symmetric\n2 2 2\n1 1 7\n2 1 3\n",
            "pattern general\n2 2 3\n1 1\n2 1\n2 2\n",
        ):
            for tiling in (("--tile", "3"), ("--tile-to", "9")):
                with self.subTest(text):
                    self.assert_copies_are_multiples(self.file(text), tiling)

    def test_so_does_each_copy_of_a_generated_matrix(self):
        for name in ("aniso:2", "stencil5:2"):
            with self.subTest(name):
                self.assert_copies_are_multiples(("--gen", name), ("--tile", "3"))


@needs_scipy
class Generators(MatrixCase):
    def steps(self, side):
        """The distance between each two points along each axis, the slowest first."""
        points = np.array(list(itertools.product(range(side), repeat=3)))
        return np.abs(points[:, None] - points[None, :])

    def test_hpcg(self):
        for side in (1, 2, 4):
            is_near = self.steps(side).max(axis=2) <= 1
            assert_array_equal(self.dense("--gen", f"hpcg:{side}"), 27 * np.eye(side**3) - is_near)

    def test_aniso(self):
        for side in (1, 2, 4):
            steps = self.steps(side)
            couplings = (steps.sum(axis=2) == 1) * (steps @ [-0.01, -1, -1])
            expected = couplings + 4.02 * np.eye(side**3)
            assert_array_equal(self.dense("--gen", f"aniso:{side}"), expected)

    def test_diffusion(self):
        steps = self.steps(5)
        for name, distance in (("diffusion", steps.sum(2)), ("diffusion27", steps.max(2))):
            a = self.dense("--gen", f"{name}:5")
            assert_array_equal(a != 0, distance <= 1)
            assert_array_equal(a, a.T)
            assert_allclose(a.sum(axis=1), 0.001, rtol=0, atol=1e-14)
            couplings = a[np.triu(distance == 1)]
            self.assertEqual(len(np.unique(couplings)), len(couplings))
            self.assertTrue(-1 <= couplings.min() < -0.98 and -0.12 < couplings.max() <= -0.1)
