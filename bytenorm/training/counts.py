"""Count the words and trigrams of any amount of text, in bounded memory."""

from collections.abc import Iterable, Sequence
from itertools import islice

import numpy as np

from bytenorm.lexicon.ngrams import BITS, NOTHING, Ints, pack
from bytenorm.lexicon.terms import CLASSES, UNKNOWN
from bytenorm.text.syllables import is_syllable
from bytenorm.training.corpus import Corpus

_CHUNK = 300_000  # sentences
_MOST_TRIGRAMS = 20_000_000
_MOST_WORDS = 1_500_000


def group(keys: Ints, counts: Ints) -> tuple[Ints, Ints, Ints]:
    """The distinct keys, their summed counts, and each key's place among them."""
    distinct, inverse = np.unique(keys, return_inverse=True)
    return distinct, np.bincount(inverse, counts).astype(np.int64), inverse


class Counts:
    """Past the limits, the rarest trigrams are forgotten, and new words count as unknown."""

    def __init__(self, sentences: Iterable[Sequence[str]] = (), most: int = _MOST_TRIGRAMS) -> None:
        self.words = dict.fromkeys(CLASSES, 0)
        """How often each occurs. A word's number is its place here."""
        self.trigrams: Ints = np.zeros(0, np.int64)
        self.seen: Ints = np.zeros(0, np.int64)
        self._most = most
        sentences = iter(sentences)
        while len((chunk := Corpus.of(islice(sentences, _CHUNK))).ids) > 1:
            self.add(chunk)

    def add(self, corpus: Corpus) -> "Counts":
        for word, count in corpus.counts().items():
            known = word if word in self.words or len(self.words) < _MOST_WORDS else UNKNOWN
            self.words[known] = self.words.get(known, 0) + count
        ids = np.append(0, _numbered(corpus.words, list(self.words))[corpus.ids])
        keys = pack(np.where(ids[1:-1] == 0, 0, ids[:-2]), ids[1:-1], ids[2:])
        keys, seen = np.unique(keys, return_counts=True)
        self.trigrams, self.seen, _ = group(
            np.append(self.trigrams, keys), np.append(self.seen, seen)
        )
        if len(self.seen) > self._most:
            kept = self.seen > np.partition(self.seen, -self._most)[-self._most]
            self.trigrams, self.seen = self.trigrams[kept], self.seen[kept]
        return self

    def under(self, vocabulary: Sequence[str]) -> tuple[Ints, Ints]:
        """The trigrams and their counts, by the word numbers of another vocabulary."""
        numbers = _numbered(self.words, vocabulary)
        return group(pack(*(numbers[ids] for ids in _unpack(self.trigrams))), self.seen)[:2]

    def words_and_pairs(self) -> dict[str, int]:
        words = {word: count for word, count in self.words.items() if word not in CLASSES}
        return words | self.phrases(2, least=2)

    def phrases(self, length: int, least: int) -> dict[str, int]:
        """Runs of two or three words, with no punctuation, that occur at least so often."""
        keys, seen, _ = group(self.trigrams & ((1 << length * BITS) - 1), self.seen)
        rows = np.stack(_unpack(keys[seen >= least])[-length:], axis=1).tolist()
        words = list(self.words)
        return {
            " ".join(words[number] for number in row): count
            for row, count in zip(rows, seen[seen >= least].tolist(), strict=True)
            if min(row) >= len(CLASSES)
        }


def set_phrases(text: Counts, length: int, least: int, bond: float) -> dict[str, int]:
    """Phrases that account for at least the share `bond` of their rarest word."""
    counts, kept = text.words, {}
    for phrase, count in text.phrases(length, least).items():
        words = phrase.split(" ")
        if count >= bond * min(map(counts.__getitem__, words)) and len(set(words)) > 1:
            if all(map(is_syllable, words)):
                kept[phrase] = count
    return kept


def _unpack(keys: Ints) -> list[Ints]:
    return [keys >> 2 * BITS, (keys >> BITS) & NOTHING, keys & NOTHING]


def _numbered(words: Iterable[str], vocabulary: Sequence[str]) -> Ints:
    numbers = {word: number for number, word in enumerate(vocabulary)}
    return np.array([numbers.get(word, numbers[UNKNOWN]) for word in words], np.int64)
