"""Teach a finished model a team's own conventions, without its forgetting the rest.

The network learns the new pairs beside a replay: invented sentences and the team's unlabelled
text, labelled by the base model except where the new pairs overrule it. The reranker stays as it
is, and follows the new network and dictionary.
"""

import shutil
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from random import Random

from bytenorm.corpora.named import locate
from bytenorm.errors import BytenormError
from bytenorm.finetune.comparison import compare
from bytenorm.finetune.export import free_target, write_model
from bytenorm.finetune.replay import invent_sentences
from bytenorm.finetune.stage import sampler
from bytenorm.finetune.weak import draw_sentences, label
from bytenorm.glossary.own import accepted, read_entries
from bytenorm.infer.normalizer import Normalizer
from bytenorm.infer.pipeline import Pipeline
from bytenorm.lexicon.dictionary import Dictionary, Senses
from bytenorm.lexicon.patterns import Patterns
from bytenorm.lexicon.senses import Inventory, Sense
from bytenorm.model import folder as files
from bytenorm.network.model import Network
from bytenorm.noise.noiser import Noiser
from bytenorm.noise.rates import Rates
from bytenorm.recipe import Card, Recipe
from bytenorm.text.examples import Example
from bytenorm.training.prepare import check_inputs
from bytenorm.training.run import Run
from bytenorm.training.sentences import Sentences, write_sentences

_WEIGHT = 20  # what one of the team's labels counts for, where it overrules the base model
_SURE = 0.6
_LESSONS = 40  # replayed sentences for each convention
_HELD_OUT = 10  # one pair in so many is kept for the comparison, where there is no dev set
_FEWEST_TO_HOLD_OUT = 50


def adapt(
    recipe: Recipe | str | Path, folder: str | Path, output: str | Path | None = None
) -> Path:
    """Run or resume in `folder`, going on from `adapt.base`, and return the model folder."""
    recipe = Run(recipe, folder).recipe
    settings = recipe.adapt
    base = Normalizer(None if settings.base in (None, "shipped") else settings.base)
    network = Network.load(files.weights_of(str(base.folder)))
    card = _card(recipe, base)
    run = Run(
        replace(recipe, profile=base.config.profile, network=network.shape, card=card), folder
    )
    target = free_target(run, output)
    check_inputs(run)
    checked = run.dev
    if not checked and len(run.examples) >= _FEWEST_TO_HOLD_OUT:
        run.examples, checked = _hold_out(run.examples)
    with run.stage("prepare") as accelerator:
        with accelerator.main_process_first():
            if not run.rates_path.exists():
                _prepare(run, base)
        noiser = Noiser(Rates.load(run.rates_path), recipe.noise, run.tokenizer)
        replay = Sentences(run.text_path(0), run.tokenizer)
        sample = sampler(run.examples, replay.sample, noiser, settings)
        if not (weights := run.finetuned_path()).exists():
            run.train(network, sample, settings, accelerator, weights)
        if accelerator.is_main_process:
            write_model(run, sample, target)
            print(compare(base, Normalizer(target), checked), file=sys.stderr)
    return target


def _hold_out(examples: Sequence[Example]) -> tuple[list[Example], list[Example]]:
    """Never a pair that has one of the last two examples of a change."""
    left = Counter(pair for example in examples for pair in example.labelled())
    taught: list[Example] = []
    held: list[Example] = []
    for number, example in enumerate(examples, 1):
        changes = Counter(pair for pair in example.labelled() if pair[0] != pair[1])
        if number > _HELD_OUT * len(held) and all(left[p] - n >= 2 for p, n in changes.items()):
            held.append(example)
            left -= changes
        else:
            taught.append(example)
    return taught, held


def _card(recipe: Recipe, base: Normalizer) -> Card:
    if recipe.card != Card():
        return recipe.card
    card = (base.folder / files.CARD).read_text("utf-8")
    quoted = "\n".join(f"> {line}".rstrip() for line in card.splitlines())
    about = f"Adapted on {Path(recipe.data.train).name}, from this model:\n\n{quoted}"
    return Card(f"{base.config.name}, adapted", "as for the model that it was adapted from", about)


