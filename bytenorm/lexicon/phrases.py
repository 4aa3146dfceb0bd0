"""Set phrases of the corpus, found by the ways in which people shorten them."""

from collections.abc import Iterator, Mapping
from itertools import product
from pathlib import Path
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from bytenorm.io.saving import whole_file
from bytenorm.text.syllables import adds_diacritics, parse, skeleton, strip_diacritics

_MOST_PHRASES = 16_000
_MOST_PER_KEY = 8


def abbreviations(phrase: str) -> set[str]:
    """Skeletons of a phrase with each word whole, or cut to its onset or first letter.

    >>> sorted(abbreviations("hôm nay"))
    ['hn', 'hnay', 'homn', 'homnay']
    """
    forms = []
    for word in phrase.split(" "):
        syllable = parse(word)
        forms.append({word, word[0], (syllable and syllable.onset) or word[0]})
    return {skeleton("".join(pieces)) for pieces in product(*forms)}


def initials(phrase: str) -> str:
    """
    >>> initials("điện thoại")
    'đt'
    """
    return "".join(w[0] if w[0] == "đ" else strip_diacritics(w[0]) for w in phrase.split(" "))


def could_shorten(spelling: str, phrase: str) -> bool:
    """Whether the spelling's letters, with any marks on them, come in the phrase in order.

    >>> could_shorten("đt", "điện thoại"), could_shorten("đt", "dễ thương")
    (True, False)
    """
    letters = iter(phrase)
    return all(any(adds_diacritics(mine, theirs) for theirs in letters) for mine in spelling)


class Phrases:
    def __init__(
        self,
        texts: list[str],
        shares: NDArray[np.float32],
        index: NDArray[np.int64],
        proper: list[str],
    ) -> None:
        self._texts, self._shares = texts, shares
        self._index = index  # sorted: an abbreviation's hash, then the phrase's number in 16 bits
        self.proper = {phrase.lower(): phrase for phrase in proper}
        """Phrases that edited text capitalizes, such as "Việt Nam"."""

    @classmethod
    def of(cls, shares: Mapping[str, float], proper: list[str]) -> "Phrases":
        texts = sorted(shares, key=shares.__getitem__, reverse=True)[:_MOST_PHRASES]
        numbers: dict[int, list[int]] = {}
        for number, phrase in enumerate(texts):
            for short in abbreviations(phrase):
                numbers.setdefault(crc32(short.encode()), []).append(number)
        index = [key << 16 | n for key, found in numbers.items() for n in found[:_MOST_PER_KEY]]
        weights = np.array([shares[text] for text in texts], np.float32)
        return cls(texts, weights, np.array(sorted(index), np.int64), proper)

    def __iter__(self) -> Iterator[str]:
        """The commonest come first."""
        return iter(self._texts)

    def shortened_to(self, spelling: str) -> dict[str, float]:
        """The phrases that a spelling could stand for, commonest first, with their frequencies."""
        key = crc32(skeleton(spelling).encode()) << 16
        start, end = self._index.searchsorted((key, key + (1 << 16)))
        numbers = [entry & 0xFFFF for entry in self._index[start:end].tolist()]
        found = {self._texts[number]: float(self._shares[number]) for number in numbers}
        return {phrase: share for phrase, share in found.items() if could_shorten(spelling, phrase)}

    def save(self, path: Path) -> None:
        texts, proper = (
            np.frombuffer("\n".join(lines).encode(), np.uint8)
            for lines in (self._texts, self.proper.values())
        )
        with whole_file(path) as file:
            np.savez_compressed(
                file, texts=texts, shares=self._shares, index=self._index, proper=proper
            )

    @classmethod
    def load(cls, path: Path) -> "Phrases":
        with np.load(path) as file:
            texts, proper = (
                file[name].tobytes().decode().splitlines() for name in ("texts", "proper")
            )
            return cls(texts, file["shares"], file["index"], proper)
