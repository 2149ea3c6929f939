"""rocspx-bench -f vxm, bfs and sssp."""

import math

from bench_case import BenchCase


class Graphs(BenchCase):
    def edges(self, text):
        path = self.folder / "edges.txt"
        path.write_text(text)
        return str(path)

    def written(self, *arguments):
        path = self.folder / "out.mtx"
        self.lines(*arguments, "--out", str(path))
        return [float(line) for line in path.read_text().splitlines()[2:]]

    def test_each_function_agrees_with_its_peer(self):
        graphs = ["-r", "s", "--gen", "rmat:7", "--gen", "road:9"]
        for function in (["bfs"], ["sssp"], ["vxm"], ["vxm", "--frontier", "0.3"]):
            for line in self.lines("-f", *function, *graphs):
                self.assertEqual(line["function"], function[0])
                self.assertIn("plain", line["peers"])

    def test_levels_and_distances_are_written(self):
        graph = ["--edges", self.edges("# a\n0 1 0.5\n1 2 0\n0 2 4\n3 0 1\n"), "--source", "0"]
        self.assertEqual(self.written("-f", "bfs", *graph), [0, 1, 1, -1])
        self.assertEqual(self.written("-f", "sssp", *graph), [0, 0.5, 0.5, math.inf])
        self.assertEqual(self.written("-f", "sssp", *graph, "--symmetrize"), [0, 0.5, 0.5, 1])

    def test_bad_input_is_named(self):
        negative = self.edges("0 1 -1\n")
        self.assert_refused("negative", "-f", "sssp", "--edges", negative)
        self.assert_refused("source is 2", "-f", "bfs", "--edges", negative, "--source", "2")
        self.assert_refused("source is 2", "-f", "vxm", "--edges", negative, "--source", "2")
        self.assert_refused("--frontier is '2'", "-f", "vxm", "--frontier", "2")
        self.assert_refused("only for --edges", "--gen", "road:4", "--symmetrize")
