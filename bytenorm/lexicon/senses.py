"""The inventory of senses: what each abbreviation can stand for, and in which field."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from bytenorm.errors import BytenormError
from bytenorm.io.lines import read_lines
from bytenorm.io.saving import write_text
from bytenorm.text.repair import nfc

VIETNAMESE = Path(__file__).with_name("senses.tsv")

_HEADER = "spelling\tphrase\tfield\tuse"
_USES = {"common": True, "rare": False}


class Sense(NamedTuple):
    spelling: str
    phrase: str
    """The spelling itself, where that is also a brand, a unit or the like, and must stay."""
    field: str
    common: bool
    """People in that field often type the phrase so."""


class Inventory:
    def __init__(self, senses: Iterable[Sense] = ()) -> None:
        self._senses: dict[str, dict[str, Sense]] = {}
        for sense in senses:
            self._senses.setdefault(sense.spelling, {}).setdefault(sense.phrase, sense)

    def __iter__(self) -> Iterator[Sense]:
        return (sense for senses in self._senses.values() for sense in senses.values())

    def of(self, spelling: str) -> dict[str, Sense]:
        """A lower-case spelling's senses, by phrase."""
        return self._senses.get(spelling, {})

    def save(self, path: Path) -> None:
        rows = [
            f"{s.spelling}\t{s.phrase}\t{s.field}\t{'common' if s.common else 'rare'}" for s in self
        ]
        write_text(path, "\n".join([_HEADER, *rows, ""]))

    @classmethod
    def load(cls, *paths: Path) -> "Inventory":
        """Lines of `spelling<TAB>phrase<TAB>field<TAB>use`. One that starts with # is a comment."""
        return cls(sense for path in paths for sense in _read(path))


def _read(path: Path) -> Iterator[Sense]:
    for number, line in enumerate(read_lines(path), 1):
        row = nfc(line).strip().lower()
        if not row or row == _HEADER or row.startswith("#"):
            continue
        match [cell.strip() for cell in row.split("\t")]:
            case [spelling, phrase, field, use] if phrase and use in _USES:
                yield Sense(spelling, phrase, field, _USES[use])
            case _:
                raise BytenormError(
                    f"{path}, line {number}: expected a spelling, a phrase, a field and "
                    "'common' or 'rare', with tabs between them"
                )
