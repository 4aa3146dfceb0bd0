"""Run the exported graphs: the encoder with its detection head, the decoder and the choice head."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from bytenorm.errors import BytenormError
from bytenorm.lexicon.ngrams import Floats
from bytenorm.model.contract import Contract, check_names
from bytenorm.model.inputs import ALPHABET, END, FIRST_BYTE, LONGEST_OUTPUT, PACKERS, PAD, Ints
from bytenorm.text.profile import Profile
from bytenorm.text.repair import nfc
from bytenorm.text.syllables import place_tone
from bytenorm.text.tokens import Token

os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # read when onnxruntime is imported

import onnxruntime

T = TypeVar("T")
Call = Callable[..., list[Floats]]

_PROVIDERS = {"cpu": "CPUExecutionProvider", "cuda": "CUDAExecutionProvider"}
_GRAPHS = {"detection": "encoder", "decoder": "decoder", "choice": "choice"}
_BATCH_TOKENS = 3000
_LEAST_GIVEN_CHANGE = 0.025
_LEAST_OVERALL = 0.02


def open_session(model: str | bytes, threads: int = 1, device: str = "cpu") -> Any:
    provider = _PROVIDERS[device]
    if device == "cuda" and provider in onnxruntime.get_available_providers():
        onnxruntime.preload_dlls()
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.enable_mem_pattern = False  # no two batches have the same shape
    # Export has optimized the graphs. The runtime's own rewrites spoil the int8 encoder.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.log_severity_level = 3
    if provider in onnxruntime.get_available_providers():
        # By default it would go on with the CPU, and say so in the user's standard output.
        with suppress(*(() if device == "cpu" else (RuntimeError, ValueError))):
            session = onnxruntime.InferenceSession(model, options, [provider], enable_fallback=0)
            if provider in session.get_providers():
                return session
    raise BytenormError(
        "onnxruntime can't use a GPU here; check the driver, and run: "
        "pip uninstall onnxruntime && pip install 'onnxruntime-gpu[cuda,cudnn]'"
    )


class Graph:
    def __init__(self, path: Path, threads: int = 1, device: str = "cpu") -> None:
        self._session = open_session(str(path), threads, device)
        self._names = [argument.name for argument in self._session.get_inputs()]

    def __call__(self, *inputs: Floats | Ints) -> list[Floats]:
        outputs: list[Floats] = self._session.run(None, dict(zip(self._names, inputs, strict=True)))
        return outputs


@dataclass(frozen=True)
class Encoded:
    vectors: Floats
    detection: Floats
    """The logit that each token needs a change."""
    misfit: Floats
    """The logit that it is the wrong word, were the text densely noised. See `network.choice`."""
    states: Floats
    spans: Ints

    def change(self, places: Ints) -> NDArray[np.float64]:
        odds_against: NDArray[np.float64] = np.exp(-self.detection[places], dtype=np.float64)
        return 1 / (1 + odds_against)


class ByteNetwork:
    def __init__(
        self, backbone: str, profile: Profile, inputs: Sequence[str], graphs: Mapping[str, Call]
    ) -> None:
        self._packer, self._inputs, self.graphs = PACKERS[backbone], inputs, dict(graphs)
        self._read = _as_syllables if profile.is_vietnamese else _as_words
        self.batch_tokens = _BATCH_TOKENS if self._packer.small else 1

    @classmethod
    def load(
        cls, folder: Path, backbone: str, profile: Profile, contract: Contract, device: str
    ) -> "ByteNetwork":
        check_names("backbone", [backbone], PACKERS)
        check_names("input", contract.inputs, PACKERS[backbone].inputs)
        check_names("head", contract.heads, _GRAPHS)
        threads = 1 if PACKERS[backbone].small else 0  # 0 is every core
        names = [_GRAPHS[head] for head in contract.heads]
        graphs = {name: Graph(folder / f"{name}.onnx", threads, device) for name in names}
        return cls(backbone, profile, contract.inputs, graphs)

    @property
    def chooses(self) -> bool:
        return "choice" in self.graphs

    def batches(self, sentences: Sequence[T]) -> Iterator[Sequence[T]]:
        size = max(self.batch_tokens // 16, 1)
        return (sentences[first : first + size] for first in range(0, len(sentences), size))

    def encode(self, sentences: Sequence[Sequence[Token]]) -> Encoded:
        packed = self._packer.pack(sentences)
        vectors, detection, states, *more = self.graphs["encoder"](
            *(packed.inputs[name] for name in self._inputs)
        )
        detection = np.clip(detection, -30, 30)
        return Encoded(vectors, detection, more[0] if more else detection, states, packed.spans)

    def choose(self, vectors: Floats, owners: Ints, keys: Ints) -> list[Floats]:
        """Each candidate's two logits: how well it fits, and how likely it is to be meant."""
        return self.graphs["choice"](vectors, owners, keys)

    def step(self, encoded: Encoded, places: Ints, prefixes: Ints) -> Floats:
        """The probability of each next byte."""
        spans, vectors = encoded.spans.take(places, 0), encoded.vectors.take(places, 0)
        return self.graphs["decoder"](encoded.states, spans, vectors, prefixes)[0]

    def decode(self, encoded: Encoded, places: Ints, keys: Sequence[str]) -> list[dict[str, float]]:
        """For each token, every output of some probability, itself included.

        This is a beam search whose width is set by probability: one path for a plain "ko", and
        dozens where the decoder is unsure.
        """
        change = encoded.change(places)
        written = [{key: 1 - chance} for key, chance in zip(keys, change.tolist(), strict=True)]
        floors = np.maximum(_LEAST_GIVEN_CHANGE * change, _LEAST_OVERALL)
        owners = np.flatnonzero(change > 2 * floors)
        chances = change[owners]
        prefixes = np.full((len(owners), 1), PAD)
        while len(owners) and prefixes.shape[1] <= LONGEST_OUTPUT:
            following = self.step(encoded, places[owners], prefixes)
            least = (floors[owners] / chances).astype(np.float32)
            paths, ids = np.divmod((following >= least[:, None]).ravel().nonzero()[0], ALPHABET)
            chances, owners = chances[paths] * following[paths, ids], owners[paths]
            prefixes = np.concatenate([prefixes.take(paths, 0), ids[:, None]], axis=1)
            if not (going := ids >= FIRST_BYTE).all():
                for at in (ids == END).nonzero()[0].tolist():
                    if text := self._read(prefixes[at].tobytes()):
                        outputs = written[owners[at]]
                        outputs[text] = outputs.get(text, 0.0) + chances[at]
                prefixes, chances, owners = prefixes[going], chances[going], owners[going]
        return written


def _as_words(output: bytes) -> str | None:
    """A path's ids as text. What isn't words with single spaces between them is no candidate."""
    ids = np.frombuffer(output, np.int64)[1:-1] - FIRST_BYTE
    text = nfc(ids.astype(np.uint8).tobytes().decode(errors="replace"))
    return text if text.isprintable() and "\ufffd" not in text and all(text.split(" ")) else None


@lru_cache(maxsize=1 << 14)
def _as_syllables(output: bytes) -> str | None:
    words = (_as_words(output) or "").split(" ")
    return " ".join(map(place_tone, words)) if all(map(str.isalnum, words)) else None
