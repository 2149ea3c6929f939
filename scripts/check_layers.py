"""Checks the rules of docs/architecture.md: who may include what, and what the library exports.

With no arguments it reads the sources; with built libraries, it checks their symbols instead.
"""

import re
import subprocess
import sys
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PUBLIC = ROOT / "library" / "include" / "rocspx"
SUFFIXES = {".c", ".h", ".cpp", ".hpp", ".hip"}
PLATFORM_TEST = re.compile(r"^\s*#\s*(el)?if.*\b(__HIP|__CUDA|__AMDGCN|__NVCC|__gfx)", re.MULTILINE)
HOST_OBJECT = re.compile(r"\brocspx_(context|matrix|plan|graph)\b")
MPI_MAY_INCLUDE = re.compile(r"mpi/|core/(error|types|versioned)\.h")
COMMENT = re.compile(r"/\*.*?\*/", re.DOTALL)
DEFINITION = re.compile(r"^(?!static)\w[^(;=\n]*?(\w+)\([^;{]*\) \{", re.MULTILINE)
STATIC = re.compile(r"^static[^(;=]*?(\w+)\(", re.MULTILINE)
CALL = re.compile(r"(?<![.>\w])(\w+)\(")
GPU_HEADER = re.compile(r"^(hip/|cuda|cub/|rocprim/)|\.hpp$")

# The folders of library/src. Each includes only from rows below its own, except that the two of
# the last row include each other.
ROWS = (
    ("mpi",),
    ("solve",),
    ("precondition", "multigrid", "spai", "graph"),
    ("operator", "triangular", "gridding"),
    ("spmv", "algebra", "qr"),
    ("convert", "io"),
    ("core",),
    ("device", "platform"),
)
ROW_OF = {folder: row for row, folders in enumerate(ROWS) for folder in folders}

# A subfolder of spmv/ includes no other but those named here. All but wide/ are layouts.
LAYOUT_BUILDS_ON = {
    "panels": ("tiles",),
    "dictionary": ("tiles",),
    "stencil": ("ell",),
    "wide": ("tiles", "dictionary", "stencil", "diagonals", "panels"),
}

Graph = dict[Path, set[Path]]


def source_files(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.suffix in SUFFIXES)


def includes(path: Path) -> list[str]:
    return re.findall(r'^\s*#\s*include\s*[<"]([^>"]+)', path.read_text(), re.MULTILINE)


def included_files(path: Path, search: list[Path]) -> Iterator[Path]:
    """Those of the project's own files that a file includes, found as a compiler finds them."""
    for name in includes(path):
        found = [folder / name for folder in (path.parent, *search) if (folder / name).is_file()]
        if found:
            yield found[0].resolve()


def declared_functions(for_mpi: bool) -> set[str]:
    headers = [path for path in source_files(PUBLIC) if (path.name == "mpi.h") == for_mpi]
    text = "".join(path.read_text() for path in headers)
    return set(re.findall(r"^ROCSPX_API[^(;]*?(\w+)\(", text, re.MULTILINE))


def language_faults(path: Path, sources: Path) -> Iterator[str]:
    """C decides and HIP executes, and neither sees the other's side."""
    folder = path.relative_to(sources).parts[0]
    text = path.read_text()
    if folder not in ("platform", "device") and PLATFORM_TEST.search(text):
        yield "tests for a platform outside src/platform and src/device"
    if path.suffix in (".hip", ".hpp") and HOST_OBJECT.search(text):
        yield "is device code, and names a context, matrix, plan or graph"
    for name in includes(path):
        if path.suffix in (".c", ".h") and folder != "platform" and GPU_HEADER.search(name):
            yield f"is C, and includes {name}"
        is_host_layer = name.endswith(".h") and (sources / name).exists()
        is_boundary = name.startswith("device/") or name.endswith("launch.h")
        if path.suffix in (".hip", ".hpp") and is_host_layer and not is_boundary:
            yield f"is device code, and includes {name}"


def layout_of(name: Path) -> str | None:
    return name.parts[1] if name.parts[0] == "spmv" and len(name.parts) > 2 else None


def order_fault(name: Path, included: Path) -> str | None:
    """Why one file may not include another. Both are named from library/src."""
    own, other = name.parts[0], included.parts[0]
    if own == "mpi" and not MPI_MAY_INCLUDE.match(included.as_posix()):
        return "librocspx_mpi uses the public API"
    if own != other and own in ROW_OF and other in ROW_OF:
        is_allowed = ROW_OF[own] < ROW_OF[other] or {own, other} == set(ROWS[-1])
        return None if is_allowed else f"{other}/ is not below {own}/"
    own_layout, other_layout = layout_of(name), layout_of(included)
    if own != other or other_layout in (None, own_layout):
        return None
    if own_layout is None:
        return "the layouts build on this header" if name.suffix in (".h", ".hpp") else None
    if other_layout not in LAYOUT_BUILDS_ON.get(own_layout, ()):
        return f"{own_layout}/ does not build on {other_layout}/"
    return None


def order_faults(path: Path, sources: Path) -> Iterator[str]:
    name = path.relative_to(sources)
    if name.parts[0] not in ROW_OF:
        yield "is in a folder that has no place in the ROWS of check_layers.py"
    for included in included_files(path, [sources]):
        if not included.is_relative_to(sources):
            yield f"includes {included}, which is outside the library"
        elif fault := order_fault(name, included.relative_to(sources)):
            yield f"includes {included.relative_to(sources)}, but {fault}"


def include_graph(folder: Path, search: list[Path]) -> Graph:
    return {path: set(included_files(path, search)) for path in source_files(folder)}


def call_graph(folder: Path) -> Graph:
    """Each C file, and the others of its own folder whose functions it calls."""
    texts = {path: COMMENT.sub("", path.read_text()) for path in sorted(folder.rglob("*.c"))}
    defined = {path: set(DEFINITION.findall(text)) for path, text in texts.items()}
    graph: Graph = {}
    for path, text in texts.items():
        called = set(CALL.findall(text)) - set(STATIC.findall(text)) - defined[path]
        own = folder / path.relative_to(folder).parts[0]
        graph[path] = {home for home in texts if called & defined[home] and own in home.parents}
    return graph


def cycle_faults(folder: Path, search: list[Path]) -> Iterator[str]:
    for kind, graph in (("includes", include_graph(folder, search)), ("calls", call_graph(folder))):
        try:
            TopologicalSorter(graph).prepare()
        except CycleError as error:
            names = (str(path.relative_to(folder)) for path in reversed(error.args[1]))
            yield f"{folder} has a cycle of {kind}: {' -> '.join(names)}"


def source_faults(root: Path) -> Iterator[str]:
    sources, clients = root / "library" / "src", root / "clients"
    for path in source_files(sources):
        for fault in (*language_faults(path, sources), *order_faults(path, sources)):
            yield f"{path} {fault}"
    yield from cycle_faults(sources, [sources])

    search = [clients, clients / "benchmarks", clients / "tests"]
    for path in source_files(clients):
        for included in included_files(path, [*search, sources]):
            if included.is_relative_to(sources):
                yield f"{path} is a client, and includes {included.relative_to(sources)}"
    yield from cycle_faults(clients, search)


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
        faults += source_faults(ROOT)
        faults += (fault for path in source_files(PUBLIC) for fault in header_faults(path))
    for fault in faults:
        print(fault, file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
