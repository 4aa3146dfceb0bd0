"""What every file format offers: blocks of texts, each of which knows how to write its results."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from io import BufferedIOBase
from itertools import chain
from typing import Literal, NamedTuple, TypeVar

from bytenorm.errors import BytenormError
from bytenorm.io.headers import Column, column_name
from bytenorm.io.lines import line_blocks

T = TypeVar("T")

BLOCK_CHARACTERS = 40_000
BLOCK_ROWS = 2000

Results = Sequence[tuple[str, ...]]
"""For each text, its new cells: the result and, if asked for, the edits as JSON."""

Shape = Literal["texts", "cells", "tokens", "labelled tokens"]
"""Cells go where a spreadsheet might take them for formulas. Tokens have tabs between them, and
labelled ones are never merged."""


class Block(NamedTuple):
    texts: list[str]
    write: Callable[[Results], object]
    shape: Shape = "texts"
    share: float | None = None
    """How much of the file is done with this block, where the place in its bytes doesn't say."""


def step(action: Callable[[], object] = lambda: None, share: float | None = None) -> Block:
    """A block with no texts: an action to take in its turn, or only a sign of life."""
    return Block([], lambda _: action(), share=share)


@dataclass(frozen=True)
class Request:
    """What was asked for, which is the same for each file of a run."""

    columns: tuple[Column, ...] = ()
    into: tuple[str, ...] = ()
    edits: bool = False
    format: str | None = None
    encoding: str = "utf-8"
    sheet: str | None = None
    header_row: int | None = None
    suffix: str = "normalized"
    segmented: bool = False

    def __post_init__(self) -> None:
        if self.into and len(self.into) != max(len(self.columns), 1):
            raise BytenormError("give each column a new name, or none", "bad_option", option="into")
        if (self.header_row or 0) < 0:
            raise BytenormError("rows count from 1", "bad_option", option="header_row")


@dataclass(frozen=True)
class Job:
    name: str
    source: BufferedIOBase
    sink: BufferedIOBase
    closing: ExitStack
    """For writers that must be closed after the last block is written."""
    request: Request

    def line_blocks(self) -> Iterator[list[str]]:
        return line_blocks(self.source, self.name, self.request.encoding)

    def lines(self) -> Iterator[str]:
        return chain.from_iterable(self.line_blocks())

    def write_text(self, text: str) -> None:
        self.sink.write(text.encode(errors="backslashreplace"))  # a lone surrogate, as JSON has it
        self.sink.flush()

    def new_names(self, taken: Iterable[str], column: str, number: int) -> list[str]:
        """The names to add for the `number`th wanted column, which is called `column`."""
        request = self.request
        name = request.into[number] if request.into else f"{column.strip()}_{request.suffix}"
        names = [name, f"{name}_edits"] if request.edits else [name]
        used = set(map(column_name, taken))
        for name in names:
            if column_name(name) in used:
                raise BytenormError(
                    f"{self.name} already has a column {name!r}; give the new one another name",
                    "column_exists",
                    option="into",
                    column=name,
                )
        return names

    def new_columns(self, header: Sequence[str], places: Sequence[int]) -> list[str]:
        added: list[str] = []
        for number, place in enumerate(places):
            column = header[place].strip() or f"column{place + 1}"
            added += self.new_names([*header, *added], column, number)
        return added


Format = Callable[[Job], Iterator[Block]]


def in_blocks(rows: Iterable[T], size: Callable[[T], int]) -> Iterator[list[T]]:
    """`size` gives a row's weight, in characters of text."""
    block: list[T] = []
    characters = 0
    for row in rows:
        block.append(row)
        characters += size(row)
        if len(block) >= BLOCK_ROWS or characters >= BLOCK_CHARACTERS:
            yield block
            block, characters = [], 0
    if block:
        yield block


def by_row(results: Results, columns: int) -> Results:
    """Each row's new cells, when a block's texts are `columns` from each row in turn."""
    if columns == 1:
        return results
    return [tuple(chain(*results[at : at + columns])) for at in range(0, len(results), columns)]
