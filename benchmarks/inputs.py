"""The text that the benchmarks run on."""

from collections.abc import Sequence
from random import Random
from typing import TypeVar

from bytenorm.corpora.named import locate
from bytenorm.io.lines import read_lines

COMMENTS, REVIEWS = "social/comments.txt.xz", "social/reviews.txt.xz"
HELD_OUT = [f"heldout/{name}.txt" for name in ("news", "wikipedia", "dialogue")]
_LEAVE_OUT = 25  # as in configs/shipped.toml

Row = TypeVar("Row")


def left_out(rows: Sequence[Row]) -> Sequence[Row]:
    """The reviews, or the wards, that the shipped model was not trained on."""
    return rows[_LEAVE_OUT - 1 :: _LEAVE_OUT]


def distinct_lines(source: str) -> list[str]:
    """In a fixed random order, and each once, so that no cache of sentences could help."""
    lines = list(dict.fromkeys(filter(str.strip, read_lines(locate(source)))))
    Random(0).shuffle(lines)
    return lines
