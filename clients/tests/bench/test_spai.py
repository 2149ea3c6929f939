"""rocspx-bench -f qr and -f spai, checked against SciPy."""

from bench_case import BenchCase, needs_scipy


class LeastSquares(BenchCase):
    def test_qr_takes_a_shape_and_a_count_in_every_precision(self):
        lines = self.lines("-f", "qr", "--gen", "13x5:9", "--gen", "300x4:2", "-r", "sdcz")
        shapes = [(line["rows"], line["cols"], line["problems"]) for line in lines]
        self.assertEqual(shapes, [(13, 5, 9)] * 4 + [(300, 4, 2)] * 4)
        self.assertEqual(self.lines("-f", "qr")[0]["function"], "qr")

    def test_only_an_adaptive_inverse_has_eps(self):
        (static,) = self.lines("-f", "spai", "--gen", "convdiff:4")
        self.assertNotIn("eps", static)
        self.assertEqual(static["fill"], 1)
        (short,) = self.lines("-f", "spai", "--gen", "convdiff:4", "--eps", "0.01", "--steps", "1")
        self.assertEqual((short["eps"], short["missed"]), (0.01, 64))
        self.assertGreater(min(static["refresh_us"], short["refresh_us"]), 0)

    @needs_scipy
    def test_the_written_inverse_has_the_reported_residual(self):
        import numpy as np
        import scipy.io

        a_path, m_path = str(self.folder / "a.mtx"), str(self.folder / "m.mtx")
        self.lines("-f", "info", "--gen", "stencil5:5", "-r", "z", "--out", a_path)
        (line,) = self.lines("-f", "spai", "--mtx", a_path, "--eps", "0.3", "--out", m_path)
        residual = (scipy.io.mmread(a_path) @ scipy.io.mmread(m_path)).toarray() - np.eye(25)
        self.assertAlmostEqual(np.linalg.norm(residual), line["residual_norm"], places=5)
        self.assertLessEqual(np.linalg.norm(residual, axis=0).max(), 0.3)

    def test_mistakes_are_refused(self):
        for shape in ("stencil5", "13x", "0x5", "13x5:0", "13x5y"):
            self.assert_refused("ROWSxCOLS", "-f", "qr", "--gen", shape)
        for eps in ("0", "-1", "nan", "0,4", ""):
            self.assert_refused("--eps", "-f", "spai", "--eps", eps)
        self.assert_refused("--steps", "-f", "spai", "--steps", "0")
        self.assert_refused("not square", "-f", "spai", "--gen", "nufft2d:8")
