"""Writes the tables and charts of docs/performance.md, and the README's headline.

Usage: performance.py RUN.json...   Together the files hold what scripts/measure.sh prints.
"""

import re
import sys
from pathlib import Path

from performance_report import charts, files, graphs, many_vectors, products, solvers
from performance_report.cases import Run
from performance_report.headline import headline

ROOT = Path(__file__).resolve().parent.parent


def fill(page: Path, blocks: dict[str, str]) -> None:
    """Replaces what stands between <!-- name --> and <!-- /name -->."""

    def block(marks: re.Match[str]) -> str:
        return f"<!-- {marks[1]} -->\n{blocks[marks[1]]}\n<!-- /{marks[1]} -->"

    text = page.read_text(encoding="utf-8")
    page.write_text(re.sub(r"(?s)<!-- ([\w-]+) -->.*?<!-- /\1 -->", block, text), encoding="utf-8")


def main(paths: list[str]) -> None:
    if not paths:
        sys.exit(__doc__)
    run = Run(paths)
    topics = products, many_vectors, solvers, graphs, files
    makers = headline, *(maker for topic in topics for maker in topic.TABLES)
    blocks = {maker.__name__: maker(run) for maker in makers}
    fill(ROOT / "README.md", blocks)
    fill(ROOT / "docs" / "performance.md", blocks)
    charts.draw_all(run, ROOT / "docs" / "charts")


if __name__ == "__main__":
    main(sys.argv[1:])
