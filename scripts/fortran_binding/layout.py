"""Indents generated Fortran, and continues its long lines."""

import re
import textwrap
from collections.abc import Iterator

WIDTH = 100
OPENS = re.compile(r"(abstract )?interface\b|type, |function |subroutine ")


def indented(lines: list[str]) -> Iterator[str]:
    depth = 1
    for line in lines:
        depth -= line.startswith("end ")
        margin = "  " * depth
        parts = textwrap.wrap(
            line, WIDTH - len(" &"), initial_indent=margin, subsequent_indent=margin + "    "
        )
        yield " &\n".join(parts)
        depth += OPENS.match(line) is not None


def block(lines: list[str]) -> str:
    """The lines as they stand inside a module."""
    return re.sub(r"\n\n( *end interface)", r"\n\1", "\n".join(indented(lines))).rstrip()
