"""The cells of a table. A ratio below 1 is a loss, and is bold."""

from collections.abc import Iterable
from statistics import geometric_mean

from .cases import Case, peer_us, ratio


def table(headings: str, rows: Iterable[Iterable[str]]) -> str:
    lines = [headings, " | ".join("---" for _ in headings.split("|")), *map(" | ".join, rows)]
    return "\n".join(f"| {line} |" for line in lines)


def micros(time_us: float) -> str:
    return f"{time_us:,.0f}" if time_us >= 100 else f"{time_us:.1f}"


def times(factor: float) -> str:
    text = f"{factor:.2f}x" if factor < 10 else f"{factor:.0f}x"
    return (f"**{text}**" if round(factor, 2) < 1 else text).replace("x", "\N{MULTIPLICATION SIGN}")


def against(case: Case, peer: str | None = None) -> list[str]:
    return [micros(case["time_us"]), micros(peer_us(case, peer)), times(ratio(case, peer))]


def timed(case: Case) -> str:
    return f"{micros(case['time_us'])} ({times(ratio(case))})"


def millis(time_us: float) -> str:
    return micros(time_us / 1000)


def mean_and_worst(ratios: Iterable[float]) -> list[str]:
    listed = list(ratios)
    return [times(geometric_mean(listed)), times(min(listed))]
