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
    choices = decide(verdict, normalizer.config.contract.thresholds, 0.0, only_diacritics=False)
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


@pytest.mark.parametrize("word", ["ta", "ba"])
def test_an_everyday_word_is_never_read_as_initials(normalizer, word):
    assert not [text for text in candidates(normalizer, word) if " " in text]


@pytest.mark.parametrize(
    ("chance", "asked", "made"), [(0.8, None, 1), (0.65, None, 0), (0.65, 0.6, 0), (0.65, 0.3, 1)]
)
def test_a_word_that_may_well_be_right_is_left_unless_the_caller_is_bold(
    normalizer, chance, asked, made
):
    verdict = verdict_for(normalizer, "đi sữa xe", "sửa", chance)
    assert (
        len(decide(verdict, normalizer.config.contract.thresholds, asked, only_diacritics=False))
        == made
    )
