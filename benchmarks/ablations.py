"""Dev ERR with one part of a finished run taken out, and the reranker trained again without it.

To keep this quick, every reranker here learns from the labelled sentences alone.
"""

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import torch

from benchmarks.accuracy import scores
from bytenorm import Normalizer
from bytenorm.finetune.cases import Cases, collect_cases
from bytenorm.finetune.rerank import fit
from bytenorm.finetune.stage import final_network, split
from bytenorm.infer.pipeline import Pipeline, load_lexicon
from bytenorm.lexicon.dictionary import Dictionary
from bytenorm.lexicon.ngrams import Ngrams
from bytenorm.model.inputs import ALPHABET
from bytenorm.network.live import as_graph, live
from bytenorm.network.model import Network
from bytenorm.training.run import Run

PARTS = ("nothing", "detection head", "byte decoder", "dictionary", "n-grams")


def pipeline(run: Run, fold: int | None, without: str, reranker: Any = None) -> Pipeline:
    weights = final_network(run) if fold is None else Network.load(run.finetuned_path(fold))
    network = live(weights, run.recipe.profile)
    seen, _ = split(run.examples, fold, run.recipe.finetune.folds)
    dictionary = Dictionary.count(seen, Dictionary.load(run.dictionary_path).mined)
    ngrams = Ngrams.load(run.folder / "ngrams.npz")
    encoder: Callable[..., Any] = network.encoder

    def undecided(*inputs: Any) -> Any:
        vectors, detection, states = encoder(*inputs)
        return vectors, 0 * detection - 2, states

    if without == "detection head":
        network.encoder = undecided
    elif without == "byte decoder":
        network.decoder = lambda *inputs: [np.zeros((len(inputs[-1]), ALPHABET), np.float32)]
    elif without == "dictionary":
        dictionary = Dictionary({})
    elif without == "n-grams":  # single words' frequencies stay
        table = np.zeros((1, 8), np.uint16), np.full((9, 2), 255, np.uint8)
        ngrams = Ngrams(ngrams.words, ngrams.unigrams, 0 * ngrams.unigrams[:, :2], *table)
    lexicon = load_lexicon(run.folder, run.recipe.profile, dictionary, ngrams)
    return Pipeline(network, lexicon, reranker)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("recipe")
    parser.add_argument("run", type=Path)
    parser.add_argument("--round", type=int, default=0, help="of weak supervision")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    args = parser.parse_args()
    run, normalizer = Run(args.recipe, args.run, args.round), Normalizer()
    folds = run.recipe.finetune.folds
    for without in args.only:
        cases: list[Cases] = []
        for fold in range(folds):
            unseen = split(run.examples, fold, folds)[1]
            cases += collect_cases(pipeline(run, fold, without), unseen, 1.0)
        torch.manual_seed(0)
        reranker = as_graph(fit(Cases.join(cases), run.recipe.rerank))
        systems = [normalizer.with_options(rerank=rerank) for rerank in (True, False)]
        for system in systems:
            system.pipeline = pipeline(run, None, without, reranker)
        errs = [scores(system)["err_word_aligned"] for system in systems]
        print(f"without {without}: ERR {errs[0]:.2f}, and {errs[1]:.2f} with no rerank", flush=True)


if __name__ == "__main__":
    main()
