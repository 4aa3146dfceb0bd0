"""Abbreviate a phrase in text that no training has seen, and see what comes back."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from random import Random

from benchmarks.inputs import HELD_OUT, REVIEWS, left_out
from bytenorm import Normalizer
from bytenorm.corpora.named import locate
from bytenorm.io.lines import read_lines
from bytenorm.lexicon.senses import VIETNAMESE, Inventory
from bytenorm.text.repair import nfc
from bytenorm.text.tokens import Tokenizer
from bytenorm.training.lessons import Syllabus, is_withheld

_MOST_OF_EACH = 12
_LONGEST_PHRASE = 6

Sense = tuple[str, str]
"""A spelling and its phrase."""


def inventory_senses() -> list[Sense]:
    return [(s.spelling, s.phrase) for s in Inventory.load(VIETNAMESE) if s.spelling != s.phrase]


def withheld_senses() -> list[Sense]:
    """Phrases with a known abbreviation's letters, which the shipped model was never shown so."""
    unknown = Syllabus(Normalizer().pipeline.lexicon).unknown
    return [(typed, phrase) for phrase in filter(is_withheld, unknown) for typed in unknown[phrase]]


def outcomes(normalizer: Normalizer, senses: Iterable[Sense]) -> dict[Sense, Counter[str]]:
    """For each sense that the text has, how often it comes out "right", "wrong" or is "left"."""
    cases = list(_cases(senses))
    found: dict[Sense, Counter[str]] = defaultdict(Counter)
    key = Tokenizer().key
    texts = (before + sense[0] + after for sense, before, after in cases)
    for (sense, before, _), edits in zip(cases, normalizer.explain(texts), strict=True):
        made = [key(edit.replacement) for edit in edits if edit.start == len(before)]
        found[sense]["left" if not made else "right" if made == [sense[1]] else "wrong"] += 1
    return found


def summary(found: Mapping[Sense, Counter[str]]) -> dict[str, float]:
    total = sum(found.values(), Counter())
    return {name: 100 * total[name] / total.total() for name in ("right", "wrong", "left")}


def _cases(senses: Iterable[Sense]) -> Iterator[tuple[Sense, str, str]]:
    spellings = defaultdict(list)
    for spelling, phrase in senses:
        spellings[phrase].append(spelling)
    uses = defaultdict(list)
    for text, keys, spans in _sentences():
        for at in range(len(keys)):
            for end in range(at + 1, min(at + _LONGEST_PHRASE, len(keys)) + 1):
                if (phrase := " ".join(keys[at:end])) in spellings:
                    uses[phrase].append(
                        (text[spans[0][0] : spans[at][0]], text[spans[end - 1][1] : spans[-1][1]])
                    )
    random = Random(0)
    for phrase, around in uses.items():
        for spelling in spellings[phrase]:
            for before, after in random.sample(around, min(len(around), _MOST_OF_EACH)):
                yield (spelling, phrase), before, after


@cache
def _sentences() -> list[tuple[str, list[str], list[tuple[int, int]]]]:
    """Each with its line, and its tokens' keys and places there."""
    lines = [line for name in HELD_OUT for line in read_lines(locate(name))]
    lines += left_out(list(read_lines(locate(REVIEWS))))
    tokenizer = Tokenizer()
    return [
        (
            line,
            [token.key for token in each.tokens],
            [(at, at + token.width) for at, token in zip(each.starts, each.tokens, strict=True)],
        )
        for line in map(nfc, lines)
        for each in tokenizer.sentences(line)
    ]
