"""The tables in `cases/` are model-labelled. Anyone can add a line."""

import unicodedata
from pathlib import Path

import pytest


def lines(name):
    return (Path(__file__).with_name("cases") / name).read_text("utf-8").splitlines()


def changes(name, failures):
    """`typed<TAB>answer|answer`. A known failure must go on failing until it is moved."""

    def rows(name):
        return [(line.split("\t")[0], line.split("\t")[1].split("|")) for line in lines(name)]

    return rows(name) + [pytest.param(*case, marks=pytest.mark.xfail) for case in rows(failures)]


CASES = [(line, [line]) for line in lines("keep.txt")] + changes("change.tsv", "known-failures.tsv")
RESTORED = changes("restore.tsv", "known-restore-failures.tsv")


@pytest.mark.parametrize("form", ["NFC", "NFD"])
@pytest.mark.parametrize(("typed", "answers"), CASES, ids=range(len(CASES)))
def test_case(normalizer, typed, answers, form):
    assert normalizer(unicodedata.normalize(form, typed)) in answers


@pytest.mark.parametrize(("typed", "answers"), RESTORED, ids=range(len(RESTORED)))
def test_restored_case(normalizer, typed, answers):
    assert normalizer.restore_diacritics(typed) in answers


def test_only_the_default_takes_an_unsure_reading_of_a_bare_word(normalizer):
    text = "vo doi dam"
    [(_, edits)] = normalizer.stream([text], only_diacritics=True)
    assert min(edit.confidence for edit in edits) < normalizer.min_confidence
    strict = normalizer.with_options(min_confidence=normalizer.min_confidence)
    [(_, sure)] = strict.stream([text], only_diacritics=True)
    assert sure == [edit for edit in edits if edit.confidence >= normalizer.min_confidence]
