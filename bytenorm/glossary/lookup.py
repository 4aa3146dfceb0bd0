"""What a spelling stands for, and how a standard word gets spelt."""

from collections import Counter, defaultdict
from dataclasses import asdict, dataclass, replace
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, Literal, NamedTuple, TypeVar

from bytenorm.errors import BytenormError
from bytenorm.glossary.llm import Failure, Llm, LlmError
from bytenorm.glossary.own import ACCEPTED, Entry, UserDictionary, headword
from bytenorm.infer.candidates import Lexicon
from bytenorm.infer.normalizer import Normalizer
from bytenorm.lexicon.senses import VIETNAMESE, Inventory
from bytenorm.text.syllables import is_syllable
from bytenorm.text.tokens import LONGEST_WORD

_MOST_SPELLINGS = 12
_MOST_GUESSES = 3
_LEAST_GUESS = 0.05
_LEAST_SHARE = 0.006  # below this are slips of the labelling, which would be shown as 0%
_MINED_AS_LABELS = 20  # mined counts are estimates from more text, and weigh this much at most
_MOSTLY_CHANGED = 0.5


@dataclass(frozen=True, kw_only=True)
class Explained:
    definition: str | None = None
    gloss: str | None = None
    example: str | None = None
    model_labelled: bool = False
    """The definition, gloss and example were written by a language model."""


@dataclass(frozen=True)
class Meaning(Explained):
    standard: str
    source: Literal["dictionary", "inventory", "user", "llm", "guess"]
    share: float | None = None
    """How often it is the one meant; for a guess, the model's confidence."""
    labelled: int = 0
    """Times it was meant in labelled pairs."""
    mined: int = 0
    """Times it was meant in unlabelled comments, by estimate."""
    other_spellings: tuple[str, ...] = ()
    field: str | None = None
    """Where the spelling has this sense, such as "finance", if the inventory lists it."""


@dataclass(frozen=True)
class Lookup(Explained):
    word: str
    meanings: tuple[Meaning, ...]
    spellings: tuple[str, ...]
    """How people spell this word, if it is a standard one."""
    standard: bool
    llm_error: str | None = None
    llm_failure: Failure | None = None
    """The same error, for programs."""
    other_senses: tuple[Meaning, ...] = ()
    """The inventory's senses that are not among the meanings. Nobody has counted these."""

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


class Note(NamedTuple):
    definition: str
    gloss: str
    example: str
    """With ~ for the spelling."""


E = TypeVar("E", bound=Explained)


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
    key = _key(word)
    normalizer, dictionary = normalizer or _shipped(), dictionary or UserDictionary()
    lexicon = normalizer.pipeline.lexicon
    meanings = _counted(key, lexicon)
    if entry := dictionary.entries().get(key):
        meanings.insert(0, _own(entry))
    listed = _listed(key, lexicon, but={meaning.standard for meaning in meanings})
    found = Lookup(key, (), _spellings(lexicon).get(key, ()), _is_standard(key, lexicon))
    found = _with_note(found, key, typed=key)
    if not (meanings or listed or found.spellings or found.standard or found.definition):
        meanings = _guesses(key, normalizer)
        if llm and " " not in key:
            try:
                dictionary.merge([entry := llm.explain(key)])
                meanings.insert(0, _own(entry))
            except LlmError as error:
                found = replace(found, llm_error=str(error), llm_failure=error.failure)
    return replace(
        found,
        meanings=tuple(_annotated(each, key, lexicon) for each in meanings),
        other_senses=tuple(_annotated(each, key, lexicon) for each in listed),
    )


def _key(word: str) -> str:
    if not isinstance(word, str):
        raise TypeError(f"expected a str, not {type(word).__name__}")
    if len(word) <= 4 * LONGEST_WORD:  # marks may have been typed apart from their letters
        key = headword(word).strip(',.!?"') or word.strip()
        if 0 < len(key) <= LONGEST_WORD:
            return key
    message = f"give one word or phrase, of up to {LONGEST_WORD} characters"
    raise BytenormError(message, "bad_word", limit=LONGEST_WORD)


def _is_standard(key: str, lexicon: Lexicon) -> bool:
    is_word = all(is_syllable(each) and lexicon.is_common(each) for each in key.split(" "))
    return is_word and lexicon.dictionary.changed_share(key) < _MOSTLY_CHANGED


