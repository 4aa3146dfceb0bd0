"""What a spelling might stand for, with the evidence that doesn't depend on its place."""

import math
import re
from array import array
from dataclasses import dataclass
from functools import lru_cache, partial

from rapidfuzz.distance import OSA, LCSseq

from bytenorm.infer.characters import CharacterRules
from bytenorm.infer.guards import changes_a_number, drops_a_word, is_obscene, is_variant
from bytenorm.infer.spelling import SpellingRules
from bytenorm.lexicon.dictionary import Dictionary
from bytenorm.lexicon.ngrams import FOREIGN, Ngrams
from bytenorm.lexicon.patterns import Patterns
from bytenorm.lexicon.phrases import Phrases
from bytenorm.lexicon.terms import CLASSES, NUMBER, UNKNOWN
from bytenorm.noise.rates import Rates
from bytenorm.text.edits import kind_of
from bytenorm.text.profile import Profile
from bytenorm.text.syllables import adds_diacritics, is_syllable, skeleton, unstretch

SOURCES = ("keep", "decoder", "dictionary", "comments", "rules", "patterns", "phrases")
MOST_WORDS = 4
"""The n-grams see a longer candidate's first two and last two words."""
# A candidate's row: its word ids, their number, the tokens it covers, votes, then evidence.
LENGTH, COVERS, VOTES = MOST_WORDS, MOST_WORDS + 1, MOST_WORDS + 2
EVIDENCE = VOTES + len(SOURCES)

_KINDS = ("abbreviation", "stretch", "diacritics", "typing", "spacing")
_NUMBERED = re.compile(r"(\d+)(\D{2,})")
_COMMON, _ESTABLISHED = -14.0, -12.0  # log probabilities


@dataclass(frozen=True, slots=True)
class Proposal:
    texts: dict[str, int]
    """Each candidate and its place. The spelling itself is first."""
    rows: bytes
    """A row of float32 for each."""


