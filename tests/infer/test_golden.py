"""The shipped model's edits and confidences on model-written sentences that it never trained on.

Any change to the evidence, its order or the thresholds shows here. After shipping a new model, run
this file as a script to write them again.
"""

import json
from pathlib import Path

import pytest

from bytenorm import Normalizer
from bytenorm.corpora.marked import read_marked
from bytenorm.finetune.comparison import BUILT_IN

GOLDEN = Path(__file__).with_name("cases") / "golden.jsonl"
TOLERANCE = 0.01  # processors round int8 products differently
MOST_DIFFERING = 0.02


def edits(normalizer):
    texts = [sentence.text for sentence in read_marked(BUILT_IN)]
    return [
        [[e.start, e.replacement, e.confidence] for e in each] for each in normalizer.explain(texts)
    ]


def test_the_shipped_model_gives_its_golden_edits(normalizer):
    golden = [json.loads(line) for line in GOLDEN.read_text("utf-8").splitlines()]
    differing = [
        (mine, theirs)
        for mine, theirs in zip(edits(normalizer), golden, strict=True)
        if mine != [[*edit[:2], pytest.approx(edit[2], abs=TOLERANCE)] for edit in theirs]
    ]
    assert len(differing) <= MOST_DIFFERING * len(golden), differing


if __name__ == "__main__":
    lines = (json.dumps(each, ensure_ascii=False) + "\n" for each in edits(Normalizer()))
    GOLDEN.write_text("".join(lines), "utf-8", newline="\n")
