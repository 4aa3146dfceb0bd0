"""What the n-grams know a token as."""

from bytenorm.text.tokens import Token

EDGE, UNKNOWN, NUMBER, STOP, COMMA, SYMBOL = CLASSES = "<s> <unk> <num> <.> <,> <sym>".split()


def term(token: Token) -> str:
    """What n-grams know a token as: a word's key, or the class of anything else."""
    if token.editable:
        return token.key.lower()
    first = token.key[0]
    if first.isdigit():
        return NUMBER
    if first.isalpha():
        return UNKNOWN
    return STOP if first in ".!?…" else COMMA if token.key in ",;:" else SYMBOL
