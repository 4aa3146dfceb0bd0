"""What a worker does with one block of texts."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from bytenorm.errors import BytenormError
from bytenorm.files.audit import Audit, Finding
from bytenorm.files.blocks import Results, Shape
from bytenorm.infer.normalizer import Normalizer
from bytenorm.text.edits import Edit, apply_edits, apply_to_tokens

_FORMULA = ("=", "+", "-", "@")
_MOST_COUNTED = 20_000
_LONGEST_COUNTED = 64


@dataclass
class Tally:
    texts: int = 0
    changed: int = 0
    edits: int = 0
    replacements: Counter[tuple[str, str]] = field(default_factory=Counter, repr=False)
    audit: list[Finding] = field(default_factory=list, repr=False)
    """Filled at the end of a run that asked for it."""
    skipped: list[str] = field(default_factory=list)
    """The files of a folder that are in no format that is read."""

    def add(self, other: "Tally") -> None:
        self.texts += other.texts
        self.changed += other.changed
        self.edits += other.edits
        self.replacements.update(other.replacements)
        # The rarest are forgotten from time to time, so that memory doesn't grow with the file.
        if len(self.replacements) > _MOST_COUNTED:
            self.replacements = Counter(dict(self.replacements.most_common(_MOST_COUNTED // 2)))


class Done(NamedTuple):
    results: Results
    tally: Tally
    audit: Audit


def edits_json(edits: Iterable[Edit]) -> str:
    return json.dumps([edit.to_dict() for edit in edits], ensure_ascii=False)


class Rewriter(Protocol):
    """A `Normalizer` or a `Speaker`."""

    def stream(self, texts: Iterable[str]) -> Iterator[tuple[str, list[Edit]]]: ...


@dataclass(frozen=True)
class Work:
    rewriter: Rewriter
    only_diacritics: bool = False
    edits: bool = False
    audit: bool = False

    @property
    def normalizer(self) -> Normalizer | None:
        """None for spoken form."""
        return self.rewriter if isinstance(self.rewriter, Normalizer) else None

    def __post_init__(self) -> None:
        if self.only_diacritics and not self.normalizer:
            raise BytenormError("spoken form doesn't go with only diacritics", "bad_option")

    def __call__(self, texts: list[str], shape: Shape = "texts") -> Done:
        results: list[tuple[str, ...]] = []
        tally, audit = Tally(texts=len(texts) - texts.count("")), Audit()
        made: list[Edit] = []
        for text, result, edits in self._rewritten(texts, shape):
            results.append((result, edits_json(edits)) if self.edits else (result,))
            tally.changed += bool(edits)
            made += edits
            if self.audit:
                audit.add_edits(text, edits)
                if self.normalizer:
                    audit.add_unresolved(text, self.normalizer.unresolved(text, edits))
        tally.edits = len(made)
        tally.replacements.update(
            (edit.original[:_LONGEST_COUNTED].lower(), edit.replacement[:_LONGEST_COUNTED].lower())
            for edit in made
        )
        return Done(results, tally, audit)

    def stream(self, texts: list[str]) -> Iterable[tuple[str, list[Edit]]]:
        if self.normalizer:
            return self.normalizer.stream(texts, only_diacritics=self.only_diacritics)
        return self.rewriter.stream(texts)

    def _rewritten(self, texts: list[str], shape: Shape) -> Iterator[tuple[str, str, list[Edit]]]:
        """Each text, its result and its edits."""
        if shape in ("tokens", "labelled tokens"):
            yield from self._rewritten_tokens(texts, labelled=shape == "labelled tokens")
            return
        for text, edits in self.stream(texts):
            result = apply_edits(text, edits)
            while shape == "cells" and _is_formula(result) and not _is_formula(text):
                edits = edits[1:]
                result = apply_edits(text, edits)
            yield text, result, edits

    def _rewritten_tokens(
        self, texts: list[str], *, labelled: bool
    ) -> Iterator[tuple[str, str, list[Edit]]]:
        if not self.normalizer or self.edits or self.only_diacritics:
            raise BytenormError(
                "a file of tokens is only normalized, and has no room for edits", "bad_option"
            )
        sentences = [text.split("\t") for text in texts]
        explained = self.normalizer.explain_tokens(sentences)
        for text, tokens, edits in zip(texts, sentences, explained, strict=True):
            if labelled:
                edits = [edit for edit in edits if _keeps_tokens(text, edit)]
            yield " ".join(tokens), "\t".join(apply_to_tokens(tokens, edits)), edits


def _keeps_tokens(text: str, edit: Edit) -> bool:
    """Whether it neither merges tokens nor deletes one."""
    return bool(edit.replacement.strip()) and "\t" not in text[edit.start : edit.end]


def _is_formula(cell: str) -> bool:
    return cell.lstrip().startswith(_FORMULA)
