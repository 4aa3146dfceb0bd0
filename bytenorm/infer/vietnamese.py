"""What Vietnamese adds to a lexicon: syllables, senses, phrases, and the guards."""

import re
from functools import cached_property
from itertools import islice

from bytenorm.infer.candidates import Ballot, Lexicon, Proposal, shares
from bytenorm.infer.guards import changes_a_number, drops_a_word, is_obscene, is_rude, is_variant
from bytenorm.infer.rivals import Rivals, loans
from bytenorm.infer.spelling import SpellingRules
from bytenorm.lexicon.terms import NUMBER
from bytenorm.text.keyboard import LOOK_ALIKE_DIGITS
from bytenorm.text.profile import Profile
from bytenorm.text.repair import LONGEST_SYLLABLE
from bytenorm.text.syllables import (
    adds_diacritics,
    is_syllable,
    lacks_only_marks,
    strip_diacritics,
    unstretch,
)

_NUMBERED = re.compile(r"(\d+)(\D{2,})")
_UNDISGUISED = str.maketrans({digit: vowel for vowel, digit in LOOK_ALIKE_DIGITS.items()})
_WELL_KNOWN = 8  # labels of a spelling, after which the decoder has nothing to add
_MOST_PHRASES, _MOST_SENSES = 4, 24
_RARE_SENSE = 0.25
_UNLISTED_PHRASE = 1e-6  # a frequency
# The labelled pairs insist on a replacement that has this share of a spelling's labels, and more.
_INSISTING_SHARE, _INSISTING_MARGIN = 0.9, 2


def lexicon_for(profile: Profile) -> type[Lexicon]:
    return VietnameseLexicon if profile.is_vietnamese else Lexicon


class VietnameseLexicon(Lexicon):
    @cached_property
    def rules(self) -> SpellingRules:
        return SpellingRules(self.rates, self.ngrams)

    @cached_property
    def _rivals(self) -> Rivals:
        return Rivals(self.rates, self.ngrams, self.rules.syllables)

    @cached_property
    def _loans(self) -> dict[str, list[str]]:
        return loans(self.ngrams)

    def word_id(self, word: str) -> int:
        return self.ngrams.id(NUMBER if word.isdigit() else word)

    def is_rude(self, spelling: str, text: str) -> bool:
        return is_rude(spelling, text)

    def _slip_rates(self, spelling: str) -> dict[str, float]:
        return self._rivals.rates(spelling)

    def _is_novel(self, spelling: str) -> bool:
        well_known = sum(self.dictionary.labelled.get(spelling, {}).values()) >= _WELL_KNOWN
        bare = spelling.isascii() and lacks_only_marks(spelling)
        return not (well_known or bare or is_syllable(spelling))

    def _join(self, first: str, second: str) -> Proposal | None:
        word = first + second
        if not self._is_common_syllable(word) or (is_syllable(first) and is_syllable(second)):
            return None
        return (
            self._proposal(first, {word: {}}) if self._allows(f"{first} {second}", word) else None
        )

    def _ballots(self, spelling: str) -> dict[str, Ballot]:
        numbered = _NUMBERED.fullmatch(spelling)
        if numbered and spelling not in self.dictionary.labelled:  # "5ng" -> "5 người"
            number, word = numbered.groups()
            return {
                source: {f"{number} {text}": share for text, share in ballot.items()}
                for source, ballot in self._ballots(word).items()
            }
        senses = self.senses.of(spelling).values()
        weights = {sense.phrase: 1.0 if sense.common else _RARE_SENSE for sense in senses}
        alike = self._loans.get(strip_diacritics(spelling), ())
        return super()._ballots(spelling) | {
            "senses": shares(weights, doubt=0, most=_MOST_SENSES),
            "rivals": self._rivals.propose(self.slip_rates(spelling)),
            "loans": shares(
                {word: 1 for word in alike if adds_diacritics(spelling, word)}, doubt=0
            ),
            "phrases": shares(self._phrases(spelling), doubt=_UNLISTED_PHRASE),
        }

    def _plain(self, spelling: str) -> str:
        """Also without a digit that disguises a vowel, as in "k0" and "ch3t"."""
        return super()._plain(spelling[:1] + spelling[1:].translate(_UNDISGUISED))

    def _phrases(self, spelling: str) -> dict[str, float]:
        """Those that it abbreviates, and the two words that it may be glued from: "cứngnhưng"."""
        if len(spelling) == 1 or is_syllable(spelling):
            return {}
        shortened = self.phrases.shortened_to(unstretch(spelling.lower()))
        phrases = dict(islice(shortened.items(), _MOST_PHRASES))
        for cut in range(1, min(len(spelling), LONGEST_SYLLABLE + 1)):
            first, second = spelling[:cut], spelling[cut:]
            if self._is_common_syllable(first) and self._is_common_syllable(second):
                phrases.setdefault(f"{first} {second}", _UNLISTED_PHRASE)
        return phrases

    def _is_common_syllable(self, word: str) -> bool:
        return self.is_common(word) and is_syllable(word)

    def _allows(self, spelling: str, text: str) -> bool:
        barred = text != spelling and (
            (is_obscene(text) and self.foreignness(spelling) > 0)  # English "lol"
            or is_variant(spelling, text, self.is_common)
            or changes_a_number(spelling, text)
            or drops_a_word(spelling, text)
            or (" " in text and self.is_everyday_word(spelling))  # "ta" (we) for "tiếng Anh"
        )
        if not barred:
            return True
        counted = self.dictionary.labelled.get(spelling, {})  # a house style may insist
        insisting = _INSISTING_SHARE * sum(counted.values()) + _INSISTING_MARGIN
        return counted.get(text, 0) >= insisting and not is_obscene(text)
