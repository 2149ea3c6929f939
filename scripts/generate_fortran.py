"""Writes the Fortran modules in clients/fortran/ from the public headers and templates/ there.

With --check it writes nothing, and fails if a file is out of date.
"""

import argparse
import subprocess
import sys
from pathlib import Path
from string import Template

from fortran_binding import data, procedures
from fortran_binding.api import Api, read_api
from fortran_binding.layout import block

FOLDER = Path(__file__).resolve().parent.parent / "clients" / "fortran"
NOTICE = "Written by scripts/generate_fortran.py from the C headers. Do not edit."

# The Fortran arrays that can be viewed and copied, by their rocspx_type.
ELEMENTS = {
    "F32": "real(c_float)",
    "F64": "real(c_double)",
    "C32": "complex(c_float_complex)",
    "C64": "complex(c_double_complex)",
    "I32": "integer(c_int32_t)",
    "I64": "integer(c_int64_t)",
    "BOOL": "logical(c_bool)",
}


def fill(template: str, **parts: str) -> str:
    text = (FOLDER / "templates" / f"{template}.in").read_text()
    return Template(text).substitute(parts, notice=NOTICE)


def module_parts(api: Api, for_mpi: bool) -> dict[str, str]:
    """The declarations and the procedures of one of the two modules."""

    def belongs(name: str) -> bool:
        return name.lower().startswith("rocspx_mpi_") == for_mpi

    callbacks = [callback for callback in api.callbacks if belongs(callback.name)]
    functions = [function for function in api.functions if belongs(function.name)]
    bindings = [procedures.bind(api, function) for function in functions]

    lines = [f"public :: {function.name}" for function in [*functions, *callbacks]] + [""]
    lines += [data.constant(name, value) for name, value in api.constants.items() if belongs(name)]
    lines += [""] if lines[-1] else []
    lines += [line for name in filter(belongs, api.handles) for line in data.handle(name)]
    lines += [line for name in filter(belongs, api.structs) for line in data.struct(api, name)]
    lines += [line for callback in callbacks for line in procedures.abstract(api, callback)]
    lines += ["interface", *(line for b in bindings for line in b.interface), "end interface", ""]
    lines += [line for binding in bindings for line in binding.generic]
    wrappers = [line for binding in bindings for line in binding.wrappers]
    return {"declarations": block(lines), "procedures": block(wrappers)}


def array_parts() -> dict[str, str]:
    """The procedures of arrays.f90.in for each element type, and the lists of their names."""
    copies = [
        fill("arrays.f90", element=element, type=f"ROCSPX_{name}", suffix=name.lower())
        for name, element in ELEMENTS.items()
    ]
    lists = {
        stem: ", ".join(f"{stem}_{name.lower()}" for name in ELEMENTS)
        for stem in ("view", "allocate", "write", "read")
    }
    return {"array_procedures": "\n".join(copies).rstrip(), **lists}


def bridge(api: Api) -> str:
    functions = filter(procedures.takes_communicator, api.functions)
    source = fill("rocspx_mpi_bridge.c", functions="\n".join(map(procedures.bridge, functions)))
    return subprocess.check_output(["clang-format"], input=source, text=True, cwd=FOLDER)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true")
    only_check = parser.parse_args().check

    api = read_api()
    files = {
        "rocspx.f90": fill("rocspx.f90", **module_parts(api, for_mpi=False), **array_parts()),
        "rocspx_mpi.f90": fill("rocspx_mpi.f90", **module_parts(api, for_mpi=True)),
        "rocspx_mpi_bridge.c": bridge(api),
    }
    for name, text in files.items():
        path = FOLDER / name
        if not only_check:
            path.write_text(text)
        elif path.read_text() != text:
            print(f"{path} is out of date: run scripts/generate_fortran.py", file=sys.stderr)
            return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
