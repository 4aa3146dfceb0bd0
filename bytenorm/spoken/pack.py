"""A language's patterns and words, and the forms that every language reads alike."""

import re
import tomllib
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from pathlib import Path
from typing import ClassVar, NamedTuple

import regex

from bytenorm.spoken.cues import Cue, Cues, Readings, Span
from bytenorm.spoken.numerals import END, FIRST, LONGEST_CARDINAL, is_padded, plain, roman
from bytenorm.text.markup import markup_pattern

FOLDER = Path(__file__).parent / "packs"

Match = regex.Match[str]

_LATIN = "A-Za-zÀ-ÖØ-öø-ɏḀ-ỿ"
_ADDRESS = "|".join(
    [
        markup_pattern(["email", "url", "path", "file", "identifier"]),
        # Hosts under other endings. "xong.ai biết" is a missing space, so those that are also
        # words need a longer name before them.
        rf"(?:[A-Za-z0-9-]{{1,63}}+\.){{1,5}}(?:uz|tw|hk|(?<=(?a:[\w.-]){{6}})(?:ai|me|co|ru)){END}",
    ]
)
# Mandarin has no spaces, so an address ends where its characters start.
_ADDRESS_ROOM = (
    # A quick test for the marks that any address has
    r"(?=[\p{Latin}\d]{0,80}+(?:[.:/\\+~-][^\s\d]|[_@])|[\w.-]{1,80}[.@]\p{Latin}|(?:\d+\.){3})"
    r"(?![-+]|\d+[a-z]\.[a-z]\b)"  # a dash opens a list's line, and 300b.c. is no file
    r"[^\s\p{Han}\u3000-\u303f\uff00-\uffef]{1,2000}+"
)
# Words with hyphens between them, bai_1, "/người" and the sound /ye/ are not spelled out.
_NEEDS_SPELLING = regex.compile(r"[.:@\\]|[A-Za-z0-9]/[A-Za-z0-9]|^(?=.*_.*_)[A-Za-z].*\d")
# Keyboard signs also make faces, arrows and tags: =)) >.< -> </a> @#$%
_OPERAND = r"[\p{L}\p{N}\p{M}]"
_IN_USE = regex.compile(
    rf"(?<![-=<>])[<>]=? ?[-\p{{Sc}}]?\d"
    rf"|(?<={_OPERAND}[%)°²³]? ?)(?:[=<>]=?|\+/-)"
    r"(?: ?[-+(√\p{Sc}]?\p{N}| [\p{L}?(]|\p{Han}|\?)"
    rf"|(?<={_OPERAND})=\p{{L}}|(?<=\p{{N}} ?)=(?![)(\]])|(?<=^| )= ?-?\d|(?<=[A-Za-z]\+)\+"
    rf"|(?<={_OPERAND} ?)[^=<>]|[^=<>] ?(?:{_OPERAND}|\p{{Sc}}\d)"
)
# <3 and :3, with the space after them if one stands before
_FACE = (
    r"(?P<spaced>(?<= ))?(?:(?<![\d\p{Lu}] ?|\b\p{Ll} ?)</?|(?<!\S):)3{1,30}+"
    r"(?! ?[\p{Lo}\d%°]|[\p{L}/-]|[.,:]\d| COUNTED)(?(spaced) ?)"
)
_JOINED_DIGITS = re.compile(rf"[0-9]++[!-~·×–{_LATIN}]")
_IN_ANGLES = regex.compile(r"(?<=(?<!\w)<\p{L}[^<>\n]{0,80})")  # a title: <Harry Potter>
_PIECES = regex.compile(r"://|\d+|\p{L}+|.")
_VOWEL = regex.compile(r"(?i)[aeiouy\P{ASCII}](?<!đ)")
_SAYABLE = regex.compile(
    r"(?:[^AEIOU]?[LRH]?|[^AEIOU]{2}(?=.{4}))(?:[AEIOU]{1,2}[^AEIOU]{0,2}){1,4}+"
)


class Form(NamedTuple):
    name: str
    starts: str
    """What it may start with: 0 for any digits, # for digits that a sign or a Latin letter follows
    at once, a for a letter, and $ for anything else."""
    pattern: str
    read: Callable[[Match], Readings]
    """No readings means that the match is not of this form after all."""
    within: str = ""
    """If given, the pattern sees only as far as this one matches from the same place."""

    def matcher(self) -> Callable[[str, int, int], Match | None]:
        matches = regex.compile(self.pattern).match
        if not self.within:
            return matches
        finds_room = regex.compile(self.within).match

        def matches_within(text: str, start: int, end: int) -> Match | None:
            room = finds_room(text, start, end)
            return room and matches(text, start, room.end())

        return matches_within


