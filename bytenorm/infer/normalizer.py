"""What users call."""

import math
import os
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, lru_cache, partial
from itertools import tee
from numbers import Real
from pathlib import Path
from typing import Any, overload

from bytenorm import __version__
from bytenorm.infer.decide import decide
from bytenorm.infer.editor import Editor
from bytenorm.infer.options import Options, strings
from bytenorm.infer.pipeline import Pipeline
from bytenorm.model.folder import SHIPPED, Config, read_config
from bytenorm.text.composed import Composed
from bytenorm.text.edits import Edit, apply_edits, apply_to_tokens
from bytenorm.text.segmented import rejoined, unjoined
from bytenorm.text.syllables import ToneStyle
from bytenorm.text.tidy import tidied
from bytenorm.text.tokens import Sentence, Tokenizer

_MOST_WAITING = 2000


class Normalizer:
    """Turns Vietnamese as typed into standard Vietnamese. Threads may share one.

    >>> Normalizer(keep=["ko"]).normalize("ko đc đâu")
    'ko được đâu'

    Args:
        model: A model folder. By default, the one in the package.
        min_confidence: Edits less sure than this are not made. By default the model's own
            threshold holds, and a word that surely lacks its marks gets the likeliest.
        keep: Words and phrases to leave as typed, in any case.
        replacements: Your own, which win over everything else.
        tone_style: "hòa" or "hoà". By default, tone marks stay where they were typed.
        skip: Kinds of edit not to make.
        tidy: Also space punctuation, and give each sentence a capital and a closing mark.
        rerank: If false, the network decides alone.
        device: "cuda" runs the network on a GPU, which suits ByT5 models.
        segmented: The text is word-segmented ("nhân_viên phục_vụ"), and so is the result.
    """

    def __init__(
        self,
        model: str | os.PathLike[str] | None = None,
        *,
        min_confidence: float | None = None,
        keep: Iterable[str] = (),
        replacements: Mapping[str, str] | None = None,
        tone_style: ToneStyle | None = None,
        skip: Iterable[str] = (),
        tidy: bool = False,
        rerank: bool = True,
        device: str = "cpu",
        segmented: bool = False,
    ) -> None:
        if not isinstance(model, str | os.PathLike | None):
            raise TypeError(f"model must be a folder's path or None, not {type(model).__name__}")
        own = {} if replacements is None else replacements
        options = Options(
            min_confidence,
            strings("keep", keep),
            own,
            tone_style,
            strings("skip", skip),
            tidy,
            rerank,
            device,
        )
        self.options = replace(options, replacements=dict(own))
        if segmented:  # the caller's words are matched as the model reads the text
            plain = {unjoined(typed): standard for typed, standard in own.items()}
            self.options = replace(
                options, keep=tuple(map(unjoined, options.keep)), replacements=plain
            )
        self.segmented = segmented
        self._model = None if model is None else Path(model).expanduser().absolute()
        self.folder = self._model or SHIPPED
        self.config = read_config(self.folder)
        self.pipeline = _pipeline(self.folder, self.config, device)
        self._tokenizer = _tokenizer(self.config.profile)
        self._editor = Editor(self.options, self._tokenizer, self.pipeline)

    @property
    def min_confidence(self) -> float:
        """The threshold that is in force."""
        asked = self.options.min_confidence
        return self.config.contract.thresholds.min_confidence if asked is None else asked

    def with_options(self, **changes: Any) -> "Normalizer":
        """The same model, with some keyword arguments changed."""
        return Normalizer(self._model, **self._arguments() | changes)

    def __reduce__(self) -> tuple[Any, ...]:
        # Caches such as that of `datasets` go by the pickle, so it must change when results may.
        stamp = {"pickled_with": (__version__, self.config.fingerprint)}
        return partial(Normalizer, **self._arguments()), (self._model,), stamp

    def _arguments(self) -> dict[str, Any]:
        return vars(self.options) | {"segmented": self.segmented}

    @overload
    def normalize(self, texts: str) -> str: ...  # type: ignore[overload-overlap]
    @overload
    def normalize(self, texts: Iterable[str]) -> list[str]: ...
    def normalize(self, texts: str | Iterable[str]) -> str | list[str]:
        """One text's standard form, or a list of them for many, which is several times faster.

        None and NaN among many come back as they are.
        """
        results = [_applied(*pair) for pair in self.stream(texts)]
        return results[0] if isinstance(texts, str) else results

    __call__ = normalize

    @overload
    def restore_diacritics(self, texts: str) -> str: ...  # type: ignore[overload-overlap]
    @overload
    def restore_diacritics(self, texts: Iterable[str]) -> list[str]: ...
    def restore_diacritics(self, texts: str | Iterable[str]) -> str | list[str]:
        """Add missing diacritics, and change nothing else."""
        results = [_applied(*pair) for pair in self.stream(texts, only_diacritics=True)]
        return results[0] if isinstance(texts, str) else results

    @overload
    def explain(self, texts: str) -> list[Edit]: ...  # type: ignore[overload-overlap]
    @overload
    def explain(self, texts: Iterable[str]) -> list[list[Edit]]: ...
    def explain(self, texts: str | Iterable[str]) -> list[Edit] | list[list[Edit]]:
        """The edits that `normalize` makes, in order. `apply_edits` replays them."""
        results = [edits for _, edits in self.stream(texts)]
        return results[0] if isinstance(texts, str) else results

    def normalize_tokens(self, sentences: Iterable[Sequence[str]]) -> list[list[str]]:
        """One string for each given token. A split one has spaces; one merged leftwards is ""."""
        given = list(sentences)
        return list(map(apply_to_tokens, given, self.explain_tokens(given)))

    def explain_tokens(self, sentences: Iterable[Sequence[str]]) -> list[list[Edit]]:
        """The edits that `normalize_tokens` makes to each sentence's tokens, joined by spaces."""
        texts = (" ".join(strings("each sentence", tokens)) for tokens in sentences)
        return [edits for _, edits in self._as_given(texts, self._tokenizer.given, False)]

    def guess(self, word: str) -> list[tuple[str, float]]:
        """What a word might stand for, out of context and however unsure, best first."""
        tokens = self._tokenizer.tokens(Composed(one_text(word), self.config.profile).text)
        verdict = self.pipeline([tokens], doubt_all=True) if len(tokens) == 1 else None
        if verdict is None:
            return []
        guesses = zip(verdict.lattice.texts[1:], verdict.chances[1:].tolist(), strict=True)
        return sorted(
            ((text, round(chance, 4)) for text, chance in guesses), key=lambda guess: -guess[1]
        )

    def unresolved(self, text: str, edits: Sequence[Edit]) -> list[str]:
        """The spellings that are left after the edits and that edited text doesn't use."""
        lexicon = self.pipeline.lexicon
        result = apply_edits(text, edits)
        sentences = self._tokenizer.sentences(unjoined(result) if self.segmented else result)
        return [
            token.key
            for sentence in sentences
            for token in self._editor.not_own(sentence.tokens)
            if token.editable and token.text[1:] == token.key[1:] and lexicon.is_odd(token.key)
        ]

    def stream(
        self, texts: Iterable[str], *, only_diacritics: bool = False
    ) -> Iterator[tuple[str, list[Edit]]]:
        """Each text with its edits, in order, reading only one batch ahead."""
        return self._as_given(many_texts(texts), self._tokenizer, only_diacritics)

    def _as_given(
        self, texts: Iterable[str], tokenizer: Tokenizer, only_diacritics: bool
    ) -> Iterator[tuple[str, list[Edit]]]:
        """`_stream`, of texts that may be missing or segmented."""
        given, waiting = tee(texts)
        plain = map(self._plain, given)
        done = self._stream(plain, tokenizer, only_diacritics)
        for (_, edits), text in zip(done, waiting, strict=True):
            yield text, rejoined(text, edits) if self.segmented else edits

    def _plain(self, text: str) -> str:
        if isinstance(text, str):
            return unjoined(text) if self.segmented else text
        return "" if _is_missing(text) else text

    def _stream(
        self, texts: Iterable[str], tokenizer: Tokenizer, only_diacritics: bool
    ) -> Iterator[tuple[str, list[Edit]]]:
        waiting: deque[tuple[Composed, list[Edit]]] = deque()
        batch: list[tuple[str, Sentence, list[Edit]]] = []
        size = 0
        keep_garbled = only_diacritics or "characters" in self.options.skip
        for number, text in enumerate(texts):
            if not isinstance(text, str):
                raise TypeError(
                    f"item {number} is {type(text).__name__}, not str; drop it or make it text"
                )
            composed = Composed(text, self.config.profile, keep_garbled=keep_garbled)
            edits: list[Edit] = []
            for sentence in tokenizer.sentences(composed.text):
                batch.append((composed.text, sentence, edits))
                size += len(sentence.tokens)
                if size >= self.pipeline.network.batch_tokens:
                    self._edit(batch, only_diacritics)
                    size = 0
                    yield from self._finish(waiting, only_diacritics)
            waiting.append((composed, edits))
            if len(waiting) >= _MOST_WAITING:
                self._edit(batch, only_diacritics)
                size = 0
            if not batch:
                yield from self._finish(waiting, only_diacritics)
        self._edit(batch, only_diacritics)
        yield from self._finish(waiting, only_diacritics)

    def _edit(self, batch: list[tuple[str, Sentence, list[Edit]]], only_diacritics: bool) -> None:
        """Add each sentence's edits to its text's, and empty the batch."""
        if not batch:
            return
        sentences = [sentence.tokens for _, sentence, _ in batch]
        verdict = self.pipeline(
            sentences, reranked=self.options.rerank, only_diacritics=only_diacritics
        )
        thresholds, asked = self.config.contract.thresholds, self.options.min_confidence
        choices = decide(verdict, thresholds, asked, only_diacritics=only_diacritics)
        first = 0
        for text, sentence, edits in batch:
            edits += self._editor.edits(
                text, sentence, choices, first, only_diacritics=only_diacritics
            )
            first += len(sentence.tokens)
        batch.clear()

    def _finish(
        self, waiting: deque[tuple[Composed, list[Edit]]], only_diacritics: bool
    ) -> Iterator[tuple[str, list[Edit]]]:
        while waiting:
            composed, edits = waiting.popleft()
            if self.options.tidy and "tidy" not in self.options.skip and not only_diacritics:
                edits = tidied(composed.text, edits, self._tokenizer)
            yield composed.original, composed.restate(edits)


