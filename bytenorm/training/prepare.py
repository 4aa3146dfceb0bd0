"""Turn a recipe's text and pairs into what both training stages draw on."""

import logging
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import accumulate, islice
from pathlib import Path
from random import Random
from typing import TypeVar

from tqdm import tqdm

from bytenorm.corpora.named import locate
from bytenorm.corpora.pairs import on_lines
from bytenorm.corpora.places import addresses, read_wards
from bytenorm.corpora.texts import read_words, stream_text
from bytenorm.errors import BytenormError
from bytenorm.io.lines import read_lines
from bytenorm.lexicon import patterns, senses
from bytenorm.lexicon.dictionary import Dictionary
from bytenorm.lexicon.terms import term
from bytenorm.noise.rates import Rates, estimate_rates
from bytenorm.noise.slips import estimate_slips
from bytenorm.recipe import Text
from bytenorm.text.examples import Example
from bytenorm.text.repair import nfc
from bytenorm.text.stops import ends_sentence
from bytenorm.text.tokens import Token, Tokenizer
from bytenorm.training.comments import CommentLabeller
from bytenorm.training.corpus import Corpus
from bytenorm.training.counts import Counts
from bytenorm.training.lessons import Syllabus
from bytenorm.training.lexicon import TextCounter
from bytenorm.training.mining import mine_senses
from bytenorm.training.misspellings import shared_misspellings
from bytenorm.training.run import Run
from bytenorm.training.sentences import write_sentences

Row = TypeVar("Row")

# What keeps memory bounded, whatever the size of the text.
_MOST_MINED = 2_000_000  # sentences of comments
_WORD_SALAD = 30_000
_SHORTEST = 4  # tokens before a full stop, for it to end a sentence
_ADDRESSES = 6  # for each ward
_COMMON_SENSE, _RARE_SENSE = 0.05, 0.01  # how often such a phrase is abbreviated


def check_inputs(run: Run) -> None:
    """Fail now, not after minutes of work, and name the pairs that will be left out."""
    data = run.recipe.data
    for labelled in run.labelled:
        for lines, fault in (
            (labelled.left_out, "left out, since the two sides can't be aligned word by word"),
            (labelled.doubtful, "neighbouring abbreviations left unlabelled; label one alone too"),
        ):
            if lines:
                logging.getLogger("bytenorm").warning(
                    "%s: %s", on_lines(labelled.path, lines), fault
                )
    run.dev, run.written  # noqa: B018  (reads them)
    for text in data.text:
        if not text.is_list and text.kind != "places":
            next(stream_text(text.path, text.column, text.subset), None)


def prepare(run: Run) -> None:
    """Whatever is not done yet: the text and its noise, the n-grams, and the concordance."""
    counter = TextCounter(run)
    if not run.rates_path.exists():
        check_inputs(run)
        _copy_lists(run)
        _write_edited_text(run)
        _learn_noise(run, counter)
    counter.save()
    if run.is_dense and not run.concordance_path.exists():
        shares = [0.0 if text.kind == "foreign" else text.share for text in run.texts]
        syllabus = Syllabus(run.lexicon)
        syllabus.write(run.concordance_path, run.prepared_texts(), shares)


def _copy_lists(run: Run) -> None:
    """Ours, if the language is Vietnamese, and then the recipe's."""
    data = run.recipe.data

    def paths(ours: Path, theirs: str | None) -> list[Path]:
        listed = [ours] if run.recipe.profile.is_vietnamese else []
        return [*listed, locate(theirs)] if theirs else listed

    patterns.Patterns.load(*paths(patterns.VIETNAMESE, data.patterns)).save(run.patterns_path)
    senses.Inventory.load(*paths(senses.VIETNAMESE, data.senses)).save(run.senses_path)


def _write_edited_text(run: Run) -> None:
    data, tokenizer = run.recipe.data, run.tokenizer
    if not data.text:
        # Only the commoner words. Whole sentences or rare words would reach the networks that must
        # not have seen them, and the reranker would learn that every new word is a mistake.
        words = Counter(w for e in run.examples for _, to in e.labelled() for w in to.split())
        words = Counter({word: count for word, count in words.items() if count > 2}) or words
        _write(run.text_path(0), map(Example.right, _word_salad(words, tokenizer)), data.train)
    for number, text in enumerate(data.text):
        if text.kind != "comments":
            _write(run.text_path(number), map(Example.right, sentences(text, tokenizer)), text.path)


