"""Both dev sets' scores with one part of a finished run taken out.

The reranker is trained again without it. To keep this quick, it learns from the labelled sentences
alone. The network is not trained again.
"""

import argparse
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import torch

from benchmarks.accuracy import describe, scores, wild_tally
from bytenorm import Normalizer
from bytenorm.finetune.cases import Cases, collect_cases
from bytenorm.finetune.rerank import fit
from bytenorm.finetune.stage import final_network, split
from bytenorm.infer.pipeline import Pipeline
from bytenorm.lexicon.dictionary import Dictionary
from bytenorm.lexicon.ngrams import ABSENT, FOREIGN, SLOTS, Ngrams
from bytenorm.lexicon.senses import Inventory
from bytenorm.model.graphs import Call
from bytenorm.model.inputs import ALPHABET
from bytenorm.network.live import as_graph, live
from bytenorm.network.model import Network
from bytenorm.training.run import Run

PARTS = (
    "nothing",
    "choice head",
    "inventory",
    "detection head",
    "byte decoder",
    "dictionary",
    "n-grams",
)
_UNDECIDED = -2.0  # a logit at which every word gets candidates


def pipeline(run: Run, fold: int | None, without: str, reranker: Call | None = None) -> Pipeline:
    weights = final_network(run) if fold is None else Network.load(run.finetuned_path(fold))
    network = live(weights, run.recipe.profile)
    seen, _ = split(run.examples, fold, run.recipe.finetune.folds)
    dictionary, ngrams = Dictionary.count(seen, run.lexicon.dictionary.mined), run.lexicon.ngrams
    encoder = network.graphs["encoder"]

    def undecided(*inputs: Any) -> Any:
        vectors, detection, states, _ = encoder(*inputs)
        return vectors, np.full_like(detection, _UNDECIDED), states

    if without == "detection head":
        network.graphs["encoder"] = undecided
    elif without == "choice head":
        network.graphs["choice"] = lambda _, owners, __: 2 * [np.zeros(len(owners), np.float32)]
    elif without == "byte decoder":
        network.graphs["decoder"] = lambda *inputs: [
            np.zeros((len(inputs[-1]), ALPHABET), np.float32)
        ]
    elif without == "dictionary":
        dictionary = Dictionary({})
    elif without == "n-grams":  # single words' frequencies stay
        table = np.zeros((1, SLOTS), np.uint16), np.full((SLOTS + 1, 2), ABSENT, np.uint8)
        ngrams = Ngrams(ngrams.words, ngrams.unigrams, 0 * ngrams.unigrams[:, :FOREIGN], *table)
    lexicon = run.lexicon_with(dictionary, ngrams)
    if without == "inventory":
        lexicon.senses = Inventory()
    return Pipeline(run.contract, network, lexicon, reranker)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("recipe")
    parser.add_argument("run", type=Path)
    parser.add_argument("--round", type=int, default=0, help="of weak supervision")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    args = parser.parse_args()
    run = Run(args.recipe, args.run, args.round)
    folds = run.recipe.finetune.folds
    for without in args.only:
        cases: list[Cases] = []
        for fold in range(folds):
            unseen = split(run.examples, fold, folds)[1]
            cases += collect_cases(pipeline(run, fold, without), unseen, 1.0)
        torch.manual_seed(0)
        reranker = fit(Cases.join(cases), run.contract, replace(run.recipe.rerank, epochs=12))
        system = Normalizer()
        system.pipeline = pipeline(run, None, without, as_graph(reranker))
        err = scores(system)["err_word_aligned"]
        print(f"without {without}: ERR {err:.2f}; {describe(wild_tally(system))}", flush=True)


if __name__ == "__main__":
    main()
