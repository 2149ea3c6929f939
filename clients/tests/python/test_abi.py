"""The package's copies of the C structs, enumerations and thresholds agree with the library's."""

import ctypes
import re
import unittest
from pathlib import Path

from rocspx import _abi
from rocspx._arrays import Operand, type_code

LIBRARY = Path(__file__).resolve().parents[3] / "library"
RECORD = (LIBRARY / "abi.txt").read_text()


class Abi(unittest.TestCase):
    def test_each_field_is_where_c_has_it(self):
        structs = [*ctypes.Structure.__subclasses__(), *_abi.Versioned.__subclasses__()]
        ours = [s for s in structs if s.__module__ == _abi.__name__ and s is not _abi.Versioned]
        self.assertGreater(len(ours), 10)
        for struct in ours:
            c_name = "rocspx" + re.sub("([A-Z])", r"_\1", struct.__name__).lower()
            for field, _ in struct._fields_:
                self.assertIn(f"field {c_name}.{field} at {getattr(struct, field).offset}:", RECORD)
            if not issubclass(struct, _abi.Versioned):
                self.assertIn(f"size {c_name}: {ctypes.sizeof(struct)}\n", RECORD)

    def test_each_name_has_its_c_value(self):
        types = ("", "F32", "F64", "C32", "C64", "I32", "I64", "U32", "BOOL")
        self.assertEqual(len(types), len(_abi.TYPES))
        for names in (
            types,
            _abi.OPERATIONS,
            _abi.PLAN_KINDS,
            _abi.TRIANGLES,
            _abi.ORDERINGS,
            _abi.SIDES,
            _abi.METHODS,
            _abi.DIRECTIONS,
            _abi.BINARY_OPS,
            _abi.SELECTS,
        ):
            for value, name in enumerate(names):
                if name:
                    self.assertRegex(RECORD, f"ROCSPX_(IF_)?{name.upper()}(_DIRECTION)?: {value}\n")

    def test_the_wide_kernel_starts_at_the_same_counts_of_vectors(self):
        header = (LIBRARY / "src" / "spmv" / "launch.h").read_text()
        rule = r"is_wide_for_tiles[^}]*ROCSPX_F32 \? (\d+) [^}]*ROCSPX_F64 \? (\d+) : (\d+)"
        single, double, others = map(int, re.search(rule, header).groups())
        fewest = {"float32": single, "float64": double, "complex64": others, "complex128": others}
        for dtype, least in fewest.items():
            for count in (least - 1, least):
                interleaved = _abi.Dense(None, type_code(dtype), 2, count, count, 1)
                self.assertEqual(Operand(interleaved, (2, count), None).is_wide, count == least)
