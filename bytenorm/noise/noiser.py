"""Type clean sentences the way people do, keeping track of what each token should become."""

from bisect import bisect
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate
from random import Random
from typing import Literal

from bytenorm.noise import words as mistype
from bytenorm.noise.characters import CharacterNoise
from bytenorm.noise.rates import KINDS, Rates
from bytenorm.noise.slips import slip_choices
from bytenorm.text.case import capitalize, copy_case
from bytenorm.text.edits import Edit, apply_edits
from bytenorm.text.examples import Example
from bytenorm.text.repair import nfc
from bytenorm.text.syllables import is_loan, is_syllable, strip_diacritics, strip_tones
from bytenorm.text.tokens import Token, Tokenizer

_STRENGTHS = (0.2, 0.5, 1.0, 1.0, 1.6)  # one writer abbreviates everything, another one word
_NAMES = 0.15  # a capital in mid-sentence is mostly a name, and names are mistyped less
_MISSPELT_NAMES = 0.3
_STACKED = 0.05  # the share of teen code that is stretched or disguised as well


@dataclass(frozen=True)
class NoiseSettings:
    """What labelled pairs can't tell, since each was picked for having teen code in it."""

    clean: float = 0.2
    """Share of sentences left as they are."""
    bare: float = 0.1
    """Share of sentences that lose all their diacritics."""
    partly_bare: float = 0.05
    """Share in which some words lose them, or lose only their tones."""
    recased: float = 0.15
    """Share put in lower case, in capitals, or with stray capitals."""
    boost: float = 1.5
    """Multiplies the rates of the kinds that apply to any word."""
    least_rate: float = 0.004
    """No kind is rarer than this."""
    slipped: float = 0.08
    """Share of sentences that get one misspelling more. It needs `data.slips`."""


Marks = Literal["all", "some", "none"]


@dataclass(frozen=True, slots=True)
class Style:
    """How one sentence is typed."""

    strength: float = 0.0
    """Multiplies the estimated rates."""
    marks: Marks = "all"
    recased: bool = False
    slipped: bool = False
    """One word is misspelt."""
    rivals: float = 0.0
    """The share of the words that are misspelt besides."""


@dataclass(slots=True)
class _Typed:
    """One typed token, standing for `length` clean tokens from `at`."""

    at: int
    length: int
    text: str
    target: str | None