def _own(entry: Entry) -> Meaning:
    if entry.status == ACCEPTED:
        return Meaning(entry.standard, "user", definition=entry.note or None)
    return Meaning(entry.standard, "llm", definition=entry.note or None, model_labelled=True)


def _counted(key: str, lexicon: Lexicon) -> list[Meaning]:
    """The senses in the model's dictionary, commonest first."""
    labelled = lexicon.dictionary.labelled.get(key, {})
    mined = lexicon.dictionary.mined.get(key, {})
    scale = min(_MINED_AS_LABELS / max(sum(mined.values()), 1), 1)
    weights = {
        text: labelled.get(text, 0) + scale * mined.get(text, 0)
        for text in labelled | mined
        if text == key or _could_be_written(text, lexicon)
    }
    total = sum(weights.values())
    meanings = [
        Meaning(text, "dictionary", share, labelled.get(text, 0), mined.get(text, 0))
        for text, weight in sorted(weights.items(), key=lambda item: -item[1])
        if (share := round(weight / total, 3)) >= _LEAST_SHARE
    ]
    return meanings if any(meaning.standard != key for meaning in meanings) else []


def _could_be_written(text: str, lexicon: Lexicon) -> bool:
    """Labelled pairs have slips of their own, such as "khôngo"."""
    return not lexicon.profile.is_vietnamese or all(
        is_syllable(word) or lexicon.is_common(word) or not word.isalpha() for word in text.split()
    )


def _listed(key: str, lexicon: Lexicon, but: set[str]) -> list[Meaning]:
    """The senses in the inventory, the common ones first."""
    senses = sorted(_inventory(lexicon).of(key).values(), key=lambda sense: not sense.common)
    return [Meaning(sense.phrase, "inventory") for sense in senses if sense.phrase not in but]


def _guesses(key: str, normalizer: Normalizer) -> list[Meaning]:
    is_common = normalizer.pipeline.lexicon.is_common
    guesses = [
        Meaning(text, "guess", chance)
        for text, chance in normalizer.guess(key)
        if chance >= _LEAST_GUESS and all(map(is_common, text.split()))
    ]
    return guesses[:_MOST_GUESSES]


def _annotated(meaning: Meaning, key: str, lexicon: Lexicon) -> Meaning:
    others = tuple(each for each in _spellings(lexicon).get(meaning.standard, ()) if each != key)
    sense = _inventory(lexicon).of(key).get(meaning.standard)
    meaning = replace(meaning, other_spellings=others, field=sense.field if sense else None)
    if meaning.definition or meaning.standard == key:  # the look-up itself explains its word
        return meaning
    is_attested = sense or meaning.source == "user" or meaning.labelled + meaning.mined > 1
    return _with_note(meaning, meaning.standard, typed=key if is_attested else None)


def _with_note(bare: E, standard: str, typed: str | None) -> E:
    """With no `typed` there is no example, which would show a spelling that nobody uses."""
    if not (note := notes().get(standard)):
        return bare
    example = note.example.replace("~", typed) if typed else None
    return replace(
        bare, definition=note.definition, gloss=note.gloss, example=example, model_labelled=True
    )


@cache
def _shipped() -> Normalizer:
    return Normalizer()


@cache
def notes() -> dict[str, Note]:
    """By the word that they explain."""
    lines = Path(__file__).with_name("notes.tsv").read_text("utf-8").splitlines()
    rows = (line.split("\t") for line in lines if not line.startswith("#"))
    return {word: Note(*cells) for word, *cells in rows}


@lru_cache(maxsize=2)
def _inventory(lexicon: Lexicon) -> Inventory:
    """The model's own. A Vietnamese model that was trained without one is shown the package's."""
    if lexicon.profile.is_vietnamese and not any(lexicon.senses):
        return Inventory.load(VIETNAMESE)
    return lexicon.senses


@lru_cache(maxsize=2)
def _spellings(lexicon: Lexicon) -> dict[str, tuple[str, ...]]:
    """Each standard form's spellings: the counted ones, commonest first, then the inventory's."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for table in (lexicon.dictionary.labelled, lexicon.dictionary.mined):
        for spelling, senses in table.items():
            for standard in senses.keys() - {spelling}:
                counts[standard][spelling] += senses[standard]
    for sense in _inventory(lexicon):
        if sense.phrase != sense.spelling:
            counts[sense.phrase].setdefault(sense.spelling, 0)
    return {
        text: tuple(each for each, _ in seen.most_common(_MOST_SPELLINGS))
        for text, seen in counts.items()
        if _could_be_written(text, lexicon)
    }
