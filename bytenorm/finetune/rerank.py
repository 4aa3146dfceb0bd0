"""Train the Rule Attention Network.

It learns from out-of-fold predictions. On its own training sentences the dictionary is always
right, and a reranker would learn to trust it blindly. Noised text teaches it what the labelled
pairs lack: clean sentences, other languages, formal text with typos, and no diacritics.
"""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from random import Random

import torch
from accelerate import Accelerator
from torch import Tensor
from tqdm import trange

from bytenorm.errors import BytenormError
from bytenorm.finetune.cases import Cases, collect_cases
from bytenorm.finetune.stage import renoise, split
from bytenorm.lexicon.dictionary import Dictionary
from bytenorm.model.contract import Contract
from bytenorm.network.model import Network
from bytenorm.network.ragged import any_of_loss
from bytenorm.network.reranker import Reranker
from bytenorm.recipe import Recipe, Reranking
from bytenorm.text.examples import Example
from bytenorm.training.lexicon import TextCounter
from bytenorm.training.prepare import prepare
from bytenorm.training.run import Run
from bytenorm.training.synthetic import Synthetic

_BATCH = 512
_LEAST_STEPS = 300
_ROWS_FOR_SCALES = 500_000


def rerank(recipe: Recipe | str | Path, folder: str | Path) -> Path:
    """Count the n-grams and train the reranker in `folder`; return the file of its weights."""
    run = Run(recipe, folder)
    for fold in range(run.recipe.finetune.folds):
        run.require(run.finetuned_path(fold), "finetune")
    with run.stage("rerank") as accelerator:
        train_reranker(run, accelerator)
    return run.reranker_path


def train_reranker(run: Run, accelerator: Accelerator) -> None:
    """It is small, so the first process trains it alone."""
    if accelerator.is_main_process and not run.reranker_path.exists():
        cases = list(out_of_fold_cases(run, accelerator.device))
        if not sum(len(part.sizes) for part in cases):
            raise BytenormError(
                "the network doubts no token, so there is nothing to rerank; train it longer"
            )
        torch.manual_seed(run.recipe.seed)
        fit(Cases.join(cases), run.contract, run.recipe.rerank).save(run.reranker_path)
    accelerator.wait_for_everyone()


def out_of_fold_cases(run: Run, device: torch.device) -> Iterator[Cases]:
    recipe, folds = run.recipe, run.recipe.finetune.folds
    prepare(run)
    counter, synthetic = TextCounter(run), Synthetic(run)
    mined = Dictionary.load(run.dictionary_path).mined
    for fold in trange(folds, desc="out-of-fold"):
        seen, unseen = split(run.examples, fold, folds)
        lexicon = run.lexicon_with(Dictionary.count(seen, mined), counter.ngrams(seen))
        pipeline = run.pipeline(Network.load(run.finetuned_path(fold)).to(device), lexicon)
        yield from collect_cases(pipeline, unseen, 1.0)
        written = split(run.written, fold, folds)[1]
        yield from collect_cases(pipeline, written, recipe.rerank.written_weight)
        if weight := recipe.rerank.synthetic_weight:
            random = Random(f"{recipe.seed} rerank {fold}")
            renoised = [renoise(example, synthetic.noiser, random) for example in unseen]
            yield from collect_cases(pipeline, renoised, weight)
            for draw, count in _synthetic_kinds(run, synthetic):
                drawn = [draw(random, held_out=True) for _ in range(count // folds)]
                yield from collect_cases(pipeline, drawn, weight)


def _synthetic_kinds(run: Run, synthetic: Synthetic) -> list[tuple[Callable[..., Example], int]]:
    settings = run.recipe.rerank
    return [
        (synthetic.sample, settings.synthetic_sentences),
        (partial(synthetic.sample, noise=False), settings.clean_sentences),
        (synthetic.misspelt, settings.misspelt_sentences),
        (synthetic.lesson, settings.lessons if run.is_dense else 0),
    ]


def fit(cases: Cases, contract: Contract, settings: Reranking) -> Reranker:
    reranker = Reranker(cases.vectors.shape[1], contract, settings.width)
    some = cases.evidence[:: len(cases.evidence) // _ROWS_FOR_SCALES + 1].float()
    reranker.mean, reranker.spread = some.mean(dim=0), some.std(dim=0, correction=0) + 0.05
    steps = max(settings.epochs * len(cases.sizes) // _BATCH, _LEAST_STEPS)
    optimizer = torch.optim.AdamW(reranker.parameters(), weight_decay=0.1, fused=True)
    pace = torch.optim.lr_scheduler.OneCycleLR(optimizer, 4e-3, steps, pct_start=0.05)
    starts, edges = cases.sizes.cumsum(0) - cases.sizes, cases.weights.double().cumsum(0)
    for _ in trange(steps, desc="reranker", mininterval=2):
        tokens = torch.searchsorted(edges, torch.rand(_BATCH, dtype=torch.float64) * edges[-1])
        _loss(reranker, cases, starts, tokens).backward()  # type: ignore[no-untyped-call]
        optimizer.step()
        optimizer.zero_grad()
        pace.step()
    return reranker.eval()


def _loss(reranker: Reranker, cases: Cases, starts: Tensor, tokens: Tensor) -> Tensor:
    """Each token has one more candidate, "none of these", which is right if no other is."""
    sizes, numbers = cases.sizes[tokens], torch.arange(len(tokens))
    owners, firsts = numbers.repeat_interleave(sizes), sizes.cumsum(0) - sizes
    rows = torch.arange(len(owners)) + (starts[tokens] - firsts)[owners]
    votes, evidence = (each.index_select(0, rows).float() for each in (cases.votes, cases.evidence))
    scores, _ = reranker(cases.vectors[tokens].float(), owners, votes, evidence)
    right = cases.right[rows]
    none = torch.bincount(owners[right], minlength=len(tokens)) == 0
    return any_of_loss(
        torch.cat([scores[:, 0], scores[firsts, 1]]),
        torch.cat([owners, numbers]),
        torch.cat([right, none]),
        len(tokens),
    ).mean()
