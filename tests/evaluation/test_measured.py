"""On the public corpora. The floors are a little under the figures in the docs."""

import json

import pytest

from benchmarks import senses
from benchmarks.accuracy import scores
from bytenorm import evaluate
from bytenorm.evaluation.restoration import restoration
from bytenorm.evaluation.systems import Gold

MFR = {
    "de": 30.24,
    "en": 61.93,
    "hr": 36.36,
    "iden": 62.91,
    "nl": 29.83,
    "sl": 54.62,
    "sr": 44.23,
    "vi": 73.98,
}


def test_the_published_mfr_figures(data, cli, tmp_path):
    assert cli("benchmark", *MFR, "--baselines", "--run", tmp_path)[0] == 0
    rows = json.loads((tmp_path / "results.json").read_bytes())["rows"]
    assert {
        code: round(rows[code]["MFR"]["scores"]["err_word_aligned"]["value"], 2) for code in rows
    } == MFR
    found = evaluate("vilexnorm/dev", samples=0).scores
    assert round(found["MFR"]["err_edit_distance"].value, 2) == 73.64


def test_accuracy_on_dev(data, normalizer):
    report = evaluate("multilexnorm/vi/dev", normalizer, samples=0)
    assert report.scores["bytenorm"]["err_word_aligned"].value >= 83
    assert report.calibration_error <= 0.035
    assert scores(normalizer.with_options(min_confidence=0.4))["err_word_aligned"] >= 83.5


def test_few_edits_to_real_comments_are_wrong(data, normalizer):
    report = evaluate("wild/dev.tsv", normalizer, samples=0)
    assert report.wrong_edits["all"].value <= 3.5
    assert report.needed_edits_made["all"].value >= 91.4
    assert report.calibration_error <= 0.03


def test_real_typos_are_mended(data, normalizer):
    assert scores(normalizer, "typos/wikipedia.csv")["err_word_aligned"] >= 37.1


def test_senses_are_read_in_context(data, normalizer):
    found = senses.summary(senses.outcomes(normalizer, senses.inventory_senses()))
    assert found["right"] >= 75.5 and found["wrong"] <= 8.3


@pytest.mark.parametrize(
    ("name", "restored"), [("news", 98.5), ("wikipedia", 97), ("dialogue", 94.5)]
)
def test_right_text_is_left_alone_and_restored(data, normalizer, name, restored):
    path = data / f"heldout/{name}.txt"
    assert evaluate(path, normalizer, samples=0).scores["bytenorm"]["integrity"].value >= 99.8
    found = restoration(Gold.read(path), normalizer)
    assert found["restore"] >= restored and found["normalize"] >= found["restore"] - 0.5
