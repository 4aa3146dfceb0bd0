"""`format1/` was written by 0.1.0, from its `recipe.toml`. It must never be written again.

`run/` is that training, killed at step 55 of 60, and `golden.jsonl` is what `model/` then gave.
"""

import json
import shutil
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pytest

from bytenorm import BytenormError, Normalizer
from bytenorm.finetune.whole import train
from bytenorm.infer.evidence import EVIDENCE
from bytenorm.infer.pipeline import Pipeline
from bytenorm.model.folder import FORMAT
from bytenorm.network.checkpoints import Checkpoints
from bytenorm.text.tokens import Tokenizer

OLD = Path(__file__).with_name("format1")
GOLDEN = [json.loads(line) for line in (OLD / "golden.jsonl").read_text("utf-8").splitlines()]


def with_contract(tmp_path, **changes):
    """A copy of the old model in the present format, with parts of its contract changed."""
    folder = shutil.copytree(OLD / "model", tmp_path / "model")
    config = asdict(Normalizer(folder).config) | {"format": FORMAT}
    config["contract"] |= changes
    (folder / "config.json").write_text(json.dumps(config))
    return folder


def test_a_format_1_folder_gives_what_it_gave():
    normalizer = Normalizer(OLD / "model")
    for case in GOLDEN:
        edits = [
            [e.original, e.replacement, e.confidence] for e in normalizer.explain(case["text"])
        ]
        assert edits == [[*edit[:2], pytest.approx(edit[2], abs=0.002)] for edit in case["edits"]]
        assert normalizer.restore_diacritics(case["text"]) == case["restored"]
    assert normalizer.min_confidence == 0.4


def test_a_format_1_folder_is_a_base_to_adapt(tmp_path, cli):
    rows = (OLD / "train.csv").read_text("utf-8").replace("với", "về")
    (tmp_path / "ours.csv").write_text(rows, "utf-8")
    sizes = "steps=40 batch_tokens=256 replay=100 warmup=1 learning_rate=0.005"
    options = ["--base", OLD / "model", "-o", tmp_path / "new", "--set=finetune.merge=true"]
    options += [f"--set=adapt.{each}" for each in sizes.split()]
    assert cli("finetune", tmp_path / "ours.csv", *options)[0] == 0
    assert Normalizer(tmp_path / "new")("em ko đi học vs bạn") == "em không đi học về bạn"


def test_a_format_1_checkpoint_resumes_to_a_model(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(OLD, tmp_path / "old"))
    resumed, resume = [], Checkpoints.resume
    monkeypatch.setattr(
        Checkpoints, "resume", lambda self: resumed.append(resume(self)) or resumed[-1]
    )
    normalizer = Normalizer(train("recipe.toml", "run"))
    assert resumed[0] == 55
    assert normalizer("mn ko đi học vs bạn") == "mọi người không đi học với bạn"


def test_evidence_is_chosen_by_name_in_the_order_given(tmp_path):
    def columns(names):
        folder = with_contract(tmp_path / names[0], evidence=names)
        pipeline = Pipeline.load(folder, Normalizer(folder).config)
        return pipeline.case([Tokenizer().tokens("mn ko đi hoc")]).evidence

    every = columns(list(EVIDENCE))
    assert every.shape[1] == len(set(EVIDENCE)) == len(EVIDENCE)
    some = ["after.exists", "distance", "symbol"]
    assert np.array_equal(columns(some), every[:, [EVIDENCE.index(name) for name in some]])


@pytest.mark.parametrize("part", ["inputs", "heads", "doubts", "vetoes", "sources", "evidence"])
def test_an_unknown_name_is_a_one_line_error(tmp_path, part):
    with pytest.raises(BytenormError, match=r"^[^\n]*'telepathy'[^\n]*upgrade bytenorm$"):
        Normalizer(with_contract(tmp_path, **{part: ["telepathy"]}))


@pytest.mark.parametrize("change", [{"thresholds": {"telepathy": 1}}, {"telepathy": []}])
def test_so_is_an_unknown_threshold_or_part(tmp_path, change):
    with pytest.raises(BytenormError, match=r"'telepathy'.*upgrade bytenorm"):
        Normalizer(with_contract(tmp_path, **change))
