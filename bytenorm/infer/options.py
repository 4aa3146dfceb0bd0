"""What the caller has asked for, checked once."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import get_args

from bytenorm.errors import BytenormError
from bytenorm.text.edits import Kind
from bytenorm.text.repair import nfc
from bytenorm.text.syllables import ToneStyle
from bytenorm.text.tokens import Token, Tokenizer


@dataclass(frozen=True)
class Options:
    min_confidence: float | None
    keep: tuple[str, ...]
    replacements: Mapping[str, str]
    tone_style: ToneStyle | None
    skip: tuple[str, ...]
    tidy: bool
    rerank: bool
    device: str

    def __post_init__(self) -> None:
        if not isinstance(self.min_confidence, Real | None):
            raise TypeError("min_confidence must be a number from 0 to 1")
        if not 0 <= (self.min_confidence or 0) <= 1:
            raise BytenormError(f"min_confidence must be from 0 to 1, not {self.min_confidence}")
        if self.tone_style not in (None, *get_args(ToneStyle)):
            raise BytenormError(f"tone_style must be 'hòa', 'hoà' or None, not {self.tone_style!r}")
        if self.device not in ("cpu", "cuda"):
            raise BytenormError(f"device must be 'cpu' or 'cuda', not {self.device!r}")
        for kind in set(self.skip) - set(get_args(Kind)):
            raise BytenormError(
                f"no kind of edit is called {kind!r}; try {', '.join(get_args(Kind))}"
            )
        if not isinstance(self.replacements, Mapping):
            raise TypeError("replacements must be a dict, such as {'sp': 'sản phẩm'}")
        strings("replacements", [*self.replacements, *self.replacements.values()])


def strings(name: str, values: Iterable[str]) -> tuple[str, ...]:
    if isinstance(values, Iterable) and not isinstance(values, str | bytes):
        values = tuple(values)
        if all(isinstance(value, str) for value in values):
            return values
    raise TypeError(f"{name} must be a collection of strings, not {values!r:.60}")


class OwnWords:
    """The caller's words to keep and replacements, matched by whole tokens in any case."""

    def __init__(self, options: Options, tokenizer: Tokenizer) -> None:
        entries = dict.fromkeys(options.keep) | {k: nfc(v) for k, v in options.replacements.items()}
        self._phrases: dict[tuple[str, ...], str | None] = {}
        self._longest: dict[str, int] = {}
        for phrase, replacement in entries.items():
            if keys := tuple(token.key for token in tokenizer.tokens(nfc(phrase))):
                self._phrases[keys] = replacement
                self._longest[keys[0]] = max(self._longest.get(keys[0], 0), len(keys))

    def find(self, tokens: Sequence[Token]) -> dict[int, tuple[int, str | None]]:
        """Where each match starts: its length and its replacement, if any. The longest wins."""
        found, at = {}, 0
        while self._phrases and at < len(tokens):
            for length in range(min(self._longest.get(tokens[at].key, 0), len(tokens) - at), 0, -1):
                keys = tuple(token.key for token in tokens[at : at + length])
                if keys in self._phrases:
                    found[at] = length, self._phrases[keys]
                    at += length - 1
                    break
            at += 1
        return found
