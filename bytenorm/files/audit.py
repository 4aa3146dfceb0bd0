"""What was changed in a file, and what was left, in few enough rows for a person to check."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from heapq import nlargest

from bytenorm.text.edits import Edit
from bytenorm.text.repair import nfc

MOST_UNRESOLVED = 200

_MOST_KEPT = 40_000
_LONGEST_SPELLING = 200
_EXAMPLES = 3
_CONTEXT = 60  # characters on each side
_RIVALS = 3
_WORD = re.compile(r"\w+")
_LEAST_RIVAL = 0.02


@dataclass(frozen=True)
class Finding:
    spelling: str
    written: str | None
    """None for a spelling that is unresolved: unknown, and left as it was typed."""
    count: int
    confidence: float | None
    """The mean."""
    risk: float
    """How many of these edits are expected to be wrong."""
    rivals: tuple[tuple[str, float], ...]
    """Other readings with their mean probabilities, best first."""
    examples: tuple[str, ...]
    """From the text as it was typed, the least sure first."""


@dataclass(slots=True)
class _Seen:
    count: int = 0
    risk: float = 0.0
    rivals: dict[str, float] = field(default_factory=dict)
    examples: dict[str, float] = field(default_factory=dict)
    """Each with its edit's confidence."""

    def add_rivals(self, rivals: Iterable[tuple[str, float]]) -> None:
        for rival, chance in rivals:
            self.rivals[rival.lower()] = self.rivals.get(rival.lower(), 0.0) + chance

    def add_example(self, example: str, confidence: float) -> None:
        self.examples.setdefault(example, confidence)
        if len(self.examples) > _EXAMPLES:
            del self.examples[max(reversed(self.examples), key=self.examples.__getitem__)]

    def wants_example(self, confidence: float) -> bool:
        return len(self.examples) < _EXAMPLES or confidence < max(self.examples.values())


class Audit:
    """Gathers findings a text at a time. Those of several workers add up."""

    def __init__(self) -> None:
        self._seen: dict[tuple[str, str | None], _Seen] = {}

    def add_edits(self, text: str, edits: Iterable[Edit]) -> None:
        for edit in edits:
            spelling = nfc(edit.original)
            is_word = edit.kind != "tidy" and 0 < len(spelling) <= _LONGEST_SPELLING
            if is_word and spelling != edit.replacement:  # and not only made NFC
                seen = self._at(spelling.lower(), edit.replacement.lower())
                seen.count += 1
                seen.risk += 1 - edit.confidence
                seen.add_rivals(edit.alternatives)
                if seen.wants_example(edit.confidence):
                    seen.add_example(_around(text, edit.start, edit.end), edit.confidence)

    def add_unresolved(self, text: str, spellings: Iterable[str]) -> None:
        for spelling in spellings:
            seen = self._at(spelling, None)
            seen.count += 1
            if seen.wants_example(0.0):
                words = (word for word in _WORD.finditer(text) if word[0].lower() == spelling)
                span = next((word.span() for word in words), (0, 0))
                seen.add_example(_around(text, *span), 0.0)

    def add(self, other: "Audit") -> None:
        for key, more in other._seen.items():
            seen = self._at(*key)
            seen.count += more.count
            seen.risk += more.risk
            seen.add_rivals(more.rivals.items())
            for example, confidence in more.examples.items():
                seen.add_example(example, confidence)
        if len(self._seen) > _MOST_KEPT:  # so that memory doesn't grow with the file
            self._seen = dict(
                self._most(resolved=True, count=_MOST_KEPT // 2)
                + self._most(resolved=False, count=_MOST_KEPT // 4)
            )

    def findings(self, guess: Callable[[str], Sequence[tuple[str, float]]]) -> list[Finding]:
        """The replacements, riskiest first, then the commonest unresolved spellings."""
        chosen = self._most(resolved=True, count=_MOST_KEPT)
        chosen += self._most(resolved=False, count=MOST_UNRESOLVED)
        findings = []
        for (spelling, written), seen in chosen:
            rivals = [(text, round(total / seen.count, 3)) for text, total in seen.rivals.items()]
            confidence: float | None = round(1 - seen.risk / seen.count, 3)
            if written is None:
                rivals, confidence = list(guess(spelling)), None
            rivals = nlargest(_RIVALS, rivals, key=lambda rival: rival[1])
            findings.append(
                Finding(
                    spelling,
                    written,
                    seen.count,
                    confidence,
                    round(seen.risk, 2),
                    tuple((text, chance) for text, chance in rivals if chance >= _LEAST_RIVAL),
                    tuple(sorted(seen.examples, key=seen.examples.__getitem__)),
                )
            )
        return findings

    def _at(self, spelling: str, written: str | None) -> _Seen:
        if (seen := self._seen.get((spelling, written))) is None:
            seen = self._seen[spelling, written] = _Seen()
        return seen

    def _most(self, *, resolved: bool, count: int) -> list[tuple[tuple[str, str | None], _Seen]]:
        items = (item for item in self._seen.items() if (item[0][1] is not None) == resolved)
        return nlargest(count, items, key=lambda item: (round(item[1].risk, 6), item[1].count))


def _around(text: str, start: int, end: int) -> str:
    """The whole words near a span, on one line."""
    first, last = max(start - _CONTEXT, 0), end + _CONTEXT
    before, after = text[first:start], text[end:last]
    if first > 0:
        before = "… " + before.partition(" ")[2]
    if last < len(text):
        after = after.rpartition(" ")[0] + " …"
    return " ".join(f"{before}{text[start:end]}{after}".split())
