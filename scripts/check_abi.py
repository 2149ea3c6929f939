"""Holds the public headers to library/abi.txt, so that programs built on a release keep working.

That file lists each function, field, constant and fixed size. None may go or change. New ones must
be recorded, which --record does.
"""

import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

LIBRARY = Path(__file__).resolve().parent.parent / "library"
RECORD = LIBRARY / "abi.txt"
HEADERS = "#include <stdio.h>\n#include <rocspx/rocspx.h>\n#include <rocspx/mpi.h>\n"

Declaration = dict[str, Any]


def compile_c(source: str, *flags: str) -> str:
    mpi = subprocess.check_output(["pkg-config", "--cflags", "mpi-c"], text=True).split()
    command = ["clang", "-I", str(LIBRARY / "include"), *mpi, *flags, "-x", "c", "-"]
    return subprocess.check_output(command, input=source, text=True)


def members(declaration: Declaration, kind: str) -> list[Declaration]:
    return [member for member in declaration.get("inner", []) if member["kind"] == kind]


def print_statement(template: str, number: str = "0") -> str:
    return f'printf("{template}\\n", (long)({number}));'


def describe_struct(struct: Declaration) -> Iterator[str]:
    name, fields = struct["name"], members(struct, "FieldDecl")
    for field in fields:
        line = f"field {name}.{field['name']} at %ld: {field['type']['qualType']}"
        yield print_statement(line, f"offsetof({name}, {field['name']})")
    if fields and fields[0]["name"] != "struct_size":
        yield print_statement(f"size {name}: %ld", f"sizeof({name})")
    elif fields:
        last = fields[-1]["name"]
        end = f"offsetof({name}, {last}) + sizeof((({name} *)0)->{last})"
        yield f'_Static_assert({end} == sizeof({name}), "a new field could hide in the padding");'


def describe(declaration: Declaration) -> Iterator[str]:
    """C statements that print the declaration's lines, as only a compiler knows the numbers."""
    if declaration["kind"] == "FunctionDecl":
        yield print_statement(f"function {declaration['name']}: {declaration['type']['qualType']}")
    if declaration["kind"] == "RecordDecl":
        yield from describe_struct(declaration)
    for constant in members(declaration, "EnumConstantDecl"):
        yield print_statement(f"constant {constant['name']}: %ld", constant["name"])


def present_lines() -> set[str]:
    tree = json.loads(compile_c(HEADERS, "-fsyntax-only", "-Xclang", "-ast-dump=json"))
    ours = [node for node in tree["inner"] if node.get("name", "").startswith("rocspx_")]
    statements = "\n".join(statement for node in ours for statement in describe(node))
    with tempfile.TemporaryDirectory() as folder:
        program = f"{folder}/describe"
        compile_c(f"{HEADERS}int main(void) {{\n{statements}\n}}", "-w", "-o", program)
        return set(subprocess.check_output([program], text=True).splitlines())


def main(arguments: list[str]) -> int:
    recorded = set(RECORD.read_text().splitlines())
    present = present_lines()
    if arguments == ["--record"]:
        recorded |= present
        RECORD.write_text("".join(f"{line}\n" for line in sorted(recorded)))
    faults = [f"gone or changed: {line}" for line in sorted(recorded - present)]
    faults += [f"not recorded (use --record): {line}" for line in sorted(present - recorded)]
    for fault in faults:
        print(fault, file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
