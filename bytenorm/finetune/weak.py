"""Weak supervision, as in ViSoLex.

The teacher is the Rule Attention Network, weighing the patterns, the dictionary and the student on
unlabelled comments. A new student learns from its confident labels, and then from the gold ones.
"""

from collections.abc import Iterable, Iterator, Sequence
from heapq import nsmallest
from pathlib import Path
from random import Random

import torch

from bytenorm.errors import BytenormError
from bytenorm.finetune.rerank import train_reranker
from bytenorm.finetune.stage import sampler, train_folds
from bytenorm.infer.pipeline import Pipeline
from bytenorm.network.live import as_graph
from bytenorm.network.model import Network
from bytenorm.network.reranker import Reranker
from bytenorm.recipe import Recipe, Text
from bytenorm.text.examples import Example
from bytenorm.text.tokens import Token, Tokenizer
from bytenorm.training.prepare import sentences
from bytenorm.training.run import Run
from bytenorm.training.sentences import Sentences, write_sentences
from bytenorm.training.synthetic import Synthetic


def weak(recipe: Recipe | str | Path, folder: str | Path) -> Path:
    """Run or resume the rounds in `folder`, and return the file of the last student's weights."""
    first = teacher = Run(recipe, folder)
    recipe, settings = first.recipe, first.recipe.weak
    first.require(first.reranker_path, "rerank")
    with first.stage("weak") as accelerator:
        for number in range(1, settings.rounds + 1):
            run = Run(recipe, folder, number)
            labels = run.weights / "labels.txt"
            with accelerator.main_process_first():
                if not labels.exists():
                    _label_comments(teacher, labels, accelerator.device)
            if not run.pretrained_path.exists():
                synthetic, examples = Synthetic(run), list(Sentences(labels, run.tokenizer))
                sample = sampler(examples, synthetic.mixed, synthetic.noiser, settings)
                student = Network.load(first.pretrained_path)
                run.train(student, sample, settings, accelerator, run.pretrained_path)
            train_folds(run, accelerator)
            train_reranker(run, accelerator)
            teacher = run
    return teacher.finetuned_path()


def comment_sources(recipe: Recipe) -> list[Text]:
    texts = [text for text in recipe.data.text if text.kind == "comments"]
    if recipe.weak.rounds and not texts:
        raise BytenormError('weak supervision needs text with kind = "comments" under data.text')
    return texts


def draw_sentences(
    texts: Sequence[Text], most: int, tokenizer: Tokenizer, random: Random
) -> list[list[Token]]:
    """As many from each text, if it has them."""
    return [
        tokens
        for text in texts
        for tokens in nsmallest(
            most // len(texts), sentences(text, tokenizer), key=lambda _: random.random()
        )
    ]


def _label_comments(run: Run, output: Path, device: torch.device) -> None:
    recipe = run.recipe
    reranker = as_graph(Reranker.load(run.reranker_path, run.contract))
    teacher = run.pipeline(Network.load(run.finetuned_path()).to(device), reranker=reranker)
    random = Random(f"{recipe.seed} {output.parent.name}")
    comments = draw_sentences(comment_sources(recipe), recipe.weak.sentences, run.tokenizer, random)
    random.shuffle(comments)
    output.parent.mkdir(exist_ok=True)
    write_sentences(output, label(teacher, comments, recipe.weak.confidence))


def label(teacher: Pipeline, texts: Sequence[list[Token]], least: float) -> Iterator[Example]:
    """Tokens that the teacher is less sure of than `least` get no label."""
    for batch in teacher.network.batches(texts):
        targets = Example.right([token for tokens in batch for token in tokens]).targets
        if verdict := teacher(batch):
            lattice = verdict.lattice
            rows: Iterable[int] = lattice.best(verdict.chances).tolist()
            # Backwards, so that a merge has the last word on the token that it swallows.
            for place, row in reversed(list(zip(lattice.places.tolist(), rows, strict=True))):
                sure = verdict.chances[row] >= least
                targets[place] = lattice.texts[row] if sure else None
                if lattice.covers[row] > 1:
                    targets[place + 1] = "" if sure else None
        first = 0
        for tokens in batch:
            yield Example(tokens, targets[first : (first := first + len(tokens))])
