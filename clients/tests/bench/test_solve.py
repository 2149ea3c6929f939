"""-f solve and -f fsai, against SciPy."""

import json

from bench_case import BenchCase, needs_scipy, run, scipy

if scipy is not None:
    import numpy
    from scipy.io import mmread, mmwrite


class Solve(BenchCase):
    def solve(self, *arguments):
        (line,) = self.lines("-f", "solve", *arguments)
        return line

    def test_each_solver_takes_each_preconditioner(self):
        for solver in ("cg", "bicgstab", "gmres", "fgmres", "minres"):
            for precond in ("none", "jacobi", "fsai" if solver in ("cg", "minres") else "spai"):
                line = self.solve("--gen", "poisson:3", "--solver", solver, "--precond", precond)
                self.assertEqual((line["solver"], line["precond"]), (solver, precond))
                self.assertLessEqual(line["residual"], 1e-8)
                self.assertGreater(line["setup_us"], 0)
                whole = line["time_us"] * line["iterations"]
                self.assertAlmostEqual(whole / line["solve_us"], 1, places=2)

    def test_the_peak_counts_the_work_vectors_and_the_preconditioner(self):
        problem = ("--gen", "poisson:4", "--rhs", "ones", "--solver")
        plain, with_fsai, gmres = (
            self.solve(*problem, *rest) for rest in (["cg"], ["cg", "--precond", "fsai"], ["gmres"])
        )
        self.assertGreater(plain["total_us"], 0)
        self.assertGreater(plain["peak_bytes"], 6 * 64 * 8)
        self.assertGreater(with_fsai["peak_bytes"], plain["peak_bytes"])
        self.assertGreater(gmres["peak_bytes"], 35 * 64 * 8)

    @needs_scipy
    def test_lsmr_fits_ones_with_a_tall_matrix(self):
        a, x = (str(self.folder / name) for name in ("a.mtx", "x.mtx"))
        tall = numpy.vander(numpy.arange(1.0, 6), 3)[:, :2] * (1 + 1j)
        mmwrite(a, scipy.sparse.coo_matrix(tall))
        self.solve("--mtx", a, "-r", "z", "--solver", "lsmr", "--rhs", "ones", "--out", x)
        fitted = numpy.linalg.lstsq(tall, numpy.ones((5, 1)), rcond=None)[0]
        numpy.testing.assert_allclose(mmread(x), fitted, rtol=1e-5)

    def test_several_right_hand_sides_are_each_verified(self):
        line = self.solve("--gen", "poisson:3", "--vectors", "3", "--plan", "packed")
        self.assertEqual((line["vectors"], line["status"]), (3, "ROCSPX_OK"))

    def test_no_convergence_exits_with_1_even_unverified(self):
        arguments = ("-f", "solve", "--gen", "convdiff:5", "--max-iterations", "2", "-v", "0")
        done = run("--json", *arguments)
        self.assertEqual(done.returncode, 1)
        self.assertIn("max_iterations", done.stderr)
        line = json.loads(done.stdout)
        self.assertEqual((line["status"], line["iterations"]), ("ROCSPX_NOT_CONVERGED", 2))

    def test_bad_input_is_refused(self):
        self.assert_refused("--solver is 'lu'", "-f", "solve", "--solver", "lu")
        self.assert_refused("--precond is 'lu'", "-f", "solve", "--precond", "lu")
        self.assert_refused("--tol is '0'", "-f", "solve", "--tol", "0")
        self.assert_refused("square", "-f", "solve", "--gen", "nufft2d:8")
        self.assert_refused("not positive definite", "-f", "fsai", "--gen", "stencil5:4")

    @needs_scipy
    def test_files_give_b_and_the_guess_and_take_the_solution(self):
        a, b, x = (str(self.folder / name) for name in ("a.mtx", "b.mtx", "x.mtx"))
        self.lines("-f", "info", "--gen", "convdiff:3", "--out", a)
        mmwrite(b, numpy.arange(27.0).reshape(-1, 1) * (1 + 2j))
        problem = ("--mtx", a, "-r", "z", "--rhs", b, "--solver", "gmres", "--restart", "5")
        self.solve(*problem, "--tol", "1e-12", "--out", x)
        numpy.testing.assert_allclose(mmread(a) @ mmread(x), mmread(b), atol=1e-9)
        self.assertEqual(self.solve(*problem, "--x", x)["iterations"], 0)

    def test_success_is_true_of_the_files_b_in_single_precision(self):
        a, b = self.folder / "a.mtx", self.folder / "b.mtx"
        a.write_text("%%MatrixMarket matrix coordinate real general\n2 2 2\n1 1 1\n2 2 1\n")
        problem = ("-f", "solve", "--mtx", str(a), "--rhs", str(b), "-r", "s")
        b.write_text("%%MatrixMarket matrix array real general\n2 1\n0.1\n0.2\n")
        self.assert_refused("use -r d", *problem, "--tol", "1e-12")
        self.assertAlmostEqual(self.lines(*problem)[0]["residual"] / 1.49e-8, 1, places=2)
        b.write_text("%%MatrixMarket matrix array real general\n2 1\n0.5\n0.25\n")
        self.assertEqual(self.lines(*problem, "--tol", "1e-12")[0]["residual"], 0)

    @needs_scipy
    def test_a_full_fsai_inverts_the_cholesky_factor(self):
        a, g = (str(self.folder / name) for name in ("a.mtx", "g.mtx"))
        self.lines("-f", "info", "--gen", "poisson:2", "--out", a)
        (line,) = self.lines("-f", "fsai", "--mtx", a, "--power", "3", "--out", g)
        self.assertGreater(line["refresh_us"], 0)
        cholesky = numpy.linalg.cholesky(mmread(a).toarray())
        numpy.testing.assert_allclose(mmread(g) @ cholesky, numpy.eye(8), atol=1e-14)
