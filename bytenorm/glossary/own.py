"""The user's own dictionary: a TSV file that any editor or spreadsheet can open."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from bytenorm.errors import BytenormError
from bytenorm.glossary.heading import NAMES, find_heading
from bytenorm.glossary.sheet import Cells, read_sheet, write_sheet
from bytenorm.io.headers import column_name
from bytenorm.io.lines import format_of
from bytenorm.text.repair import nfc
from bytenorm.text.syllables import place_tone

FORMAT = 1
ACCEPTED, SUGGESTED = "accepted", "llm"
LONGEST_FIELD = 500
AUDIT_COLUMNS = ("spelling", "written", "standard", "count", "confidence", "readings")

_COLUMNS = (*NAMES, "status", "note")
_VERSION = re.compile(r"# bytenorm dictionary format (\d{1,9})")
_CONTROL = re.compile(r"[\x00-\x1f\x7f\ud800-\udfff]")


@dataclass(frozen=True)
class Entry:
    spelling: str
    standard: str
    """The same as the spelling, for a word to leave alone."""
    status: str = ACCEPTED
    """Or `SUGGESTED` by an LLM, and so not yet used in normalizing."""
    note: str = ""
    extra: tuple[tuple[str, str], ...] = ()
    """Its cells in the columns that the user added to the file, by their names."""


def headword(spelling: str) -> str:
    return " ".join(map(place_tone, nfc(spelling).lower().split()))


def make_entry(spelling: str, standard: str, status: str = ACCEPTED, note: str = "") -> Entry:
    spelling, standard, note = (" ".join(nfc(part).split()) for part in (spelling, standard, note))
    if not spelling or not standard:
        raise BytenormError(
            "an entry needs a spelling and a standard form; to keep a word, give it twice",
            "empty_entry",
        )
    if any(
        len(part) > LONGEST_FIELD or _CONTROL.search(part) for part in (spelling, standard, note)
    ):
        raise BytenormError(
            f"each part of an entry must be printable text of up to {LONGEST_FIELD} characters",
            "bad_entry",
            limit=LONGEST_FIELD,
        )
    if status not in (ACCEPTED, SUGGESTED):
        raise BytenormError(f"status must be {ACCEPTED}, {SUGGESTED} or empty, not {status!r}")
    return Entry(spelling, standard, status, note)


@dataclass
class DictionaryFile:
    """All that a file holds, so that saving it again loses nothing that the user put there."""

    entries: dict[str, Entry] = field(default_factory=dict)
    """By headword."""
    titles: list[list[str]] = field(default_factory=list)
    added_columns: list[str] = field(default_factory=list)
    is_audit: bool = False

    @classmethod
    def read(cls, path: Path, encoding: str = "utf-8") -> "DictionaryFile":
        rows = read_sheet(path, NAMES, encoding)
        if rows and (version := _VERSION.match(rows[0].cells[0])):
            if int(version[1]) > FORMAT:
                raise BytenormError(
                    f"{path} is in dictionary format {version[1]}, newer than {FORMAT}; "
                    "upgrade bytenorm",
                    "newer_format",
                )
            del rows[0]
        above, written_names, body, header = find_heading(str(path), rows)
        names = _distinct(written_names)
        file = cls(titles=[row.cells for row in above], is_audit=_is_audit(names))
        if not file.is_audit:
            file.added_columns = [
                name
                for name, written in zip(names, written_names, strict=True)
                if name not in _COLUMNS and written.strip()
            ]
        for row in body:
            try:
                if "".join(row.cells[len(names) :]).strip():
                    raise BytenormError(
                        f"{len(row.cells)} cells in a table of {len(names)} columns; "
                        "give each column a name in a header, or put a cell in quotes",
                        "too_many_cells",
                        cells=len(row.cells),
                        width=len(names),
                    )
                if row.cells != header:
                    file._add_row(dict(zip(names, row.cells + [""] * len(names), strict=False)))
            except BytenormError as error:
                error.args = (f"{path}, line {row.line}: {error}",)
                error.details["line"] = row.line
                raise
        return file

    def _add_row(self, cells: dict[str, str]) -> None:
        if self.is_audit and not cells["standard"].strip():
            _check_untouched(cells)
            return
        status = cells.get("status", "").strip().lower() or ACCEPTED
        entry = make_entry(cells["spelling"], cells["standard"], status, cells.get("note", ""))
        if not self.is_audit:  # whose other columns hold the user's texts
            extra = [(name, cell) for name, cell in cells.items() if name not in _COLUMNS and cell]
            entry = replace(entry, extra=tuple(extra))
        if self.entries.setdefault(headword(entry.spelling), entry).standard != entry.standard:
            raise BytenormError(
                f"{entry.spelling!r} has another standard form above; keep one",
                "conflicting_entries",
                spelling=entry.spelling,
            )

    def rows(self) -> list[Cells]:
        used = (name for entry in self.entries.values() for name, _ in entry.extra)
        added = list(dict.fromkeys([*self.added_columns, *used]))
        rows: list[Cells] = [[f"# bytenorm dictionary format {FORMAT}"], *self.titles]
        rows.append([*_COLUMNS, *added])
        for entry in self.entries.values():
            extra = dict(entry.extra)
            cells = [entry.spelling, entry.standard, entry.status, entry.note]
            rows.append(cells + [extra.get(name, "") for name in added])
        return rows


def _distinct(names: list[str]) -> list[str]:
    """Our own columns' names in lower case, and one for each column that has none of its own."""
    distinct: list[str] = []
    for number, name in enumerate(names, 1):
        if column_name(name) in (*_COLUMNS, *AUDIT_COLUMNS):
            name = column_name(name)
        distinct.append(name if name.strip() and name not in distinct else f"column {number}")
    return distinct


