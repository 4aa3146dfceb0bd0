"""What a spelling might stand for, and which sources say so."""

from array import array
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from itertools import compress, islice
from pathlib import Path

from bytenorm.infer.characters import CharacterRules
from bytenorm.infer.spelling import SpellingRules
from bytenorm.lexicon.dictionary import Dictionary
from bytenorm.lexicon.ngrams import FOREIGN, FORMAL, Ngrams
from bytenorm.lexicon.patterns import Patterns
from bytenorm.lexicon.phrases import Phrases
from bytenorm.lexicon.senses import Inventory
from bytenorm.model import folder as files
from bytenorm.model.contract import check_names
from bytenorm.model.inputs import candidate_keys
from bytenorm.noise.rates import Rates
from bytenorm.text.profile import Profile
from bytenorm.text.syllables import adds_diacritics, is_syllable, unstretch

SOURCES = (
    *("keep", "decoder", "dictionary", "comments", "rules", "patterns", "phrases"),
    *("senses", "rivals", "loans", "choice"),
)

_COMMON, _ESTABLISHED, _EVERYDAY = -14.0, -12.0, -8.0  # log probabilities
_OFTEN_CHANGED = 0.1
_MOST_COUNTED = 8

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
    """Whether any of them has no place in polite talk."""


class Lexicon:
    """A model's stores, and the candidates that they give in any language."""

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
        self.rates = Rates.load(folder / files.RATES)
        self._common = frozenset(compress(ngrams.words, (ngrams.frequency > _COMMON).tolist()))
        self._foreign_floor = float(ngrams.unigrams[:, FOREIGN].min())
        self.slip_rates = lru_cache(1 << 12)(self._slip_rates)
        self.propose = lru_cache(1 << 15)(self._propose)
        self.propose_accented = lru_cache(1 << 13)(partial(self._propose, only_diacritics=True))
        self.offer = lru_cache(1 << 15)(self._offer)
        self.join = lru_cache(1 << 14)(self._join)
        self.is_novel = lru_cache(1 << 16)(self._is_novel)

    @cached_property
    def rules(self) -> CharacterRules | SpellingRules:
        return CharacterRules(self.rates, self.ngrams, cased=not self.profile.fold_case)

    def word_id(self, word: str) -> int:
        """The number in the n-grams of a candidate's word."""
        return self.ngrams.id(word)

    def is_rude(self, spelling: str, text: str) -> bool:
        return False

    def is_common(self, word: str) -> bool:
        return word.lower() in self._common

    def is_everyday_word(self, word: str) -> bool:
        """Whether it is a syllable among the few hundred that edited text uses most."""
        frequent = self.ngrams.unigrams[self.ngrams.id(word), FORMAL] > _EVERYDAY
        return bool(frequent) and is_syllable(word)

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

    def _slip_rates(self, spelling: str) -> dict[str, float]:
        """Each word that the spelling may be a slip for, with the rate of that slip."""
        return {}

    def _is_novel(self, spelling: str) -> bool:
        """Whether the stores may lack its answer, so that the decoder is needed."""
        return True

    def _propose(self, spelling: str, only_diacritics: bool = False) -> Proposal:
        """The spelling itself comes first."""
        votes: dict[str, dict[str, float]] = {spelling: {"keep": 1.0}}
        for source, ballot in self._ballots(spelling).items():
            for text, share in ballot.items() if source in self._sources else ():
                if not only_diacritics or adds_diacritics(spelling, text):
                    votes.setdefault(text, {})[source] = share
        allowed = {text: each for text, each in votes.items() if self._allows(spelling, text)}
        return self._proposal(spelling, allowed)

    def _offer(self, spelling: str, text: str) -> Proposal | None:
        """One more candidate, such as the decoder's, unless a guard bars it."""
        return self._proposal(spelling, {text: {}}) if self._allows(spelling, text) else None

    def _join(self, first: str, second: str) -> Proposal | None:
        """The one word that these two may be the pieces of."""
        return None

    def _proposal(self, spelling: str, votes: Mapping[str, Ballot]) -> Proposal:
        table, keys = array("f", bytes(4 * len(votes) * len(SOURCES))), array("I")
        for at, (text, ballot) in enumerate(votes.items()):
            for source, share in ballot.items():
                table[at * len(SOURCES) + SOURCES.index(source)] = share
            keys.extend(candidate_keys(spelling, text))
        texts = {text: at for at, text in enumerate(votes)}
        rude = any(self.is_rude(spelling, text) for text in texts)
        return Proposal(texts, table.tobytes(), keys.tobytes(), rude)

    def _ballots(self, spelling: str) -> dict[str, Ballot]:
        """Each source's candidates, with shares that add up to at most 1."""
        labelled, mined = self.dictionary.labelled, self.dictionary.mined
        plain = self._plain(spelling)
        counted = (
            labelled.get(spelling) or labelled.get(spelling.lower()) or labelled.get(plain, {})
        )
        return {
            "dictionary": shares(counted, doubt=1),
            "comments": shares(mined.get(spelling) or mined.get(plain, {}), doubt=5),
            "rules": self.rules.propose(spelling),
            "patterns": shares(dict.fromkeys(self._rewritten(spelling), 1), doubt=0),
        }

    def _plain(self, spelling: str) -> str:
        """What to look up, if the spelling itself is unknown."""
        return unstretch(spelling.lower())

    def _rewritten(self, spelling: str) -> list[str]:
        made = [] if is_syllable(spelling) else self.patterns.partial(spelling)
        words = [word for text in made for word in self.rules.accented(text)[:3]]
        return self.patterns.whole(spelling) + words

    def _allows(self, spelling: str, text: str) -> bool:
        """Whether no guard bars this replacement."""
        return True


def shares(counts: Ballot, doubt: float, most: int = _MOST_COUNTED) -> dict[str, float]:
    """Of the first few. `doubt` is what is counted for answers that were never seen."""
    total = sum(counts.values()) + doubt
    return {text: count / total for text, count in islice(counts.items(), most)}
