"""What users call."""

import re
from bisect import bisect
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache, partial
from itertools import islice
from typing import Any, NamedTuple, overload

from bytenorm.infer.normalizer import Normalizer, many_texts, one_text
from bytenorm.spoken.choices import Choice, choose
from bytenorm.spoken.classifier import Model, load_classifier
from bytenorm.spoken.cues import Span
from bytenorm.spoken.markup import markup_edits
from bytenorm.spoken.numerals import plain
from bytenorm.spoken.own import OwnRules, Rules, as_mapping
from bytenorm.spoken.packs import load_pack
from bytenorm.spoken.senses import Senses
from bytenorm.text.composed import Composed
from bytenorm.text.edits import Edit, apply_edits
from bytenorm.text.stacking import stacked

_BATCH_TEXTS, _BATCH_CHARACTERS = 1000, 100_000
_MAY_BE_WORDS = ("acronym", "unit", "code", "number")
"""SP is better as "sản phẩm" than spelled, and 2ng as "2 người" (two people)."""
_DIGITS = re.compile(r"\d+")


class _Found(NamedTuple):
    earlier: list[Edit]
    """What made `text` of the text as it was typed."""
    text: str
    seen: str
    """The text with plain digits and signs."""
    spans: list[Span]


class Speaker:
    """Writes numbers, dates, symbols and acronyms as they are said. Threads may share one.

    >>> Speaker(style="southern", lexical=False).speak("giá 105k")
    'giá một trăm lẻ năm ngàn'

    Args:
        language: "vi", "zh" or "uz".
        style: For Vietnamese, "northern" (the default) or "southern".
        normalizer: What makes Vietnamese standard first. By default, `Normalizer()`.
        lexical: If false, nothing does.
        rules: Your own, which win over all else: a dict, or a file of `written` and `spoken`.
        model: A classifier from `bytenorm train-spoken`. By default, the one in the package.
    """

    def __init__(
        self,
        language: str = "vi",
        *,
        style: str | None = None,
        normalizer: Normalizer | None = None,
        lexical: bool = True,
        rules: Rules = None,
        model: Model = None,
    ) -> None:
        self._pack = load_pack(language, style)
        if not isinstance(normalizer, Normalizer | None):
            raise TypeError(f"normalizer must be a Normalizer, not {type(normalizer).__name__}")
        self.language, self.style = language, self._pack.style
        self.lexical = bool(lexical) and language == "vi"
        self.normalizer = (normalizer or Normalizer()) if self.lexical else None
        self._senses = self.normalizer and Senses(
            self.normalizer.pipeline.lexicon.ngrams, self.normalizer.options.keep
        )
        self.rules = as_mapping(rules)
        self._own = OwnRules(self.rules, self._pack)
        self._classifier = load_classifier(language, model)
        self.model = None if model is None else self._classifier

    def __reduce__(self) -> tuple[Any, ...]:
        names = ("style", "normalizer", "lexical", "rules", "model")
        return partial(Speaker, **{name: getattr(self, name) for name in names}), (self.language,)

    @overload
    def speak(self, texts: str) -> str: ...  # type: ignore[overload-overlap]
    @overload
    def speak(self, texts: Iterable[str]) -> list[str]: ...
    def speak(self, texts: str | Iterable[str]) -> str | list[str]:
        """One text's spoken form, or a list of them for many, which is faster."""
        spoken = [apply_edits(*pair) for pair in self.stream(texts)]
        return spoken[0] if isinstance(texts, str) else spoken

    __call__ = speak

    @overload
    def explain(self, texts: str) -> list[Edit]: ...  # type: ignore[overload-overlap]
    @overload
    def explain(self, texts: Iterable[str]) -> list[list[Edit]]: ...
    def explain(self, texts: str | Iterable[str]) -> list[Edit] | list[list[Edit]]:
        """The edits that `speak` makes, in order. `apply_edits` replays them."""
        explained = [edits for _, edits in self.stream(texts)]
        return explained[0] if isinstance(texts, str) else explained

    def stream(self, texts: Iterable[str]) -> Iterator[tuple[str, list[Edit]]]:
        """Each text with its edits, in order, reading only one batch ahead."""
        for batch in _batches(many_texts(texts)):
            typed = [composed.text for composed in batch]
            lexical = self.normalizer.explain(typed) if self.normalizer else [[] for _ in typed]
            found = [self._find(text, edits) for text, edits in zip(typed, lexical, strict=True)]
            places = [(each.seen, span) for each in found for span in each.spans]
            choices = iter(choose(self._pack, self._classifier, places))
            for composed, each in zip(batch, found, strict=True):
                edits = self._edits(each, list(islice(choices, len(each.spans))))
                if each.earlier:
                    edits = stacked(composed.text, each.earlier, each.text, edits)
                yield composed.original, composed.restate(edits)

    def _find(self, text: str, lexical: list[Edit]) -> _Found:
        """Make the lexical edits that leave spans alone, take markup out, and find the spans."""
        if lexical:
            seen = plain(text)
            lexical = self._outside(lexical, seen, list(self._own.find(seen)))
        standard = apply_edits(text, lexical) if lexical else text
        earlier = lexical
        unseen = markup_edits(standard)
        if unseen and self.rules:
            seen = plain(standard)
            own = [span for span in self._own.find(seen) if span.form == "own"]
            unseen = self._outside(unseen, seen, own)
        if unseen:
            earlier = stacked(text, lexical, standard, unseen)
            standard = apply_edits(standard, unseen)
        seen = plain(standard)
        return _Found(earlier, standard, seen, list(self._own.find(seen)))

    def _outside(self, edits: list[Edit], text: str, spans: Sequence[Span]) -> list[Edit]:
        """The lexical edits that take nothing from a span: the kg of "5 kg" is not "không"."""
        ends = [span.end for span in spans]

        def leaves_spans(edit: Edit) -> bool:
            at = bisect(ends, edit.start)
            while at < len(spans) and spans[at].start < edit.end:
                if not self._gives_way(text, spans[at], edit):
                    return False
                at += 1
            return True

        return list(filter(leaves_spans, edits))

    def _gives_way(self, text: str, span: Span, edit: Edit) -> bool:
        if edit.kind == "characters":  # in garbled text, a ½ or a digit is part of a letter
            return span.form != "own"
        if edit.source == "user" and span.form in ("acronym", "sense"):
            return True
        if self._senses and self._senses.has_several(text, span):
            return self._senses.allows(text, span, edit.replacement)
        same_digits = _DIGITS.findall(edit.original) == _DIGITS.findall(edit.replacement)
        return same_digits and span.form in _MAY_BE_WORDS

    def _edits(self, found: _Found, choices: list[Choice]) -> list[Edit]:
        _, text, seen, spans = found
        for at, span in enumerate(spans):
            if self._senses and self._senses.has_several(seen, span):
                spans[at], choices[at] = self._senses.choose(seen, span)
        said = [span.readings[choice.reading] for span, choice in zip(spans, choices, strict=True)]
        spaced = self._pack.spaced(seen, spans, said)
        return [
            _edit(text, span, choice, words)
            for span, choice, words in zip(spans, choices, spaced, strict=True)
            if words != text[span.start : span.end]
        ]


