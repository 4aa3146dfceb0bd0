"""Find what a text holds for machines: tags, code, placeholders, addresses and paths.

A repeat that can fail after it has matched is bounded, or stops where the next try would start.
That keeps the search linear.
"""

import html
import re
from collections.abc import Iterable
from functools import lru_cache
from html.entities import html5
from typing import Literal, NamedTuple, cast, get_args

import regex

MarkupKind = Literal[
    "code",
    "element",
    "syntax",
    "entity",
    "escape",
    "placeholder",
    "email",
    "url",
    "path",
    "file",
    "identifier",
    "mention",
    "hashtag",
]


class Markup(NamedTuple):
    start: int
    end: int
    kind: MarkupKind


BLANK = "\0"
WORD_END = r"(?![\p{L}\p{N}\p{M}])"
_WORD_START = r"(?<![\p{L}\p{N}\p{M}])"

_DOMAINS = "com|vn|net|org|edu|gov|info|io|ly|gl|be|tv|app|dev|xyz|biz|uk|jp|kr|cn"
_EXTENSIONS = "|".join(
    """jpe?g png gif svg webp heic psd bmp pdf docx? xlsx? pptx? [ct]sv txt rtf epub md jsonl?
    html? xml ya?ml toml ini cfg conf log mp[34] mkv avi mov wav zip rar 7z tar gz iso exe dll apk
    dmg py ipynb jsx? tsx css php java cpp sql""".split()
)
# These are teen code too, so "bai.c" is a file, but "rồi.c ơi" is two sentences.
_SHORT_EXTENSIONS = "[chmr]|cc|cs|db|kt|pl|ps|rb|rs|sh|ts"
_BBCODES = "[bius]|br|hr|url|img|quote|code|list|center|spoiler|attach"

_NAME = r"[A-Za-z_][A-Za-z0-9_:.-]{0,60}+"
_QUOTED = r"""\\?"[^"]*+"|\\?'[^']*+'"""  # with backslashes when the HTML is inside JSON
_ATTRIBUTE = rf"""[@:#]?{_NAME}(?:\s*+=\s*+(?:{_QUOTED}|[^\s"'<>]++))?"""
_IN_ADDRESS = r"""[^\s<>"`]"""
_REST = rf"""{_IN_ADDRESS}*(?<![.,;:!?…)\]'”’\\])"""  # punctuation after it is the sentence's
_ROOT = r"(?:[A-Za-z]:[\\/]|\\\\\w|~/|\.\.?[\\/](?=\w)|/[\w.-]{1,80}+/)"
_OPENED = r"""(?<![^\s"'“‘(\[=>])"""  # at the start, or after a space, a quote or a bracket

