"""The spans that are never normalized, under the names that a model's profile lists.

Every repeat that can fail after it has matched is bounded, which keeps tokenizing linear.
"""

from collections.abc import Iterator

import regex

from bytenorm.text.inline import is_inline_element
from bytenorm.text.markup import (
    WORD_END,
    Markup,
    MarkupKind,
    markup_pattern,
    markup_spans,
    stands_for,
)
from bytenorm.text.repair import INVISIBLE

MARKUP: dict[str, tuple[MarkupKind, ...]] = {
    "code": (
        "code",
        "element",
        "syntax",
        "entity",
        "escape",
        "placeholder",
        "path",
        "file",
        "identifier",
    ),
    "email": ("email",),
    "url": ("url",),
    "mention": ("mention",),
    "tag": ("hashtag",),
}
"""These are found in the whole text, before it is cut at spaces."""

_CONSONANTS = "(?i:[b-df-hj-np-tv-xzđ])"
_UNITS = "k|[kcmd]m[23]?|m[23]|[km]g|ml|[kmgt]b|mah|[kmg]?hz|kwh?|cc|mp|fps|usd|vn[dđ]"

SPACED_EMOTICON = rf"(?<!\S)[:;=] [vVDPp3]{WORD_END}"

PATTERNS = {name: markup_pattern(kinds) for name, kinds in MARKUP.items()} | {
    "emoticon": "|".join(
        [
            SPACED_EMOTICON,
            # Eyes and a mouth, but not the end of "k=v".
            rf"(?:[:;]|(?<![A-Za-z])=)['-]?(?:v+|V+|D+|P+|p+|3+|[oOxXb]){WORD_END}",
            rf"(?:T[.^-]T|[oO]\.[oO]|[xX]D+|[uU]w[uU]){WORD_END}",  # faces made of letters
            r"</?3+|\\[mo]/",  # hearts and hands
        ]
    ),
    "laughter": rf"(?i:k{{3,60}}|(?:h[aei]){{2,30}}h?|(?:k[ae]){{2,30}}){WORD_END}",
    "starred": rf"{_CONSONANTS}{{1,3}}[*!]{{1,3}}{_CONSONANTS}{{1,3}}(?!\*){WORD_END}",  # v*l
    "number": "|".join(
        [
            # With a unit: 25k, 1m7, 60km/h.
            rf"\d{{1,30}}(?:[.,]\d{{1,30}}){{0,9}}(?i:{_UNITS})\d?(?:/\p{{L}}{{1,3}})?{WORD_END}",
            # In groups: 10:30, 23.400đ/cp.
            rf"\d{{1,30}}(?:[.,:]\d{{1,30}}){{1,9}}+(?:\p{{L}}{{1,2}}(?:/\p{{L}}{{1,3}})?{WORD_END})?",
        ]
    ),
    "name": "|".join(
        [
            # Capitals with digits: KM50K, SP02-DC, F-35.
            rf"(?=[A-Z-]{{0,20}}\d)(?=[\d-]{{0,20}}[A-Z])"
            rf"[A-Z\d]{{1,30}}(?:-[A-Z\d]{{1,30}}){{0,9}}{WORD_END}",
            rf"[A-Z]?[a-z]{{1,20}}(?:[A-Z][a-z]{{1,20}}){{1,9}}{WORD_END}",  # iPhone
            r"(?:[A-Za-z]{1,9}[₀-₉⁰¹²³⁴-⁹]{1,9}){1,9}[A-Za-z]{0,9}",  # H₂O, x²
            r"\p{Lu}\p{Ll}{0,9}['’]\p{L}+",  # H'Nhi
            rf"[A-Za-z]{{1,20}}['’](?:s|t|d|m|ll|re|ve){WORD_END}",  # don't
        ]
    ),
}

_LETTERS_BEFORE = regex.compile(r"(?r)[\p{L}\p{N}\p{M}]*")
_LETTERS_AFTER = regex.compile(r"[\p{L}\p{N}\p{M}]*")
ESCAPED_AGAIN = regex.compile("^&(?:amp;)+(?=.)")
_SOME_LETTER = "x"
_JOINERS = frozenset(f"'’?*\ufffd{INVISIBLE}")


def protected_spans(text: str, kinds: tuple[MarkupKind, ...]) -> list[tuple[int, int]]:
    """Markup, together with the scraps of any word that it cuts in two.

    >>> text = "kh&ocirc;ng <b>k</b>hông ko<br>đc"
    >>> [text[start:end] for start, end in protected_spans(text, MARKUP["code"])]
    ['kh&ocirc;ng', '<b>k</b>hông', '<br>']
    """
    spans: list[tuple[int, int]] = []
    for touching in _touching(markup_spans(text, kinds)):
        start, end = touching[0].start, touching[-1].end
        shown = "".join(shown_as(text, span) for span in touching)
        floor = spans[-1][1] if spans else 0
        left = _letters(_LETTERS_BEFORE, text, min(floor, start), start)
        right = _letters(_LETTERS_AFTER, text, end, len(text))
        if _JOINERS.issuperset(shown):  # it is inside a word only if letters stand on both sides
            takes_left = takes_right = bool(right and (left or 0 < start <= floor))
        else:
            takes_left, takes_right = _is_letter(shown[0]), _is_letter(shown[-1])
        start -= left if takes_left else 0
        end += right if takes_right else 0
        if spans and start <= floor:
            start, end = spans.pop()[0], max(end, floor)
        spans.append((start, end))
    return spans


def _touching(spans: list[Markup]) -> Iterator[list[Markup]]:
    """The spans, in groups that have no text between them."""
    first = 0
    for at, span in enumerate(spans, 1):
        if at == len(spans) or spans[at].start > span.end:
            yield spans[first:at]
            first = at


def shown_as(text: str, span: Markup) -> str:
    """What a reader would see in its place: nothing, a character, or a break between words."""
    markup = text[span.start : span.end]
    if is_inline_element(text, span):
        return ""
    if span.kind in ("entity", "escape"):
        # "&amp;ocirc;" was escaped twice, and "\nm" goes on in "\nmày".
        if character := stands_for(ESCAPED_AGAIN.sub("&", markup)):
            return character
        return f" {_SOME_LETTER}" if markup.startswith("\\") else _SOME_LETTER
    return _SOME_LETTER if span.kind == "placeholder" else " "


def _letters(pattern: regex.Pattern[str], text: str, start: int, end: int) -> int:
    match = pattern.match(text, start, end)
    return len(match[0]) if match else 0


def _is_letter(character: str) -> bool:
    return bool(_letters(_LETTERS_AFTER, character, 0, 1))
