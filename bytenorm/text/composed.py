"""Work on a text as it was meant to be read, and answer in terms of the text as it came."""

import unicodedata
from bisect import bisect
from dataclasses import dataclass

from bytenorm.text.edits import Edit, apply_edits
from bytenorm.text.garbled.repairs import character_edits, repairs
from bytenorm.text.inline import inline_markup
from bytenorm.text.profile import Profile
from bytenorm.text.repair import compositions
from bytenorm.text.stacking import stacked


@dataclass(frozen=True)
class _Step:
    before: str
    edits: list[Edit]
    after: str
    only_for_reading: bool
    """The answer leaves out these edits, and any that would touch them."""

    def restate(self, later: list[Edit]) -> list[Edit]:
        """Edits to `after` as edits to `before`."""
        edits = stacked(self.before, self.edits, self.after, later)
        if not self.only_for_reading:
            return edits
        ends = [own.end for own in self.edits]

        def touches_none(edit: Edit) -> bool:
            following = bisect(ends, edit.start)
            return following == len(ends) or self.edits[following].start >= edit.end

        return list(filter(touches_none, edits))


class Composed:
    """`text` is in NFC. With a profile it is also repaired, and has no inline markup.

    >>> composed = Composed("C«ng ty <b>cæ phÇn</b>", Profile())
    >>> composed.text, apply_edits(composed.original, composed.restate([]))
    ('Công ty cổ phần', 'Công ty <b>cổ phần</b>')

    Args:
        original: The caller's text.
        profile: The text's language.
        keep_garbled: Repair garbled words in `text`, where they are the other words' context,
            but leave them as typed in the answer.
    """

    def __init__(
        self, original: str, profile: Profile | None = None, *, keep_garbled: bool = False
    ) -> None:
        self.original = self.text = original
        self._steps: list[_Step] = []
        if not unicodedata.is_normalized("NFC", original):
            self._take(character_edits(original, compositions(original)), only_for_reading=False)
        if profile is None:
            return
        self._take(
            repairs(self.text, vietnamese=profile.is_vietnamese), only_for_reading=keep_garbled
        )
        if profile.is_vietnamese and "code" in profile.protected:
            removals = ((start, end, "") for start, end in inline_markup(self.text))
            self._take(character_edits(self.text, removals), only_for_reading=True)

    def restate(self, edits: list[Edit]) -> list[Edit]:
        """Edits to `text` as edits to `original`, with those that compose and repair the rest."""
        for step in reversed(self._steps):
            edits = step.restate(edits)
        return edits

    def _take(self, edits: list[Edit], *, only_for_reading: bool) -> None:
        if edits:
            after = apply_edits(self.text, edits)
            self._steps.append(_Step(self.text, edits, after, only_for_reading))
            self.text = after
