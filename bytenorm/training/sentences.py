"""Tokenized sentences on disk, which training samples from without loading them."""

import mmap
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path
from random import Random

from bytenorm.io.saving import whole_file
from bytenorm.text.examples import Example
from bytenorm.text.tokens import Token, Tokenizer, fixed_token

# One sentence a line, with tabs between tokens. A mark before a token says that it has no label.
_DOUBTFUL, _PROTECTED = "\x01", "\x02"
_BECOMES = "\x03"  # between a token and a label that is not the token itself
_HELD_OUT = 50


def write_sentences(path: Path, examples: Iterable[Example]) -> None:
    """Every fiftieth goes to the end, so that what is held out is like the rest."""
    with whole_file(path) as file, tempfile.TemporaryFile(dir=path.parent) as last:
        for number, example in enumerate(examples, 1):
            line = "\t".join(map(_cell, example.tokens, example.targets)) + "\n"
            (file if number % _HELD_OUT else last).write(line.encode(errors="replace"))
        last.seek(0)
        shutil.copyfileobj(last, file)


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
        self.size = size = len(self._bytes)
        self._split = self._bytes.rfind(b"\n", 0, size - 1 - size // _HELD_OUT) + 1

    def __iter__(self) -> Iterator[Example]:
        """All that are not held out."""
        return (example for _, example in self.with_offsets(held_out=False))

    def with_offsets(self, *, held_out: bool) -> Iterator[tuple[int, Example]]:
        offset, end = self._part(held_out)
        with self._path.open("rb") as file:
            file.seek(offset)
            while offset < end:
                line = file.readline()
                yield offset, self._parse(line[:-1])
                offset += len(line)

    def sample(self, random: Random, *, held_out: bool = False) -> Example:
        low, high = self._part(held_out)
        # The line after a random byte: the line that holds the byte would tend to be a long one.
        start = self._bytes.find(b"\n", random.randrange(low, high)) + 1
        return self.at(start if start < high else low)

    def at(self, offset: int) -> Example:
        return self._parse(self._bytes[offset : self._bytes.find(b"\n", offset)])

    def _part(self, held_out: bool) -> tuple[int, int]:
        """A file of one line serves as both parts."""
        return (0, self._split) if self._split and not held_out else (self._split, self.size)

    def _parse(self, line: bytes) -> Example:
        tokens, targets = zip(*map(self._cell, line.split(b"\t")), strict=True)
        return Example(list(tokens), list(targets))

    def _read_cell(self, cell: bytes) -> tuple[Token, str | None]:
        text = cell.decode()
        if text[0] == _PROTECTED:
            return fixed_token(text[1:]), None
        typed, changed, target = text.removeprefix(_DOUBTFUL).partition(_BECOMES)
        token = self._tokenizer.given.word(typed)
        return token, None if text[0] == _DOUBTFUL else target if changed else token.key