# Where several match at one place, the first wins. These start with a symbol.
_FROM_SYMBOL: dict[MarkupKind, list[str]] = {
    "code": [
        r"```[\s\S]+?```",
        r"(?<![^\n])~~~\w{0,20}\r?\n[\s\S]+?\n~~~",
        # After a letter, a backtick is a tone mark typed in ASCII: "nhie^`u la`".
        r"(?<![\p{L}\p{M}]|[aeoAEO]\^|[ouOU][+*]|[aA]\()(?:``[^\n]{1,500}?``|`[^`\n]{1,500}`)",
        r"<(?i:script(?=[\s>])[\s\S]*?(?:</script>|\Z))",
        r"<(?i:style(?=[\s>])[\s\S]*?(?:</style>|\Z))",
        r"<(?i:code(?=[\s>])(?:(?!</?code)[\s\S])*+</code>)",
        r"<(?i:pre(?=[\s>])(?:(?!</?pre)[\s\S])*+</pre>)",
        r"\[(?i:code\](?:(?!\[/?code)[\s\S])*+\[/code\])",
        r"\$\$[^$]{1,2000}+\$\$",  # TeX
        r"(?<!\w)\$(?![\s\d])[^$\n\P{ASCII}]{1,200}+(?<!\s)\$(?!\w)",  # but not "$5 hay $6"
        r"\\\([^\n]{1,200}?\\\)",
    ],
    "element": [
        rf"</?{_NAME}(?:\s*+{_ATTRIBUTE}){{0,50}}+\s*+\\?/?>",
        rf"< {_NAME}(?= {_NAME} ?=)(?:\s*+{_ATTRIBUTE}){{1,50}}+\s*+/?>",  # spaced by a tokenizer
        rf"<\\/{_NAME}>",  # as JSON may write a closing tag
        r"<!--(?:(?!<!--|-->)[\s\S])*+-->",
        r"<!\[CDATA\[",
        r"<[!?%][A-Za-z= ][^<>]{0,2000}+>",  # <!DOCTYPE html>, <?xml ?>, <%= k %>
        # A tag that was itself escaped.
        r"&lt;/?[A-Za-z][A-Za-z0-9]{0,20}+(?: [\w-]{1,40}+=(?:(?!&[lg]t;).){0,2000}+)? ?/?&gt;",
        rf"\[(?i:{_BBCODES}|/[a-z]{{1,12}}|[a-z]{{1,12}}=[^\[\]\n]{{1,500}}+)\]",  # BBCode
    ],
    "syntax": [
        # Markdown: a link's target, a link's label, a label's definition, a footnote or a tick.
        r"""\]\((?:[^\s()]|\([^\s()]{0,100}+\)){1,2000}+(?: "[^"\n]{0,200}+")?\)""",
        r"\]\[[A-Za-z0-9_-]{1,40}+\]",
        r"""(?<![^\n])\[[\w-]{1,40}+\]: (?=[#/.]|\w{1,60}+[:./]\S)\S++(?: "[^"\n]{0,200}+")?""",
        r"\[(?:\^\w{1,40}|[xX])\]",
        # JSON: a key, with its value if that is a constant.
        r'(?<=[{,]\s{0,80}|^\s{0,80}|\n\s{0,80})\\?"[^"\n]{1,80}+" ?:'
        r'(?: ?(?:true|false|null)\b|(?=\s{0,80}\\?["\[{\d-]))',
        r"(?<=[{,]\s{0,80})'[^'\n]{1,80}+' ?:(?= ?['\"\[{\dTFN-])",  # as Python prints one
    ],
    "entity": [
        r"&(?:amp;){0,3}(?:[A-Za-z][A-Za-z0-9]{1,31}|#\d{1,7}|#[xX][0-9A-Fa-f]{1,6});",
        r"&[AEIOUYaeiouy](?:acute|grave|circ|tilde)",  # browsers take these without a semicolon
    ],
    "escape": [
        r"\\{1,2}(?:u[0-9A-Fa-f]{4}|U[0-9A-Fa-f]{8}|x[0-9A-Fa-f]{2})",
        r"(?:(?<!\d)%[0-9A-F]{2}|%[C-F][0-9A-F](?=%))(?:%[0-9A-F]{2})*+",  # kh%C3%B4ng
        r"\\(?![mo]/)[A-Za-z]++",  # \n and \times, but \m/ is an emoticon
    ],
    "placeholder": [
        r"\{\{[^{}\n]{1,200}+\}\}|\{%[^{}\n]{1,200}+\}",
        r"""[$#]?\{(?:[^\s{}"']{1,80}+|[^{}"'\n\P{ASCII}]{1,200}+)\}""",  # {tên}, {color: red}
        r"\[\[[A-Za-z0-9_.]{1,60}+\]\]",
        r"(?<!\d)%[A-Za-z_]{2,40}+%",  # %TEN%
        # printf's: %s, %(sp)s, %1$s, %.2f.
        rf"(?<!\d)%(?:\(\w{{1,40}}\)|\d\$)?[-+#0]?\d{{0,2}}(?:\.\d\d?)?l?[a-z]{WORD_END}",
        rf"{_WORD_START}\$[A-Za-z_][A-Za-z0-9_]*+{WORD_END}",
        rf"{_WORD_START}:[a-z][a-z0-9_+-]{{1,30}}+:{WORD_END}",  # an emoji's name
    ],
    "path": [
        rf"{_OPENED}{_ROOT}{_REST}",
        rf"{_OPENED}(?<!\d\w{{0,5}} )/[A-Za-z][A-Za-z0-9_-]*+{WORD_END}",  # but not "50k /ng"
    ],
    "identifier": [
        rf"(?<!\S)--[a-z][a-z-]++{WORD_END}",  # an option of a command
        r"(?:[^\x00]\x00)++",  # letters between NULs are bytes, not words
    ],
    "mention": [r"(?<!@)@\w+(?:[.-]\w+)*"],
    "hashtag": [r"#\w+"],
}
_SYMBOLS = r"['`~<\[\]$\\&\"%{#:./@-]"

