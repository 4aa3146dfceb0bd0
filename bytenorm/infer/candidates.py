"""What a spelling might stand for, and which sources say so."""

import re
from array import array
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import islice
from pathlib import Path

from bytenorm.infer.characters import CharacterRules
from bytenorm.infer.guards import changes_a_number, drops_a_word, is_obscene, is_rude, is_variant
from bytenorm.infer.rivals import Rivals, loans
from bytenorm.infer.spelling import SpellingRules
from bytenorm.lexicon.dictionary import Dictionary
from bytenorm.lexicon.ngrams import COLLOQUIAL, FOREIGN, FORMAL, Ngrams
from bytenorm.lexicon.patterns import Patterns
from bytenorm.lexicon.phrases import Phrases
from bytenorm.lexicon.senses import Inventory
from bytenorm.model import folder as files
from bytenorm.model.contract import check_names
from bytenorm.model.inputs import candidate_keys
from bytenorm.noise.rates import Rates
from bytenorm.text.profile import Profile
from bytenorm.text.syllables import (
    adds_diacritics,
    is_syllable,
    lacks_only_marks,
    strip_diacritics,
    unstretch,
)

SOURCES = (
    *("keep", "decoder", "dictionary", "comments", "rules", "patterns", "phrases"),
    *("senses", "rivals", "loans", "choice"),
)

_NUMBERED = re.compile(r"(\d+)(\D{2,})")
_COMMON, _ESTABLISHED = -14.0, -12.0  # log probabilities
_OFTEN_CHANGED = 0.1
_WELL_KNOWN = 8  # labels of a spelling, after which the decoder has nothing to add
_MOST_COUNTED, _MOST_PHRASES, _MOST_SENSES = 8, 4, 24
_RARE_SENSE = 0.25
# The labelled pairs insist on a replacement that has this share of a spelling's labels, and more.
_INSISTING_SHARE, _INSISTING_MARGIN = 0.9, 2

Ballot = Mapping[str, float]


@dataclass(frozen=True, slots=True)
class Proposal:
    """Candidates for one spelling, packed so that a batch's can be joined in one step."""

    texts: dict[str, int]
    """Each candidate and its place."""
    votes: bytes
    """For each, a float32 from each of `SOURCES`."""
    keys: bytes
    """For each, the choice head's hashes, as uint32."""
    rude: bool

    @classmethod
    def of(cls, spelling: str, votes: Mapping[str, Ballot]) -> "Proposal":
        shares, keys = array("f", bytes(4 * len(votes) * len(SOURCES))), array("I")
        for at, (text, ballot) in enumerate(votes.items()):
            for source, share in ballot.items():
                shares[at * len(SOURCES) + SOURCES.index(source)] = share
            keys.extend(candidate_keys(spelling, text))
        texts = {text: at for at, text in enumerate(votes)}
        rude = any(is_rude(spelling, text) for text in texts)
        return cls(texts, shares.tobytes(), keys.tobytes(), rude)