_tokenizer = lru_cache(maxsize=2)(Tokenizer)


@lru_cache(maxsize=2)
def _pipeline(folder: Path, config: Config, device: str) -> Pipeline:
    """Normalizers share a model, so that one more, or one unpickled, costs almost nothing."""
    return Pipeline.load(folder, config, device)


def _is_missing(value: object) -> bool:
    """None, NaN, or the NA and NaT of pandas, which need not be installed."""
    is_nan = isinstance(value, Real) and math.isnan(value)
    return value is None or is_nan or type(value).__name__ in ("NAType", "NaTType")


def _applied(text: str, edits: list[Edit]) -> str:
    return apply_edits(text, edits) if edits else text


def many_texts(texts: str | Iterable[str]) -> Iterable[str]:
    if isinstance(texts, str):
        return [texts]
    if isinstance(texts, bytes | bytearray | memoryview):
        raise TypeError("expected text, not bytes; decode them first")
    if isinstance(texts, Mapping) or hasattr(texts, "columns") or not isinstance(texts, Iterable):
        raise TypeError(f"expected a str or an iterable of str, not {type(texts).__name__}")
    return texts


@cache
def _default() -> Normalizer:
    return Normalizer()


def one_text(text: str) -> str:
    if not isinstance(text, str):
        raise TypeError(
            f"expected a str, not {type(text).__name__}; for many texts, use bytenorm.Normalizer()"
        )
    return text


def normalize(text: str) -> str:
    """
    >>> normalize("Ko bít nữa, để hỏi mn xem :))")
    'Không biết nữa, để hỏi mọi người xem :))'
    """
    text = one_text(text)
    return _default().normalize(text)


def restore_diacritics(text: str) -> str:
    """Add missing diacritics, and change nothing else.

    >>> restore_diacritics("Hom nay troi dep qua")
    'Hôm nay trời đẹp quá'
    """
    text = one_text(text)
    return _default().restore_diacritics(text)
