"""Holds the public headers to library/abi.txt, so that programs built on a release keep working.

That file lists each function, field, constant and fixed size. None may go or change. New ones must
be recorded, which --record does.
"""

import sys
from collections.abc import Iterator

from public_api import LIBRARY, Declaration, declarations, members, print_statement, run_statements

RECORD = LIBRARY / "abi.txt"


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
    """C statements that print the declaration's lines."""
    if declaration["kind"] == "FunctionDecl":
        yield print_statement(f"function {declaration['name']}: {declaration['type']['qualType']}")
    if declaration["kind"] == "RecordDecl":
        yield from describe_struct(declaration)
    for constant in members(declaration, "EnumConstantDecl"):
        yield print_statement(f"constant {constant['name']}: %ld", constant["name"])


def present_lines() -> set[str]:
    return set(run_statements(line for node in declarations() for line in describe(node)))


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
