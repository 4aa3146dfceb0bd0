"""Accuracy on the public data, which is not in the repository.

Each floor is within half a point of the figure in docs/speak.md.
"""

from statistics import fmean

import pytest

from benchmarks import spoken as benchmark
from bytenorm.spoken.classifier import load_classifier
from bytenorm.spoken.packs import load_pack
from bytenorm.spoken.scoring import outcomes

CASE_FLOORS = {
    "vi/nemo": 0.975,
    "vi/sea-g2p": 0.97,
    "zh/nemo": 0.985,
    "zh/wetext": 0.99,
    "uz/haidar": 0.99,
    "uz/navai": 0.96,
}


@pytest.fixture
def spoken(data):
    return data / "spoken"


def held_out(spoken, language, *table):
    sentences = benchmark.held_out(spoken, language, *table)
    return list(outcomes(sentences, load_pack(language), load_classifier(language)))


def test_folding_evens_out_conventions_and_not_errors():
    fold = benchmark.fold
    assert fold("Một ngàn không trăm lẻ năm.", "vi") == fold("một nghìn linh năm", "vi")
    assert fold("âm ba phẩy không năm", "vi") != fold("ba phẩy không năm", "vi")
    assert fold("ba phẩy không năm", "vi") != fold("ba phẩy năm", "vi")
    assert fold("năm %", "vi") != fold("năm", "vi")
    assert fold("二零", "zh") != fold("二十", "zh")


def test_the_right_words_count_only_where_the_span_is():
    system = benchmark.load_system("bytenorm", "vi")
    span = benchmark.RealSpan("tám trên mười, hôm 8/10", 19, 23, "slash", 1, ["tám trên mười"])
    assert not benchmark.says_rightly(system, span)
    assert benchmark.says_rightly(system, span._replace(answers=["tám tháng mười"]))


@pytest.mark.parametrize("name", benchmark.CASE_FILES)
def test_each_case_file(spoken, name):
    results = benchmark.case_results(spoken, name, benchmark.load_system("bytenorm", name[:2]))
    assert fmean(right for counts, right, _ in results if counts) >= CASE_FLOORS[name]


def test_vietnamese_dates_are_told_from_other_pairs(spoken):
    assert fmean(benchmark.date_or_not(benchmark.short_pairs(held_out(spoken, "vi")))) >= 0.982


def test_real_vietnamese_spans(spoken):
    system = benchmark.load_system("bytenorm", "vi")
    spans = benchmark.real_spans(spoken)
    assert fmean(benchmark.says_rightly(system, span) for span in spans) >= 0.962


def test_mandarin_classes(spoken):
    assert fmean(each.right for each in held_out(spoken, "zh")) >= 0.94


@pytest.mark.parametrize(
    ("table", "floor"), [("uz-held-out-new.tsv", 0.956), ("uz-held-out.tsv", 0.95)]
)
def test_uzbek_readings(spoken, table, floor):
    assert fmean(each.right for each in held_out(spoken, "uz", table)) >= floor
