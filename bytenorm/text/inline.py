"""Markup that styles or links words without parting them, as `<b>` and `**` do."""

import re

from bytenorm.text.markup import Markup, blanked, markup_spans

_HINT = re.compile(r"[<\[*]|~~")
_INLINE_ELEMENT = re.compile(
    r"(?i)[<\[]\\?/?(?:[abisu]|em|strong|span|font|mark|su[bp]|small|big|del|ins|wbr|color|size|url)"
    r"(?![\w-])"
)
_LINK_TARGET = ("](", "][")
_LONGEST_LINK = 500
_EMPHASIS = re.compile(r"(?<![\w*~])(\*{1,3}|~~)[^\s*~][^*~\n]{0,500}+(?<!\s)(\1)(?![\w*~])")


def is_inline_element(text: str, span: Markup) -> bool:
    return span.kind == "element" and _INLINE_ELEMENT.match(text, span.start) is not None


def inline_markup(text: str) -> list[tuple[int, int]]:
    """Where it is, in order. Without it, the text reads as a page would show it.

    >>> text = "<p>xem [**đây**](/sp) <i>nhé</i>"
    >>> [text[start:end] for start, end in inline_markup(text)]
    ['[', '**', '**', '](/sp)', '<i>', '</i>']
    """
    if not _HINT.search(text):
        return []
    spans = markup_spans(text)
    prose = blanked(text, spans)
    found = [(span.start, span.end) for span in spans if is_inline_element(text, span)]
    found += [match.span(side) for match in _EMPHASIS.finditer(prose) for side in (1, 2)]
    floor = 0
    for start, end, kind in spans:
        if kind == "syntax" and text.startswith(_LINK_TARGET, start):
            opening = prose.rfind("[", max(floor, start - _LONGEST_LINK), start)
            if opening >= 0:
                found += [(opening, opening + 1), (start, end)]
            floor = end
    return sorted(found)
