import re

from petsc_case import PRECONDITIONERS, PetscCase

PC = "-pc_type rocspx"
KSP = "-ksp_type rocspx"


class Preconditioner(PetscCase):
    def test_each_saves_iterations_and_multigrid_is_the_default(self):
        cases = [f"{PC} -pc_rocspx_type {name}" for name in PRECONDITIONERS[1:-1]]
        plain, default, *others = self.solve_cases("-pc_type none", f"{PC} -ksp_view", *cases)
        for line in ("preconditioner: amg", "block_size: 1", "level 0: 225 rows, 1065 nonzeros"):
            self.assertIn(f" {line}\n", default.text)
        self.assertLessEqual(default.iterations, 16)
        for other in others:
            self.assertLess(other.iterations, 0.7 * plain.iterations, other.text)

    def test_ilu_and_jacobi_take_the_iterations_of_petscs_own(self):
        for name in ("ilu", "jacobi"):
            ours, own = self.solve_cases(
                f"-wind 2 {PC} -pc_rocspx_type {name}", f"-wind 2 -pc_type {name}"
            )
            self.assertAlmostEqual(ours.iterations, own.iterations, delta=1)

    def test_options_take_effect(self):
        for name, option, saves in (
            ("amg", "degree 1", False),
            ("ilu", "ordering multicolour", False),
            ("ic", "relative_shift 5", False),
            ("fsai", "power 3", True),
            ("spai", "eps 0.1", True),
        ):
            usual = f"{PC} -pc_rocspx_type {name} -ksp_view"
            before, after = self.solve_cases(usual, f"{usual} -pc_rocspx_{option}")
            self.assertIn(option.replace(" ", ": "), after.text)
            self.assertNotEqual(after.iterations, before.iterations, option)
            self.assertEqual(after.iterations < before.iterations, saves, option)

    def test_takes_the_block_size_and_the_near_null_space(self):
        cases = [f"-fields 3 -mat_type {kind} {PC} -ksp_view" for kind in ("aij", "baij", "sbaij")]
        for outcome in self.solve_cases(*cases):
            self.assertIn("block_size: 3", outcome.text)
            self.assertIn("near-null vectors: 3", outcome.text)
            self.assertLessEqual(outcome.iterations, 20)

    def test_new_values_refresh_it(self):
        for name in PRECONDITIONERS[:-1]:
            case = f"-steps 3 {PC} -pc_rocspx_type {name} -ksp_view -ksp_norm_type unpreconditioned"
            refreshed, rebuilt = self.solve_cases(case, f"{case} -pc_rocspx_refresh 0")
            self.assertIn("builds: 1, refreshes: 2", refreshed.text)
            self.assertIn("builds: 3, refreshes: 0", rebuilt.text)
            self.assertLessEqual(refreshed.iterations, 1.5 * rebuilt.iterations, name)

    def test_a_new_pattern_builds_it_again(self):
        (outcome,) = self.solve_cases(f"-steps 3 -widen {PC} -ksp_view")
        self.assertIn("builds: 2, refreshes: 1", outcome.text)

    def test_transposes(self):
        for name in ("amg", "ilu", "spai"):
            case = f"-wind 5 -steps 2 {PC} -pc_rocspx_type {name}"
            forward, transposed = self.solve_cases(case, f"{case} -transpose")
            self.assertLessEqual(transposed.iterations, 1.5 * forward.iterations, name)

    def test_a_zero_on_the_diagonal_fails_one_step(self):
        cases = [f"-steps 3 -spoil 1 {ksp} {PC} -ksp_view" for ksp in ("", KSP)]
        for outcome in self.run_cases(*cases):
            reasons = [solve.reason for solve in outcome.solves]
            self.assertEqual(reasons, ["CONVERGED_RTOL", "DIVERGED_PC_FAILED", "CONVERGED_RTOL"])
            self.assertRegex(outcome.text, "failed: .*row 150")

    def test_a_status_becomes_an_error_with_its_message(self):
        self.assert_error("row 150", f"-spoil 0 {PC} -ksp_error_if_not_converged")
        self.assert_error("degree is -1", f"{PC} -pc_rocspx_degree -1")
        self.assert_error("give KSPSetOperators an AIJ", f"{PC} -mat_type dense")
        self.assert_error("device is 63", PC, "-rocspx_devices", "63")


class WholeSolve(PetscCase):
    def test_each_method_takes_the_iterations_of_petscs_own(self):
        for method in ("cg", "gmres", "fgmres", "bcgs"):
            ours, own = self.solve_cases(
                f"{KSP} -ksp_rocspx_type {method} {PC} -ksp_view",
                f"-ksp_type {method} {PC} -ksp_norm_type unpreconditioned",
            )
            self.assertIn(f"method: {method}", ours.text)
            self.assertNotIn("on the host", ours.text)
            self.assertAlmostEqual(ours.iterations, own.iterations, delta=1, msg=method)

    def test_other_systems_and_settings(self):
        self.solve_cases(
            f"{KSP} {PC} -ksp_rocspx_type minres -pc_rocspx_single",
            f"{KSP} {PC} -ksp_rocspx_type cg -neumann",
            f"{KSP} {PC} -ksp_rocspx_type cg -fields 2 -steps 2 -mat_type sbaij",
            f"{KSP} {PC} -wind 5 -transpose -steps 2",
            f"{KSP} {PC} -steps 3 -widen -ksp_norm_type preconditioned",
            f"{KSP} -pc_type none -ksp_rocspx_restart 100",
        )

    def test_petsc_applies_what_is_not_on_the_device(self):
        matrix, inverse = self.solve_cases(
            f"{KSP} {PC} -shell -ksp_view", f"{KSP} -pc_type sor -ksp_view"
        )
        self.assertIn("PETSc applies the matrix", matrix.text)
        self.assertIn("PETSc applies the preconditioner", inverse.text)

    def test_reasons(self):
        outcomes = self.run_cases(
            f"{KSP} {PC} -ksp_max_it 3",
            f"{KSP} {PC} -ksp_max_it 3 -ksp_norm_type none",
            f"{KSP} {PC} -ksp_atol 1e-3 -guess",
        )
        self.assertEqual(
            [outcome.solves[0][:2] for outcome in outcomes],
            [("DIVERGED_ITS", 3), ("CONVERGED_ITS", 3), ("CONVERGED_ATOL", 0)],
        )

    def test_a_tolerance_below_rounding_is_not_met_but_leaves_the_solution(self):
        (outcome,) = self.run_cases(f"{KSP} {PC} -ksp_rtol 1e-20 -ksp_view")
        self.assertEqual(outcome.solves[0].reason, "DIVERGED_BREAKDOWN")
        self.assertLess(outcome.solves[0].distance, 1e-10)
        self.assertRegex(outcome.text, "failed: .*for tolerance 1e-20")

    def test_monitors_show_the_residuals_that_petscs_own_do(self):
        case = f"{PC} -ksp_monitor -ksp_norm_type unpreconditioned"
        outcomes = self.solve_cases(f"{KSP} -ksp_rocspx_type cg {case}", f"-ksp_type cg {case}")
        ours, own = (re.findall(r"Residual norm (\S+)", outcome.text) for outcome in outcomes)
        self.assertEqual(len(ours), outcomes[0].iterations + 1)
        for first, second in zip(ours[:8], own[:8], strict=True):
            self.assertAlmostEqual(float(first) / float(second), 1, places=5)

    def test_a_monitor_of_past_iterates_is_refused(self):
        self.assert_error("keeps only the last", f"{KSP} {PC} -ksp_monitor_true_residual")
