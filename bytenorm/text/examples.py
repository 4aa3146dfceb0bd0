"""A sentence of tokens with what each should become."""

from dataclasses import dataclass

from bytenorm.text.tokens import Token, Tokenizer

DELETED = "∅"
"""The target of a ready-made token that the labelled pairs leave out."""


@dataclass(frozen=True, slots=True)
class Example:
    tokens: list[Token]
    targets: list[str | None]
    """Keys. The token's own means keep, "" merged into the token before, and None not known."""

    @classmethod
    def right(cls, tokens: list[Token]) -> "Example":
        """A sentence that needs no change."""
        return cls(tokens, [token.key if token.editable else None for token in tokens])

    def labelled(self) -> list[tuple[str, str]]:
        """(key, target) for each token whose target is known."""
        pairs = zip(self.tokens, self.targets, strict=True)
        return [(token.key, target) for token, target in pairs if target is not None]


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
