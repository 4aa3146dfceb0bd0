"""ERR under each kind of noise, at rising rates."""

import json
from collections.abc import Callable
from dataclasses import asdict, dataclass
from random import Random

from bytenorm.evaluation.layout import table
from bytenorm.evaluation.metrics import count_all, percent, total
from bytenorm.evaluation.systems import Gold
from bytenorm.infer.normalizer import Normalizer
from bytenorm.model.folder import RATES
from bytenorm.noise import words as mistype
from bytenorm.noise.rates import Rates
from bytenorm.text.case import copy_case
from bytenorm.text.garbled import viqr
from bytenorm.text.garbled.fonts import TCVN3, VNI
from bytenorm.text.repair import nfc
from bytenorm.text.syllables import VOWELS, is_syllable, strip_diacritics, strip_tones

Mistype = Callable[[str, Random], str]
Curve = dict[int, float | None]

_SHARES = (0, 25, 50, 75, 100)
_RATES = (5, 10, 20, 40)
_CYRILLIC = str.maketrans("aeocpyx", "аеосрух")

NEVER_TRAINED: dict[str, Mistype] = {
    "no vowels": lambda word, _: (
        word[0] + "".join(letter for letter in strip_tones(word[1:]) if letter not in VOWELS)
    ),
    "look-alikes": lambda word, _: word[0] + word[1:].translate(_CYRILLIC),
    "dotted": lambda word, _: ".".join(word),
    "VIQR": lambda word, _: viqr.encode(word),
}
ENCODINGS: dict[str, Callable[[str], str]] = {
    "TCVN3": TCVN3.encode,
    "VNI-Windows": VNI.encode,
    "VIQR": viqr.encode,
    "mojibake": lambda word: word.encode().decode("latin-1"),
}


@dataclass(frozen=True)
class Robustness:
    """Word-aligned ERR, by the percentage of words that suffer."""

    diacritics: Curve
    """They are removed from the typed side, on top of its own noise."""
    trained: dict[str, Curve]
    """Each kind alone, on the standard side."""
    never_trained: dict[str, Curve]
    encodings: dict[str, Curve]
    """The standard side in a wrong encoding. This damages whole sentences, so they are counted."""

    def to_json(self) -> str:
        return json.dumps(asdict(self), indent=1)

    def __str__(self) -> str:
        parts = {
            "on the typed side": {"diacritics removed": self.diacritics},
            "kinds used in training": self.trained,
            "kinds never used in training": self.never_trained,
            "sentences in a wrong encoding": self.encodings,
        }
        rows = []
        for title, curves in parts.items():
            rows.append([title, *(f"{rate:5}%" for rate in next(iter(curves.values())))])
            for kind, curve in curves.items():
                errs = ("     -" if err is None else f"{err:6.1f}" for err in curve.values())
                rows.append([f"  {kind}", *errs])
        return table([row + [""] * (len(rows[0]) - len(row)) for row in rows])


def robustness(gold: Gold, normalizer: Normalizer, seed: int = 0) -> Robustness:
    rates, random = Rates.load(normalizer.folder / RATES), Random(seed)
    clean = [nfc(" ".join(sentence)).split() for sentence in gold.standard]

    def err(noisy: Gold) -> float | None:
        output = normalizer.normalize_tokens(noisy.source)
        return percent("err_word_aligned", total(count_all(noisy.source, noisy.standard, output)))

    def bare(word: str, share: int) -> str:
        return strip_diacritics(nfc(word)) if 100 * random.random() < share else word

    def curves(kinds: dict[str, Mistype]) -> dict[str, Curve]:
        return {
            kind: {rate: err(_noised(clean, each, rate, random)) for rate in _RATES}
            for kind, each in kinds.items()
        }

    stripped = {
        share: err(Gold([[bare(w, share) for w in words] for words in gold.source], gold.standard))
        for share in _SHARES
    }
    trained = curves(_trained(rates))
    trained["glued"] = {rate: err(_glued(clean, rate, random)) for rate in _RATES}
    never_trained = curves(NEVER_TRAINED)
    encodings = {
        name: {share: err(_encoded(clean, encode, share, random)) for share in _SHARES[1:]}
        for name, encode in ENCODINGS.items()
    }
    return Robustness(stripped, trained, never_trained, encodings)


def _trained(rates: Rates) -> dict[str, Mistype]:
    def drawn(word: str, spellings: dict[str, float], random: Random) -> str:
        return random.choices([*spellings], [*spellings.values()])[0] if spellings else word

    return {
        "teen code": lambda word, random: drawn(word, rates.words.get(word, {}), random),
        "sound swaps": lambda word, random: drawn(
            word, mistype.swap_choices(word, rates.parts), random
        ),
        "no tone": lambda word, _: strip_tones(word),
        "stretched": mistype.stretch,
        "keyboard slips": mistype.keyboard,
        "Telex and VNI": mistype.typing,
    }


def _noised(clean: list[list[str]], kind: Mistype, rate: int, random: Random) -> Gold:
    def typed(word: str) -> str:
        hit = is_syllable(word.lower()) and 100 * random.random() < rate
        return copy_case(word, kind(word.lower(), random)) if hit else word

    return Gold([list(map(typed, words)) for words in clean], clean)


def _encoded(
    clean: list[list[str]], encode: Callable[[str], str], share: int, random: Random
) -> Gold:
    typed = [
        list(map(encode, words)) if 100 * random.random() < share else words for words in clean
    ]
    return Gold(typed, clean)


def _glued(clean: list[list[str]], rate: int, random: Random) -> Gold:
    standard: list[list[str]] = []
    for words in clean:
        standard.append(groups := words[:1])
        for word in words[1:]:
            if is_syllable(groups[-1]) and is_syllable(word) and 200 * random.random() < rate:
                groups[-1] += f" {word}"
            else:
                groups.append(word)
    return Gold([[group.replace(" ", "") for group in groups] for groups in standard], standard)
