"""What every file format offers: blocks of texts, each of which knows how to write its results."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from io import BufferedIOBase
from typing import NamedTuple

from bytenorm.errors import BytenormError
from bytenorm.io.tables import column_name

BLOCK_CHARACTERS = 40_000
BLOCK_ROWS = 2000

Results = Sequence[tuple[str, ...]]
"""For each text, its new cells: the result and, if asked for, the edits as JSON."""


class WhichColumnError(BytenormError):
    columns: list[str]


class Block(NamedTuple):
    texts: list[str]
    write: Callable[[Results], object]


@dataclass(frozen=True)
class Job:
    name: str
    source: BufferedIOBase
    sink: BufferedIOBase
    closing: ExitStack
    """For writers that must be closed after the last block is written."""
    column: str | None = None
    into: str | None = None
    edits: bool = False
    encoding: str = "utf-8"
    sheet: str | None = None
    suffix: str = "normalized"

    def text_column(self, header: Sequence[str]) -> str:
        """The column that was named, or the only one that there is."""
        names = [name for name in header if name.strip()]
        if self.column is None and len(names) != 1:
            listed = f"say which --column has the text: {', '.join(names)!r:.200}"
            error = WhichColumnError(f"{self.name}: {listed if names else 'it is empty'}")
            error.columns = names
            raise error
        return names[0] if self.column is None else self.column

    def new_columns(self, header: Sequence[str], column: str) -> list[str]:
        into = self.into or f"{column.strip()}_{self.suffix}"
        names = [into, f"{into}_edits"][: 1 + self.edits]
        for name in names:
            if column_name(name) in map(column_name, header):
                raise BytenormError(
                    f"{self.name} already has a column {name!r}; name another with --into"
                )
        return names


Format = Callable[[Job], Iterator[Block]]


def is_full(rows: int, characters: int) -> bool:
    return rows >= BLOCK_ROWS or characters >= BLOCK_CHARACTERS
