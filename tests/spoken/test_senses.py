"""An acronym with several senses is chosen in context, or spelled."""

from types import SimpleNamespace

import numpy as np
import pytest

from bytenorm import Normalizer
from bytenorm.lexicon.senses import Inventory, Sense
from bytenorm.spoken.speaker import Speaker
from bytenorm.text.edits import Edit

PHRASES = ["gia đình", "giao dịch", "giáo dục"]
INVENTORY = Inventory(Sense("gd", phrase, "general", True) for phrase in PHRASES)


class Pairs:
    """Stands in for the n-grams: a word is likely after the one listed with it, and else rare."""

    def __init__(self, likelihoods):
        self.words, self.likelihoods = [], likelihoods

    def id(self, word):
        self.words.append(word.lower())
        return len(self.words) - 1

    def score(self, first, second, third):
        pairs = [f"{self.words[a]} {self.words[b]}" for a, b in zip(second, third, strict=True)]
        return np.array([[self.likelihoods.get(pair, -10.0)] * 2 for pair in pairs]), None


@pytest.fixture
def speaker(monkeypatch):
    """Makes one whose normalizer writes these words for GD, if any."""
    monkeypatch.setattr("bytenorm.spoken.senses._inventory", lambda: INVENTORY)

    def make(words=None, source="dictionary", **options):
        def explain(texts):
            starts = [text.index("GD") for text in texts]
            edits = [Edit(at, at + 2, "GD", words, "abbreviation", 1.0, source) for at in starts]
            return [[edit] if words else [] for edit in edits]

        normalizer = Normalizer(**options)
        ngrams = Pairs({"ngành giáo": -1.0, "cả gia": -8.0})
        normalizer.pipeline = SimpleNamespace(lexicon=SimpleNamespace(ngrams=ngrams))
        normalizer.explain = explain
        return Speaker(normalizer=normalizer)

    return make


def test_a_sense_that_is_sure_is_said_and_the_others_are_listed(speaker):
    [edit] = speaker("gia đình").explain("ngành GD")
    assert (edit.replacement, edit.source) == ("giáo dục", "context")
    assert edit.confidence > 0.98
    assert {words for words, _ in edit.alternatives} == {"gia đình", "giao dịch", "gờ dê"}


def test_an_unsure_one_is_spelled_unless_the_normalizer_agrees(speaker):
    assert speaker()("cả GD") == speaker("giao dịch")("cả GD") == "cả gờ dê"
    assert speaker("gia đình")("cả GD") == "cả gia đình"


def test_a_cue_comes_before_the_normalizer(speaker):
    assert speaker("gia đình")("mã GD") == "mã giao dịch"


def test_what_the_user_asked_for_comes_first(speaker):
    assert speaker("giám đốc", source="user")(["ngành GD", "mã GD"]) == [
        "ngành giám đốc",
        "mã giám đốc",
    ]
    assert speaker(keep=["GD"])("ngành GD") == "ngành gờ dê"


def test_shouted_text_is_left_to_the_normalizer(speaker):
    assert speaker("GIA ĐÌNH")("NGÀNH GD") == "NGÀNH GIA ĐÌNH"
