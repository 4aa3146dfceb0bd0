"""Gold data and the outputs to score against it, as one entry for each whitespace token."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from bytenorm.corpora.align import align, aligned_words
from bytenorm.corpora.named import is_named_set, locate, named_sets
from bytenorm.corpora.pairs import COLUMNS, FORMATS, Pair, read_pairs
from bytenorm.errors import BytenormError
from bytenorm.evaluation.metrics import Sentences
from bytenorm.io.lines import format_of, read_lines
from bytenorm.text.repair import nfc

_JSON = re.compile(r'\s*(?:\[\s*)?(?:\{\s*"|\[\s*")')


@dataclass(frozen=True)
class Gold:
    source: Sentences
    standard: Sentences
    published: bool = False
    """A named set is scored on its bytes as they are, so that its figures match everyone else's."""

    @classmethod
    def of(cls, pairs: Sequence[Pair], *, published: bool = False) -> "Gold":
        aligned = [aligned_words(pair if published else _composed(pair)) for pair in pairs]
        source, standard = (
            [[word[side] for word in words] for words in aligned] for side in (0, 1)
        )
        return cls(source, standard, published)

    @classmethod
    def read(cls, data: str | Path, columns: Sequence[str] = COLUMNS) -> "Gold":
        """A pair file or named set. A plain text file is taken to need no change."""
        path = locate(data)
        if format_of(path) in FORMATS:
            return cls.of(read_pairs(path, columns), published=is_named_set(path))
        if not (sentences := [words for line in _plain_lines(path) if (words := line.split())]):
            raise BytenormError(f"{path} holds no text")
        return cls(sentences, sentences)


def _composed(pair: Pair) -> Pair:
    """In NFC, as output is. How a file stores its marks is no error, and mending it is no gain."""
    words = pair.words and tuple((nfc(typed), nfc(standard)) for typed, standard in pair.words)
    return replace(pair, original=nfc(pair.original), normalized=nfc(pair.normalized), words=words)


def _plain_lines(path: Path) -> list[str]:
    """Sentences, one a line. Pairs under a name that hides them would be scored as nonsense."""
    lines = list(map(nfc, read_lines(path)))
    filled = [line for line in lines if line.strip()]
    found = None
    if _JSON.match("".join(filled[:3])):
        found = "JSON; if it holds pairs, end its name in .json"
    elif 2 * sum("\t" in line.strip() for line in filled) > len(filled):
        found = "columns with tabs between them; if it holds pairs, end its name in .tsv or .norm"
    elif filled and re.split("[,;|]", filled[0].lower().replace('"', ""))[:2] == list(COLUMNS):
        found = "CSV; if it holds pairs, end its name in .csv"
    if found:
        raise BytenormError(
            f"{path} is not one sentence a line, but {found}", "wrong_format", found="other"
        )
    return lines


def training_set_of(data: str | Path) -> str | Path | None:
    """The train split that goes with a named set, or the `train` file beside a dev or test file."""
    if isinstance(data, str) and data in named_sets():
        group = data.rpartition("/")[0]
        return "multilexnorm/vi/train" if group == "vilexnorm" else f"{group}/train"
    path = locate(data)
    split, dot, ending = path.name.partition(".")
    beside = path.with_name(f"train{dot}{ending}")
    return beside if split in ("dev", "test") and beside.is_file() else None


def most_frequent_replacement(train: Gold, source: Sentences) -> Sentences:
    """MultiLexNorm's baseline. Of replacements that are equally common, the first seen wins."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for typed, standard in zip(train.source, train.standard, strict=True):
        for word, replacement in zip(typed, standard, strict=True):
            counts[word][replacement] += 1
    best = {word: seen.most_common(1)[0][0] for word, seen in counts.items()}
    return [[best.get(word, word) for word in sentence] for sentence in source]


def read_output(path: Path, gold: Gold, columns: Sequence[str] = COLUMNS) -> Sentences:
    """A system's output: a pair file, or one normalized sentence a line."""
    if format_of(path) in FORMATS:
        pairs = [pair if gold.published else _composed(pair) for pair in read_pairs(path, columns)]
    else:
        lines = _plain_lines(path)
        while len(lines) > len(gold.source) and not lines[-1].strip():
            lines.pop()
        pairs = [Pair("", line) for line in lines]
    if len(pairs) != len(gold.source):
        raise BytenormError(
            f"{path} has {len(pairs)} sentences, and the gold data has {len(gold.source)}"
        )
    for number, (pair, source) in enumerate(zip(pairs, gold.source, strict=True), 1):
        if pair.original and pair.original.split() != " ".join(source).split():
            raise BytenormError(
                f"{path}: sentence {number} is not the gold data's; keep its order and its tokens"
            )
    return list(map(output_tokens, pairs, gold.source, gold.standard))


def output_tokens(output: Pair, source: list[str], standard: list[str]) -> list[str]:
    if output.words is not None and len(output.words) == len(source):
        return [normal for _, normal in output.words]
    if output.normalized.split() == " ".join(standard).split():
        return standard  # a right sentence is right however it aligns
    return align(source, output.normalized.split())
