"""The text that the benchmarks run on."""

from random import Random

from bytenorm.corpora.named import locate
from bytenorm.io.lines import read_lines

COMMENTS, REVIEWS = "social/comments.txt.xz", "social/reviews.txt.xz"


def distinct_lines(source: str) -> list[str]:
    """In a fixed random order, and each once, so that no cache of sentences could help."""
    lines = list(dict.fromkeys(filter(str.strip, read_lines(locate(source)))))
    Random(0).shuffle(lines)
    return lines
