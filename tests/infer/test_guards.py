"""The hard promises hold whatever the model thinks."""

from dataclasses import replace

import numpy as np
import pytest

from bytenorm.infer.decide import decide
from bytenorm.text.tokens import Tokenizer


def verdict_for(normalizer, text, word, chance):
    """As if the reranker gave that word this probability, and the rest to the token itself."""
    verdict = normalizer.pipeline([Tokenizer().tokens(text)], doubt_all=True)
    lattice, row = verdict.lattice, verdict.lattice.texts.index(word)
    chances = np.zeros(len(lattice.texts), np.float32)
    chances[lattice.starts] = 1
    chances[[row, lattice.starts[lattice.owners[row]]]] = chance, 1 - chance
    return replace(verdict, chances=chances)


def candidates(normalizer, text):
    return normalizer.pipeline([Tokenizer().tokens(text)], doubt_all=True).lattice.texts


@pytest.mark.parametrize(("chance", "written"), [(0.89, []), (0.91, ["đéo"])])
def test_an_obscenity_needs_more_confidence(normalizer, chance, written):
    verdict = verdict_for(normalizer, "đ biết", "đéo", chance)
    choices = decide(verdict, 0.0, best_readings=True, only_diacritics=False)
    assert [choice.text for choice in choices.values()] == written


def test_a_common_foreign_word_is_never_an_obscenity(normalizer):
    assert "lồn" not in candidates(normalizer, "vui quá lol")


@pytest.mark.parametrize(
    "text", ["dạ m gửi cho t nhé", "t hỏi m chút được không ạ", "vâng, m với t đi"]
)
def test_rough_pronouns_are_not_offered_in_polite_talk(normalizer, text):
    assert {"mình", "tôi"} <= set(offered := candidates(normalizer, text))
    assert not {"mày", "tao"} & set(offered)


@pytest.mark.parametrize("text", ["m đi đâu", "buồn quá m ạ", "dạ nó gọi may tao"])
def test_they_are_offered_elsewhere_and_where_they_are_spelt_out(normalizer, text):
    assert "mày" in candidates(normalizer, text)


@pytest.mark.parametrize("word", ["lí", "kí", "kĩ", "tỉ", "lý", "rứa"])
def test_an_accepted_variant_has_no_candidates(normalizer, word):
    assert normalizer.guess(word) == []
