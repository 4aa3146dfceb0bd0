"""Text whose spans have known readings, and how a span's reading is compared with its label."""

import json
import zlib
from bisect import bisect
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import regex

from bytenorm.errors import BytenormError
from bytenorm.io.lines import format_of, read_lines
from bytenorm.spoken.cues import Span
from bytenorm.spoken.flattn import class_of
from bytenorm.spoken.numerals import plain
from bytenorm.spoken.pack import Pack
from bytenorm.text.repair import nfc

PARTS = ("train", "dev", "test")

_MARKED = regex.compile(r"\[([^\[\]|]+)\|(\w+)\]")
_TAGS = {
    "DAY": {"date"},
    "MON": {"month", "range"},
    "NUM": {"cardinal", "decimal", "range", "fraction"},
    "TIM": {"time", "range", "decimal"},
    "DIG": {"score", "ratio", "digits", "decimal"},
}
_PAIR = regex.compile(r"\d+[/.-]\d+")


class Mark(NamedTuple):
    start: int
    end: int
    label: str


Agrees = Callable[[str, Mark, Span | None, str], bool]
"""Whether a reading of the span over a mark in a text is what the mark's label means."""


class Labelled(NamedTuple):
    text: str
    marks: list[Mark]
    agrees: Agrees

    def covering(self, spans: list[Span]) -> Iterator[tuple[Mark, int | None]]:
        """Each mark, with the number of the span that it starts in."""
        ends = [span.end for span in spans]
        for mark in self.marks:
            at = bisect(ends, mark.start)
            yield mark, at if at < len(spans) and spans[at].start < mark.end else None


def part_of(text: str) -> str:
    """A tenth of all texts is test and a tenth dev, by checksum, whatever file they are in."""
    return {0: "test", 1: "dev"}.get(zlib.crc32(text.encode(errors="replace")) % 10, "train")


def read_labelled(path: Path, pack: Pack, parts: Collection[str] = PARTS) -> list[Labelled]:
    """Tagged tokens (.bio), FlatTN's spans (.jsonl), or lines such as `thắng [2-1|score]`."""
    reader = {".bio": _tagged, ".jsonl": _spanned}.get(format_of(path), _marked)
    return [each for each in reader(path, pack) if part_of(each.text) in parts]


def same_name(text: str, mark: Mark, span: Span | None, reading: str) -> bool:
    return reading == mark.label


def _marked(path: Path, pack: Pack) -> Iterator[Labelled]:
    return from_marks(read_lines(path), pack, path)


def from_marks(lines: Iterable[str], pack: Pack, path: Path) -> Iterator[Labelled]:
    """Lines such as `thắng [2-1|score]`. Errors name `path`."""
    for number, line in enumerate(lines, 1):
        line, marks, shift = plain(nfc(line)), [], 0
        for match in _MARKED.finditer(line):
            if match[2] not in pack.reading_names:
                raise BytenormError(
                    f"{path}, line {number}: no reading is called {match[2]!r}; "
                    f"try {', '.join(pack.reading_names)}"
                )
            start = match.start() - shift
            marks.append(Mark(start, start + len(match[1]), match[2]))
            shift += len(match[0]) - len(match[1])
        if marks:
            yield Labelled(_MARKED.sub(r"\1", line), marks, same_name)


def _tagged(path: Path, pack: Pack) -> Iterator[Labelled]:
    """Only pairs such as 3/4 are marked: a lone number's tag doesn't say how it is read."""
    text, marks = "", list[Mark]()
    for line in [*read_lines(path), ""]:
        token, _, tag = plain(nfc(line)).partition("\t")
        if token:
            text += " " * bool(text)
            if tag[2:] in _TAGS and _PAIR.fullmatch(token):
                marks.append(Mark(len(text), len(text) + len(token), tag[2:]))
            text += token
        elif text:
            yield Labelled(text, marks, lambda _, mark, __, reading: reading in _TAGS[mark.label])
            text, marks = "", []


def _spanned(path: Path, pack: Pack) -> Iterator[Labelled]:
    def agrees(text: str, mark: Mark, span: Span | None, reading: str) -> bool:
        return class_of(text, mark.start, mark.end, span, reading) == mark.label

    for number, line in enumerate(read_lines(path), 1):
        try:
            if line.strip():
                record = json.loads(line)
                marks = [Mark(int(a), int(b), str(label)) for a, b, label in record["spans"]]
                text = plain(record["text"])
                lettered = ("ENG_LETTER", "MEASURE_UNIT", "ABBR")
                yield Labelled(text, [m for m in marks if m.label not in lettered], agrees)
        except (ValueError, LookupError, TypeError, AttributeError):
            raise BytenormError(
                f'{path}, line {number}: write {{"text": ..., "spans": [[start, end, class]]}}'
            ) from None


def by_cues(lines: Iterable[str], pack: Pack, limit: int | None = None) -> Iterator[Labelled]:
    """Plain text, labelled wherever a cue leaves no doubt.

    With a limit, only the first so many spans of each form, choice and label are marked.
    """
    counts = Counter[tuple[str, ...]]()
    for line in lines:
        text, marks = plain(nfc(line)), []
        for span in pack.find(text):
            if len(span.readings) > 1 and (reading := pack.labelled(text, span)):
                kind = (span.form, reading, *sorted(span.readings))
                counts[kind] += 1
                if limit is None or counts[kind] <= limit:
                    marks.append(Mark(span.start, span.end, reading))
        if marks:
            yield Labelled(text, marks, same_name)


def examples(sentences: Iterable[Labelled], pack: Pack) -> Iterator[tuple[str, Span, str]]:
    """Each span that has a choice, with the first reading that agrees best with its labels."""
    for sentence in sentences:
        spans = list(pack.find(sentence.text))
        votes: dict[int, dict[str, int]] = {}
        for mark, at in sentence.covering(spans):
            if at is not None:
                counts = votes.setdefault(at, dict.fromkeys(spans[at].readings, 0))
                for reading in counts:
                    counts[reading] += sentence.agrees(sentence.text, mark, spans[at], reading)
        for at, counts in votes.items():
            if len(set(counts.values())) > 1:
                yield sentence.text, spans[at], max(counts, key=counts.__getitem__)
