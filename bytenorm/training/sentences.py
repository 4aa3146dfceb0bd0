"""Tokenized sentences on disk, which training samples from without loading them."""

import mmap
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path
from random import Random

from bytenorm.text.examples import Example
from bytenorm.text.tokens import Token, Tokenizer, fixed_token

# One sentence a line, with tabs between tokens. A mark before a token says that it has no label.
_DOUBTFUL, _PROTECTED = "\x01", "\x02"
_BECOMES = "\x03"  # between a token and a label that is not the token itself
_HELD_OUT = 50


def write_sentences(path: Path, examples: Iterable[Example]) -> None:
    """Every fiftieth goes to the end, so that what is held out is like the rest."""
    partial = path.with_suffix(".partial")
    with partial.open("wb") as file, tempfile.TemporaryFile(dir=path.parent) as last:
        for number, example in enumerate(examples, 1):
            line = "\t".join(map(_cell, example.tokens, example.targets)) + "\n"
            (file if number % _HELD_OUT else last).write(line.encode(errors="replace"))
        last.seek(0)
        shutil.copyfileobj(last, file)
    partial.replace(path)


def _cell(token: Token, target: str | None) -> str:
    if target is not None:
        return token.text if target == token.key else token.text + _BECOMES + target
    if token.editable:
        return _DOUBTFUL + token.text
    return _PROTECTED + "_".join(token.text[:40].split())


class Sentences:
    """A file of them. Its last fiftieth is held out: there the reranker meets new text."""

    def __init__(self, path: Path, tokenizer: Tokenizer) -> None:
        with path.open("rb") as file:
            self._bytes = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        self._path = path
        self._tokenizer = tokenizer
        self._cell = lru_cache(1 << 17)(self._read_cell)
        size = len(self._bytes)
        self._split = self._bytes.rfind(b"\n", 0, size - 1 - size // _HELD_OUT) + 1

    def __iter__(self) -> Iterator[Example]:
        """All that are not held out."""
        left = self._split or len(self._bytes)
        with self._path.open("rb") as file:
            for line in file:
                if (left := left - len(line)) < 0:
                    return
                yield self._parse(line[:-1])

    def sample(self, random: Random, *, held_out: bool = False) -> Example:
        low, high = (
            (0, self._split) if self._split and not held_out else (self._split, len(self._bytes))
        )
        # The line after a random byte: the line that holds the byte would tend to be a long one.
        start = self._bytes.find(b"\n", random.randrange(low, high)) + 1
        start = start if start < high else low
        return self._parse(self._bytes[start : self._bytes.find(b"\n", start)])

    def _parse(self, line: bytes) -> Example:
        cells = list(map(self._cell, line.split(b"\t")))
        return Example([token for token, _ in cells], [target for _, target in cells])

    def _read_cell(self, cell: bytes) -> tuple[Token, str | None]:
        text = cell.decode()
        if text[0] == _PROTECTED:
            return fixed_token(text[1:]), None
        typed, changed, target = text.removeprefix(_DOUBTFUL).partition(_BECOMES)
        token = self._tokenizer.given.word(typed)
        return token, None if text[0] == _DOUBTFUL else target if changed else token.key
