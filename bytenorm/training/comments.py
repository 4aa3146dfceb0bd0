"""Make unlabelled comments fit to learn from: mend what is safe, and flag what is doubtful."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

from bytenorm.lexicon.dictionary import Dictionary
from bytenorm.text.case import copy_case
from bytenorm.text.examples import Example
from bytenorm.text.syllables import VOWELS, is_syllable, skeleton
from bytenorm.text.tokens import Token, Tokenizer

_UNITS = frozenset("k m g l đ d h p s km kg cm mm ml gb mb".split())
_SAFE_SHARE = 0.85
_SET_PHRASE = 200  # uses in edited text
_TERM_RATIO = 10


class CommentLabeller:
    def __init__(
        self,
        dictionary: Dictionary,
        edited: Mapping[str, int],
        comments: Mapping[str, int],
        tokenizer: Tokenizer,
        misspellings: Mapping[str, str],
    ) -> None:
        """`edited` and `comments` count words and pairs of words."""
        self._dictionary, self._edited = dictionary, edited
        self._formal, self._comments = (
            {word: count for word, count in counts.items() if " " not in word}
            for counts in (edited, comments)
        )
        self._tokenizer, self._misspellings = tokenizer, misspellings
        self._scale = sum(self._formal.values()) / max(sum(self._comments.values()), 1)
        self._stripped = {
            skeleton(w) for w, count in self._formal.items() if count >= 20 and is_syllable(w)
        }
        self._verdict = lru_cache(1 << 18)(self._judge)

    def suspects(self) -> list[str]:
        """Spellings that may stand for something else."""
        return [w for w in self._comments if not self._is_right(w) and not self._is_word_too(w)]

    def label(self, tokens: Sequence[Token]) -> Example | None:
        """The comment with safe replacements made, unless too much of it is in doubt."""
        mended: list[Token] = []
        targets: list[str | None] = []
        for token, verdict in zip(tokens, self._verdicts(tokens), strict=True):
            if verdict is None or verdict == token.key:
                mended.append(token)
                targets.append(verdict)
            else:
                words = self._tokenizer.tokens(copy_case(token.text[0], verdict))
                mended += words
                targets += [word.key if word.editable else None for word in words]
        words = [token for token in tokens if token.editable]
        known = sum(target is not None for target in targets)
        accented = sum(not word.key.isascii() for word in words)
        bare = self._tokenizer.profile.is_vietnamese and accented < 0.55 * len(words)
        return None if bare or known < max(0.75 * len(words), 2) else Example(mended, targets)

    def _verdicts(self, tokens: Sequence[Token]) -> list[str | None]:
        """Each word's own verdict, unless a neighbour overrules it."""
        keys = [token.key for token in tokens]
        verdicts = [self._verdict(token.key) if token.editable else None for token in tokens]
        for at in range(1, len(tokens)):
            before, key = keys[at - 1], keys[at]
            if (before[-1].isdigit() and key in _UNITS) or (
                verdicts[at] != key and len(key) < 3 and self._is_term(before, key)
            ):
                verdicts[at] = key
            elif right := self._misspellings.get(f"{before} {key}"):
                first, second = right.split(" ")
                wrong, word = (at, second) if first == before else (at - 1, first)
                outer = keys[at : at + 2] if wrong == at else keys[max(at - 2, 0) : at]
                # In "phân chia sẽ được", the word belongs to its other neighbour.
                bound = len(outer) == 2 and self._edited.get(" ".join(outer), 0) >= _SET_PHRASE
                verdicts[wrong] = None if bound else word
        return verdicts

    def _is_term(self, before: str, key: str) -> bool:
        """Whether edited text has it after this word, as it has "vitamin E", and not its senses."""
        if (count := self._edited.get(f"{before} {key}", 0)) < 3:
            return False
        senses = {*self._dictionary.labelled.get(key, ()), *self._dictionary.mined.get(key, ())}
        firsts = {sense.partition(" ")[0] for sense in senses - {key}}
        spelt_out = sum(self._edited.get(f"{before} {word}", 0) for word in firsts)
        return bool(firsts) and count >= _TERM_RATIO * spelt_out

    def _judge(self, word: str) -> str | None:
        """The word itself if it is right, its replacement if that is safe, and otherwise None."""
        if self._is_right(word):
            return word
        if self._is_word_too(word):
            return None
        labelled = self._dictionary.labelled.get(word, {})
        mined = self._dictionary.mined.get(word, {})
        count = self._comments.get(word, 0)
        leaders = {_leader(senses) for senses in (labelled, mined) if senses}
        explained = sum(mined.values()) / max(count, 1)
        if len(leaders) == 1 and (sum(labelled.values()) >= 3 or explained >= 0.7):
            return leaders.pop()
        # Common, yet used like no word that it resembles: a word of its own, such as "lag".
        own_word = count >= 40 and explained < 0.2 and self._changes(word) < 2
        return word if own_word and self._could_be_loan(word) else None

    def _changes(self, word: str) -> int:
        senses = self._dictionary.labelled.get(word, {})
        return sum(senses.values()) - senses.get(word, 0)

    def _formality(self, word: str) -> float:
        """How common it is in edited text, as a share of how common it is in comments."""
        return self._formal.get(word, 0) / max(self._scale * self._comments.get(word, 0), 1)

    def _is_right(self, word: str) -> bool:
        formal, formality = self._formal.get(word, 0), self._formality(word)
        established = formal >= 100 and formality >= 1 / 25
        if self._dictionary.changed_share(word) >= 0.25:
            if self._changes(word) >= (7 if established and is_syllable(word) else 2):
                return False
        if self._dictionary.labelled.get(word, {}).get(word, 0) >= 4:
            return True
        if formal < 3:
            return False
        if is_syllable(word) or not self._tokenizer.profile.is_vietnamese:
            return formality >= 1 / 60 or not word.isascii()
        if established and _is_voiced(word):  # "chip", though it could be "chíp" stripped
            return True
        return self._could_be_loan(word) and formality >= 1 / 100

    def _is_word_too(self, word: str) -> bool:
        """Often a mistake for another word, but as common in edited text: only context can tell."""
        return is_syllable(word) and self._formality(word) >= 0.4

    def _could_be_loan(self, word: str) -> bool:
        """Such as "menu" or "buffet": pronounceable, and not a syllable stripped or stretched."""
        return _is_voiced(word) and skeleton(word) not in self._stripped


def _is_voiced(word: str) -> bool:
    return word.isascii() and len(word) > 2 and any(letter in VOWELS for letter in word)


def _leader(senses: Mapping[str, int]) -> str | None:
    best = max(senses, key=senses.__getitem__)
    return best if senses[best] >= _SAFE_SHARE * sum(senses.values()) else None
