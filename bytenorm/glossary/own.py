"""The user's own dictionary: a TSV file that any editor or spreadsheet can open."""

import csv
import io
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import zip_longest
from pathlib import Path

from bytenorm.errors import BytenormError
from bytenorm.io.lines import file_lines
from bytenorm.io.saving import whole_file
from bytenorm.io.tables import HEADER_WITHIN, Table, column_name
from bytenorm.text.repair import nfc
from bytenorm.text.syllables import place_tone

FORMAT = 1
ACCEPTED, SUGGESTED = "accepted", "llm"
LONGEST_FIELD = 500

_COLUMNS = ("spelling", "standard", "status", "note")
_VERSION = re.compile(r'"?# bytenorm dictionary format (\d{1,9})')
_CONTROL = re.compile(r"[\x00-\x1f\x7f\ud800-\udfff]")
_FORMULA = re.compile(r"'*[=+@-]")


@dataclass(frozen=True)
class Entry:
    spelling: str
    standard: str
    """The same as the spelling, for a word to leave alone."""
    status: str = ACCEPTED
    """Or `SUGGESTED` by an LLM, and so not yet used in normalizing."""
    note: str = ""


def headword(spelling: str) -> str:
    return " ".join(map(place_tone, nfc(spelling).lower().split()))


def make_entry(spelling: str, standard: str, status: str = ACCEPTED, note: str = "") -> Entry:
    spelling, standard, note = (
        " ".join(nfc(field).split()) for field in (spelling, standard, note)
    )
    if not spelling or not standard:
        raise BytenormError(
            "an entry needs a spelling and a standard form; to keep a word, give it twice"
        )
    if any(
        len(field) > LONGEST_FIELD or _CONTROL.search(field) for field in (spelling, standard, note)
    ):
        raise BytenormError(
            f"each part of an entry must be printable text of up to {LONGEST_FIELD} characters"
        )
    if status not in (ACCEPTED, SUGGESTED):
        raise BytenormError(f"status must be {ACCEPTED}, {SUGGESTED} or empty, not {status!r}")
    return Entry(spelling, standard, status, note)


def read_entries(path: Path, encoding: str = "utf-8") -> dict[str, Entry]:
    """A dictionary file, or any table of `spelling` and `standard`, or bare lines of the two."""
    lines = list(file_lines(path, encoding))
    version = _VERSION.match(lines[0]) if lines else None
    if version and int(version[1]) > FORMAT:
        raise BytenormError(
            f"{path} is in dictionary format {version[1]}, newer than {FORMAT}; upgrade bytenorm"
        )
    bare = not any(
        all(name in line.lower() for name in _COLUMNS[:2]) for line in lines[:HEADER_WITHIN]
    )
    if bare:
        first = next((line for line in lines if line.strip()), "\t")
        lines.insert(
            0, next((each for each in "\t;" if each in first), ",").join(_COLUMNS[:2]) + "\n"
        )
    table = Table(lines, str(path), _COLUMNS[:2], "\t")
    names = list(map(column_name, table.header.cells))
    entries: dict[str, Entry] = {}
    for row in table:
        if not "".join(row.cells).strip() or row.cells == table.header.cells:
            continue
        cells = dict(zip_longest(names, map(_unguarded, row.cells), fillvalue=""))
        try:
            status = cells.get("status", "").strip().lower() or ACCEPTED
            entry = make_entry(cells["spelling"], cells["standard"], status, cells.get("note", ""))
            if entries.setdefault(headword(entry.spelling), entry).standard != entry.standard:
                raise BytenormError(f"{entry.spelling!r} has another standard form above; keep one")
        except BytenormError as error:
            raise BytenormError(f"{path}, line {row.line - bare}: {error}") from None
    return entries


def accepted(entries: dict[str, Entry]) -> dict[str, str]:
    return {e.spelling: e.standard for e in entries.values() if e.status == ACCEPTED}


def format_entries(entries: Iterable[Entry]) -> str:
    text = io.StringIO()
    writer = csv.writer(text, delimiter="\t", lineterminator="\n")
    writer.writerows([[f"# bytenorm dictionary format {FORMAT}"], _COLUMNS])
    # An apostrophe before "=))" keeps a spreadsheet from taking it for a formula.
    writer.writerows(
        ["'" * bool(_FORMULA.match(cell)) + cell for cell in vars(e).values()] for e in entries
    )
    return text.getvalue()


def _unguarded(cell: str) -> str:
    return cell.removeprefix("'") if _FORMULA.match(cell) else cell


def write_entries(path: Path, entries: Iterable[Entry]) -> None:
    with whole_file(path) as file:
        file.write(format_entries(entries).encode("utf-8-sig"))  # the mark is for Excel


class UserDictionary:
    """Each change is made under a lock and saved whole, so writers and crashes lose nothing."""

    def __init__(self, path: str | os.PathLike[str] | None = None) -> None:
        home = os.environ.get("XDG_DATA_HOME") or Path.home() / ".local" / "share"
        default = os.environ.get("BYTENORM_DICTIONARY") or Path(home, "bytenorm", "dictionary.tsv")
        self.path = Path(path or default).expanduser()
        self._read: tuple[object, dict[str, Entry]] = (None, {})

    def entries(self) -> dict[str, Entry]:
        """By headword. The same object comes back for as long as the file is unchanged."""
        status = self.path.stat() if self.path.exists() else None
        stamp = status and (status.st_ino, status.st_mtime_ns, status.st_size)
        if stamp != self._read[0]:
            self._read = stamp, read_entries(self.path) if status else {}
        return self._read[1]

    def replacements(self) -> dict[str, str]:
        """The accepted entries, for `Normalizer(replacements=...)`."""
        return accepted(self.entries())

    def add(self, spelling: str, standard: str, note: str = "") -> Entry:
        entry = make_entry(spelling, standard, note=note)
        self.merge([entry])
        return entry

    def merge(self, new: Iterable[Entry]) -> list[Entry]:
        """Add entries, and return those that they displaced. A suggestion displaces nothing."""
        displaced = []
        with self._changing() as entries:
            for entry in new:
                old = entries.setdefault(headword(entry.spelling), entry)
                if entry.status == ACCEPTED:
                    same = old.standard == entry.standard
                    entries[headword(entry.spelling)] = replace(
                        entry, note=entry.note or old.note * same
                    )
                    displaced += [old] * (not same)
        return displaced

    def accept(self, spelling: str) -> Entry:
        with self._changing() as entries:
            entry = entries[headword(spelling)] = replace(_find(entries, spelling), status=ACCEPTED)
        return entry

    def remove(self, spelling: str) -> Entry:
        with self._changing() as entries:
            return entries.pop(headword(_find(entries, spelling).spelling))

    @contextmanager
    def _changing(self) -> Iterator[dict[str, Entry]]:
        from filelock import FileLock  # slow to import, and readers need no lock

        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(f"{self.path.resolve()}.lock", timeout=30):
                entries = read_entries(self.path) if self.path.exists() else {}
                yield entries
                write_entries(self.path, entries.values())
        except OSError as error:
            raise BytenormError(f"can't change {self.path}: {error}") from None


def _find(entries: dict[str, Entry], spelling: str) -> Entry:
    if headword(spelling) not in entries:
        raise BytenormError(
            f"{spelling!r} is not in your dictionary; `bytenorm dictionary export` lists it all"
        )
    return entries[headword(spelling)]