def _is_audit(names: list[str]) -> bool:
    """Its user may have deleted some columns, and a dictionary's may have added a `written`."""
    return "written" in names and ("readings" in names or "status" not in names)


def _check_untouched(cells: dict[str, str]) -> None:
    """An audit's readings start with what was written, so a change to that can be seen."""
    written = column_name(cells["written"])
    if written and cells.keys() >= set(AUDIT_COLUMNS):
        is_first = column_name(cells["readings"]).startswith(f"{written} (")
        if not (is_first and cells["confidence"].strip()):
            raise BytenormError(
                f"{cells['written']!r} is not what was written for {cells['spelling']!r}; "
                "put a correction in the column standard",
                "empty_entry",
            )


def read_entries(path: Path, encoding: str = "utf-8") -> dict[str, Entry]:
    """A dictionary file, an audit, or any table of spellings and their standard forms."""
    return DictionaryFile.read(path, encoding).entries


def accepted(entries: dict[str, Entry]) -> dict[str, str]:
    return {e.spelling: e.standard for e in entries.values() if e.status == ACCEPTED}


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

    def file(self) -> DictionaryFile:
        """What is stored now, read afresh."""
        return DictionaryFile.read(self.path) if self.path.exists() else DictionaryFile()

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
                    if old.standard == entry.standard:
                        entry = replace(entry, note=entry.note or old.note)
                    else:
                        displaced.append(old)
                    extra = dict(old.extra) | dict(entry.extra)
                    entries[headword(entry.spelling)] = replace(entry, extra=tuple(extra.items()))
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
                file = self.file()
                if file.is_audit or format_of(self.path) == ".xlsx":
                    raise BytenormError(
                        f"saving {self.path} again would lose part of it; "
                        "import it into a dictionary that is a .tsv or .csv file",
                        "cant_write",
                    )
                yield file.entries
                write_sheet(self.path, file.rows())
        except OSError as error:
            raise BytenormError(f"can't change {self.path}: {error}", "cant_write") from None


def _find(entries: dict[str, Entry], spelling: str) -> Entry:
    if headword(spelling) not in entries:
        raise BytenormError(
            f"{spelling!r} is not in your dictionary; `bytenorm dictionary export` lists it all",
            "no_such_entry",
            spelling=spelling,
        )
    return entries[headword(spelling)]
