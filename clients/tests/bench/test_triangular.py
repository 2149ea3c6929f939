"""rocspx-bench from the command line: triangular solves and incomplete factors."""

from bench_case import BenchCase

MATRIX = "%%MatrixMarket matrix coordinate real general\n2 2 4\n1 1 2\n1 2 4\n2 1 1\n2 2 8\n"


def numbers(path):
    _, *lines = [line for line in path.read_text().splitlines() if line[0] != "%"]
    return [float(line.split()[-1]) for line in lines]


class Triangular(BenchCase):
    def test_every_type_verifies(self):
        for flags in ("trsv", "trsv --uplo U", "ilu", "ilu --ordering multicolour"):
            lines = self.lines("--gen", "stencil27:4", "-r", "sdcz", "-f", *flags.split())
            self.assertEqual([line["precision"] for line in lines], list("sdcz"))
            self.assertTrue(all(line["setup_us"] > 0 for line in lines))

    def test_out(self):
        a, b, out = (self.folder / name for name in ("a.mtx", "b.mtx", "out.mtx"))
        a.write_text(MATRIX)
        b.write_text("%%MatrixMarket matrix array real general\n2 1\n6\n4\n")
        for flags, expected in (
            ("trsv --uplo L", [3, 0.125]),
            ("trsv --uplo U", [2, 0.5]),
            ("ilu", [2, 4, 0.5, 6]),
        ):
            self.lines("--mtx", a, "--rhs", b, "--out", out, "-f", *flags.split())
            self.assertEqual(numbers(out), expected)
        self.lines("--mtx", a, "--rhs", "ones", "--out", out, "-f", "trsv")
        self.assertEqual(numbers(out), [0.5, 0.0625])
        self.lines("--mtx", a, "--rhs", "ones", "-f", "ilu")

    def test_preconditioners(self):
        def iterations(*flags):
            (line,) = self.lines("-f", "solve", "--gen", "poisson:7", "--solver", "cg", *flags)
            return line["iterations"]

        plain = iterations()
        self.assertLess(iterations("--precond", "ilu", "--ordering", "multicolour"), plain)
        self.assertLess(iterations("--precond", "ic", "--relative-shift", "0.01"), plain)

    def test_a_shift_stands_in_for_a_missing_diagonal(self):
        a = self.folder / "a.mtx"
        a.write_text("%%MatrixMarket matrix coordinate real general\n2 2 2\n1 2 3\n2 1 1\n")
        flags = "-f", "solve", "--mtx", a, "--solver", "gmres", "--precond", "ilu"
        self.assert_refused("zero pivot; set shift", *flags)
        self.lines(*flags, "--shift", "1")

    def test_flags_that_would_have_no_effect_are_refused(self):
        self.assert_refused("--uplo is for -f trsv", "-f", "ilu", "--uplo", "U")
        self.assert_refused("need --precond ilu", "-f", "solve", "--ordering", "multicolour")
