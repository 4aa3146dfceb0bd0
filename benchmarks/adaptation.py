"""Adapt the shipped model to a field with ten senses that it lacks, and see what that costs.

The pairs and test sentences in `farming/` are model-written chat between shrimp farmers.
"""

import argparse
import tempfile
from pathlib import Path

from benchmarks.accuracy import describe, scores, wild_tally
from benchmarks.speed import run
from bytenorm import Normalizer
from bytenorm.corpora.marked import read_marked

FARMING = Path(__file__).with_name("farming")
_SPELLINGS = frozenset("tg đk ct đt pt tn tl tt gt kđ".split())


def senses_right(normalizer: Normalizer, source: str) -> str:
    """Of the ten spellings, in the sentences that mean their "new" or their "old" senses."""
    right = []
    for sentence in read_marked(FARMING / "test.tsv"):
        made = {edit.start: edit.replacement.lower() for edit in normalizer.explain(sentence.text)}
        for mark in sentence.marks if sentence.source == source else ():
            if sentence.text[mark.start : mark.end].lower() in _SPELLINGS:
                right.append(made.get(mark.start) in mark.answers)
    return f"{source} senses {sum(right)} of {len(right)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--base", help="a model folder (default: the shipped one)")
    args, settings = parser.parse_known_args()
    with tempfile.TemporaryDirectory() as folder:
        options = ["--base", args.base or "shipped", "-o", f"{folder}/model", *settings]
        seconds, _ = run("-m", "bytenorm", "finetune", FARMING / "pairs.csv", *options)
        print(f"150 pairs took {seconds:.0f} s")
        for name, path in (("before", args.base), ("after", f"{folder}/model")):
            model = Normalizer(path)
            print(f"{name}: {senses_right(model, 'new')}, {senses_right(model, 'old')}")
            print(f"    {describe(wild_tally(model))}; ERR {scores(model)['err_word_aligned']:.2f}")


if __name__ == "__main__":
    main()
