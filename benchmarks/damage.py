"""Damage clean held-out sentences as scrapers and old programs do, and normalize them.

A sentence has an invented word if the result has a word that is neither in the damaged sentence
nor in the clean one, nor in what the clean one is normalized to. It has come back if the result is
the clean sentence or its normalized form, with any markup as it was.
"""

import html
import json
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from html.entities import codepoint2name
from random import Random

import ftfy

from bytenorm import Normalizer
from bytenorm.corpora.named import locate
from bytenorm.evaluation.layout import table
from bytenorm.io.lines import read_lines
from bytenorm.text.garbled import viqr
from bytenorm.text.garbled.fonts import TCVN3, VNI
from bytenorm.text.repair import nfc
from bytenorm.text.syllables import LETTERS, VOWELS, strip_tones

SENTENCES = 500
_SOURCES = ("heldout/news.txt", "heldout/wikipedia.txt", "heldout/dialogue.txt")
_WORD = re.compile(r"[^\W\d_]+")
_MARKED = re.compile(f"[{''.join(letter for letter in LETTERS if not letter.isascii())}]", re.I)
_NAMES = """README.md main.c bao_cao.docx "C:\\Users\\ko\\dc.txt" localhost:8000/ko (~/ko/dc) {sp}
{{k}} %s %(sp)s $dc \\n src/ko/dc.py self.k k=v""".split()
_SHARE_OF_WORDS = 0.15

Damage = Callable[[str], str]


def _entity(letter: re.Match[str]) -> str:
    code = ord(letter[0])
    return f"&{codepoint2name.get(code, f'#{code}')};"


def _misread(code_page: str) -> Damage:
    return lambda text: ftfy.apply_plan(text, [("encode", "utf-8"), ("decode", code_page)])


def _some_words(damage: Callable[[str, Random], str]) -> Damage:
    """The places depend only on the length, so the sentence's normalized form gets the same."""

    def damaged(text: str) -> str:
        words = text.split(" ")
        random = Random(len(words))
        for at in random.sample(range(len(words)), 1 + int(_SHARE_OF_WORDS * len(words))):
            words[at] = damage(words[at], random)
        return " ".join(words)

    return damaged


def _starred(word: str, random: Random) -> str:
    inner = [at for at in range(1, len(word) - 1) if word[at - 1 : at + 2].isalpha()]
    vowels = [at for at in inner if strip_tones(word[at]) in VOWELS]
    if not vowels:
        return word
    at = random.choice(vowels)
    return f"{word[:at]}*{word[at + 1 :]}"


def _dotted(word: str, random: Random) -> str:
    """With a stray letter, so that joining the pieces makes no word."""
    return ".".join(word + random.choice("kqx")) if len(word) > 1 and word.isalpha() else word


REPAIRABLE: dict[str, Damage] = {
    "entities": lambda text: _MARKED.sub(_entity, text),
    "mojibake, Windows-1252": _misread("sloppy-windows-1252"),
    "mojibake, Latin-1": _misread("latin-1"),
    "mojibake, Windows-1258": _misread("sloppy-windows-1258"),
    "mojibake, Mac Roman": _misread("macroman"),
    "TCVN3": TCVN3.encode,
    "VNI-Windows": VNI.encode,
    "VIQR": viqr.encode,
}
MARKED_UP: dict[str, Damage] = {
    "HTML": _some_words(lambda word, _: f'<a href="/sp" class="k">{word}</a>'),
    "escaped quotes": lambda text: html.escape(f'"{text}"'),
    "Markdown": _some_words(lambda word, _: f"[**{word}**](/ko/dc)"),
    "JSON": lambda text: json.dumps({"k": text + "\n", "dc": None}, ensure_ascii=False),
    "files, paths, placeholders": _some_words(lambda word, r: f"{word} {r.choice(_NAMES)}"),
}
LOST: dict[str, Damage] = {
    "letters lost to ?": lambda text: text.encode("cp1252", "replace").decode("cp1252"),
    "all marked letters lost to ?": lambda text: text.encode("ascii", "replace").decode(),
    "letters lost to U+FFFD": lambda text: _MARKED.sub("\ufffd", text),
    "JSON escapes": json.dumps,
    "starred letters": _some_words(_starred),
    "dotted, no word": _some_words(_dotted),
}
PARTLY_REPAIRABLE: dict[str, Damage] = {
    "mojibake that lost bytes": lambda text: text.encode().decode("cp1252", "ignore"),
}
KINDS = REPAIRABLE | PARTLY_REPAIRABLE | MARKED_UP | LOST


@dataclass(frozen=True)
class Outcome:
    clean: str
    damaged: str
    result: str
    invents: bool
    is_back: bool


def held_out(normalizer: Normalizer) -> dict[str, str]:
    """The clean sentences, each with what it is normalized to."""
    sentences = [nfc(line.strip()) for source in _SOURCES for line in read_lines(locate(source))]
    clean = Random(0).sample(list(dict.fromkeys(sentences)), SENTENCES)
    return dict(zip(clean, normalizer(clean), strict=True))


def outcomes(kind: str, clean: Mapping[str, str], normalizer: Normalizer) -> list[Outcome]:
    damage, found = KINDS[kind], []
    damaged = list(map(damage, clean))
    rows = zip(clean, clean.values(), damaged, normalizer(damaged), strict=True)
    for sentence, standard, typed, result in rows:
        known = _words(f"{sentence} {standard} {nfc(typed)}")
        is_repaired = kind in REPAIRABLE | PARTLY_REPAIRABLE
        right = {sentence, standard} if is_repaired else {typed, damage(standard)}
        found.append(Outcome(sentence, typed, result, not _words(result) <= known, result in right))
    return found


def _words(text: str) -> set[str]:
    return set(_WORD.findall(text.lower()))


def shares(found: Sequence[Outcome]) -> tuple[float, float]:
    """The percentages of sentences with no invented word, and of those that came back."""
    sound = sum(not outcome.invents for outcome in found)
    return 100 * sound / len(found), 100 * sum(outcome.is_back for outcome in found) / len(found)


def held_by_tcvn3(found: Sequence[Outcome]) -> list[Outcome]:
    """The sentences without a toned capital or a foreign letter, for which it has no code."""
    return [
        outcome
        for outcome in found
        if all(sign.isascii() or sign in TCVN3.codes for sign in filter(str.isalpha, outcome.clean))
    ]


def main() -> None:
    normalizer = Normalizer()
    clean = held_out(normalizer)
    results: dict[str, list[Outcome]] = {}
    for kind in KINDS:
        results[kind] = outcomes(kind, clean, normalizer)
        if kind == "TCVN3":
            held = held_by_tcvn3(results[kind])
            results[f"TCVN3, the {len(held)} that it can hold"] = held
    rows = [[name, *map("{:.1f}".format, shares(found))] for name, found in results.items()]
    print(table([["damage", "nothing invented", "exact"], *rows]))


if __name__ == "__main__":
    main()
