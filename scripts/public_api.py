"""Reads the public headers through Clang, for the scripts that must follow them."""

import json
import subprocess
import tempfile
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

LIBRARY = Path(__file__).resolve().parent.parent / "library"
HEADERS = "#include <stdio.h>\n#include <rocspx/rocspx.h>\n#include <rocspx/mpi.h>\n"

# A node of Clang's syntax tree.
Declaration = dict[str, Any]


def compile_c(source: str, *flags: str) -> str:
    mpi = subprocess.check_output(["pkg-config", "--cflags", "mpi-c"], text=True).split()
    command = ["clang", "-I", str(LIBRARY / "include"), *mpi, *flags, "-x", "c", "-"]
    return subprocess.check_output(command, input=source, text=True)


@cache
def preprocessed() -> str:
    return compile_c(HEADERS, "-E", "-P")


def declarations(appended: str = "") -> list[Declaration]:
    """Each enumeration, struct, typedef and function, in order: the headers', then any appended."""
    source = preprocessed() + appended
    tree = json.loads(compile_c(source, "-fsyntax-only", "-Xclang", "-ast-dump=json"))
    return [node for node in tree["inner"] if node.get("name", "").startswith("rocspx_")]


def macros() -> dict[str, str]:
    """The text that each ROCSPX_ macro stands for."""
    definitions = [line.split(" ", 2) for line in compile_c(HEADERS, "-E", "-dM").splitlines()]
    return {words[1]: words[2] for words in definitions if words[1].startswith("ROCSPX_")}


def members(declaration: Declaration, kind: str) -> list[Declaration]:
    return [member for member in declaration.get("inner", []) if member["kind"] == kind]


def source_text(declaration: Declaration) -> str:
    first, last = declaration["range"]["begin"], declaration["range"]["end"]
    return preprocessed()[first["offset"] : last["offset"] + last["tokLen"]]


def print_statement(template: str, number: str = "0") -> str:
    return f'printf("{template}\\n", (long)({number}));'


def run_statements(statements: Iterable[str]) -> list[str]:
    """The lines that these C statements print, as only a compiler knows the API's numbers."""
    body = "\n".join(statements)
    with tempfile.TemporaryDirectory() as folder:
        program = f"{folder}/describe"
        compile_c(f"{HEADERS}int main(void) {{\n{body}\n}}", "-w", "-o", program)
        return subprocess.check_output([program], text=True).splitlines()