def any_of(words: Iterable[str]) -> str:
    """A pattern for the longest of these words."""
    ordered = sorted(words, key=lambda word: (-len(word), word))
    return f"(?:{'|'.join(map(re.escape, ordered)) or '(?!)'})"


class Pack(ABC):
    """Word tables and cues are in `packs/<language>.toml`; the grammar is in the subclass."""

    language: ClassVar[str]
    styles: ClassVar[tuple[str, ...]] = ()
    """The first is the default."""
    reading_names: ClassVar[tuple[str, ...]]
    space: ClassVar[str] = " "
    """What goes between words."""
    sign_in_use: ClassVar[regex.Pattern[str]] = _IN_USE
    """Where a keyboard sign is read."""

    def __init__(self, style: str | None = None) -> None:
        self.style = style
        source = (FOLDER / f"{self.language}.toml").read_text("utf-8")
        self.tables = tables = tomllib.loads(source)
        self.digit_words: list[str] = tables["digits"]
        self.symbols: dict[str, str] = tables["symbols"]
        self.currencies: dict[str, str] = tables["currencies"]
        self.abbreviations: dict[str, str] = tables["abbreviations"]
        self.letters: dict[str, str] = tables["letters"]
        self.marks: dict[str, str] = self.symbols | tables["marks"] | {"\\": tables["marks"]["/"]}
        self.units: dict[str, str] = tables["units"] | self.currencies
        self._any_case = {unit.lower(): words for unit, words in reversed(self.units.items())}
        self._said_as_words = set(tables.get("said_as_words", "").split())
        edge = r"(?:(?<!\p{L})|(?!\p{L}))" if self.space else ""
        make_cue = partial(Cue, edge, tables.get("words", {}))
        self._cues, self._vetoes, self._labels = (
            Cues([make_cue(**cue) for cue in tables.get(name, ())])
            for name in ("cues", "vetoes", "labels")
        )
        self._senses: dict[str, list[Cue]] = {}
        for sense in tables.get("senses", ()):
            cue = make_cue(sense["words"], sense.get("before", ""), sense.get("after", ""))
            for short in sense["short"].split():
                self._senses.setdefault(short, []).append(cue)
        self._in_any_case = {
            short.lower(): words
            for short, words in self.abbreviations.items()
            if short.lower() in tables.get("in_any_case", "").split(", ")
        }

        # One letter is a unit only in its own case: 5g is a weight, and 5G a network.
        short = any_of(unit for unit in self.units if len(unit) == 1 and unit.isalpha())
        signs = any_of(unit for unit in self.units if not unit[-1].isalnum())
        longer = any_of({u.lower() for u in self.units if len(u) > 1 and u[-1].isalnum()})
        # No unit has a vowel with a mark, and seeing one is quicker than trying them all.
        self.unit = rf"(?:(?![a-z]*+[à-ăơưẠ-ỹ])(?i:{longer}){END}|{short}{END}|{signs})"
        self.currency = any_of(c for c in self.currencies if not c.islower())

        forms = [(form, form.matcher()) for form in self.forms()]
        self._forms = {
            kind: [pair for pair in forms if not set(starts).isdisjoint(pair[0].starts)]
            for kind, starts in {"0": "0", "#": "0#", "a": "a", "$": "$"}.items()
        }
        self._next_start = self._starts(tables.get("triggers", "(?!)")).search

    @abstractmethod
    def forms(self) -> list[Form]:
        """The patterns, in the order in which they are tried."""

    @abstractmethod
    def cardinal(self, number: int) -> str: ...

    def _starts(self, more: str) -> re.Pattern[str]:
        """Where a span may start. Most words are passed over here, in one search."""
        signs = {each[0] for each in (*self.symbols, *self.units) if not each[0].isalpha()}
        odd_word = (
            rf"[A-ZĐ](?![{_LATIN}])|[{_LATIN}]{{1,3}}[A-ZĐ]"
            rf"|[{_LATIN}]++(?:[0-9@_]|[-./:+][{_LATIN}0-9/])|{more}"
        )
        missed = any_of(each for each in self.abbreviations if not re.match(odd_word, each))
        return re.compile(
            rf"[0-9/:*^~#{{'′″–—{re.escape(''.join(sorted(signs)))}{_numerals()}-]|\([+0]"
            rf"|(?<![{_LATIN}])(?:{odd_word}|{missed})"
        )

    def find(self, text: str, start: int = 0, end: int | None = None) -> Iterator[Span]:
        """The spans of a text that `plain` has been over."""
        end = len(text) if end is None else end
        while found := self._next_start(text, start, end):
            at = found.start()
            first, start = text[at], at + 1
            if "0" <= first <= "9":
                kind = "#" if _JOINED_DIGITS.match(text, at) else "0"
            else:
                kind = "a" if first.isalpha() else "$"
            for form, matches in self._forms[kind]:
                if (match := matches(text, at, end)) and (readings := form.read(match)):
                    start = match.end()
                    yield Span(at, start, form.name, readings)
                    break

    def cued(self, text: str, span: Span) -> str | None:
        """The reading that a span's form or a sure cue leaves, if only one."""
        if len(span.readings) == 1:
            return next(iter(span.readings))
        return self._cues.first(text, span)

    def labelled(self, text: str, span: Span) -> str | None:
        """The reading to train on, where a cue is plain enough to stand for a label."""
        return self.cued(text, span) or self._labels.first(text, span)

    def passes(self, text: str, span: Span, reading: str) -> bool:
        return not self._vetoes.first(text, span._replace(readings={reading: ""}))

    def usual(self, text: str, span: Span) -> str:
        """The first reading that its neighbours don't rule out."""
        passed = (reading for reading in span.readings if self.passes(text, span, reading))
        return next(passed, next(iter(span.readings)))

    def recite(self, text: str) -> str:
        """A short text's words, by the rules alone."""
        text, pieces, at = plain(text), list[str](), 0
        spans = list(self.find(text))
        said = (s.readings[self.cued(text, s) or self.usual(text, s)] for s in spans)
        for span, words in zip(spans, self.spaced(text, spans, said), strict=True):
            pieces += text[at : span.start], words
            at = span.end
        return "".join([*pieces, text[at:]])

    def spaced(self, text: str, spans: Iterable[Span], said: Iterable[str]) -> Iterator[str]:
        """Each span's words, kept apart from any word that it touches."""
        last, at = "", 0
        for span, words in zip(spans, said, strict=True):
            if self.space:
                last, at = last if span.start == at else text[span.start - 1], span.end
                if last.isalnum() and words[:1].isalnum():
                    words = f" {words}"
                if (words or last)[-1:].isalnum() and text[at : at + 1].isalnum():
                    words += " "
                last = words[-1:] or last
            yield words

    def join(self, *words: str | None) -> str:
        return self.space.join(filter(None, words))

    def digits(self, written: str) -> str:
        return self.space.join([self.digit_words[int(d)] for d in written if "0" <= d <= "9"])

    def count(self, digits: str) -> str:
        """A run of digits as a quantity, if it is short enough to have a name."""
        return (
            self.cardinal(int(digits)) if len(digits) <= LONGEST_CARDINAL else self.digits(digits)
        )

    def label(self, digits: str) -> str:
        """A run of digits in a name: the 19 of COVID-19 is counted, and the 737 of B737 is not."""
        short = len(digits.rstrip("0")) <= 1 or len(digits) == 2
        return self.count(digits) if short and not is_padded(digits) else self.digits(digits)

    def unit_words(self, unit: str | None) -> str:
        if not unit:
            return ""
        return self.units.get(unit) or self._any_case.get(unit.lower(), unit)

    def spell(self, letters: str) -> str:
        return self.join(*(self.letters.get(letter.lower(), letter) for letter in letters))

    def word(self, letters: str) -> str:
        """Letters in a code or address: spelled, unless they can be said as a word."""
        if letters in self._said_as_words or len(letters) > 8:
            return letters
        if letters.isupper():
            sayable = len(letters) > 3 and _SAYABLE.fullmatch(letters)
            return letters if sayable else self.spell(letters)
        return letters if _VOWEL.search(letters) else self.spell(letters)

    def piecewise(self, written: str, number: Callable[[str], str], marks: dict[str, str]) -> str:
        """Each run of digits, run of letters and mark in turn. Marks not listed are silent."""
        return self.join(
            *(
                number(p) if p.isdigit() else self.word(p) if p.isalpha() else marks.get(p)
                for p in _PIECES.findall(written)
            )
        )

    def first_forms(self) -> list[Form]:
        """Those that go before a language's own, because they hold numbers of every shape."""
        group = "[0-9A-Fa-f]{1,4}"
        # "<3 tuổi" is "under three years old". With no list of such words, any word may be one.
        nouns = self.tables.get("words", {}).get("COUNTED")
        counted = rf"(?:(?:{nouns})\b|{self.unit})" if nouns else r"\p{Ll}"
        return [
            Form("placeholder", "$", markup_pattern(["placeholder"]), self._placeholder),
            Form("address", "#a$", _ADDRESS, self._named_address, within=_ADDRESS_ROOM),
            Form("address", "#a", rf"{group}(?::{group}){{5,7}}{END}", self._address),
            Form(
                "address",
                "#",
                rf"{FIRST}(?!\d{{1,3}}(?:\.\d{{3}}){{3}})(?:(?:25[0-5]|2[0-4]\d|1?\d?\d)\.){{3}}"
                r"\d{1,3}(?:[:/]\d{1,5})?(?!\.?\d)",
                self._address,
            ),
            Form("face", "$", _FACE.replace("COUNTED", counted), lambda _: {"silent": ""}),
            Form("sense", "a", rf"{any_of(self._senses)}{END}", self._sense),
            Form("abbreviation", "a$", self._abbreviation_pattern(), self._abbreviation),
        ]

    def last_forms(self) -> list[Form]:
        """Those that go after a language's own. No digit gets past them."""
        return [
            Form("digits", "0", r"\d++", lambda match: {"digits": self.digits(match[0])}),
            Form("symbol", "$", any_of({*self.symbols, *self._lone_units()}), self._symbol),
            Form("numeral", "$", r"[⁺⁻]?[⁰¹²³⁴-⁹]{1,30}", self._superscript),
            Form("numeral", "$", r"[\p{No}\p{Nl}]", self._numeral),
        ]

    def _abbreviation_pattern(self) -> str:
        in_name = r"[\p{Latin}\p{M}\d]|-[A-Z][a-z]{3}"  # VN30, VN-Index
        shorts = f"(?:(?i:{any_of(self._in_any_case)})|{any_of(self.abbreviations)})"
        return rf"{shorts}(?:(?<=\P{{L}})|(?!{in_name}))"

    def _lone_units(self) -> list[str]:
        return [unit for unit in self.units if len(unit) == 1 and not unit.isalpha()]

    def _address(self, match: Match) -> Readings:
        return {"address": self.piecewise(match[0], self.digits, self.marks)}

    def _abbreviation(self, match: Match) -> Readings:
        return {"word": self.abbreviations.get(match[0]) or self._in_any_case[match[0].lower()]}

    def _sense(self, match: Match) -> Readings:
        """An abbreviation with several meanings, where its neighbours leave one."""
        span = Span(*match.span(), "sense", {})
        fitting = (cue for cue in self._senses[match[0]] if cue.fits(match.string, span))
        return next(({"word": cue.reading} for cue in fitting), {})

    def _placeholder(self, match: Match) -> Readings:
        """{name} and %s stay, to be filled in. Braces with digits or Han hold text to be read."""
        return {} if regex.search(r"[\p{N}\p{Han}]", match[0]) else {"placeholder": match[0]}

    def _named_address(self, match: Match) -> Readings:
        return self._address(match) if _NEEDS_SPELLING.search(match[0]) else {}

    def _symbol(self, match: Match) -> Readings:
        text, sign = match.string, match[0]
        if sign.isascii() and not self.sign_in_use.match(text, match.start()):
            return {}
        if sign == ">" and _IN_ANGLES.match(text, match.start()):
            return {}
        return {"symbol": self.symbols.get(sign) or self.units[sign]}

    def version(self, match: Match) -> Readings:
        return {"version": self.piecewise(match[0], self.label, self.marks)}

    def code(self, match: Match) -> Readings:
        return {"code": self.piecewise(match[0], self.label, {})}

    def _superscript(self, match: Match) -> Readings:
        exponent = unicodedata.normalize("NFKC", match[0])
        return {"power": self.join(self.marks["^"], self.recite(exponent))}

    def _numeral(self, match: Match) -> Readings:
        """½, ①, Ⅻ, and the numerals of other scripts."""
        simple = unicodedata.normalize("NFKC", match[0]).replace("⁄", "/")
        value = unicodedata.numeric(match[0], 0)
        if "/" in simple:
            mixed = match.string[match.start() - 1 : match.start()].isdigit()
            return {"fraction": self.join(self.marks["and"] * mixed, self.recite(simple))}
        if simple.isascii() and simple.isalpha():
            value = roman(simple)
        return {"cardinal": self.recite(f"{value:.4f}".rstrip("0").rstrip("."))}


@cache
def _numerals() -> str:
    """Characters that are numbers and not decimal digits, as ranges. 〇 is a Mandarin word."""
    every = "".join(map(chr, range(0x80, 0x10000)))
    runs = regex.findall(r"(?:(?![〇〡-〺])[\p{No}\p{Nl}])+", every)
    # `re` tests ranges above U+FFFF one by one, so two wide ones stand for them all.
    rare = "\U00010107-\U0001ed3d\U0001f100-\U0001f10c"
    return "".join(f"{run[0]}-{run[-1]}" for run in runs) + rare