def _edit(text: str, span: Span, choice: Choice, words: str) -> Edit:
    said, confidence, others = span.readings[choice.reading], 1.0, []
    if len(span.readings) > 1:
        by_words = dict.fromkeys(span.readings.values(), 0.0)
        for reading, chance in choice.chances.items():
            by_words[span.readings[reading]] += chance
        confidence = min(round(by_words.pop(said), 4), 1.0)
        left, _, right = words.partition(said) if said.strip() else ("", "", "")
        others = [(left + each + right, round(chance, 4)) for each, chance in by_words.items()]
        others.sort(key=lambda other: -other[1])
    original = text[span.start : span.end]
    return Edit(
        span.start, span.end, original, words, "spoken", confidence, choice.source, tuple(others)
    )


def _batches(texts: Iterable[str]) -> Iterator[list[Composed]]:
    batch, size = [], 0
    for text in texts:
        batch.append(Composed(one_text(text)))
        size += len(text)
        if len(batch) >= _BATCH_TEXTS or size >= _BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


_default = lru_cache(maxsize=16)(Speaker)


def speak(
    text: str, language: str = "vi", *, style: str | None = None, lexical: bool = True
) -> str:
    """Write a text as it is said.

    >>> speak("thắng 2-1 hôm 3/4", lexical=False)
    'thắng hai một hôm ba tháng tư'
    >>> speak("27-mart", "uz")
    'yigirma yettinchi mart'
    """
    return _default(language, style=style, lexical=lexical).speak(one_text(text))
