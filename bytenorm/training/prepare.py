"""Turn a recipe's text and pairs into what both training stages draw on."""

import logging
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import accumulate, islice
from pathlib import Path
from random import Random

from tqdm import tqdm

from bytenorm.corpora.named import locate
from bytenorm.corpora.pairs import on_lines
from bytenorm.corpora.texts import read_words, stream_text
from bytenorm.errors import BytenormError
from bytenorm.io.lines import read_lines
from bytenorm.lexicon import patterns
from bytenorm.lexicon.dictionary import Dictionary
from bytenorm.lexicon.terms import term
from bytenorm.noise.rates import estimate_rates
from bytenorm.recipe import Text
from bytenorm.text.examples import Example
from bytenorm.text.repair import nfc
from bytenorm.text.tokens import Token, Tokenizer
from bytenorm.training.comments import CommentLabeller
from bytenorm.training.corpus import Corpus
from bytenorm.training.mining import mine_senses
from bytenorm.training.run import Run
from bytenorm.training.sentences import Sentences, write_sentences

# What keeps memory bounded, whatever the size of the text.
_MOST_MINED = 2_000_000  # sentences of comments
_MOST_COUNTED = 5_000_000  # sentences of edited text
_WORD_SALAD = 30_000


def check_inputs(run: Run) -> None:
    """Fail now, not after minutes of work, and name the pairs that will be left out."""
    data = run.recipe.data
    if lines := [pair.line for pair in run.pairs[1]]:
        logging.getLogger("bytenorm").warning(
            "%s: left out, since the two sides can't be aligned word by word",
            on_lines(locate(data.train), lines),
        )
    run.judge  # noqa: B018  (reads dev)
    for text in data.text:
        if not text.is_list:
            next(stream_text(text.path, text.column, text.subset), None)


def prepare(run: Run) -> None:
    """Tokenize the text, mine senses from the comments and estimate the noise, unless done."""
    if run.rates_path.exists():
        return
    data, tokenizer, profile = run.recipe.data, run.tokenizer, run.recipe.profile
    check_inputs(run)
    suggested = _read_suggestions(data.suggestions, tokenizer)
    rules = [patterns.VIETNAMESE] * profile.syllables + [
        *map(locate, filter(None, [data.patterns]))
    ]
    patterns.Patterns.load(*rules).save(run.patterns_path)

    if not data.text:
        # Only the commoner words. Whole sentences or rare words would reach the networks that must
        # not have seen them, and the reranker would learn that every new word is a mistake.
        words = Counter(w for e in run.examples for _, to in e.labelled() for w in to.split())
        words = Counter({word: count for word, count in words.items() if count > 2}) or words
        _write(run.text_path(0), map(Example.right, _word_salad(words, tokenizer)), data.train)
    comments = {n: text for n, text in enumerate(data.text) if text.kind == "comments"}
    formal: Counter[str] = Counter()
    for number, text in enumerate(data.text):
        if text.kind != "comments":
            _write(run.text_path(number), map(Example.right, sentences(text, tokenizer)), text.path)
        if comments and text.kind in ("formal", "colloquial"):
            for example in islice(Sentences(run.text_path(number), tokenizer), _MOST_COUNTED):
                formal.update(filter(None, example.targets))

    corpus = Corpus.of(
        list(map(term, tokens))
        for text in comments.values()
        for tokens in islice(sentences(text, tokenizer), _MOST_MINED // len(comments))
    )
    dictionary = Dictionary.count(run.examples)
    suspects = CommentLabeller(dictionary, formal, corpus.counts(), tokenizer).suspects()
    mined, mined_rates = mine_senses(corpus, dictionary, suspects, suggested)
    dictionary = Dictionary(dictionary.labelled, mined)
    labeller = CommentLabeller(dictionary, formal, corpus.counts(), tokenizer)
    for number, text in comments.items():
        labelled = filter(None, map(labeller.label, sentences(text, tokenizer)))
        _write(run.text_path(number), labelled, text.path)

    dictionary.save(run.dictionary_path)
    estimate_rates(run.examples, profile).with_words(mined_rates).save(run.rates_path)


def _write(path: Path, examples: Iterable[Example], source: str) -> None:
    if not path.exists():
        write_sentences(path, examples)
    if not path.stat().st_size:
        path.unlink()
        raise BytenormError(f"{source} has no usable sentences; take it out of the recipe")


def sentences(text: Text, tokenizer: Tokenizer) -> Iterator[list[Token]]:
    if text.is_list:
        words = dict(islice(read_words(text.path).items(), text.limit))
        yield from _word_salad(words, tokenizer, like_prose=text.kind == "foreign")
        return
    rows: Iterator[str] = islice(stream_text(text.path, text.column, text.subset), text.limit)
    if text.leave_out:
        rows = (row for number, row in enumerate(rows, 1) if number % text.leave_out)
    for line in tqdm(rows, text.path, text.limit, leave=False, unit=" rows", disable=None):
        for sentence in tokenizer.sentences(nfc(line)):
            tokens, start = sentence.tokens, 0
            for at in range(4, len(tokens) - 2):
                # A full stop after a word, not after an initial as in "ông T. Hùng".
                if tokens[at].text[-1] in ".!?" and tokens[at + 1].text[0].isupper():
                    if at - start >= 4 and not tokens[at - 1].text[0].isupper():
                        yield tokens[start : at + 1]
                        start = at + 1
            yield tokens[start:]


def _word_salad(
    words: Mapping[str, float], tokenizer: Tokenizer, *, like_prose: bool = False
) -> Iterator[list[Token]]:
    """Words in no order. To teach spelling, the rare ones come more often than in life."""
    texts, random = list(words), Random(0)
    edges = list(accumulate(share ** (0.95 if like_prose else 0.7) for share in words.values()))
    for _ in range(_WORD_SALAD):
        drawn = random.choices(texts, cum_weights=edges, k=random.randint(5, 18))
        if like_prose and random.random() < 0.7:
            drawn = [
                (word.title() if not at or random.random() < 0.1 else word)
                + "," * (random.random() < 0.05)
                for at, word in enumerate(drawn)
            ]
            drawn[-1] += random.choice("....!?")
        yield tokenizer.given.tokens(" ".join(drawn))


def _read_suggestions(source: str | None, tokenizer: Tokenizer) -> dict[str, list[str]]:
    suggested = defaultdict(list)
    for line in read_lines(locate(source)) if source else ():
        spelling, _, standard = tokenizer.key(nfc(line.strip())).partition("\t")
        if standard:
            suggested[spelling.strip()].append(standard.strip())
    return suggested
