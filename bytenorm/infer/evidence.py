"""Everything that the reranker knows of a candidate in its place, in named columns."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from bytenorm.infer.context import decode_jointly, surroundings
from bytenorm.infer.description import DESCRIPTION, MOST_WORDS, Described
from bytenorm.infer.page import WRITING, Page
from bytenorm.infer.symbols import is_symbol, letters_where
from bytenorm.lexicon.ngrams import FOREIGN, Floats, Ints, Ngrams
from bytenorm.model.contract import check_names
from bytenorm.model.graphs import Encoded

_NEVER = np.float32(1e-4)  # added to a probability before its logarithm is taken
_HOPELESS = -20
_SURE = 12  # a logit


class _Fit(NamedTuple):
    """Log probabilities by the n-grams. Each has a column for formal and for colloquial text."""

    own: Floats
    """Of the candidate's words."""
    rest: Floats
    """Of the two words after it."""
    first: Floats
    """Of its first word."""
    next: Floats
    """Of the word after it."""
    trigrams: Floats
    """How many of the three trigrams that cross its edges are known."""


@dataclass(frozen=True)
class Scene:
    """What the evidence is computed from."""

    lattice: Described
    page: Page
    encoded: Encoded
    ngrams: Ngrams

    @cached_property
    def chosen(self) -> Ints:
        return decode_jointly(self.lattice, self.ngrams, self.page.ids, self.page.sentence)

    @cached_property
    def around(self) -> Ints:
        return surroundings(self.lattice, self.chosen, self.page.ids, self.page.sentence)

    @cached_property
    def fit(self) -> _Fit:
        count, lengths, around = len(self.around), self.lattice.lengths, self.around
        rows = np.arange(count)
        words = np.zeros((count, MOST_WORDS + 4), np.int64)
        words[:, :2], words[:, 2:-2] = around[:, :2], self.lattice.words
        words[rows, lengths + 2], words[rows, lengths + 3] = around[:, 2], around[:, 3]
        flat = words.ravel()
        places = np.flatnonzero(np.arange(MOST_WORDS + 4) < lengths[:, None] + 2)
        scores, known = self.ngrams.score(flat[places], flat[places + 1], flat[places + 2])
        afters = np.cumsum(lengths + 2) - 2
        starts = afters - lengths
        sums = np.add.reduceat(scores, np.stack([starts, afters], axis=1).ravel())
        hits = known[starts].astype(np.float32) + known[afters] + known[afters + 1]
        return _Fit(sums[0::2], sums[1::2], scores[starts], scores[afters], hits)


def _both(*names: str) -> tuple[str, ...]:
    return tuple(f"{name}.{model}" for name in names for model in ("formal", "colloquial"))


def _columns(*columns: np.ndarray) -> Floats:
    return np.stack(columns, axis=1, dtype=np.float32)


def _standing(scene: Scene) -> list[Floats]:
    """How the candidate compares with the token itself, and with the best of its rivals."""
    lattice = scene.lattice
    network = np.log(lattice.network + _NEVER)[:, None]
    chosen = np.zeros_like(network)
    chosen[scene.chosen] = 1
    totals = scene.fit.own + scene.fit.rest
    totals = np.concatenate([totals, totals.mean(axis=1, keepdims=True) + network, network], axis=1)
    over_keep = totals - totals[lattice.starts][lattice.owners]
    return [network, chosen, over_keep, np.maximum(totals - lattice.highest(totals), _HOPELESS)]


def _lift(scene: Scene) -> list[Floats]:
    """How much better the candidate fits here than anywhere, on its left and on its right."""
    unigrams = scene.ngrams.unigrams
    left = scene.fit.first - unigrams[scene.lattice.words[:, 0], :FOREIGN]
    right = scene.fit.next - unigrams[scene.around[:, 2], :FOREIGN]
    return [left, right, left + right - scene.lattice.highest(left + right)]


