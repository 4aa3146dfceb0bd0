"""The user's own rules and fixed cases, which come before the pack's."""

import os
from collections.abc import Iterator, Mapping
from heapq import merge
from pathlib import Path

import regex

from bytenorm.errors import BytenormError
from bytenorm.io.lines import file_lines
from bytenorm.io.tables import Table
from bytenorm.spoken.cues import Span
from bytenorm.spoken.numerals import plain
from bytenorm.spoken.pack import Match, Pack, any_of
from bytenorm.text.repair import nfc

Rules = Mapping[str, str] | str | os.PathLike[str] | None

_PATTERN = regex.compile(r"/(.+)/")
_READING = regex.compile(r"<(\w+)>")
_GROUP = regex.compile(r"\\(\d)")


def read_rules(path: Path, encoding: str = "utf-8") -> dict[str, str]:
    """A CSV or TSV file with the columns `written` and `spoken`."""
    rules: dict[str, str] = {}
    table = Table(file_lines(path, encoding), str(path), ("written", "spoken"), "\t")
    for line, cells in table.records():
        written, spoken = (" ".join(nfc(cell).split()) for cell in cells)
        if not written or not spoken:
            raise BytenormError(f"{path}, line {line}: fill in both written and spoken")
        if rules.setdefault(written, spoken) != spoken:
            raise BytenormError(
                f"{path}, line {line}: {written!r} has another rule above; keep one"
            )
    return rules


def as_mapping(rules: Rules) -> dict[str, str]:
    if isinstance(rules, str | os.PathLike):
        return read_rules(Path(rules).expanduser())
    if rules is None:
        return {}
    if isinstance(rules, Mapping) and all(isinstance(s, str) for s in (*rules, *rules.values())):
        return dict(rules)
    raise TypeError("rules must be a file's path or a dict, such as {'Q7': 'quận bảy'}")


class OwnRules:
    """A rule is `written` or `/pattern/`, and then its words or a `<reading>`."""

    def __init__(self, rules: Mapping[str, str], pack: Pack) -> None:
        self._pack = pack
        self._fixed: dict[str, str] = {}
        self._patterns: list[tuple[regex.Pattern[str], str | None]] = []
        for written, spoken in rules.items():
            self._add(plain(nfc(written)).strip(), nfc(spoken))
        if self._fixed:
            # Only a whole word or number matches: 113 is not in 1130 or in 2.113.
            letter = r"[\p{L}\p{M}]" if pack.space else r"\p{Latin}"
            edge = rf"(?!(?<={letter}|\d)(?:{letter}|\d)|(?<=\d)[.,]\d|(?<=\d[.,])\d)"
            self._patterns.insert(0, (regex.compile(edge + any_of(self._fixed) + edge), None))

    def _add(self, written: str, spoken: str) -> None:
        if not written:
            raise BytenormError("a rule needs something written to match; fill it in or drop it")
        if (reading := _READING.fullmatch(spoken)) and reading[1] not in self._pack.reading_names:
            names = ", ".join(self._pack.reading_names)
            raise BytenormError(f"rule {written!r}: no reading is called {spoken}; try {names}")
        if not (between := _PATTERN.fullmatch(written)):
            self._fixed[written] = spoken
            return
        try:
            pattern = regex.compile(between[1])
        except regex.error as error:
            raise BytenormError(f"rule {written!r}: {error}; put the pattern right") from None
        if any(int(group) > pattern.groups for group in _GROUP.findall(spoken)):
            raise BytenormError(
                f"rule {written!r} lacks a group that {spoken!r} uses; add brackets"
            )
        self._patterns.append((pattern, spoken))

    def find(self, text: str) -> Iterator[Span]:
        """The user's spans, and the pack's in between. Of two that overlap, the first wins."""
        at = 0
        found = (_matches(text, pattern, spoken) for pattern, spoken in self._patterns)
        for match, spoken in merge(*found, key=lambda pair: pair[0].start()):
            if match.start() >= at:
                yield from self._pack.find(text, at, match.start())
                yield from self._spans(match, spoken)
                at = match.end()
        yield from self._pack.find(text, at)

    def _spans(self, match: Match, spoken: str | None) -> Iterator[Span]:
        pack, (start, end) = self._pack, match.span()
        if spoken is None:
            spoken = self._fixed[match[0]]
        else:
            spoken = _GROUP.sub(lambda group: match[int(group[1])] or "", spoken)
        if spoken == "<digits>":
            yield Span(start, end, "own", {"digits": pack.piecewise(match[0], pack.digits, {})})
        elif reading := _READING.fullmatch(spoken):
            for span in pack.find(match.string, start, end):
                words = span.readings.get(reading[1])
                own = span._replace(form="own", readings={reading[1]: words or ""})
                yield span if words is None else own
        else:
            words = pack.recite(spoken) if regex.search(r"\p{N}", spoken) else spoken
            yield Span(start, end, "own", {"word": words})


def _matches(
    text: str, pattern: regex.Pattern[str], spoken: str | None
) -> Iterator[tuple[Match, str | None]]:
    return ((match, spoken) for match in pattern.finditer(text) if match[0])
