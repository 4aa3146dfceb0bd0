"""The two classifiers, on numpy, and their file.

Each span is its own matrix product, so its result doesn't depend on the spans beside it.
"""

import io
import json
import os
import zipfile
import zlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from bytenorm.errors import BytenormError
from bytenorm.io.lines import open_bytes
from bytenorm.spoken.context import SIDE, SLOTS, TRAITS, features
from bytenorm.spoken.cues import Span
from bytenorm.spoken.pack import FOLDER

FORMAT = 2
"""The newest that this release reads. The features in `context` are part of the format."""
HEADS = 4
QUERIES = slice(SIDE - 1, SIDE + TRAITS + 1)
"""The slots that attention's output is read from: the span's, and one neighbour on each side."""

Floats = NDArray[np.float32]
Weights = Mapping[str, Floats]


def _maxent(weights: Weights, buckets: NDArray[np.int64]) -> Floats:
    scores: Floats = weights["table.weight"][buckets.reshape(len(buckets), -1)].sum(axis=1)
    return scores + weights["bias"]


def _attention(weights: Weights, buckets: NDArray[np.int64]) -> Floats:
    def linear(name: str, inputs: Floats) -> Floats:
        return inputs @ weights[f"{name}.weight"].T + weights[f"{name}.bias"]

    def by_head(states: Floats) -> Floats:
        return states.reshape(*states.shape[:2], HEADS, -1).transpose(0, 2, 1, 3)

    table = weights["table.weight"]
    states = sum((table[each] for each in buckets.transpose(2, 0, 1)), weights["places"])
    asking = states[:, QUERIES]
    queries = by_head(linear("query", asking))
    keys, values = by_head(linear("key", states)), by_head(linear("value", states))
    shares = _softmax(queries @ keys.transpose(0, 1, 3, 2) * queries.shape[-1] ** -0.5)
    mixed = asking + (shares @ values).transpose(0, 2, 1, 3).reshape(asking.shape)
    hidden = np.maximum(linear("hidden", mixed.reshape(len(mixed), 1, -1)), 0)
    return (linear("output", hidden) + linear("direct", states.sum(axis=1, keepdims=True)))[:, 0]


def _softmax(scores: Floats) -> Floats:
    powers = np.exp(scores - scores.max(axis=-1, keepdims=True))
    shares: Floats = powers / powers.sum(axis=-1, keepdims=True)
    return shares


KINDS: dict[str, Callable[[Weights, NDArray[np.int64]], Floats]] = {
    "attention": _attention,
    "maxent": _maxent,
}


def choice_of(span: Span) -> str:
    return " ".join([span.form, *sorted(span.readings)])


def allowed(spans: Sequence[Span], readings: Sequence[str]) -> NDArray[np.bool_]:
    return np.array([[reading in span.readings for reading in readings] for span in spans])


@dataclass(frozen=True, eq=False)
class Classifier:
    kind: str
    language: str
    forms: tuple[str, ...]
    """Those that it has seen examples of. The rules decide the others."""
    readings: tuple[str, ...]
    weights: Weights
    choices: tuple[str, ...] | None = None
    """Those that it has had to make, as `choice_of` names them. Format 1 makes any in its forms."""

    def knows(self, span: Span) -> bool:
        if self.choices is not None and choice_of(span) not in self.choices:
            return False
        return span.form in self.forms and not span.readings.keys().isdisjoint(self.readings)

    def chances(self, places: Sequence[tuple[str, Span]]) -> list[dict[str, float]]:
        """For each span in its text, the probability of each reading that it allows."""
        spans = [span for _, span in places]
        scores = KINDS[self.kind](self.weights, features(places))
        shares = _softmax(np.where(allowed(spans, self.readings), scores, np.float32(-1e9)))
        rows = (dict(zip(self.readings, row, strict=True)) for row in shares.tolist())
        return [
            {reading: round(row.get(reading, 0.0), 4) for reading in span.readings}
            for span, row in zip(spans, rows, strict=True)
        ]

    def save(self, file: io.BufferedIOBase) -> None:
        header = {name: value for name, value in vars(self).items() if name != "weights"}
        arrays = {name: array.astype(np.float16) for name, array in self.weights.items()}
        described = json.dumps({"format": FORMAT} | header)
        np.savez_compressed(file, allow_pickle=False, header=described, **arrays)

    @classmethod
    def load(cls, path: Path) -> "Classifier":
        with open_bytes(path) as file:
            content = io.BytesIO(file.read())
        try:
            arrays = dict(np.load(content, allow_pickle=False))
            header = json.loads(str(arrays.pop("header")))
            if (version := header["format"]) <= FORMAT:
                weights = {name: array.astype(np.float32) for name, array in arrays.items()}
                forms, readings = tuple(header["forms"]), tuple(header["readings"])
                KINDS[header["kind"]](weights, np.full((1, SLOTS, 1), -1)).reshape(len(readings))
                listed = header.get("choices")
                choices = None if listed is None else tuple(listed)
                return cls(header["kind"], header["language"], forms, readings, weights, choices)
        except (ValueError, LookupError, TypeError, EOFError, zipfile.BadZipFile, zlib.error):
            raise BytenormError(
                f"{path} is not a spoken-form classifier; make one with `bytenorm train-spoken`"
            ) from None
        raise BytenormError(
            f"{path} is in format {version}, and this release reads up to {FORMAT}; "
            "upgrade bytenorm"
        )


Model = str | os.PathLike[str] | Classifier | None


def load_classifier(language: str, model: Model = None) -> Classifier:
    """A user's classifier for this language, or the one in the package."""
    if model is None:
        return _shipped(language)
    if isinstance(model, str | os.PathLike):
        model = Classifier.load(Path(model).expanduser())
    if not isinstance(model, Classifier):
        raise TypeError(f"model must be a file's path or None, not {type(model).__name__}")
    if model.language != language:
        raise BytenormError(f"the classifier is for {model.language}; give that as the language")
    return model


@cache
def _shipped(language: str) -> Classifier:
    return Classifier.load(FOLDER / f"{language}.npz")