class Lexicon:
    """A model's stores, and the candidates that they give. Each spelling's are cached."""

    def __init__(
        self,
        folder: Path,
        profile: Profile,
        sources: Sequence[str],
        dictionary: Dictionary | None = None,
        ngrams: Ngrams | None = None,
    ) -> None:
        """That of a model folder or a training run, with any part that is given in its place."""
        check_names("source", sources, SOURCES)
        self.profile, self._sources = profile, frozenset(sources)
        self.dictionary = dictionary or Dictionary.load(folder / files.DICTIONARY)
        self.ngrams = ngrams = ngrams or Ngrams.load(folder / files.NGRAMS)
        self.phrases = Phrases.load(folder / files.PHRASES)
        self.patterns = Patterns.load(folder / files.PATTERNS)
        self.senses = Inventory.load(folder / files.SENSES) if "senses" in sources else Inventory()
        rates = Rates.load(folder / files.RATES)
        self.rules = (
            SpellingRules(rates, ngrams)
            if profile.syllables
            else CharacterRules(rates, ngrams, cased=not profile.fold_case)
        )
        self._rivals = Rivals(rates, ngrams)
        self._loans = loans(ngrams) if "loans" in sources else {}
        self._foreign_floor = float(ngrams.unigrams[:, FOREIGN].min())
        self.slip_rates = lru_cache(1 << 12)(self._rivals.rates)
        self.propose = lru_cache(1 << 15)(self._propose)
        self.propose_accented = lru_cache(1 << 13)(partial(self._propose, only_diacritics=True))
        self.offer = lru_cache(1 << 15)(self._offer)
        self.join = lru_cache(1 << 14)(self._join)
        self.is_novel = lru_cache(1 << 16)(self._is_novel)

    def is_common(self, word: str) -> bool:
        number, unigrams = self.ngrams.ids.get(word.lower()), self.ngrams.unigrams
        if number is None:
            return False
        return bool(max(unigrams[number, FORMAL], unigrams[number, COLLOQUIAL]) > _COMMON)

    def is_odd(self, word: str) -> bool:
        """Neither a syllable, nor a number's unit, nor common in edited or foreign text."""
        established = self.ngrams.unigrams[self.ngrams.id(word), FORMAL] > _ESTABLISHED
        return not (is_syllable(word) or word[0].isdigit() or established or self.foreignness(word))

    def is_suspect(self, word: str) -> bool:
        """Whether it is rare, or is known to stand for something else at times."""
        return (
            self.dictionary.changed_share(word) > _OFTEN_CHANGED
            or word in self.dictionary.mined
            or bool(self.senses.of(word))
            or not self.is_common(word)
            or any(self.patterns.whole(word))
        )

    def foreignness(self, word: str) -> float:
        """0 for a word that the foreign text lacks, and more the commoner it is there."""
        return float(self.ngrams.unigrams[self.ngrams.id(word), FOREIGN]) - self._foreign_floor

    def confusions(self, spelling: str) -> list[tuple[int, float]]:
        """Words that the rules take a real syllable for: their ids, and the swap's log chance."""
        if not is_syllable(spelling):
            return []
        shares = self.rules.propose(spelling)
        words = sorted(shares.keys() - {spelling}, key=lambda word: (-shares[word], word))
        return [(self.ngrams.id(word), self.rules.likelihood(spelling, word)) for word in words]

    def _is_novel(self, spelling: str) -> bool:
        """Whether the stores may lack its answer, so that the decoder is needed."""
        if not self.profile.syllables:
            return True
        well_known = sum(self.dictionary.labelled.get(spelling, {}).values()) >= _WELL_KNOWN
        bare = spelling.isascii() and lacks_only_marks(spelling)
        return not (well_known or bare or is_syllable(spelling))

    def _propose(self, spelling: str, only_diacritics: bool = False) -> Proposal:
        """The spelling itself comes first."""
        votes: dict[str, dict[str, float]] = {spelling: {"keep": 1.0}}
        for source, shares in self._ballots(spelling).items():
            for text, share in shares.items():
                if not only_diacritics or adds_diacritics(spelling, text):
                    votes.setdefault(text, {})[source] = share
        return Proposal.of(spelling, {t: v for t, v in votes.items() if self._allows(spelling, t)})

    def _offer(self, spelling: str, text: str) -> Proposal | None:
        """One more candidate, such as the decoder's, unless a guard bars it."""
        return Proposal.of(spelling, {text: {}}) if self._allows(spelling, text) else None

    def _join(self, first: str, second: str) -> Proposal | None:
        """The one word that these two may be the pieces of."""
        word = first + second
        if not (self.profile.syllables and is_syllable(word) and self.is_common(word)):
            return None
        if is_syllable(first) and is_syllable(second):
            return None
        return Proposal.of(first, {word: {}}) if self._allows(f"{first} {second}", word) else None

    def _ballots(self, spelling: str) -> dict[str, Ballot]:
        """Each source's candidates, with shares that add up to at most 1."""
        labelled, mined = self.dictionary.labelled, self.dictionary.mined
        numbered = self.profile.syllables and _NUMBERED.fullmatch(spelling)
        if numbered and spelling not in labelled:  # "5ng" -> "5 người"
            number, word = numbered.groups()
            return {
                source: {f"{number} {text}": share for text, share in shares.items()}
                for source, shares in self._ballots(word).items()
            }
        plain = unstretch(spelling.lower())
        counted = (
            labelled.get(spelling) or labelled.get(spelling.lower()) or labelled.get(plain, {})
        )
        ballots = {
            "dictionary": _shares(counted, doubt=1),
            "comments": _shares(mined.get(spelling) or mined.get(plain, {}), doubt=5),
            "rules": self.rules.propose(spelling),
            "patterns": _shares(dict.fromkeys(self._rewritten(spelling), 1), doubt=0),
        }
        if self.profile.syllables:
            ballots |= self._vietnamese_ballots(spelling, plain)
        return {source: shares for source, shares in ballots.items() if source in self._sources}

    def _vietnamese_ballots(self, spelling: str, plain: str) -> dict[str, dict[str, float]]:
        senses = self.senses.of(spelling).values()
        weights = {sense.phrase: 1.0 if sense.common else _RARE_SENSE for sense in senses}
        alike = self._loans.get(strip_diacritics(spelling), ())
        accented = {word: 1 for word in alike if adds_diacritics(spelling, word)}
        ballots = {
            "senses": _shares(weights, doubt=0, most=_MOST_SENSES),
            "rivals": _shares(self._rivals.propose(self.slip_rates(spelling)), 0, _MOST_SENSES),
            "loans": _shares(accented, doubt=0),
        }
        if len(spelling) > 1 and not is_syllable(spelling):
            phrases = dict(islice(self.phrases.shortened_to(plain).items(), _MOST_PHRASES))
            for cut in range(1, min(len(spelling), 8)):  # "cứngnhưng"
                words = spelling[:cut], spelling[cut:]
                if all(is_syllable(word) and self.is_common(word) for word in words):
                    phrases.setdefault(" ".join(words), 1e-6)
            ballots["phrases"] = _shares(phrases, doubt=1e-6)
        return ballots

    def _rewritten(self, spelling: str) -> list[str]:
        made = [] if is_syllable(spelling) else self.patterns.partial(spelling)
        words = [word for text in made for word in self.rules.accented(text)[:3]]
        return self.patterns.whole(spelling) + words

    def _allows(self, spelling: str, text: str) -> bool:
        if text == spelling or not self.profile.syllables:
            return True
        barred = (
            (is_obscene(text) and self.foreignness(spelling) > 0)  # English "lol"
            or is_variant(spelling, text, self.is_common)
            or changes_a_number(spelling, text)
            or drops_a_word(spelling, text)
        )
        if not barred:
            return True
        counted = self.dictionary.labelled.get(spelling, {})  # a house style may insist
        insisting = _INSISTING_SHARE * sum(counted.values()) + _INSISTING_MARGIN
        return counted.get(text, 0) >= insisting and not is_obscene(text)


def _shares(counts: Ballot, doubt: float, most: int = _MOST_COUNTED) -> dict[str, float]:
    total = sum(counts.values()) + doubt
    return {text: count / total for text, count in islice(counts.items(), most)}
