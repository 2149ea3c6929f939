"""Checks the rules of docs/architecture.md: who may include what, and what the library exports.

With no arguments it reads the sources; with built libraries, it checks their symbols instead.
"""

import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SOURCES = ROOT / "library" / "src"
PUBLIC = ROOT / "library" / "include" / "rocspx"
SUFFIXES = {".c", ".h", ".cpp", ".hpp", ".hip"}
PLATFORM_TEST = re.compile(r"^\s*#\s*(el)?if.*\b(__HIP|__CUDA|__AMDGCN|__NVCC|__gfx)", re.MULTILINE)
HOST_OBJECT = re.compile(r"\brocspx_(context|matrix|plan|graph)\b")
MPI_MAY_INCLUDE = re.compile(r"mpi/|core/(error|types|versioned)\.h")
GPU_HEADER = re.compile(r"^(hip/|cuda|cub/|rocprim/)|\.hpp$")


def source_files(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.suffix in SUFFIXES)


def includes(path: Path) -> list[str]:
    return re.findall(r'^\s*#\s*include\s*[<"]([^>"]+)', path.read_text(), re.MULTILINE)


def declared_functions(for_mpi: bool) -> set[str]:
    headers = [path for path in source_files(PUBLIC) if (path.name == "mpi.h") == for_mpi]
    text = "".join(path.read_text() for path in headers)
    return set(re.findall(r"^ROCSPX_API[^(;]*?(\w+)\(", text, re.MULTILINE))


def library_faults(path: Path) -> Iterator[str]:
    folder = path.relative_to(SOURCES).parts[0]
    text = path.read_text()
    if folder not in ("platform", "device") and PLATFORM_TEST.search(text):
        yield "tests for a platform outside src/platform and src/device"
    if path.suffix in (".hip", ".hpp") and HOST_OBJECT.search(text):
        yield "is device code, and names a context, matrix, plan or graph"
    for name in includes(path):
        if path.suffix in (".c", ".h") and folder != "platform" and GPU_HEADER.search(name):
            yield f"is C, and includes {name}"
        if folder == "mpi" and (SOURCES / name).exists() and not MPI_MAY_INCLUDE.match(name):
            yield f"is in librocspx_mpi, and includes {name}"
        is_host_layer = name.endswith(".h") and (SOURCES / name).exists()
        is_boundary = name.startswith("device/") or name.endswith("launch.h")
        if path.suffix in (".hip", ".hpp") and is_host_layer and not is_boundary:
            yield f"is device code, and includes {name}"


def source_faults() -> Iterator[str]:
    for path in source_files(SOURCES):
        yield from (f"{path} {fault}" for fault in library_faults(path))
    for path in source_files(ROOT / "clients"):
        for name in includes(path):
            if (SOURCES / name).exists():
                yield f"{path} is a client, and includes {name}"
    for path in source_files(PUBLIC):
        yield from header_faults(path)


def header_faults(path: Path) -> Iterator[str]:
    """Each public header must stand alone as pedantic C99 and C++11."""
    c, cxx = ("mpicc", "mpicxx") if path.name == "mpi.h" else ("cc", "c++")
    for compiler, language, standard in ((c, "c", "c99"), (cxx, "c++", "c++11")):
        flags = [f"-std={standard}", "-pedantic", "-Wall", "-Wextra", "-Werror", "-fsyntax-only"]
        flags.append("-DOMPI_SKIP_MPICXX")
        command = [compiler, *flags, "-I", str(PUBLIC.parent), "-x", language, str(path)]
        if subprocess.run(command, check=False).returncode != 0:
            yield f"{path} does not compile as {standard}"


def export_faults(library: str) -> Iterator[str]:
    declared = declared_functions(for_mpi="rocspx_mpi" in Path(library).name)
    command = ["nm", "--dynamic", "--defined-only", "--format=just-symbols", library]
    exported = set(subprocess.check_output(command, text=True).split())
    yield from (f"{library} exports {name}, which is not public" for name in exported - declared)
    yield from (f"{library} lacks {name}" for name in declared - exported)


def main(libraries: list[str]) -> int:
    faults = [fault for library in libraries for fault in export_faults(library)]
    if not libraries:
        faults = list(source_faults())
    for fault in faults:
        print(fault, file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
