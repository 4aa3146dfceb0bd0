"""Tell words with punctuation between them from other runs of text without spaces.

"mát.ko" and "ok-ko" are two words each. "os.path", "k=v", "rou*e" and "khÃ´ng" are not.
"""

import re
from collections.abc import Container, Iterator, Sequence
from itertools import pairwise

from bytenorm.text.garbled import viqr
from bytenorm.text.garbled.votes import LONGEST_TEEN_CODE
from bytenorm.text.syllables import ONSETS, VOWELS, lacks_only_marks, unstretch

_Span = tuple[int, int]

# What a wrong encoding leaves in place of letters. Quotation marks, degrees and squares are real.
_DEBRIS = "\x80-\xaa\xac\xae\xaf\xb1\xb4-\xba\xbc-\xbf×÷˜\ufffd"
_EDGE = re.compile(f"[{_DEBRIS}]|á»")
_INSIDE_A_WORD = re.compile(
    "|".join(
        [
            f".*[{_DEBRIS}«»°²³].*",
            r"\*{1,9}",  # letters that were starred out
            r"['‘’`]",  # an apostrophe, or a tone mark
            r"[\^+(]['`?~.]|\.?\^",  # marks typed in ASCII, or a power
            r"\\+",
        ]
    )
)
_IN_A_NAME = re.compile(r"[./:(&+?|<>%$_~-]|\)?\.|\?\?|->")
_ONLY_IN_CODE = re.compile(r"[-+*/<>!=]?=['\"(\[-]?|::|\[['\"]?|\(\)\.")
_ARITHMETIC = re.compile(r"[-+<>]|\(")
_CALL = ("()", "[]")

_LONGEST_JOINT = 9
_FEWEST_DOTTED_PIECES = 3
_LOANS = frozenset(
    """shop ship shipper size sale game like thank thanks inbox order review test wifi
    okie okay good""".split()
)
"""The foreign words that comments most often run into the next word."""


def unreadable_spans(run: str, words: Sequence[_Span], mended: Container[int]) -> Iterator[_Span]:
    """The parts of a run that don't read as words, given where its words are and which were mended.

    >>> list(unreadable_spans("ko,os.path", [(0, 2), (3, 5), (6, 10)], ()))
    [(3, 10)]
    """
    for group in _joined(run, words):
        start, end = group[0][0], group[-1][1]
        if not (len(group) == 1 and start in mended) and not _reads_as_words(run, group):
            yield start, end


def _joined(run: str, words: Sequence[_Span]) -> Iterator[Sequence[_Span]]:
    """The words, in groups that nothing parts for certain, as a comma or an emoji would."""
    first = 0
    for at, (_, end) in enumerate(words, 1):
        if at == len(words) or not _may_join(run[end : words[at][0]]):
            yield words[first:at]
            first = at


def _may_join(joint: str) -> bool:
    patterns = (_INSIDE_A_WORD, _IN_A_NAME, _ONLY_IN_CODE)
    return len(joint) <= _LONGEST_JOINT and (not joint or any(p.fullmatch(joint) for p in patterns))


def _reads_as_words(run: str, group: Sequence[_Span]) -> bool:
    start, end = group[0][0], group[-1][1]
    whole = run[start:end]
    pieces = [run[first:last] for first, last in group]
    joints = [run[left[1] : right[0]] for left, right in pairwise(group)]
    if _EDGE.search(run, max(start - 1, 0), end + 1) or _is_starred_out(run, start, end):
        return False
    if any(map(_INSIDE_A_WORD.fullmatch, joints)) or _is_spelt_with_dots(whole):
        return False
    if not whole.isascii():  # no name or formula has Vietnamese letters
        return True
    if joints and viqr.is_one_word(whole):
        return False
    if run.startswith(_CALL, end) or any(map(_ONLY_IN_CODE.fullmatch, joints)):
        return False
    is_folder = end == len(run) - 1 and run[end] == "/"
    if is_folder or joints.count("/") > 1:  # "src/ko/dc" is a path, and "sang/trua/toi" is not
        return all(lacks_only_marks(piece.lower()) for piece in pieces)
    if joints and all(map(_ARITHMETIC.fullmatch, joints)) and max(map(len, pieces)) == 1:
        return False  # "k+1", "f(x)"
    return not any(joints) or all(map(_may_be_vietnamese, pieces))


def _is_starred_out(run: str, start: int, end: int) -> bool:
    """As "c**" is. Stars on both sides are emphasis."""
    is_emphasis = run.endswith("*", 0, start)
    return run.startswith("*", end) and not is_emphasis and run[start:end].lower() in ONSETS


def _is_spelt_with_dots(whole: str) -> bool:
    """As "s.h.o.p" and "th.ằ.g" are. Had it made a syllable, it would have been mended."""
    pieces = whole.split(".")
    letters = sum(len(piece) == 1 and piece.isalpha() for piece in pieces)
    return len(pieces) >= _FEWEST_DOTTED_PIECES and 2 * letters > len(pieces)


def _may_be_vietnamese(piece: str) -> bool:
    """Whether ASCII letters could be a syllable without its marks, teen code or an amount."""
    word = unstretch(piece.lower())
    return (
        len(word) <= LONGEST_TEEN_CODE
        or word[0].isdigit()
        or lacks_only_marks(word)
        or set(VOWELS).isdisjoint(word)
        or piece.lower() in _LOANS
    )
