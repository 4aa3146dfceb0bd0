"""Where a line ends, and where a sentence does."""

import re

LINE_ENDS = "\n\r\u2028\u2029"
LINE = re.compile(f"[^{LINE_ENDS}]+")

_STOPS = (".", "!", "?", "…")
_LONGEST_INITIAL = 3


def is_initial(word: str) -> bool:
    """Whether a dot after this word shortens it, as in "ông T. Hùng" or "TP. Huế"."""
    return len(word) <= _LONGEST_INITIAL and word.isupper()


def ends_sentence(before: str, token: str) -> bool:
    """Whether a token ends a sentence, given the token before it.

    >>> ends_sentence("đi", "."), ends_sentence("TP", "."), ends_sentence("OK", "?!")
    (True, False, True)
    """
    return token.endswith(_STOPS) and not (token == "." and is_initial(before))
