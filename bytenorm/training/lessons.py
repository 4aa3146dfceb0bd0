"""Windows of text around a sense, an unknown sense, or a token that must stay."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random
from zlib import crc32

from bytenorm.infer.candidates import Lexicon
from bytenorm.lexicon.phrases import initials
from bytenorm.text.case import capitalize
from bytenorm.text.examples import Example
from bytenorm.text.syllables import is_syllable, strip_diacritics
from bytenorm.text.tokens import Token, Tokenizer
from bytenorm.training.concordance import Concordance, places_of, write_concordance
from bytenorm.training.sentences import Sentences

_REACHES = (1, 2, 3, 4, 6, 8, 8, 10, 10, 12)  # tokens kept on one side
_LOWERED = 0.75
_WITHHELD = 5
_LETTER_WEIGHT, _WORD_WEIGHT = 5.0, 0.4


def is_withheld(phrase: str) -> bool:
    """One in five of the phrases that no list has are never taught, so they can be measured on."""
    return crc32(phrase.encode()) % _WITHHELD == 0


class Syllabus:
    """What there is to teach."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon, rates = lexicon, lexicon.rates
        self.senses: dict[str, dict[str, float]] = defaultdict(dict)
        """For each phrase, its abbreviations. One with many senses weighs more."""
        known = [(s.spelling, s.phrase) for s in lexicon.senses if s.phrase != s.spelling]
        known += [
            (typed, to) for to, spellings in rates.words.items() if " " in to for typed in spellings
        ]
        meanings = defaultdict(set)
        for spelling, phrase in known:
            meanings[spelling].add(phrase)
        for spelling, phrase in known:
            self.senses[phrase][spelling] = (len(meanings[spelling]) + 1) ** 0.5
        self.unknown: dict[str, dict[str, float]] = defaultdict(dict)
        """The same, for phrases of the corpus that only happen to have a known one's letters."""
        for phrase in lexicon.phrases:
            for spelling in sorted({initials(phrase), strip_diacritics(initials(phrase))}):
                if (
                    spelling in meanings
                    and phrase not in meanings[spelling]
                    and not is_syllable(spelling)
                ):
                    self.unknown[phrase][spelling] = 1.0
        typed = {spelling for spellings in rates.words.values() for spelling in spellings}
        suspects = {word for word in typed if lexicon.is_suspect(word)}
        self._lookalikes = {
            word: weight
            for word in sorted(suspects | {sense.spelling for sense in lexicon.senses})
            if (weight := self._weight_of_staying(word))
        }

    def _weight_of_staying(self, word: str) -> float:
        """0 for a word that ordinary text teaches well enough, or that is seldom right."""
        senses = self._lexicon.senses.of(word)
        if len(word) == 1 and word.isascii():
            return _LETTER_WEIGHT
        if is_syllable(word):
            return 0.0 if self._lexicon.is_everyday_word(word) else _WORD_WEIGHT
        return len(senses) ** 0.5 if word in senses else 0.0

    def write(self, path: Path, texts: Sequence[Sentences], shares: Sequence[float]) -> None:
        wanted = {
            "senses": {phrase: max(typed.values()) for phrase, typed in self.senses.items()},
            "unknown": {phrase: 1.0 for phrase in self.unknown if not is_withheld(phrase)},
            "stay": self._lookalikes,
        }
        write_concordance(path, texts, shares, wanted, self._staying)

    def _staying(self, example: Example) -> Iterator[str]:
        """Tokens that look like teen code and are not, each with the token before it."""
        if self._lookalikes.keys().isdisjoint(example.targets):
            return
        tokens = example.tokens
        for at, key in enumerate(example.targets):
            if at and key in self._lookalikes and not _is_initial(tokens, at):
                yield f"{_kind_of_word(tokens[at - 1].key)} {key}"


def _is_initial(tokens: Sequence[Token], at: int) -> bool:
    """As in "ông T. cho biết"."""
    letter, following = tokens[at].text, tokens[at + 1 : at + 2]
    return len(letter) == 1 and letter.isupper() and [each.text for each in following] == ["."]


def _kind_of_word(key: str) -> str:
    return "0" if key[0].isdigit() else key


class Lessons:
    def __init__(
        self,
        syllabus: Syllabus,
        concordance: Concordance,
        texts: Sequence[Sentences],
        tokenizer: Tokenizer,
    ) -> None:
        self._syllabus, self._concordance, self._texts = syllabus, concordance, texts
        self._word = tokenizer.given.word

    def draw(self, kind: str, random: Random, *, held_out: bool = False) -> Example | None:
        """With no other noise. None if the text has nothing of that kind."""
        if not (use := self._concordance.draw(kind, random, held_out=held_out)):
            return None
        example = self._texts[use.text].at(use.offset)
        if kind == "stay":
            at = self._lower(example, use.phrase, random)
        else:
            example, at = self._abbreviate(example, use.phrase, kind == "senses", random)
        return example.cut(max(at - random.choice(_REACHES), 0), at + 1 + random.choice(_REACHES))

    def _lower(self, example: Example, phrase: str, random: Random) -> int:
        before, key = phrase.rsplit(" ", 1)
        tokens = example.tokens
        at = next(
            at
            for at in range(1, len(tokens))
            if example.targets[at] == key and _kind_of_word(tokens[at - 1].key) == before
        )
        if random.random() < _LOWERED:
            tokens[at] = self._word(tokens[at].text.lower())
        return at

    def _abbreviate(
        self, example: Example, phrase: str, known: bool, random: Random
    ) -> tuple[Example, int]:
        spellings = (self._syllabus.senses if known else self._syllabus.unknown)[phrase]
        [spelling] = random.choices(list(spellings), list(spellings.values()))
        run = random.choice(list(places_of(phrase, example)))
        tokens, targets, at = example.tokens, example.targets, run.start
        opens = at == 0 and tokens[0].text[0].isupper()
        token = self._word(capitalize(spelling) if opens else spelling)
        tokens[at : run.stop] = [token]
        # A token whose sense is not known should be left, though the right guess is no mistake.
        targets[at : run.stop] = [phrase if known else token.key]
        return Example(tokens, targets, {} if known else {at: (phrase,)}), at
