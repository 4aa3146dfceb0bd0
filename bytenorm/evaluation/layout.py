"""Scores as plain-text tables."""

from collections.abc import Sequence

from bytenorm.evaluation.metrics import Score


def table(rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("   ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


def cell(each: Score | None) -> str:
    return f"{each.value:6.2f} [{each.low:.2f}, {each.high:.2f}]" if each else "     -"