class Lexicon:
    def __init__(
        self,
        profile: Profile,
        dictionary: Dictionary,
        ngrams: Ngrams,
        phrases: Phrases,
        patterns: Patterns,
        rates: Rates,
    ) -> None:
        self.dictionary, self.ngrams, self.phrases = dictionary, ngrams, phrases
        self.patterns, self.syllables = patterns, profile.syllables
        self._rules = (
            SpellingRules(rates, ngrams)
            if profile.syllables
            else CharacterRules(rates, ngrams, cased=not profile.fold_case)
        )
        self._meant: dict[str, int] = {}
        for spelling, senses in dictionary.labelled.items():
            for standard in senses.keys() - {spelling}:
                self._meant[standard] = self._meant.get(standard, 0) + senses[standard]
        self._foreign_floor = float(ngrams.unigrams[:, FOREIGN].min())
        self.propose = lru_cache(1 << 14)(self._propose)
        self.propose_accented = lru_cache(1 << 13)(partial(self._propose, only_diacritics=True))
        self.row = lru_cache(1 << 15)(self._row)
        self.join = lru_cache(1 << 14)(self._join)
        self._word = lru_cache(1 << 15)(self._describe_word)

    def is_common(self, word: str) -> bool:
        return word.lower() in self.ngrams.ids and max(self._word(word)[1][:2]) > _COMMON

    def is_odd(self, word: str) -> bool:
        """Neither a syllable, nor a number's unit, nor common in edited or foreign text."""
        formal, _, foreign = self._word(word)[1][:3]
        return not (is_syllable(word) or word[0].isdigit() or formal > _ESTABLISHED or foreign > 0)

    def foreignness(self, word: str) -> float:
        """0 for a word that the foreign text lacks, and more the commoner it is there."""
        return float(self.ngrams.unigrams[self.ngrams.id(word), FOREIGN]) - self._foreign_floor

    def rivals(self, spelling: str) -> list[tuple[int, float]]:
        """Words that a real syllable may be a slip for: their ids, and the slip's log chance."""
        if not (self.syllables and is_syllable(spelling)):
            return []
        shares = self._rules.propose(spelling)
        words = sorted(shares.keys() - {spelling}, key=lambda word: (-shares[word], word))
        return [(self.ngrams.id(word), self._rules.likelihood(spelling, word)) for word in words]

    def _propose(self, spelling: str, only_diacritics: bool = False) -> Proposal:
        votes: dict[str, list[float]] = {spelling: [1.0] + [0.0] * (len(SOURCES) - 1)}
        for source, shares in self._ballots(spelling).items():
            for text, share in shares.items():
                if only_diacritics and not adds_diacritics(spelling, text):
                    continue
                votes.setdefault(text, [0.0] * len(SOURCES))[SOURCES.index(source)] = share
        rows = {
            text: row for text, own in votes.items() if (row := self._row(spelling, text, *own))
        }
        return Proposal({text: at for at, text in enumerate(rows)}, b"".join(rows.values()))

    def _ballots(self, spelling: str) -> dict[str, dict[str, float]]:
        """Each source's candidates, with shares that add up to at most 1."""
        if numbered := _NUMBERED.fullmatch(spelling):  # "5ng" -> "5 người"
            if self.syllables and spelling not in self.dictionary.labelled:
                number, word = numbered.groups()
                return {
                    source: {f"{number} {text}": share for text, share in shares.items()}
                    for source, shares in self._ballots(word).items()
                }
        plain = unstretch(spelling.lower())
        labelled, mined = self.dictionary.labelled, self.dictionary.mined
        senses = labelled.get(spelling) or labelled.get(spelling.lower()) or labelled.get(plain, {})
        ballots = {
            "dictionary": _shares(senses, 1),
            "comments": _shares(mined.get(spelling) or mined.get(plain, {}), 5),
            "rules": self._rules.propose(spelling),
            "patterns": _shares(dict.fromkeys(self._rewritten(spelling), 1), 0),
        }
        if self.syllables and len(spelling) > 1 and not is_syllable(spelling):
            phrases = dict(list(self.phrases.shortened_to(plain).items())[:4])
            for cut in range(1, min(len(spelling), 8)):  # "cứngnhưng"
                if all(
                    is_syllable(w) and self.is_common(w) for w in (spelling[:cut], spelling[cut:])
                ):
                    phrases.setdefault(f"{spelling[:cut]} {spelling[cut:]}", 1e-6)
            ballots["phrases"] = _shares(phrases, 1e-6)
        return ballots

    def _rewritten(self, spelling: str) -> list[str]:
        made = [] if is_syllable(spelling) else self.patterns.partial(spelling)
        words = [word for text in made for word in self._rules.accented(text)[:3]]
        return self.patterns.whole(spelling) + words

    def _join(self, first: str, second: str) -> tuple[str, bytes] | None:
        """The one word that these two may be the pieces of, and its row."""
        word = first + second
        if (
            self.syllables
            and is_syllable(word)
            and self.is_common(word)
            and not (is_syllable(first) and is_syllable(second))
        ):
            return word, self._row(f"{first} {second}", word)
        return None

    def _row(self, spelling: str, text: str, *votes: float) -> bytes:
        """Empty if the candidate is not to be offered."""
        same = text == spelling
        senses = self.dictionary.labelled.get(spelling, {})
        if not same and self.syllables and self._is_barred(spelling, text):
            # Unless the labelled pairs insist on it, as a house style's may.
            if senses.get(text, 0) < 0.9 * sum(senses.values()) + 2 or is_obscene(text):
                return b""
        ids, candidate = self._word(text)
        mine, theirs = skeleton(spelling.lower()), skeleton(text.lower())
        kind = None if same else kind_of(spelling, text)
        row = [
            *ids,
            1 + spelling.count(" "),
            *(votes or [0.0] * len(SOURCES)),
            math.log1p(senses.get(text, 0)),
            math.log1p(sum(senses.values())),
            math.log1p(self.dictionary.mined.get(spelling, {}).get(text, 0)),
            0.0 if same else self._rules.likelihood(spelling, text),
            min(OSA.distance(spelling, text), 6),
            min(len(mine) - LCSseq.similarity(mine, theirs), 4),
            mine == theirs,
            mine[0] == theirs[0],
            " " in spelling,
            spelling.lower() == text.lower(),
            *[kind == each for each in _KINDS],
            *candidate,
            *self._word(spelling)[1],
        ]
        return array("f", row).tobytes()

    def _is_barred(self, spelling: str, text: str) -> bool:
        foreign = is_obscene(text) and self.foreignness(spelling) > 0  # English "lol"
        faults = is_variant, changes_a_number, drops_a_word
        return foreign or any(fault(spelling, text) for fault in faults)

    def _describe_word(self, text: str) -> tuple[list[int], list[float]]:
        words = text.split(" ")
        ids = [
            self.ngrams.id(NUMBER if self.syllables and word.isdigit() else word) for word in words
        ]
        formal, colloquial, _ = min(self.ngrams.unigrams[i].tolist() for i in ids)
        description = [
            formal,
            colloquial,
            self.foreignness(text),
            all(word.isdigit() or is_syllable(word) for word in words),
            CLASSES.index(UNKNOWN) in ids,
            text.isascii(),
            not text.replace(" ", "").isalpha(),
            math.log(len(text)),
            min(len(words), MOST_WORDS),
            self.dictionary.changed_share(text),
            math.log1p(self._meant.get(text, 0)),
            math.log1p(self.dictionary.labelled.get(text, {}).get(text, 0)),
            text != text.lower(),
        ]
        ids[2:-2] = []
        return [*ids, *[0] * (MOST_WORDS - len(ids)), len(ids)], description


def _shares(counts: dict[str, int] | dict[str, float], doubt: float) -> dict[str, float]:
    total = sum(counts.values()) + doubt
    return {text: count / total for text, count in list(counts.items())[:8]}