def _choice(scene: Scene) -> list[Floats]:
    lattice = scene.lattice
    chances = _columns(lattice.vote("choice"), lattice.fit, lattice.vote("decoder"))
    logs = np.log(chances + _NEVER / 10)
    keep = logs[lattice.starts][lattice.owners]
    return [logs, keep, logs - lattice.highest(logs), lattice.fit[:, None]]


def _setting(scene: Scene) -> list[Floats]:
    """How the token, its neighbours and its sentence are written."""
    page, places, detection = scene.page, scene.lattice.places, scene.encoded.detection
    doubt = page.trait("word") / (1 + np.exp(-detection))
    traits = np.concatenate([page.writing, doubt[:, None]], axis=1)
    others = np.add.reduceat(traits, page.firsts)[page.sentence[places]] - traits[places]
    words, counts = np.split(others, [1], axis=1)
    own = np.clip(detection, -_SURE, _SURE), page.trait("capital"), page.trait("capitals")
    columns = [_columns(*(each[places] for each in own)), np.log1p(words), counts / (words + 1)]
    for step in (-1, 1):
        near, exists = page.beside(places, step)
        columns += [traits[near] * exists[:, None], _columns(exists)]
    return [np.concatenate(columns, axis=1)[scene.lattice.owners]]


def _signs(scene: Scene) -> list[Floats]:
    """Signs that the token should stay, and whether it or a neighbour is the word that misfits."""
    page, places = scene.page, scene.lattice.places
    misfit = np.clip(scene.encoded.misfit, -_SURE, _SURE)
    columns = [
        letters_where(is_symbol, page, places),
        page.in_sentence("polite", places) > 0,
        misfit[places],
    ]
    for step in (-1, 1):
        near, exists = page.beside(places, step)
        is_word = exists & page.has("word")[near]
        columns += [exists & page.has("hyphen")[near], np.where(is_word, misfit[near], -_SURE)]
    return [_columns(*columns)[scene.lattice.owners]]


_STANDINGS = ("formal", "colloquial", "mixed", "network")
_HEADS = ("choice", "fit", "decoder")
_SIDES = ("before", "after")
_GROUPS: dict[Callable[[Scene], Sequence[Floats]], tuple[str, ...]] = {
    lambda scene: [scene.lattice.description]: DESCRIPTION,
    lambda scene: scene.fit: _both(*_Fit._fields),
    _standing: (
        *("network", "chosen"),
        *(f"{gap}.{by}" for gap in ("over_keep", "under_best") for by in _STANDINGS),
    ),
    _lift: _both("lift_left", "lift_right", "lift_under_best"),
    _choice: (
        *(f"{whose}.{head}" for whose in ("log", "keep", "under_best") for head in _HEADS),
        "fit",
    ),
    _setting: (
        *("detection", "capital", "capitals", "sentence.words"),
        *(f"sentence.{trait}" for trait in (*WRITING[1:], "doubt")),
        *(f"{side}.{trait}" for side in _SIDES for trait in (*WRITING, "doubt", "exists")),
    ),
    _signs: (
        *("symbol", "polite", "misfit"),
        *(f"{side}.{sign}" for side in _SIDES for sign in ("hyphen", "misfit")),
    ),
}
EVIDENCE = tuple(name for names in _GROUPS.values() for name in names)
"""Every column that this code can compute. A name's meaning never changes: add a new one."""


class Evidence:
    """Computes the named columns, in the order given."""

    def __init__(self, names: Sequence[str]) -> None:
        check_names("evidence", names, EVIDENCE)
        self._groups = [group for group, own in _GROUPS.items() if not set(own).isdisjoint(names)]
        computed = [name for group in self._groups for name in _GROUPS[group]]
        self._order = None if computed == list(names) else list(map(computed.index, names))

    def __call__(self, scene: Scene) -> Floats:
        blocks = [block for group in self._groups for block in group(scene)]
        table: Floats = np.concatenate(blocks, axis=1, dtype=np.float32)
        return table if self._order is None else table.take(self._order, axis=1)
