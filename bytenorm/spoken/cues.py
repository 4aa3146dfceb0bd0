"""Spans, and the neighbours that speak for one of their readings or against it."""

from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple

import regex

Readings = dict[str, str]
"""The words of each reading that a span allows. Without other evidence, the first is right."""

_NAMED_WORDS = regex.compile(r"(?<!\\p)\{([A-Z]{3,})\}")


class Span(NamedTuple):
    start: int
    end: int
    form: str
    readings: Readings


class Cue:
    """Patterns for a span and for what stands next to it. {NAME} stands for `words["NAME"]`."""

    def __init__(
        self,
        edge: str,
        words: Mapping[str, str],
        reading: str,
        before: str = "",
        after: str = "",
        written: str = "",
    ) -> None:
        self.reading = reading
        self._edge, self._words = edge, words
        self._written, self._before, self._after = written, before, after

    @cached_property
    def _patterns(self) -> list[regex.Pattern[str] | None]:
        """Compiled when first needed, since a short run needs few cues."""
        wrapped = (
            self._written,
            self._before and rf"(?i)(?<={self._edge}(?:{self._before}) ?)",
            self._after and rf"(?i) ?(?:{self._after}){self._edge}",
        )
        filled = (_NAMED_WORDS.sub(lambda name: f"(?:{self._words[name[1]]})", p) for p in wrapped)
        return [regex.compile(pattern) if pattern else None for pattern in filled]

    def fits(self, text: str, span: Span) -> bool:
        written, before, after = self._patterns
        return bool(
            (not written or written.fullmatch(text[span.start : span.end]))
            and (not after or after.match(text, span.end))
            and (not before or before.match(text, span.start))
        )


class Cues:
    def __init__(self, cues: list[Cue]) -> None:
        self._cues = cues
        self._by_readings: dict[tuple[str, ...], list[Cue]] = {}

    def first(self, text: str, span: Span) -> str | None:
        """The reading of the first cue that fits, among the readings that the span allows."""
        readings = tuple(span.readings)
        if readings not in self._by_readings:
            self._by_readings[readings] = [cue for cue in self._cues if cue.reading in readings]
        for cue in self._by_readings[readings]:
            if cue.fits(text, span):
                return cue.reading
        return None