# These start with a word, which a symbol follows at once.
_FROM_WORD: dict[MarkupKind, list[str]] = {
    "email": [
        r"[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63})+",
        rf"[a-z0-9._-]{{1,64}}+@[a-z][a-z0-9-]{{0,62}}+{WORD_END}",  # root@server
    ],
    "url": [
        # With a scheme, and then without one: by its ending, or by the path that follows.
        rf"(?i:[a-z]{{2,10}}:(?://|\\/\\/)|www\.|(?:mailto|tel):(?=[\w+])|data:\w{{1,20}}/){_REST}",
        rf"(?:[A-Za-z0-9-]{{1,63}}+\.){{1,5}}"
        rf"(?:(?i:{_DOMAINS}){WORD_END}(?:[/?:#]{_REST})?|[a-z]{{2,6}}/(?=\S){_REST})",
        rf"localhost[:/](?=\w){_REST}",
        rf"[a-z][a-z0-9.-]{{1,62}}+:\d{{2,5}}/(?=[A-Za-z]{{2}}){_REST}",  # a host and a port
        # An IP address with a port or a path, but not the price "1.200.000.000/can".
        rf"\d{{1,3}}(?:\.\d{{1,3}}){{3}}(?::\d{{2,5}}(?:/{_REST})?|/(?=[A-Za-z]{{2}})(?<!000/){_REST})",
        rf"[a-z]{{2,20}}+(?:-[a-z\d]{{2,20}}+){{3,30}}+{WORD_END}(?![./]\w)",  # the slug of one
    ],
    "element": [r"[A-Za-z][\w-]{0,40}+=\\?\"[^\"\n<>]{0,500}+\""],  # what is left of a cut tag
    "path": [
        # From a drive, and then through folders to a file.
        rf"[A-Za-z]:(?:\\(?![nrt\"]\b)|/(?=\w)){_REST}",
        rf"(?:[\w.-]{{1,80}}+(?:/|\\\\?)){{1,20}}+[\w.-]{{1,80}}\.(?i:{_EXTENSIONS}){WORD_END}",
        rf"[\w.-]{{1,80}}+\\\\?(?![nrtuUx]|[mo]/)\w{_REST}",  # Files\ko, but not "ko\nmai"
    ],
    "file": [
        rf"[\w-]{{1,80}}+(?:\.[A-Za-z0-9_-]{{1,40}}){{0,5}}\.(?i:{_EXTENSIONS}){WORD_END}",
        rf"(?:[A-Za-z0-9_-]{{1,80}}+/){{0,20}}+(?!\d++[kdh]?\.)[A-Za-z0-9_-]{{2,80}}+"
        rf"\.(?:{_SHORT_EXTENSIONS}){WORD_END}(?!\.\w)",
    ],
    "identifier": [
        # snake_case, unless it is all digits.
        rf"(?![\d_]{{1,80}}+\b)[A-Za-z0-9]{{0,40}}+(?:_++[A-Za-z0-9]++){{1,30}}+{WORD_END}"
    ],
}
_WORD_AND_SYMBOL = rf"{_WORD_START}(?=[\p{{L}}\d]{{0,80}}+[_.@:/\\=+-]\S)"

