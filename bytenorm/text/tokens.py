"""Cut NFC text into sentences of tokens that remember where they came from."""

import re
from bisect import bisect
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import regex

from bytenorm.text.lost import hides_letters, scrambled_lines, touches_gap
from bytenorm.text.profile import Profile
from bytenorm.text.protected import MARKUP, PATTERNS, SPACED_EMOTICON, protected_spans
from bytenorm.text.repair import DETACHED_END, DETACHED_TONE, FANCY, INVISIBLE, repair_word
from bytenorm.text.runs import unreadable_spans
from bytenorm.text.stops import LINE_ENDS, ends_sentence
from bytenorm.text.syllables import is_syllable, lacks_only_marks, place_tone

LONGEST_WORD = 64
"""Longer runs of letters are not words, and are left alone."""
LONGEST_SENTENCE = 128
"""A longer line is cut after a full stop in the second half of this many tokens, or at its end."""

_SYMBOL = r"[^\s\p{L}\d_@#`:;=<&\\]"  # less those that may open a protected span
# Few texts have a token with a space inside, and the rest are cut by a much faster pattern.
_SPACE_INSIDE = re.compile(f"{DETACHED_TONE}| (?<=[:;=] )")
_PLAIN_CHUNK = re.compile(rf"[\S\x1c-\x1f]+|[{LINE_ENDS}]")
_SEPARATORS = regex.compile(r"[ ./*_-]")
_FEWEST_SPELT_OUT = 3
_PIECES = r"\p{L}{1,5}(?:[.*_/-]{1,2}\p{L}{1,5}){1,6}(?![\p{L}\p{N}\p{M}])"


@dataclass(frozen=True, slots=True)
class Token:
    text: str
    """As typed, with damaged characters repaired. Only the start of a very long one."""
    key: str
    """The form that the dictionary, n-grams and decoder use: lower case, `hòa` for `hoà`."""
    width: int
    """How many characters it takes in the text."""
    editable: bool
    damaged: bool = False
    """The repair makes a syllable, so it stands even if the model changes nothing."""


def fixed_token(text: str) -> Token:
    """A token that the model may read but not change."""
    start = text[:LONGEST_WORD]
    return Token(start, start.lower(), len(text), editable=False)


@dataclass(frozen=True, slots=True)
class Sentence:
    tokens: list[Token]
    starts: list[int]


_Cut = Sequence[tuple[int, Token]]
"""A chunk's tokens, each with its offset in the chunk."""