class Noiser:
    def __init__(
        self,
        rates: Rates,
        settings: NoiseSettings | None = None,
        tokenizer: Tokenizer | None = None,
    ) -> None:
        self.settings = settings = settings or NoiseSettings()
        self.tokenizer = tokenizer or Tokenizer()
        self._rates = rates
        self._characters = rates.cases and CharacterNoise(rates.characters, rates.cases)
        self._kinds = list(
            accumulate(
                max(rates.kinds[kind] * settings.boost, settings.least_rate) for kind in KINDS
            )
        )
        self._teen_code = {standard: _wheel(typed) for standard, typed in rates.words.items()}
        self._longest: dict[str, int] = {}
        for first, *rest in map(str.split, rates.words):
            self._longest[first] = max(self._longest.get(first, 0), 1 + len(rest))
        self._swaps = lru_cache(1 << 16)(
            lambda word: _wheel(mistype.swap_choices(word, rates.parts))
        )
        self._slips = lru_cache(1 << 14)(lambda word: _wheel(slip_choices(word, rates.slips)))
        self._abbreviations = {typed for spellings in rates.words.values() for typed in spellings}
        self.token = lru_cache(1 << 17)(self.tokenizer.given.word)
        self._one_word: dict[str, Callable[[str, Random], str]] = {
            "swap": self._swap,
            "stretch": mistype.stretch,
            "diacritics": lambda word, _: strip_diacritics(word),
            "tone": lambda word, _: strip_tones(word),
            "keyboard": mistype.keyboard,
            "typing": mistype.typing,
        }

    def example(self, clean: Example, random: Random, style: Style | None = None) -> Example:
        """Noise on the tokens of `clean` that are labelled as right; by default, natural noise."""
        typed = self._type(clean, random, style or self.natural_style(random))
        tokens = [
            clean.tokens[t.at] if t.text == clean.tokens[t.at].text else self.token(t.text)
            for t in typed
        ]
        others = {at: clean.others[t.at] for at, t in enumerate(typed) if t.at in clean.others}
        return Example(tokens, [t.target for t in typed], others, clean.dense)

    def natural_style(self, random: Random) -> Style:
        settings = self.settings
        draw = random.random() - settings.clean
        if draw < 0:
            return Style()
        if self._characters:
            return Style(random.choice(_STRENGTHS))
        marks: Marks = "all"
        if draw < settings.bare + settings.partly_bare:
            marks = "none" if draw < settings.bare else "some"
        slipped = bool(self._rates.slips) and random.random() < settings.slipped
        # Who leaves out marks or misspells a word often writes no teen code.
        plain = (marks != "all" or slipped) and random.random() < 0.5
        return Style(
            strength=0.0 if plain else random.choice(_STRENGTHS),
            marks=marks,
            recased=random.random() < settings.recased,
            slipped=slipped,
        )

    def text(self, text: str, random: Random) -> str:
        """`text` with noise, and its spacing and punctuation as they were."""
        text, edits = nfc(text), []
        for sentence in self.tokenizer.sentences(text):
            clean = Example.right(sentence.tokens)
            spans: dict[tuple[int, int], list[str]] = {}
            for typed in self._type(clean, random, self.natural_style(random)):
                last = typed.at + typed.length - 1
                span = sentence.starts[typed.at], sentence.starts[last] + clean.tokens[last].width
                if typed.length > 1 or typed.text != clean.tokens[typed.at].text or span in spans:
                    spans.setdefault(span, []).append(typed.text)
            edits += [
                Edit(start, end, text[start:end], " ".join(pieces), "spelling", 1.0, "noise")
                for (start, end), pieces in spans.items()
            ]
        return apply_edits(text, edits)

    def _type(self, clean: Example, random: Random, style: Style) -> list[_Typed]:
        tokens, strength = clean.tokens, style.strength
        right = [
            token.key if token.key == label and at not in clean.others else ""
            for at, (token, label) in enumerate(zip(tokens, clean.targets, strict=True))
        ]
        typed: list[_Typed] = []
        at = 0
        while at < len(tokens):
            noisy = strength and right[at] and self._mistype(tokens, right, at, strength, random)
            after_number = typed and typed[-1].text.isdigit() and typed[-1].target is None
            if after_number and random.random() < (0.3 if noisy else 0.02) * strength:
                if glued := self._glue(
                    typed[-1], noisy[0] if noisy else _Typed(at, 1, right[at], right[at])
                ):
                    typed.pop()
                    noisy, at = [glued], glued.at
            typed += noisy or [_Typed(at, 1, tokens[at].text, clean.targets[at])]
            at += typed[-1].length
        words = [word for word in typed if tokens[word.at].editable]
        if style.slipped or style.rivals:
            self._misspell(
                [w for w in words if w.text == tokens[w.at].text and right[w.at]], style, random
            )
        if style.marks != "all":
            _strip(words, random, partly=style.marks == "some")
        if style.recased:
            self._recase(words, random)
        return typed

    def _misspell(self, words: Sequence[_Typed], style: Style, random: Random) -> None:
        chosen = [word for word in words if random.random() < style.rivals] if style.rivals else []
        if style.slipped and words and not chosen:
            chosen = [random.choice(words)]
        for word in chosen:
            spellings, edges = self._slips(word.target)
            is_name = word.at and word.text[0].isupper()
            if spellings and not (is_name and random.random() > _MISSPELT_NAMES):
                word.text = copy_case(word.text, _spin(spellings, edges, random))

    def _recase(self, words: Collection[_Typed], random: Random) -> None:
        style = random.random()
        for word in words:
            if style < 0.75:
                # "BV" may stay, but "bv" is as likely to be wanted in full.
                acronym = len(word.text) > 1 and word.text.isupper()
                if acronym and word.target in self._abbreviations and not is_syllable(word.target):
                    word.target = None
                word.text = word.text.lower()
            elif style < 0.87:
                word.text = word.text.upper()
            elif random.random() < 0.3:
                word.text = capitalize(word.text)

    def _mistype(
        self, tokens: Sequence[Token], right: list[str], at: int, strength: float, random: Random
    ) -> list[_Typed] | None:
        word, text = right[at], tokens[at].text
        if self._characters:
            spelling = self._characters(word, strength, random) or word
            if random.random() < self.settings.least_rate * strength:
                spelling = mistype.stretch(spelling, random)
            return None if spelling == word else [_Typed(at, 1, spelling, word)]
        if at and text != word and text[0].isupper():
            strength *= _NAMES
        for length in range(min(self._longest.get(word, 0), len(right) - at), 0, -1):
            phrase = " ".join(right[at : at + length])
            if wheel := self._teen_code.get(phrase):
                spellings, edges = wheel
                draw = random.random() / min(strength, 0.9 / edges[-1])
                if draw < edges[-1]:
                    spelling = spellings[bisect(edges, draw)]
                    if length == 1 and len(spelling) > 1 and random.random() < _STACKED:
                        more = random.choice([mistype.stretch] * 4 + [mistype.disguise])
                        spelling = more(spelling, random)
                    return [_Typed(at, length, copy_case(text, spelling), phrase)]
        draw = random.random() / strength
        if draw >= self._kinds[-1] or not is_syllable(word):
            return None
        kind = KINDS[bisect(self._kinds, draw)]
        if kind in self._one_word:
            spelling = self._one_word[kind](word, random)
            if random.random() < 0.2:  # changes stack: "trờyyy"
                spelling = self._one_word[random.choice(("swap", "stretch", "tone"))](
                    spelling, random
                )
            return [_Typed(at, 1, copy_case(text, spelling), word)]
        if kind == "split":
            cut = random.randrange(len(word))
            if cut and not (is_syllable(word[:cut]) and is_syllable(word[cut:])):
                return [_Typed(at, 1, text[:cut], word), _Typed(at, 1, text[cut:], "")]
        elif at + 1 < len(right) and is_syllable(second := right[at + 1]):
            spelling = (word if kind == "join" else mistype.initial(word, random)) + second
            if random.random() < 0.3:
                spelling = strip_diacritics(spelling)
            if not is_syllable(spelling):
                return [_Typed(at, 2, copy_case(text, spelling), f"{word} {second}")]
        return None

    def _glue(self, number: _Typed, word: _Typed) -> _Typed | None:
        """5 người -> 5ng"""
        text = number.text + word.text
        if len(word.text) < 2 or not word.target or not _is_vietnamese(word.target):
            return None
        if [token.editable for token in self.tokenizer.tokens(text)] != [True]:
            return None
        return _Typed(number.at, 1 + word.length, text, f"{number.text} {word.target}")

    def _swap(self, word: str, random: Random) -> str:
        spellings, edges = self._swaps(word)
        return _spin(spellings, edges, random) if spellings else word


def _wheel(rates: dict[str, float]) -> tuple[list[str], list[float]]:
    return list(rates), list(accumulate(rates.values()))


def _spin(spellings: list[str], edges: list[float], random: Random) -> str:
    return spellings[bisect(edges, random.random() * edges[-1])]


@lru_cache(maxsize=1 << 16)
def _is_vietnamese(phrase: str) -> bool:
    return all(is_syllable(word) or is_loan(word) for word in phrase.split(" "))


def _strip(words: Sequence[_Typed], random: Random, *, partly: bool) -> None:
    """In part, it is words here and there, or a stretch for which the input method was off."""
    share, strip = 1.0, strip_diacritics
    if partly and random.random() < 0.5:
        share, strip = random.random(), random.choice([strip] * 3 + [strip_tones])
    elif partly:
        start = random.randint(0, max(len(words) - 2, 0))
        words = words[start : start + random.randint(2, 8)]
    for word in words:
        if random.random() < share and (not word.target or _is_vietnamese(word.target)):
            word.text = strip(word.text)
