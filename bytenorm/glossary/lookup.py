"""What a spelling stands for, and how a standard word gets spelt."""

from collections import Counter, defaultdict
from dataclasses import asdict, dataclass, replace
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, Literal

from bytenorm.errors import BytenormError
from bytenorm.glossary.llm import Llm
from bytenorm.glossary.own import ACCEPTED, Entry, UserDictionary, headword
from bytenorm.infer.candidates import Lexicon
from bytenorm.infer.normalizer import Normalizer
from bytenorm.text.syllables import is_syllable
from bytenorm.text.tokens import LONGEST_WORD

_MOST_SPELLINGS = 12
_LEAST_GUESS = 0.02


@dataclass(frozen=True)
class Meaning:
    standard: str
    source: Literal["dictionary", "user", "llm", "guess"]
    share: float | None = None
    """How often it is the one meant; for a guess, the model's confidence."""
    labelled: int = 0
    """Times it was meant in labelled pairs."""
    mined: int = 0
    """Times it was meant in unlabelled comments, by estimate."""
    other_spellings: tuple[str, ...] = ()
    definition: str | None = None
    gloss: str | None = None
    example: str | None = None
    model_labelled: bool = False
    """The definition, gloss and example were written by a language model."""


@dataclass(frozen=True)
class Lookup:
    word: str
    meanings: tuple[Meaning, ...]
    spellings: tuple[str, ...]
    """How people spell this word, if it is a standard one."""
    standard: bool
    llm_error: str | None = None

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


def lookup(
    word: str,
    normalizer: Normalizer | None = None,
    dictionary: UserDictionary | None = None,
    llm: Llm | None = None,
) -> Lookup:
    """Look a word up. `llm` is asked only about an unknown one, and its answer is saved.

    >>> lookup("mn").meanings[0].standard
    'mọi người'
    """
    if not isinstance(word, str):
        raise TypeError(f"expected a str, not {type(word).__name__}")
    if (
        len(word) > 4 * LONGEST_WORD
        or not 0 < len(key := headword(word).strip(',.!?"') or word.strip()) <= LONGEST_WORD
    ):
        raise BytenormError(f"give one word or phrase, of up to {LONGEST_WORD} characters")
    normalizer, dictionary = normalizer or _shipped(), dictionary or UserDictionary()
    lexicon = normalizer.pipeline.lexicon
    entry, meanings = dictionary.entries().get(key), _known(key, lexicon)
    spellings = _spellings(lexicon).get(key, ())
    standard = all(is_syllable(each) and lexicon.is_common(each) for each in key.split(" "))
    standard = standard and lexicon.dictionary.changed_share(key) < 0.5
    problem = None
    if not (entry or meanings or spellings or standard):
        guesses = [guess for guess in normalizer.guess(key)[:3] if guess[1] >= _LEAST_GUESS]
        meanings = [Meaning(text, "guess", chance) for text, chance in guesses]
        if llm and " " not in key:
            try:
                dictionary.merge([entry := llm.explain(key)])
            except BytenormError as error:
                problem = str(error)
    if entry:
        meanings.insert(0, _own(entry))
    return Lookup(
        key,
        tuple(_annotated(each, key, lexicon) for each in meanings),
        spellings,
        standard,
        problem,
    )


def _own(entry: Entry) -> Meaning:
    if entry.status == ACCEPTED:
        return Meaning(entry.standard, "user", definition=entry.note or None)
    return Meaning(entry.standard, "llm", definition=entry.note or None, model_labelled=True)


def _known(key: str, lexicon: Lexicon) -> list[Meaning]:
    labelled, mined = (
        senses.get(key, {}) for senses in (lexicon.dictionary.labelled, lexicon.dictionary.mined)
    )
    if not (labelled.keys() | mined.keys()) - {key}:
        return []
    # Mined counts are estimates from more text, so they weigh as much as 20 labels at most.
    scale = min(20 / max(sum(mined.values()), 1), 1)
    weights = {
        text: labelled.get(text, 0) + scale * mined.get(text, 0) for text in labelled | mined
    }
    total = sum(weights.values())
    return [
        Meaning(
            text, "dictionary", round(weight / total, 3), labelled.get(text, 0), mined.get(text, 0)
        )
        for text, weight in sorted(weights.items(), key=lambda item: -item[1])
    ]


def _annotated(meaning: Meaning, key: str, lexicon: Lexicon) -> Meaning:
    others = tuple(each for each in _spellings(lexicon).get(meaning.standard, ()) if each != key)
    meaning = replace(meaning, other_spellings=others)
    if meaning.definition or meaning.standard not in notes():
        return meaning
    definition, gloss, example = notes()[meaning.standard]
    return replace(
        meaning,
        definition=definition,
        gloss=gloss,
        example=example.replace("~", key),
        model_labelled=True,
    )


@cache
def _shipped() -> Normalizer:
    return Normalizer()


@cache
def notes() -> dict[str, list[str]]:
    """For a standard form: its definition, its gloss, and an example with ~ for the spelling."""
    rows = Path(__file__).with_name("notes.tsv").read_text("utf-8").splitlines()
    return {
        cells[0]: cells[1:]
        for row in rows
        if not row.startswith("#") and (cells := row.split("\t"))
    }


@lru_cache(maxsize=2)
def _spellings(lexicon: Lexicon) -> dict[str, tuple[str, ...]]:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for table in (lexicon.dictionary.labelled, lexicon.dictionary.mined):
        for spelling, senses in table.items():
            for standard in senses.keys() - {spelling}:
                counts[standard][spelling] += senses[standard]
    return {
        text: tuple(each for each, _ in seen.most_common(_MOST_SPELLINGS))
        for text, seen in counts.items()
    }