def _prepare(run: Run, base: Normalizer) -> None:
    conventions = _conventions(run, base.pipeline)
    for name in (files.NGRAMS, files.PHRASES, files.RERANKER_WEIGHTS):
        shutil.copyfile(base.folder / name, run.folder / name)
    more = map(locate, filter(None, [run.recipe.data.patterns]))
    Patterns.load(base.folder / files.PATTERNS, *more).save(run.patterns_path)
    own = Inventory.load(*map(locate, filter(None, [run.recipe.data.senses])))
    # A convention is its spelling's only sense.
    agreed = [
        Sense(typed, phrase, "own", True) for typed in conventions for phrase in conventions[typed]
    ]
    kept = [sense for sense in base.pipeline.lexicon.senses if sense.spelling not in conventions]
    Inventory([*own, *agreed, *kept]).save(run.senses_path)

    old = base.pipeline.lexicon.dictionary
    labelled = dict(old.labelled)
    for spelling, senses in Dictionary.count(run.examples).labelled.items():
        labelled[spelling] = dict((Counter(senses) + Counter(labelled.get(spelling))).most_common())
    mined = {spelling: old.mined[spelling] for spelling in old.mined if spelling not in conventions}
    Dictionary(labelled | conventions, mined).save(run.dictionary_path)

    # Noise must not go on teaching what a convention has overruled.
    rates = base.pipeline.lexicon.rates
    write_sentences(run.text_path(0), _replay(run, base.pipeline, rates, conventions))
    words = {
        standard: {typed: rate for typed, rate in spellings.items() if typed not in conventions}
        for standard, spellings in rates.words.items()
    }
    replace(rates, words={key: each for key, each in words.items() if each}).save(run.rates_path)


def _conventions(run: Run, base: Pipeline) -> Senses:
    """The team's senses of each spelling that the base model mostly reads another way."""
    senses: dict[str, Counter[str]] = defaultdict(Counter)
    disagreements: Counter[str] = Counter()
    read = label(base, [example.tokens for example in run.examples], _SURE)
    for theirs, mine in zip(run.examples, read, strict=True):
        for token, target, guess in zip(theirs.tokens, theirs.targets, mine.targets, strict=True):
            if target:
                senses[token.key][target] += 1
                disagreements[token.key] += target != guess
    found = {
        spelling: {sense: _WEIGHT * count for sense, count in senses[spelling].most_common()}
        for spelling, count in disagreements.items()
        if count > 1 and 2 * count > senses[spelling].total()
    }
    if path := run.recipe.adapt.dictionary:
        for spelling, standard in accepted(read_entries(locate(path))).items():
            if [token.editable for token in run.tokenizer.tokens(spelling)] != [True]:
                raise BytenormError(
                    f"{path}: {spelling!r} is not one word, so a model can't learn it; "
                    "take it out, and give it to `normalize --dictionary`"
                )
            found[run.tokenizer.key(spelling)] = {run.tokenizer.key(standard): 5 * _WEIGHT}
    return found


def _replay(run: Run, base: Pipeline, rates: Rates, conventions: Senses) -> Iterator[Example]:
    recipe, tokenizer, random = run.recipe, run.tokenizer, Random(run.recipe.seed)
    noiser, size = Noiser(rates, recipe.noise, tokenizer), recipe.adapt.replay
    invented = invent_sentences(base.lexicon.ngrams, size, recipe.seed)
    noised = (noiser.example(Example.right(tokenizer.tokens(text)), random) for text in invented)
    texts = [example.tokens for example in noised]
    texts += draw_sentences(recipe.data.text, size, tokenizer, random)
    random.shuffle(texts)
    for spelling in conventions:  # however rare in the pairs, each is met in many places
        for tokens in random.choices(texts, k=_LESSONS):
            tokens.insert(random.randrange(len(tokens) + 1), tokenizer.word(spelling))
    for example in label(base, texts, _SURE):
        for at, token in enumerate(example.tokens):
            if token.key in conventions and token.editable:
                example.targets[at] = _usual(list(conventions[token.key].items()))
        yield example


def _usual(senses: Sequence[tuple[str, int]]) -> str | None:
    """The first sense, unless the team too goes by the context."""
    return senses[0][0] if senses[0][1] >= 0.8 * sum(count for _, count in senses) else None
