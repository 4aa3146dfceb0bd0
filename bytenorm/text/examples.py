"""A sentence of tokens with what each should become."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from bytenorm.text.tokens import Token, Tokenizer

DELETED = "∅"
"""The target of a ready-made token that the labelled pairs leave out."""


@dataclass(frozen=True, slots=True)
class Example:
    tokens: list[Token]
    targets: list[str | None]
    """Keys. The token's own means keep, "" merged into the token before, and None not known."""
    others: Mapping[int, tuple[str, ...]] = field(default_factory=dict)
    """By place, answers that are as right as the target."""
    dense: bool = False
    """Its noise is unnaturally heavy, so it teaches what fits, and not what is likely."""

    @classmethod
    def right(cls, tokens: list[Token]) -> "Example":
        """A sentence that needs no change."""
        return cls(tokens, [token.key if token.editable else None for token in tokens])

    def answers(self, at: int) -> tuple[str, ...]:
        """Every right answer for a token; none if that is not known."""
        target = self.targets[at]
        return () if target is None else (target, *self.others.get(at, ()))

    def needs_change(self, at: int) -> bool | None:
        """None if that is not known, or is a matter of taste."""
        answers = self.answers(at)
        if self.tokens[at].key in answers:
            return False if len(answers) == 1 else None
        return True if answers else None

    def labelled(self) -> list[tuple[str, str]]:
        """(key, target) for each token that is known to need a change, or to need none."""
        return [
            (token.key, target)
            for at, (token, target) in enumerate(zip(self.tokens, self.targets, strict=True))
            if target is not None and (at not in self.others or self.needs_change(at))
        ]

    def cut(self, start: int, end: int) -> "Example":
        others = {at - start: more for at, more in self.others.items() if start <= at < end}
        return Example(self.tokens[start:end], self.targets[start:end], others, self.dense)


def standard_form(example: Example, tokenizer: Tokenizer) -> Example:
    standard = Example([], [])
    for token, target in zip(example.tokens, example.targets, strict=True):
        if target is None or target == token.key:
            part = Example([token], [target])
        else:
            part = Example.right(tokenizer.given.tokens(target.replace(DELETED, "")))
        standard.tokens.extend(part.tokens)
        standard.targets.extend(part.targets)
    return standard if standard.tokens else example
