"""Holds the compiled modules to library/abi.txt, which their generator does not read."""

import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
MODULES = [ROOT / "clients" / "fortran" / name for name in ("rocspx.f90", "rocspx_mpi.f90")]
ABI = (ROOT / "library" / "abi.txt").read_text()
FIELDS = re.findall(r"^field (\w+)\.(\w+) at (\d+): (.*)", ABI, re.M)
STRUCTS = {struct for struct, *_ in FIELDS}
HANDLES = set(re.findall(r"^function \w+_destroy: void \((\w+) \*\)", ABI, re.M))
INLINE = r"rocspx_(?:dense|scalar|batch) \("
WORDS = {"int": "int32_t", "long": "int64_t", "size_t": "int64_t", "MPI_Comm": "int32_t"}


def bits(c_type):
    """What is left of a C type once the names that change no bit are gone."""
    if "(*)" in c_type:
        return "function"
    base, stars = re.sub(r"\b(const|struct)\b|[* ]", "", c_type), c_type.count("*")
    if base in HANDLES or base in STRUCTS:
        return base + "*" * stars
    if stars:
        return "address"
    return "int32_t" if base.startswith("rocspx_") else WORDS.get(base, base)


def fortran_bits(c_type):
    """The same for a type in gfortran's prototypes, where a handle is a struct of one pointer."""
    return bits(c_type + "*" if HANDLES & set(re.findall(r"\w+", c_type)) else c_type)


def field_bits(c_type):
    """A field that points to a struct is a plain address."""
    kind = bits(c_type)
    return "address" if kind.endswith("*") and kind[:-1] not in HANDLES else kind


class Abi(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.folder = Path(folder.name)
        prototypes = cls.compile("-fc-prototypes", "-fsyntax-only", *MODULES).stdout
        cls.prototypes = re.sub(r" */\*.*?\*/", "", prototypes)

    @classmethod
    def compile(cls, *arguments, check=True):
        command = [os.environ.get("FC", "gfortran"), "-ffree-line-length-none", *arguments]
        return subprocess.run(command, cwd=cls.folder, capture_output=True, text=True, check=check)

    def write_program(self, lines):
        uses = ["use iso_c_binding", "use rocspx", "use rocspx_mpi", "implicit none"]
        (self.folder / "probe.f90").write_text("\n".join([*uses, *lines, "end\n"]))

    def numbers(self, expressions):
        """The value of each expression, in which a_NAME is a new variable of each struct."""
        variables = [f"type({struct}), target :: a_{struct}" for struct in STRUCTS]
        self.write_program(variables + [f"print *, {text}" for text in expressions])
        self.compile("probe.f90", "-o", "probe")
        output = subprocess.check_output([self.folder / "probe"])
        return dict(zip(expressions, map(int, output.split()), strict=True))

    def test_constants(self):
        expected = {n: int(v) for n, v in re.findall(r"^constant (\w+): (.*)", ABI, re.M)}
        expected |= {"ROCSPX_CURRENT_DEVICE": -1, "ROCSPX_FILE_MAX_AREA": 2**63 - 1}
        self.assertEqual(self.numbers(expected), expected)

    def test_offsets_and_sizes(self):
        expected = {f"c_sizeof(a_{s})": int(n) for s, n in re.findall(r"size (\w+): (\d+)", ABI)}
        for struct, field, offset, _ in FIELDS:
            expected[f"loc(a_{struct}%{field}) - loc(a_{struct})"] = int(offset)
            if field == "struct_size":
                expected[f"a_{struct}%struct_size - c_sizeof(a_{struct})"] = 0
        self.assertEqual(self.numbers(expected), expected)

    def test_all_but_struct_size_starts_as_zero(self):
        expected = {
            f"count(transfer(a_{struct}%{field}, [0_c_int8_t]) /= 0)": 0
            for struct, field, *_ in FIELDS
            if field != "struct_size"
        }
        self.assertEqual(self.numbers(expected), expected)

    def test_field_types(self):
        found = {}
        for body, struct in re.findall(r"typedef struct \w+ {(.*?)} (\w+);", self.prototypes, re.S):
            for c_type, name, rest in re.findall(r"(\w+ \(?\*?)(\w+)(.*);", body):
                kind = "function" if "(" in c_type else fortran_bits(c_type) + rest
                found[struct, name] = kind
        expected = {(handle, "address"): "address" for handle in HANDLES}
        expected |= {(struct, name): field_bits(c_type) for struct, name, _, c_type in FIELDS}
        self.assertEqual(found, expected)

    def signature(self, name):
        match = re.search(rf"^(.*)\b{name}(?:_fortran)? \((.*)\);", self.prototypes, re.M)
        self.assertIsNotNone(match, f"{name} has no interface")
        parameters = [re.sub(r"\w+$", "", text) for text in match[2].split(", ") if text]
        return [fortran_bits(c_type) for c_type in [match[1], *parameters]]

    def test_signatures(self):
        functions = re.findall(rf"^function (\w+): (?!{INLINE})(.*)\((.*)\)", ABI, re.M)
        functions += [
            (f"{struct}_{field}", *re.fullmatch(r"(.*)\(\*\)\((.*)\)", c_type).groups())
            for struct, field, _, c_type in FIELDS
            if "(*)" in c_type
        ]
        self.assertGreater(len(functions), 80)
        for name, result, parameters in functions:
            c_types = [result] + ([] if parameters == "void" else parameters.split(", "))
            with self.subTest(name):
                self.assertEqual(self.signature(name), [bits(c_type) for c_type in c_types])

    def test_every_function_is_public(self):
        names = re.findall(r"^function (\w+)", ABI, re.M)
        uses = [f"use rocspx{'_mpi' * ('_mpi_' in name)}, only: {name}" for name in names]
        (self.folder / "uses.f90").write_text("\n".join([*uses, "end\n"]))
        self.assertEqual(self.compile("-fsyntax-only", "uses.f90", check=False).stderr, "")

    def test_unsafe_arguments_do_not_compile(self):
        variables = [
            "real, target :: kept(2, 2)",
            "real :: loose(2)",
            "type(rocspx_dense) :: view",
            "type(rocspx_matrix) :: matrix",
        ]
        for statement, compiles in {
            "view = rocspx_view(kept(:, 1))": True,
            "view = rocspx_view(kept(1, :))": False,
            "view = rocspx_view(kept + 1)": False,
            "view = rocspx_view(loose)": False,
            "call rocspx_matrix_destroy(matrix)": True,
            "call rocspx_plan_destroy(matrix)": False,
        }.items():
            with self.subTest(statement):
                self.write_program([*variables, statement])
                result = self.compile("-fsyntax-only", "probe.f90", check=False)
                self.assertEqual(result.returncode == 0, compiles, result.stderr)
