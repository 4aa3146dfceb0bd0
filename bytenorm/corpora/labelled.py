"""Any labelled file as the model's own tokens: pairs, or sentences with marks."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from bytenorm.corpora.align import is_rewrite, to_examples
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


def read_labelled(source: str | Path, columns: Sequence[str], tokenizer: Tokenizer) -> Labelled:
    if is_marked(source, columns):
        examples = (sentence.example(tokenizer) for sentence in read_marked(source))
        return Labelled(locate(source), [each for each in examples if each.tokens], [])
    pairs = [(pair, is_rewrite(pair)) for pair in read_pairs(source, columns)]
    left_out = [pair.line for pair, rewritten in pairs if rewritten]
    if 2 * len(left_out) > len(pairs):
        raise BytenormError(f"{source}: most pairs can't be aligned; check the columns and rows")
    aligned = (pair for pair, rewritten in pairs if not rewritten)
    return Labelled(locate(source), to_examples(aligned, tokenizer), left_out)
