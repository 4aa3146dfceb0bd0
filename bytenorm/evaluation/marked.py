"""Score edits against marked sentences: how many are wrong, and how many needed ones are made."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from typing import NamedTuple

import numpy as np

from bytenorm.corpora.align import align
from bytenorm.corpora.marked import Mark, Marked
from bytenorm.evaluation.calibration import expected_calibration_error
from bytenorm.evaluation.layout import cell, table
from bytenorm.evaluation.metrics import Score
from bytenorm.text.edits import Edit, apply_edits
from bytenorm.text.repair import nfc
from bytenorm.text.tokens import Tokenizer

ALL = "all"


class Tally(NamedTuple):
    edits: int
    wrong: int
    needed: int
    """Marks whose typed form is not among the answers."""
    made_rightly: int

    @classmethod
    def total(cls, tallies: Iterable["Tally"]) -> "Tally":
        return cls(*map(sum, zip(*tallies, strict=True)))


class Judged(NamedTuple):
    edit: Edit
    right: bool


@dataclass(frozen=True)
class MarkedReport:
    """By source, and for `all`."""

    counts: dict[str, Tally]
    wrong_edits: dict[str, Score | None]
    needed_edits_made: dict[str, Score | None]
    calibration_error: float | None
    signature: str

    def to_json(self) -> str:
        counts = {source: tally._asdict() for source, tally in self.counts.items()}
        return json.dumps(asdict(self) | {"counts": counts}, ensure_ascii=False, indent=1)

    def __str__(self) -> str:
        rows = [["source", "edits", "of them wrong, %", "needed", "of them made rightly, %"]]
        for source, tally in self.counts.items():
            wrong, made = cell(self.wrong_edits[source]), cell(self.needed_edits_made[source])
            rows.append([source, str(tally.edits), wrong, str(tally.needed), made])
        lines = [table(rows), ""]
        if self.calibration_error is not None:
            lines += [f"calibration error {self.calibration_error:.3f}", ""]
        return "\n".join([*lines, self.signature])


def judge(
    sentence: Marked, edits: Sequence[Edit], key: Callable[[str], str]
) -> tuple[list[Judged], Tally]:
    """Answers are compared by `key`. An edit that no answer can be given for is not scored."""
    edits = [edit for edit in edits if key(edit.original) != key(edit.replacement)]
    verdicts: dict[Edit, bool | None] = dict.fromkeys(edits, False)
    needed = made_rightly = 0
    for mark in sentence.marks:
        mine = [edit for edit in edits if edit.start < mark.end and mark.start < edit.end]
        right = _is_right(sentence.text, mark, mine, key) if mark.answers else None
        verdicts |= dict.fromkeys(mine, right)
        if mark.answers and not _is_right(sentence.text, mark, [], key):
            needed += 1
            made_rightly += bool(right)
    judged = [Judged(edit, right) for edit, right in verdicts.items() if right is not None]
    wrong = sum(not each.right for each in judged)
    return judged, Tally(len(judged), wrong, needed, made_rightly)


def _is_right(text: str, mark: Mark, edits: Sequence[Edit], key: Callable[[str], str]) -> bool:
    """An edit may reach past its mark, and must then leave that part as it was."""
    start = min([mark.start, *(edit.start for edit in edits)])
    end = max([mark.end, *(edit.end for edit in edits)])
    moved = [replace(edit, start=edit.start - start, end=edit.end - start) for edit in edits]
    answers = (text[start : mark.start] + each + text[mark.end : end] for each in mark.answers)
    return key(apply_edits(text[start:end], moved)) in map(key, answers)


def score_marked(
    sentences: Sequence[Marked],
    edits: Sequence[Sequence[Edit]],
    *,
    calibrated: bool,
    samples: int,
    seed: int,
    signature: str,
) -> MarkedReport:
    """`calibrated` says that the edits have real confidences."""
    tallies: dict[str, list[Tally]] = defaultdict(list)
    judged: list[Judged] = []
    key = Tokenizer().key
    for sentence, mine in zip(sentences, edits, strict=True):
        verdicts, tally = judge(sentence, mine, key)
        judged += verdicts
        for source in {ALL, sentence.source or ALL}:
            tallies[source].append(tally)
    sources = [*sorted(tallies.keys() - {ALL}), ALL]
    confidences, right = [each.edit.confidence for each in judged], [each.right for each in judged]

    def shares(part: str, whole: str) -> dict[str, Score | None]:
        return {source: _share(tallies[source], part, whole, samples, seed) for source in sources}

    return MarkedReport(
        {source: Tally.total(tallies[source]) for source in sources},
        shares("wrong", "edits"),
        shares("made_rightly", "needed"),
        expected_calibration_error(confidences, right) if calibrated else None,
        signature,
    )


def _share(
    tallies: Sequence[Tally], part: str, whole: str, samples: int, seed: int
) -> Score | None:
    rows = np.array([(getattr(tally, part), getattr(tally, whole)) for tally in tallies])
    parts, wholes = rows.sum(axis=0).tolist()
    if not wholes:
        return None
    random = np.random.default_rng(seed)
    draws = (rows[random.integers(len(rows), size=len(rows))].sum(axis=0) for _ in range(samples))
    values = [100 * some / total for some, total in draws if total] or [100 * parts / wholes]
    return Score(100 * parts / wholes, *np.percentile(values, [2.5, 97.5]).tolist())


def edits_between(typed: str, output: str) -> Iterator[Edit]:
    """What another system did to the words of a sentence."""
    tokenizer = Tokenizer()
    tokens = [
        (start, token)
        for sentence in tokenizer.sentences(typed)
        for start, token in zip(sentence.starts, sentence.tokens, strict=True)
    ]
    keys = [token.key for token in tokenizer.tokens(nfc(output))]
    for (start, token), words in zip(tokens, align([t.key for _, t in tokens], keys), strict=True):
        if words != token.key:
            end = start + token.width
            yield Edit(start, end, typed[start:end], words, "spelling", 1.0, "output")
