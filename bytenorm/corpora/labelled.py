"""Any labelled file as the model's own tokens: pairs, or sentences with marks."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from bytenorm.corpora.align import Known, aligned_examples, is_rewrite
from bytenorm.corpora.marked import is_marked, read_marked
from bytenorm.corpora.named import locate
from bytenorm.corpora.pairs import read_pairs
from bytenorm.errors import BytenormError
from bytenorm.text.examples import Example
from bytenorm.text.tokens import Tokenizer


@dataclass(frozen=True)
class Labelled:
    path: Path
    examples: list[Example]
    left_out: list[int]
    """The lines of the pairs that can't be aligned."""
    doubtful: list[int]
    """The lines on which neighbouring abbreviations could not be told apart."""


def read_labelled(
    source: str | Path, columns: Sequence[str], tokenizer: Tokenizer, known: Known
) -> Labelled:
    if is_marked(source, columns):
        examples = (sentence.example(tokenizer) for sentence in read_marked(source))
        return Labelled(locate(source), [each for each in examples if each.tokens], [], [])
    pairs = [(pair, is_rewrite(pair)) for pair in read_pairs(source, columns)]
    left_out = [pair.line for pair, rewritten in pairs if rewritten]
    if 2 * len(left_out) > len(pairs):
        raise BytenormError(f"{source}: most pairs can't be aligned; check the columns and rows")
    kept = [pair for pair, rewritten in pairs if not rewritten]
    aligned = aligned_examples(kept, tokenizer, known)
    doubtful = [pair.line for pair, (_, doubted) in zip(kept, aligned, strict=True) if doubted]
    return Labelled(
        locate(source), [each for each, _ in aligned if each.tokens], left_out, doubtful
    )
