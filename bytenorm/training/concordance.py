"""Where in the prepared text each sense is used, and each token that must stay."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from itertools import chain, pairwise
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np

from bytenorm.io.saving import whole_file
from bytenorm.text.examples import Example
from bytenorm.training.sentences import Sentences

_FLATTENING = 0.3  # a phrase is drawn in proportion to its frequency to this power
_ENOUGH = 2000  # uses of a phrase in one text, after which it is no longer looked for
_KEPT = {"senses": 600, "unknown": 30, "stay": 10}


class Use(NamedTuple):
    phrase: str
    text: int
    offset: int


class _Uses(NamedTuple):
    """Of one phrase in one text."""

    text: int
    found: int
    density: float
    """The text's share of the mix, for each of its bytes."""
    offsets: list[int]


_PHRASES = " phrases"
_Found = dict[tuple[str, str], list[int]]  # the offsets of each (kind, phrase)


def write_concordance(
    path: Path,
    texts: Sequence[Sentences],
    shares: Sequence[float],
    phrases: Mapping[str, Mapping[str, float]],
    staying: Callable[[Example], Iterable[str]],
) -> None:
    """`phrases` gives, for each kind, what to look for and its weight.

    `staying` finds those of the kind "stay", each with the word before it.
    """
    random, tables = Random(0), {}
    for held_out in (False, True):
        found: dict[str, dict[str, list[_Uses]]] = defaultdict(lambda: defaultdict(list))
        for number, (text, share) in enumerate(zip(texts, shares, strict=True)):
            searched = _search(text, held_out, phrases, staying) if share else {}
            for (kind, phrase), offsets in searched.items():
                kept = random.sample(offsets, min(len(offsets), _KEPT[kind]))
                found[kind][phrase].append(_Uses(number, len(offsets), share / text.size, kept))
        for kind, uses in found.items():
            weights = _weights_of_staying(uses, phrases[kind]) if kind == "stay" else phrases[kind]
            tables[_name(kind, held_out)] = np.array(list(_rows(uses, weights)), np.float64)
            tables[_name(kind, held_out) + _PHRASES] = np.array(list(uses))
    with whole_file(path) as file:
        np.savez(file, allow_pickle=False, **tables)


def _weights_of_staying(pairs: Collection[str], weights: Mapping[str, float]) -> dict[str, float]:
    """A token that stays after many different words must not crowd out the rest."""
    tokens = {pair: pair.rpartition(" ")[2] for pair in pairs}
    settings = Counter(tokens.values())
    return {pair: weights[t] * settings[t] ** (_FLATTENING - 1) for pair, t in tokens.items()}


def _rows(
    found: Mapping[str, Sequence[_Uses]], weights: Mapping[str, float]
) -> Iterator[tuple[int, int, int, float]]:
    """The phrase's number, the text's, the sentence's offset, and how often to draw it."""
    for number, (phrase, texts) in enumerate(found.items()):
        weight = weights[phrase] * sum(uses.found for uses in texts) ** _FLATTENING
        # A small text that the recipe favours gets more than its count's worth.
        parts = [(uses.found * uses.density) ** 0.5 for uses in texts]
        for uses, part in zip(texts, parts, strict=True):
            each = weight * part / sum(parts) / len(uses.offsets)
            yield from ((number, uses.text, offset, each) for offset in uses.offsets)


def _name(kind: str, held_out: bool) -> str:
    return f"{kind} held out" if held_out else kind


def _search(
    text: Sentences,
    held_out: bool,
    phrases: Mapping[str, Collection[str]],
    staying: Callable[[Example], Iterable[str]],
) -> _Found:
    by_start: dict[object, list[tuple[str, str]]] = defaultdict(list)
    for kind, wanted in phrases.items():
        for phrase in wanted if kind != "stay" else ():
            words = phrase.split(" ")
            by_start[tuple(words[:2]) if words[1:] else phrase].append((kind, phrase))
    starts = set(by_start)
    found: _Found = defaultdict(list)
    for offset, example in text.with_offsets(held_out=held_out):
        keys = example.targets
        for start in starts.intersection(chain(keys, pairwise(keys))):
            for kind, phrase in by_start[start].copy():
                if phrase.count(" ") < 2 or any(places_of(phrase, example)):
                    (offsets := found[kind, phrase]).append(offset)
                    if len(offsets) == _ENOUGH:
                        by_start[start].remove((kind, phrase))
        for phrase in staying(example):
            found["stay", phrase].append(offset)
    return dict(sorted(found.items()))


def places_of(phrase: str, example: Example) -> Iterator[range]:
    """The runs of tokens that are labelled as these words."""
    words: list[str | None] = [*phrase.split(" ")]
    for at, target in enumerate(example.targets):
        if target == words[0] and example.targets[at : at + len(words)] == words:
            yield range(at, at + len(words))


class Concordance:
    def __init__(self, path: Path) -> None:
        with np.load(path) as file:
            tables = dict(file)
        self._phrases = {
            n.removesuffix(_PHRASES): t.tolist() for n, t in tables.items() if n.endswith(_PHRASES)
        }
        self._rows = {name: tables[name][:, :-1].astype(np.int64) for name in self._phrases}
        self._edges = {name: tables[name][:, -1].cumsum() for name in self._phrases}

    def draw(self, kind: str, random: Random, *, held_out: bool = False) -> Use | None:
        """None if the text has no use of that kind."""
        if (edges := self._edges.get(name := _name(kind, held_out))) is None:
            return None
        phrase, text, offset = self._rows[name][
            edges.searchsorted(random.random() * edges[-1])
        ].tolist()
        return Use(self._phrases[name][phrase], text, offset)
