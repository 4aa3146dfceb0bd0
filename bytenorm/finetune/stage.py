"""Fine-tune on labelled pairs: once on all of them, and once without each fold."""

from collections.abc import Sequence
from pathlib import Path
from random import Random

from accelerate import Accelerator

from bytenorm.network.loop import Sampler
from bytenorm.network.model import Network, set_to_mean
from bytenorm.noise.noiser import Noiser
from bytenorm.recipe import Recipe, Tuning
from bytenorm.text.examples import Example, standard_form
from bytenorm.training.prepare import prepare
from bytenorm.training.run import Run
from bytenorm.training.synthetic import Synthetic


def finetune(recipe: Recipe | str | Path, folder: str | Path) -> Path:
    """Run or resume the labelled stage in `folder`, and return the file of its weights."""
    run = Run(recipe, folder)
    run.require(run.pretrained_path, "pretrain")
    with run.stage("finetune") as accelerator:
        with accelerator.main_process_first():
            prepare(run)
        train_folds(run, accelerator)
    return run.finetuned_path()


def train_folds(run: Run, accelerator: Accelerator) -> None:
    settings, synthetic = run.recipe.finetune, Synthetic(run)
    for fold in (None, *range(settings.folds)):
        if not (output := run.finetuned_path(fold)).exists():
            seen, _ = split(run.examples, fold, settings.folds)
            seen += split(run.written, fold, settings.folds)[0]
            sample = sampler(seen, synthetic.mixed, synthetic.noiser, settings)
            network = Network.load(run.pretrained_path)
            run.train(network, sample, settings, accelerator, output)


def final_network(run: Run) -> Network:
    network, settings = Network.load(run.finetuned_path()), run.recipe.finetune
    if settings.merge and not run.recipe.adapt.base:  # adapting trains no folds
        paths = map(run.finetuned_path, (None, *range(settings.folds)))
        set_to_mean(network, [list(Network.load(path).parameters()) for path in paths])
    return network


def split(
    examples: Sequence[Example], fold: int | None, folds: int
) -> tuple[list[Example], list[Example]]:
    """What a fold's network learns from, and what it is then asked about."""
    seen = [example for number, example in enumerate(examples) if number % folds != fold]
    return seen, [] if fold is None else list(examples[fold::folds])


def sampler(examples: Sequence[Example], old: Sampler, noiser: Noiser, settings: Tuning) -> Sampler:
    """`examples`, mixed with what the network has learned before."""

    def sample(random: Random) -> Example:
        if random.random() < settings.synthetic:
            return old(random)
        example = random.choice(examples)
        return renoise(example, noiser, random) if random.random() < settings.renoised else example

    return sample


def renoise(example: Example, noiser: Noiser, random: Random) -> Example:
    """More noise on a labelled sentence, or fresh noise on its standard form."""
    if random.random() < 0.5:
        example = standard_form(example, noiser.tokenizer)
    return noiser.example(example, random)
