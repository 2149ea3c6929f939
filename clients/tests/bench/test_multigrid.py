"""-f solve --precond amg."""

from bench_case import BenchCase


class Multigrid(BenchCase):
    def solve(self, *arguments):
        flags = "-f solve --solver cg --precond amg --rhs ones --gen poisson:6"
        (line,) = self.lines(*flags.split(), *arguments)
        return line

    def test_it_reports_the_hierarchy(self):
        line = self.solve()
        self.assertEqual(line["levels"], 2)
        self.assertTrue(1 < line["operator_complexity"] < 2)
        self.assertLessEqual(line["amg_bytes"], line["peak_bytes"])
        for time in ("total_us", "amg_setup_us", "refresh_us", "cycle_us"):
            self.assertGreater(line[time], 0)

    def test_each_flag_takes_effect(self):
        vectors = self.folder / "vectors.mtx"
        values = "\n".join(str(row**power) for power in (0, 1) for row in range(216))
        vectors.write_text(f"%%MatrixMarket matrix array real general\n216 2\n{values}\n")
        usual = self.solve()
        self.assertGreater(self.solve("--degree", "1")["iterations"], usual["iterations"])
        for flags in (("--block-size", "2"), ("--near-null", str(vectors))):
            self.assertNotEqual(
                self.solve(*flags)["operator_complexity"], usual["operator_complexity"]
            )
        self.assertNotEqual(self.solve("--stored", "s")["amg_bytes"], usual["amg_bytes"])

    def test_its_flags_are_refused_elsewhere(self):
        for flag in ("--block-size", "--degree"):
            self.assert_refused("--precond amg", "-f", "solve", "--gen", "poisson:3", flag, "1")