class Tokenizer:
    """
    >>> [token.text for token in Tokenizer().tokens("ko bít,xem a.com/k :))")]
    ['ko', 'bít', ',', 'xem', 'a.com/k', ':))']
    """

    def __init__(self, profile: Profile | None = None) -> None:
        self.profile = profile = profile or Profile()
        letters = profile.letters
        # Chunks are what lies between spaces, and so repeat enough to be worth caching.
        spaced = [SPACED_EMOTICON] if "emoticon" in profile.protected else []
        broken = []
        if profile.is_vietnamese:
            letters += rf"\p{{Cyrillic}}\p{{Greek}}{FANCY}"
            spaced.append(rf"(?<=\p{{L}}){DETACHED_TONE}(?:{DETACHED_END})?")
            cut_off = rf"\p{{L}}{{1,7}}{DETACHED_TONE}"
            broken = [cut_off + DETACHED_END, cut_off + r"\p{L}{0,3}(?![\p{L}\p{M}])", _PIECES]
        plain = r"[^\s:;=]++"
        self._chunk = regex.compile(rf"(?:{'|'.join([plain, *spaced])}|\S)++|[{LINE_ENDS}]")
        self._broken = [regex.compile(pattern) for pattern in broken]
        self._markup = tuple(kind for name in profile.protected for kind in MARKUP.get(name, ()))
        self._reads_runs = profile.is_vietnamese
        protected = _any_of(name for name in profile.protected if name not in MARKUP)
        inside = rf"[{letters}\d\p{{M}}]"
        self._token = regex.compile(
            rf"(?:{protected})\p{{M}}*+"
            rf"|(?P<word>(?:[{letters}][./]){{1,9}}[{letters}](?!{inside})"  # "đ/c", "v.v"
            rf"|[{letters}\d]{inside}*+(?:[{INVISIBLE}]++{inside}++)*+)"
            rf"|[:;=]?{_SYMBOL}++|[^\W{letters}\d]++|\S\p{{M}}*+"
        )
        self._word = regex.compile(rf"(?=.*\p{{L}})[{profile.letters}\d./]+")
        self._cached_cut = lru_cache(maxsize=1 << 16)(self._cut)

    @cached_property
    def given(self) -> "Tokenizer":
        """For ready-made tokens, joined by spaces."""
        return self if self.profile.given == "cut" else _Given(self.profile)

    def sentences(self, text: str) -> Iterator[Sentence]:
        """Each line's tokens, in pieces of bounded length."""
        sentences = self._sentences(text)
        if self._reads_runs and (lines := list(scrambled_lines(text))):
            return _leave_scrambled(text, sentences, lines)
        return sentences

    def tokens(self, text: str) -> list[Token]:
        return [token for sentence in self.sentences(text) for token in sentence.tokens]

    def key(self, text: str) -> str:
        """
        >>> Tokenizer().key("Khánh Hoà")
        'khánh hòa'
        """
        key = text.lower() if self.profile.fold_case else text
        if self.profile.is_vietnamese and len(key) <= LONGEST_WORD:
            return " ".join(map(place_tone, key.split(" ")))
        return key

    def word(self, typed: str) -> Token:
        """A token that was cut out elsewhere."""
        if len(typed) > LONGEST_WORD:
            return fixed_token(typed)
        text = repair_word(typed) if self.profile.is_vietnamese else typed
        if not text:
            return fixed_token(typed)
        key = self.key(text)
        damaged = text != typed and is_syllable(key.lower())
        return Token(text, key, len(typed), bool(self._word.fullmatch(text)), damaged)

    def _sentences(self, text: str) -> Iterator[Sentence]:
        tokens: list[Token] = []
        starts: list[int] = []
        for start, cut in self._chunks(text):
            for offset, token in cut:
                tokens.append(token)
                starts.append(start + offset)
                if len(tokens) > LONGEST_SENTENCE // 2 and (
                    len(tokens) == LONGEST_SENTENCE or ends_sentence(tokens[-2].text, token.text)
                ):
                    yield Sentence(tokens, starts)
                    tokens, starts = [], []
            if not cut and tokens:  # only a line end has no tokens
                yield Sentence(tokens, starts)
                tokens, starts = [], []
        if tokens:
            yield Sentence(tokens, starts)

    def _chunks(self, text: str) -> Iterator[tuple[int, _Cut]]:
        """Each span of markup, and each run without spaces between them, cut into tokens."""
        chunks, at = self._chunk_pattern(text), 0
        for start, end in [*protected_spans(text, self._markup), (len(text), len(text))]:
            for match in chunks.finditer(text, at, start):
                chunk = match[0]
                cut = self._cached_cut if len(chunk) <= LONGEST_WORD else self._cut
                yield match.start(), cut(chunk)
            if start < end:
                yield start, [(0, fixed_token(text[start:end]))]
            at = end

    def _chunk_pattern(self, text: str) -> re.Pattern[str] | regex.Pattern[str]:
        return self._chunk if _SPACE_INSIDE.search(text) else _PLAIN_CHUNK

    def _cut(self, chunk: str) -> _Cut:
        cut = list(self._pieces(chunk))
        if not self._reads_runs or chunk.rstrip(",.!?").isalpha():
            return cut
        words = [(at, at + token.width) for at, token in cut if token.text[0].isalnum()]
        mended = {at for at, token in cut if token.damaged}
        return _with_fixed(chunk, cut, unreadable_spans(chunk, words, mended))

    def _pieces(self, chunk: str) -> Iterator[tuple[int, Token]]:
        at = 0
        while match := self._token.search(chunk, at):
            at, text = match.start(), match[0]
            if match.lastgroup == "word":
                token = (match.end() < len(chunk) and self._mend(chunk, at)) or self._whole(text)
            else:
                token = fixed_token(text)
            yield at, token
            at += token.width

    def _whole(self, text: str) -> Token:
        return (not text.isalnum() and self._mend(text, 0)) or self.word(text)

    def _mend(self, chunk: str, at: int) -> Token | None:
        """The syllable that starts here in pieces, such as "c.h.ế.t", if one does."""
        for pattern in self._broken:
            if match := pattern.match(chunk, at):
                pieces = [piece for piece in _SEPARATORS.split(match[0]) if piece]
                word = self.word("".join(pieces))
                if _makes_a_syllable(pieces, word) and not _is_meant(match, pieces, word):
                    return Token(word.text, word.key, len(match[0]), editable=True, damaged=True)
        return None