def _learn_noise(run: Run, counter: TextCounter) -> None:
    """Write the dictionary and the rates, and the comments, mended with their help."""
    data, profile = run.recipe.data, run.recipe.profile
    dictionary, rates = Dictionary.count(run.examples), estimate_rates(run.examples, profile)
    if profile.is_vietnamese:
        measured = [example for source in data.slips for example in run.read(source).examples]
        rates = replace(rates, slips=estimate_slips(measured or run.examples))
    inventory = senses.Inventory.load(run.senses_path)
    if any(text.kind == "comments" for text in data.text):
        dictionary, rates = _learn_from_comments(
            run, counter.edited(), dictionary, rates, inventory
        )
    dictionary.save(run.dictionary_path)
    rates.with_words(_rates_of(inventory)).save(run.rates_path)


def _learn_from_comments(
    run: Run,
    edited: Counter[str],
    dictionary: Dictionary,
    rates: Rates,
    inventory: senses.Inventory,
) -> tuple[Dictionary, Rates]:
    tokenizer = run.tokenizer
    comments = {n: text for n, text in enumerate(run.texts) if text.kind == "comments"}
    corpus = Corpus.of(
        list(map(term, tokens))
        for text in comments.values()
        for tokens in islice(sentences(text, tokenizer), _MOST_MINED // len(comments))
    )
    counts = Counts().add(corpus).words_and_pairs()
    suggested = _read_suggestions(run.recipe.data.suggestions, tokenizer)
    for sense in inventory:
        if sense.phrase != sense.spelling:
            suggested[sense.spelling].append(sense.phrase)
    suspects = CommentLabeller(dictionary, edited, counts, tokenizer, {}).suspects()
    mined, mined_rates = mine_senses(corpus, dictionary, suspects, suggested)
    dictionary = Dictionary(dictionary.labelled, mined)
    misspellings = shared_misspellings(counts, edited, rates.slips)
    labeller = CommentLabeller(dictionary, edited, counts, tokenizer, misspellings)
    # A labelled sentence must stay new to the networks that are tested on it.
    labelled = {_words(example.tokens) for example in run.examples}
    for number, text in comments.items():
        unseen = (each for each in sentences(text, tokenizer) if _words(each) not in labelled)
        _write(run.text_path(number), filter(None, map(labeller.label, unseen)), text.path)
    return dictionary, rates.with_words(mined_rates)


def _words(tokens: list[Token]) -> str:
    return " ".join([token.key for token in tokens if token.editable])


def _rates_of(inventory: senses.Inventory) -> dict[str, dict[str, float]]:
    """Guesses, for the senses that neither the pairs nor the comments can measure."""
    rates: dict[str, dict[str, float]] = defaultdict(dict)
    for sense in inventory:
        if sense.phrase != sense.spelling:
            rate = _COMMON_SENSE if sense.common else _RARE_SENSE
            rates[sense.phrase][sense.spelling] = rate if " " in sense.phrase else rate / 10
    return rates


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
    if text.kind == "places":
        rows = addresses(list(_taken(read_wards(text.path), text)), _ADDRESSES)
    else:
        rows = _taken(stream_text(text.path, text.column, text.subset), text)
    for line in tqdm(rows, text.path, text.limit, leave=False, unit=" rows", disable=None):
        for sentence in tokenizer.sentences(nfc(line)):
            tokens, start = sentence.tokens, 0
            for at in range(_SHORTEST, len(tokens) - 2):
                if at - start >= _SHORTEST and tokens[at + 1].text[0].isupper():
                    if ends_sentence(tokens[at - 1].text, tokens[at].text):
                        yield tokens[start : at + 1]
                        start = at + 1
            yield tokens[start:]


def _taken(rows: Iterable[Row], text: Text) -> Iterator[Row]:
    numbered = enumerate(islice(rows, text.limit), 1)
    return (row for number, row in numbered if not text.leave_out or number % text.leave_out)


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
