"""Score a model or any system's output, beside the baselines."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from bytenorm import __version__
from bytenorm.corpora.marked import is_marked, read_marked
from bytenorm.corpora.named import locate
from bytenorm.corpora.pairs import COLUMNS
from bytenorm.errors import BytenormError
from bytenorm.evaluation.calibration import calibration_error
from bytenorm.evaluation.layout import cell, table
from bytenorm.evaluation.marked import MarkedReport, edits_between, score_marked
from bytenorm.evaluation.metrics import METRICS, Counts, Score, count_all, score, spelling, total
from bytenorm.evaluation.systems import (
    Gold,
    most_frequent_replacement,
    read_output,
    training_set_of,
)
from bytenorm.infer.normalizer import Normalizer
from bytenorm.io.lines import read_lines
from bytenorm.text.edits import apply_to_tokens

_TITLES = {
    "err_word_aligned": "ERR, word-aligned",
    "err_edit_distance": "ERR, edit distance",
    "f1": "F1",
    "recall_seen": "recall, seen spellings",
    "recall_unseen": "recall, unseen spellings",
}


@dataclass(frozen=True)
class Report:
    scores: dict[str, dict[str, Score | None]]
    """By system, then by metric."""
    counts: dict[str, Counts]
    signature: str
    calibration_error: float | None = None
    """How far the confidence of a model's edits is from how often they are right, from 0 to 1."""

    def to_json(self) -> str:
        counts = {name: each._asdict() for name, each in self.counts.items()}
        return json.dumps(asdict(self) | {"counts": counts}, ensure_ascii=False, indent=1)

    def __str__(self) -> str:
        rows = [["", *self.scores]]
        for metric in next(iter(self.scores.values())):
            rows.append(
                [
                    _TITLES.get(metric, metric),
                    *(cell(each[metric]) for each in self.scores.values()),
                ]
            )
        negations = (f"{c.negations_invented} / {c.negations_lost}" for c in self.counts.values())
        rows.append(["negations invented / lost", *negations])
        if self.calibration_error is not None:
            blanks = ["     -"] * (len(self.scores) - 1)
            rows.append(["calibration error", *blanks, f"{self.calibration_error:7.3f}"])
        return f"{table(rows)}\n\n{self.signature}"


def evaluate(
    data: str | Path,
    system: Normalizer | str | Path | None = None,
    *,
    train: str | Path | None = None,
    columns: Sequence[str] = COLUMNS,
    samples: int = 1000,
    seed: int = 0,
) -> Report | MarkedReport:
    """Score `system`, a normalizer or the path of an output file, on `data`.

    Sentences with marks get a `MarkedReport`, and anything else a `Report`.

    `train` gives the MFR baseline and says which spellings are unseen. It is found by itself for
    a named set, and for a `dev` or `test` file with a `train` file beside it.
    """
    if samples < 0 or seed < 0:
        raise BytenormError("samples and seed can't be negative")
    if is_marked(data, columns):
        return evaluate_marked(data, system, samples=samples, seed=seed)
    return evaluate_pairs(data, system, train=train, columns=columns, samples=samples, seed=seed)


def evaluate_marked(
    data: str | Path, system: Normalizer | str | Path | None, *, samples: int = 0, seed: int = 0
) -> MarkedReport:
    sentences = read_marked(data)
    texts = [sentence.text for sentence in sentences]
    signature: dict[str, object] = {"data": _stamp(data), "sentences": len(texts)}
    if isinstance(system, str | Path):
        outputs = [line for line in read_lines(locate(system)) if line.strip()]
        if len(outputs) != len(texts):
            raise BytenormError(
                f"{system} has {len(outputs)} sentences, and the marked data has {len(texts)}"
            )
        edits = [list(edits_between(*pair)) for pair in zip(texts, outputs, strict=True)]
        signature["output"] = _stamp(system)
    else:
        system = system or Normalizer()
        edits = system.explain(texts)
        signature |= _settings(system)
    return score_marked(
        sentences,
        edits,
        calibrated=isinstance(system, Normalizer),
        samples=samples,
        seed=seed,
        signature=_signed(signature, samples, seed),
    )


def evaluate_pairs(
    data: str | Path,
    system: Normalizer | str | Path | None,
    *,
    train: str | Path | None = None,
    columns: Sequence[str] = COLUMNS,
    samples: int = 0,
    seed: int = 0,
) -> Report:
    gold = Gold.read(data, columns)
    signature: dict[str, object] = {
        "data": _stamp(data),
        "sentences": len(gold.source),
        "tokens": "whitespace",
        "case": "sensitive",
    }
    outputs, seen = {"leave-as-is": gold.source}, set()
    if train := train or training_set_of(data):
        learned = Gold.read(train, columns)
        outputs["MFR"] = most_frequent_replacement(learned, gold.source)
        seen = {spelling(word) for sentence in learned.source for word in sentence}
        signature["train"] = _stamp(train)
    calibration = None
    if isinstance(system, str | Path):
        outputs["output"] = read_output(locate(system), gold, columns)
        signature["output"] = _stamp(system)
    else:
        system = system or Normalizer()
        edits = system.explain_tokens(gold.source)
        outputs["bytenorm"] = list(map(apply_to_tokens, gold.source, edits))
        calibration = calibration_error(gold, edits) if gold.source != gold.standard else None
        dictionary = system.pipeline.lexicon.dictionary
        seen |= {
            *dictionary.labelled,
            *dictionary.mined,
            *(sense.spelling for sense in system.pipeline.lexicon.senses),
            *map(spelling, system.options.replacements),
        }
        signature |= _settings(system)

    counts = {
        name: count_all(gold.source, gold.standard, output, seen)
        for name, output in outputs.items()
    }
    metrics = [metric for metric in METRICS if train or not metric.endswith("seen")]
    scores = {name: score(each, samples, seed) for name, each in counts.items()}
    return Report(
        {name: {metric: each[metric] for metric in metrics} for name, each in scores.items()},
        {name: total(each) for name, each in counts.items()},
        _signed(signature, samples, seed),
        calibration,
    )


def _signed(signature: dict[str, object], samples: int, seed: int) -> str:
    whole = signature | {"bootstrap": samples, "seed": seed, "version": __version__}
    return "|".join(f"{key}:{value}" for key, value in whole.items())


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:8]


def _stamp(source: str | Path) -> str:
    path = locate(source)
    return f"{path.name}@{_digest(path.read_bytes())}"


def _settings(normalizer: Normalizer) -> dict[str, object]:
    """The model and the options that are set, with the caller's word lists as digests."""
    return {
        "model": normalizer.config.fingerprint,
        "min_confidence": f"{normalizer.min_confidence} by default",
    } | {
        name: _digest(ascii(value).encode()) if name in ("keep", "replacements") else value
        for name, value in vars(normalizer.options).items()
        if value not in (None, (), {})
    }
