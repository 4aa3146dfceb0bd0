"""Take out of a text the markup that its reader would not see, so that no voice reads it."""

import re
from collections.abc import Iterator

import regex

from bytenorm.text.edits import Edit
from bytenorm.text.markup import Markup, markup_spans, stands_for
from bytenorm.text.protected import ESCAPED_AGAIN, shown_as

# A text with none of these needs no search, and most have none.
_HINT = re.compile(r"[<`\\\]]|&[\w#]|\*\*|# ")
_UNSEEN_CODE = regex.compile(r"(?i)<s(?:cript|tyle)")
_CODE_FENCE = regex.compile(
    r"^(?:```|~~~)\w{0,20}(?=\r?\n)|^`+|[`~]+\Z|(?i:</?(?:code|pre)\b[^<>]*>)"
)
# <Harry Potter> is a title, "a<b và c>d" a formula, and size="M" may be typed by a person.
_NOT_A_TAG = regex.compile(r"<\p{Lu}\p{Ll}[^=/]*>|<\w+ [^=/]+>|\w.*")
_LINK_LABEL = regex.compile(r"(?<=(?P<opening>!?\[)[^\[\]\n]{0,500})")
_LINE_BREAK = regex.compile(r"\\[nrt](?![a-z])")
_TAG_NEXT = regex.compile(r"[A-Za-z/!?]")
_EMPHASIS = regex.compile(
    r"(?<![*\w])(?P<mark>\*\*)(?=[\w\[])[^*\n]{1,500}+(?<=\S)(?P<mark>\*\*)(?![*\d])"
    r"|(?<![^\n])(?P<mark>#{1,6} )(?=\p{L}|\d+\. )"
)

Change = tuple[int, int, str]


def markup_edits(text: str) -> list[Edit]:
    """Edits that leave what a browser or a Markdown viewer would show.

    >>> from bytenorm.text.edits import apply_edits
    >>> text = '<p class="a1">mẹ &amp; <b>bé</b></p><p>[xem](http://a.vn/1)</p>'
    >>> apply_edits(text, markup_edits(text))
    'mẹ & bé xem'
    """
    if not _HINT.search(text):
        return []
    changes = [change for span in markup_spans(text) for change in _changes(text, span)]
    changes += [(*place, "") for match in _EMPHASIS.finditer(text) for place in match.spans("mark")]
    return [
        Edit(start, end, text[start:end], _spaced(text, start, end, seen), "spoken", 1.0, "rules")
        for start, end, seen in _joined(sorted(changes))
    ]


def _changes(text: str, span: Markup) -> Iterator[Change]:
    start, end, kind = span
    written = text[start:end]
    if kind == "code" and _UNSEEN_CODE.match(written):
        yield start, end, " "
    elif kind == "code":
        for fence in _CODE_FENCE.finditer(written):
            yield start + fence.start(), start + fence.end(), " "
    elif kind == "element" and not _NOT_A_TAG.fullmatch(written):
        yield start, end, shown_as(text, span)
    elif kind == "syntax" and written[0] == "[":  # a footnote, a tick or a label's definition
        yield start, end, " "
    elif (
        kind == "syntax" and written.startswith("](") and (label := _LINK_LABEL.match(text, start))
    ):
        yield *label.span("opening"), " "
        yield start, end, " "
    elif kind == "escape" and _LINE_BREAK.match(written):
        yield start, start + len(r"\n"), " "
    elif kind in ("entity", "escape"):
        character = stands_for(ESCAPED_AGAIN.sub("&", written))
        if character:
            yield start, end, _character(character, text, end)


def _character(character: str, text: str, end: int) -> str:
    """What was escaped never becomes a tag, a control or half of a surrogate pair."""
    opens_tag = character == "<" and _TAG_NEXT.match(text, end)
    return character if character.isprintable() and not opens_tag else " "


def _joined(changes: list[Change]) -> list[Change]:
    """Silent changes that touch become one. Of two that overlap, the first is kept."""
    joined: list[Change] = []
    for start, end, seen in changes:
        if joined and start < joined[-1][1]:
            continue
        if joined and start == joined[-1][1] and not (joined[-1][2] + seen).strip():
            first, _, earlier = joined.pop()
            start, seen = first, earlier or seen
        joined.append((start, end, seen))
    return joined


def _spaced(text: str, start: int, end: int, seen: str) -> str:
    """A break is a space only where a word would otherwise run into what stands before it."""
    if seen != " ":
        return seen
    before, after = text[start - 1 : start], text[end : end + 1]
    return " " if before.strip() and after.strip() and after not in ".,;:!?)" else ""