# Only quotes show where a name with spaces starts and ends.
_IN_QUOTES: dict[MarkupKind, list[str]] = {
    "path": [rf"""{_ROOT}[^"'“”\n]{{0,260}}+(?=["'”])"""],
    "file": [rf"""\w[\w ()-]{{0,50}}+\.(?i:{_EXTENSIONS})(?=["'”])"""],
}
_PLACES: list[tuple[str, dict[MarkupKind, list[str]]]] = [
    (r"""(?<=["'“])""", _IN_QUOTES),
    (_WORD_AND_SYMBOL, _FROM_WORD),
    (rf"(?={_SYMBOLS}|.\x00)", _FROM_SYMBOL),
    ("", {"url": [rf"https?://{_REST}"]}),  # even when it is glued to a word
]
_PLAIN_WORDS = r"(?: ?[\p{L}\d]{1,30}+[,.!?]?(?= ))++"
"""Matching these in one step is much faster than trying every pattern at each letter."""

KINDS: tuple[MarkupKind, ...] = get_args(MarkupKind)
# Most comments have none of these, and so need neither the search nor its compiling.
_HINT = re.compile(
    r"""[`<\[\]$\\&%{#@_/\x00]|~~~|=\\?"|["'] ?:|--[a-z]|[.:][A-Za-z0-9+]|-\w+-\w+-"""
)
_ESCAPED_CHARACTER = re.compile(r"\\+[uUx]([0-9A-Fa-f]+)")


def markup_spans(text: str, kinds: tuple[MarkupKind, ...] = KINDS) -> list[Markup]:
    """Where a text has markup of these kinds, in order and without overlaps.

    >>> text = 'xem <a href="/sp">README.md</a> &amp; {ten}'
    >>> [(text[start:end], kind) for start, end, kind in markup_spans(text)][:3]
    [('<a href="/sp">', 'element'), ('README.md', 'file'), ('</a>', 'element')]
    """
    if not kinds or not _HINT.search(text):
        return []
    return [
        Markup(*match.span(), cast(MarkupKind, match.lastgroup))
        for match in _finder(kinds).finditer(text)
        if match.lastgroup
    ]


def blanked(text: str, spans: Iterable[Markup]) -> str:
    """The text at its own length, with `BLANK` for each character of these spans."""
    pieces: list[str] = []
    at = 0
    for start, end, _ in spans:
        pieces += (text[at:start], BLANK * (end - start))
        at = end
    return "".join([*pieces, text[at:]])


def markup_pattern(kinds: Iterable[MarkupKind]) -> str:
    """A regular expression for these kinds, to try where a token starts."""
    return "|".join(
        pattern
        for kind in kinds
        for table in (_FROM_WORD, _FROM_SYMBOL)
        for pattern in table.get(kind, ())
    )


@lru_cache(maxsize=8)
def _finder(kinds: tuple[MarkupKind, ...]) -> regex.Pattern[str]:
    branches = []
    for place, table in _PLACES:
        groups = [f"(?P<{kind}>{'|'.join(table[kind])})" for kind in table if kind in kinds]
        if groups:
            branches.append(f"{place}(?:{'|'.join(groups)})")
    return regex.compile("|".join([*branches, _PLAIN_WORDS]))


def stands_for(markup: str) -> str | None:
    r"""The character that an entity or a numbered escape stands for, if it is one.

    >>> stands_for("&ocirc;"), stands_for("&#39;"), stands_for(r"\u1ea3"), stands_for("&ko;")
    ('ô', "'", 'ả', None)
    """
    if markup.startswith("&#"):
        return html.unescape(markup) or None
    if markup.startswith("&"):
        return html5.get(markup[1:])
    if (escape := _ESCAPED_CHARACTER.fullmatch(markup)) and int(escape[1], 16) <= 0x10FFFF:
        return chr(int(escape[1], 16))
    return None
