"""rocspx-bench from the command line: gridding."""

from bench_case import BenchCase


class Gridding(BenchCase):
    def test_every_type_and_kernel_verifies(self):
        for flags, algorithm in (
            ("--vectors 3 --order column --alpha -2 --beta 0.5", "interpolate"),
            ("--transposeA C --vectors 2", "spread_scatter"),
            ("--transposeA T --reproducible", "spread_gather"),
        ):
            lines = self.lines("-f", "gridding", "--gen", "nufft2d:9", "-r", "sdcz", *flags.split())
            self.assertEqual([line["precision"] for line in lines], list("sdcz"))
            self.assertEqual({line["algorithm"] for line in lines}, {algorithm})

    def test_the_sizes_are_those_of_the_matrix(self):
        for name, sizes in (
            ("nufft3d:8", (64, 512, 4096)),
            ("nufft3d_large:6", (216, 216, 216**2)),
        ):
            (line,) = self.lines("-f", "gridding", "--gen", name)
            self.assertEqual(line["verified_row_step"], 1)
            self.assertEqual((line["rows"], line["cols"], line["nnz"]), sizes)

    def test_only_trajectories_are_gridded(self):
        self.assert_refused("has no samples", "-f", "gridding", "--gen", "poisson:4")
        self.assert_refused("use -f gridding", "--gen", "nufft3d_large")
        self.assert_refused("--tile", "-f", "gridding", "--gen", "nufft2d:4", "--tile", "2")
