"""Work on a text in NFC and with garbled words repaired, and answer in terms of it as it came."""

import unicodedata
from bisect import bisect

from bytenorm.text.edits import Edit, apply_edits
from bytenorm.text.garbled.repairs import character_edits, repairs
from bytenorm.text.profile import Profile
from bytenorm.text.repair import compositions
from bytenorm.text.stacking import stacked


class Composed:
    """
    >>> composed = Composed("C«ng ty cæ phÇn", Profile())
    >>> composed.text, composed.restate([])[0].original
    ('Công ty cổ phần', 'C«ng')

    Args:
        original: The caller's text.
        profile: The language whose garbled words to repair. Without one, the text is only composed.
        keep_garbled: Repair them in `text`, where they are the other words' context, but leave
            them as typed in the answer.
    """

    def __init__(
        self, original: str, profile: Profile | None = None, *, keep_garbled: bool = False
    ) -> None:
        self.original = self._nfc = original
        self._keep_garbled = keep_garbled
        self._compositions: list[Edit] = []
        if not unicodedata.is_normalized("NFC", original):
            self._compositions = character_edits(original, compositions(original))
            self._nfc = apply_edits(original, self._compositions)
        self._repairs = repairs(self._nfc, vietnamese=profile.syllables) if profile else []
        self.text = apply_edits(self._nfc, self._repairs) if self._repairs else self._nfc

    def restate(self, edits: list[Edit]) -> list[Edit]:
        """Edits to `text` as edits to `original`, with those that compose and repair the rest."""
        if self._repairs:
            edits = stacked(self._nfc, self._repairs, self.text, edits)
            if self._keep_garbled:
                edits = self._beside_repairs(edits)
        if self._compositions:
            edits = stacked(self.original, self._compositions, self._nfc, edits)
        return edits

    def _beside_repairs(self, edits: list[Edit]) -> list[Edit]:
        ends = [repair.end for repair in self._repairs]

        def is_beside(edit: Edit) -> bool:
            following = bisect(ends, edit.start)
            return following == len(ends) or self._repairs[following].start >= edit.end

        return list(filter(is_beside, edits))
