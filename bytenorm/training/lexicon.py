"""Count a run's text into the n-grams and phrases that its model carries."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain, pairwise

from bytenorm.corpora.texts import read_words
from bytenorm.lexicon.ngrams import Ngrams
from bytenorm.lexicon.phrases import Phrases
from bytenorm.lexicon.terms import UNKNOWN, term
from bytenorm.model.folder import NGRAMS, PHRASES
from bytenorm.text.examples import Example, standard_form
from bytenorm.text.tokens import Token
from bytenorm.training.counts import Counts, set_phrases
from bytenorm.training.kneser_ney import estimate_ngrams
from bytenorm.training.run import Run
from bytenorm.training.sentences import Sentences

_MOST_NAMES = 1_000_000


class TextCounter:
    def __init__(self, run: Run) -> None:
        self._run, self._settings = run, run.recipe.rerank
        self._capitalized: Counter[str] = Counter()

    def save(self) -> None:
        """Write the n-grams and the phrases to the run's folder, unless done."""
        folder = self._run.folder
        if not (folder / PHRASES).exists():
            colloquial = self._colloquial(self._run.examples)
            self._estimate(colloquial).save(folder / NGRAMS)
            self._phrases(colloquial).save(folder / PHRASES)

    def ngrams(self, examples: Sequence[Example]) -> Ngrams:
        """As they would be if these were the only labelled sentences."""
        if self._settings.count_gold:
            return self._estimate(self._colloquial(examples))
        return Ngrams.load(self._run.folder / NGRAMS)

    def edited(self) -> Counter[str]:
        """The words of all the text that is spelt right, and its commoner pairs of words."""
        colloquial = Counts(
            list(map(term, tokens)) for tokens in _sentences(self._run, "colloquial")
        )
        counts = Counter(self._formal.words_and_pairs())
        counts.update(colloquial.words_and_pairs())
        return counts

    @cached_property
    def _formal(self) -> Counts:
        return Counts(
            _noting_capitals(_sentences(self._run, "formal", "places"), self._capitalized)
        )

    @cached_property
    def _listed(self) -> dict[str, float]:
        shares: dict[str, float] = {}
        for text in self._run.recipe.data.text:
            for word, share in (read_words(text.path) if text.kind == "words" else {}).items():
                shares[word] = max(share, shares.get(word, 0.0))
        return shares

    def _colloquial(self, examples: Sequence[Example]) -> Counts:
        run = self._run
        gold = (
            standard_form(e, run.tokenizer).tokens for e in examples if self._settings.count_gold
        )
        return Counts(map(_without_names, chain(_sentences(run, "colloquial", "comments"), gold)))

    def _estimate(self, colloquial: Counts) -> Ngrams:
        texts = [
            self._formal,
            colloquial,
            Counts(map(_without_names, _sentences(self._run, "foreign"))),
        ]
        return estimate_ngrams(
            texts, self._listed, self._settings.ngrams, self._settings.least_count
        )

    def _phrases(self, colloquial: Counts) -> Phrases:
        shares: dict[str, float] = {}
        for text in (colloquial, self._formal):
            size, counts = (
                sum(text.words.values()),
                set_phrases(text, 2, 2 * self._settings.least_count, 0.02),
            )
            for phrase, count in counts.items():
                shares[phrase] = shares.get(phrase, 0.0) + count / size
        proper = [
            phrase
            for phrase, count in self._capitalized.items()
            if count >= 200 and count >= 0.7 * counts.get(phrase.lower(), 0)
        ]
        return Phrases.of(shares, proper)


def _sentences(run: Run, *kinds: str) -> Iterator[list[Token]]:
    for number, text in enumerate(run.recipe.data.text):
        if text.kind in kinds:
            yield from (
                example.tokens for example in Sentences(run.text_path(number), run.tokenizer)
            )


def _name_pairs(tokens: list[Token]) -> list[int]:
    capitals = [at for at, token in enumerate(tokens) if token.text.istitle() and token.editable]
    return [first for first, second in pairwise(capitals) if second == first + 1]


def _noting_capitals(sentences: Iterator[list[Token]], counts: Counter[str]) -> Iterator[list[str]]:
    for tokens in sentences:
        for at in _name_pairs(tokens):
            if (name := f"{tokens[at].text} {tokens[at + 1].text}") in counts or len(
                counts
            ) < _MOST_NAMES:
                counts[name] += 1
        yield list(map(term, tokens))


def _without_names(tokens: list[Token]) -> list[str]:
    """Comments name private people, so runs of capitalized words are not counted."""
    terms = list(map(term, tokens))
    for at in _name_pairs(tokens):
        terms[at] = terms[at + 1] = UNKNOWN
    return terms