class _Given(Tokenizer):
    """Any token may change, punctuation too, unless it is protected or in another script."""

    def __init__(self, profile: Profile) -> None:
        super().__init__(profile)
        self._chunk = regex.compile("[^ ]+")
        self._markup, self._reads_runs = (), False
        self._word = regex.compile(
            rf"(?!(?:{_any_of(profile.protected)})$)(?:\P{{L}}+|.*[{profile.letters}].*)"
        )

    def _chunk_pattern(self, text: str) -> regex.Pattern[str]:
        return self._chunk

    def _cut(self, chunk: str) -> _Cut:
        core = chunk.rstrip(",.!?…") if self.profile.given == "peel" else chunk
        if core != chunk and core[-1:].isalpha():
            return [(0, self.word(core)), (len(core), fixed_token(chunk[len(core) :]))]
        return [(0, self.word(chunk))]


def _makes_a_syllable(pieces: list[str], word: Token) -> bool:
    """Plain letters ("a.m") do so only if they are three or more, and each stands alone."""
    key = word.key.lower()
    if len(pieces) == len(word.text) >= _FEWEST_SPELT_OUT:
        return is_syllable(key) or lacks_only_marks(key)
    return is_syllable(key) and not word.text.isascii()


def _is_meant(typed: regex.Match[str], pieces: list[str], word: Token) -> bool:
    """Whole words ("to.ăn"), initials ("T.Ư") and stars that have a job are no damage."""
    return (
        all(is_syllable(piece.lower()) for piece in pieces)
        or (" " not in typed[0] and word.text[1:] != word.text[1:].lower())
        or hides_letters(typed[0])
        or _is_emphasis(typed)
    )


def _is_emphasis(pieces: regex.Match[str]) -> bool:
    """Whether stars or underscores between the pieces are Markdown's, as in "**c**hết"."""
    start, end = pieces.span()
    outside = pieces.string[max(start - 1, 0) : start] + pieces.string[end : end + 1]
    return any(mark in outside and mark in pieces[0] for mark in "*_")


def _any_of(protected: Iterable[str]) -> str:
    return "|".join(PATTERNS[name] for name in protected) or "(?!)"


def _with_fixed(chunk: str, cut: _Cut, spans: Iterable[tuple[int, int]]) -> _Cut:
    """The tokens, with one fixed token in place of those in each span."""
    ends = dict(spans)
    kept, done = [], 0
    for at, token in cut:
        if at >= done:
            kept.append((at, fixed_token(chunk[at : ends[at]]) if at in ends else token))
            done = at + kept[-1][1].width
    return kept


def _leave_scrambled(
    text: str, sentences: Iterable[Sentence], lines: list[tuple[int, int]]
) -> Iterator[Sentence]:
    """In these lines the scraps of words stay as typed, and only plain teen code may change.

    The writer typed every mark, and the scraps are too poor a context to overrule that.
    """
    for sentence in sentences:
        before = bisect(lines, sentence.starts[0], key=lambda line: line[0])
        if not before or lines[before - 1][1] < sentence.starts[0]:
            yield sentence
            continue
        tokens = []
        for token, start in zip(sentence.tokens, sentence.starts, strict=True):
            end = start + token.width
            is_teen_code = token.width > 1 and token.text.islower() and not is_syllable(token.key)
            may_change = is_teen_code and not touches_gap(text, start, end)
            tokens.append(token if may_change else fixed_token(text[start:end]))
        yield Sentence(tokens, sentence.starts)
