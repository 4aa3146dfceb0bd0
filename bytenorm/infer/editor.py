"""Write one sentence's edits: the caller's words first, then the model's choices, then repairs."""

from collections.abc import Iterator, Mapping

from bytenorm.infer.decide import Choice
from bytenorm.infer.options import Options, OwnWords
from bytenorm.infer.pipeline import Pipeline
from bytenorm.text.case import recase
from bytenorm.text.edits import Edit, Kind, kind_of
from bytenorm.text.examples import DELETED
from bytenorm.text.syllables import place_tone
from bytenorm.text.tokens import Sentence, Token, Tokenizer

_REWORDINGS = ("abbreviation", "spelling", "spacing")


class Editor:
    def __init__(self, options: Options, tokenizer: Tokenizer, pipeline: Pipeline) -> None:
        self._options, self._tokenizer, self._lexicon = options, tokenizer, pipeline.lexicon
        self._spares_hyphenated = "hyphen" in pipeline.contract.vetoes
        self._own = OwnWords(options, tokenizer)

    def edits(
        self,
        text: str,
        sentence: Sentence,
        choices: Mapping[int, Choice],
        first: int,
        *,
        only_diacritics: bool,
    ) -> Iterator[Edit]:
        """`choices` are by place in the batch, where this sentence starts at `first`."""
        tokens, starts, style = sentence.tokens, sentence.starts, self._options.tone_style
        own = self._own.find(tokens)
        done = 0
        for at, token in enumerate(tokens):
            choice = choices.get(first + at)
            if not (choice or own or style or token.damaged) or at < done:
                continue
            start, edit = starts[at], None
            typed = text[start : start + token.width]
            if at in own:
                done, replacement = at + own[at][0], own[at][1]
                if replacement is not None and not only_diacritics:
                    yield from self._replace(text, sentence, at, done - 1, replacement)
                continue
            if only_diacritics and typed != token.text:
                continue
            if choice and (
                choice.covers == 1 or (at + 1 not in own and _is_one_space(text, sentence, at))
            ):
                edit = self._follow(text, sentence, at, choice)
                done = at + choice.covers if edit else done
            if not edit and token.editable:
                edit = self._repair(typed, sentence, at, restyle=not only_diacritics)
            if edit:
                yield edit

    def not_own(self, tokens: list[Token]) -> list[Token]:
        own = {
            at + step
            for at, (length, _) in self._own.find(tokens).items()
            for step in range(length)
        }
        return [token for at, token in enumerate(tokens) if at not in own]

    def _replace(
        self, text: str, sentence: Sentence, at: int, last: int, replacement: str
    ) -> Iterator[Edit]:
        start, end = sentence.starts[at], sentence.starts[last] + sentence.tokens[last].width
        typed = text[start:end]
        kind = kind_of(self._tokenizer.key(typed), self._tokenizer.key(replacement))
        if self._tokenizer.key(typed) == self._tokenizer.key(replacement) == replacement:
            return  # an entry that says to keep the word
        if replacement == replacement.lower():  # the caller's own capitals stand
            replacement = self._cased(sentence, at, replacement)
        if replacement != typed:
            yield Edit(start, end, typed, replacement, kind, 1.0, "user")

    def _follow(self, text: str, sentence: Sentence, at: int, choice: Choice) -> Edit | None:
        token, last = sentence.tokens[at], at + choice.covers - 1
        start, end = sentence.starts[at], sentence.starts[last] + sentence.tokens[last].width
        typed = text[start:end]
        kind: Kind = "spacing" if last > at else kind_of(token.key, choice.text)
        if typed != token.text and last == at:
            kind = "characters"
        if kind in self._options.skip:
            return None
        if kind in _REWORDINGS and self._spares_hyphenated and _is_hyphenated(text, start, end):
            return None  # a piece of a name or a loan word, such as "Đôn-ta"
        alternatives = tuple(
            (typed if other == token.key else self._written(sentence, at, other), chance)
            for other, chance in choice.alternatives
        )
        replacement = self._written(sentence, at, choice.text)
        return Edit(
            start, end, typed, replacement, kind, choice.confidence, choice.source, alternatives
        )

    def _repair(self, typed: str, sentence: Sentence, at: int, *, restyle: bool) -> Edit | None:
        token, start, options = sentence.tokens[at], sentence.starts[at], self._options
        # "h.ảnh" joins up as "hảnh", which spelling allows but nobody means.
        mended = (
            token.damaged
            and "characters" not in options.skip
            and self._lexicon.is_common(token.key)
        )
        word = token.text if mended else typed
        if restyle and options.tone_style and word == token.text and "style" not in options.skip:
            word = place_tone(word, options.tone_style)
        if word == typed:
            return None
        return Edit(
            start,
            start + token.width,
            typed,
            word,
            "characters" if mended else "style",
            1.0,
            "rules",
        )

    def _written(self, sentence: Sentence, at: int, key: str) -> str:
        """A key, in the tone style that was asked for or else typed, and in the case typed."""
        if key == DELETED:
            return ""
        if not key.isascii() and self._tokenizer.profile.is_vietnamese:
            typed, asked = sentence.tokens[at].text.lower(), self._options.tone_style
            words = [(word, place_tone(word, "hoà")) for word in key.split(" ")]
            key = " ".join(
                new if asked == "hoà" or (not asked and new in typed) else old for old, new in words
            )
        return self._cased(sentence, at, key)

    def _cased(self, sentence: Sentence, at: int, text: str) -> str:
        if not self._tokenizer.profile.fold_case or sentence.tokens[at].text.islower():
            return text
        return recase(sentence.tokens, at, text, self._lexicon.phrases.proper)


def _is_one_space(text: str, sentence: Sentence, at: int) -> bool:
    return text[sentence.starts[at] + sentence.tokens[at].width : sentence.starts[at + 1]] == " "


def _is_hyphenated(text: str, start: int, end: int) -> bool:
    sides = text[max(start - 2, 0) : start][::-1], text[end : end + 2]
    return any(side[:1] == "-" and side[1:].isalpha() for side in sides)
