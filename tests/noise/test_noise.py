from random import Random

import pytest

from bytenorm.corpora.align import to_examples
from bytenorm.corpora.pairs import Pair
from bytenorm.model.folder import RATES, SHIPPED
from bytenorm.noise.characters import CharacterNoise, estimate_characters
from bytenorm.noise.noiser import Noiser
from bytenorm.noise.rates import Rates, estimate_rates
from bytenorm.text.edits import kind_of
from bytenorm.text.examples import Example
from bytenorm.text.tokens import Tokenizer

CLEAN = "Hôm nay mọi người không được đi chơi với tôi đâu nhé, xem https://a.vn/không 😂"


@pytest.fixture(scope="module")
def noiser():
    return Noiser(Rates.load(SHIPPED / RATES))


def test_rates_follow_the_pairs_and_survive_saving(tmp_path):
    pairs = [Pair("ko sao", "không sao")] * 6 + [Pair("không zui", "không vui")] * 2
    rates = estimate_rates(to_examples(pairs, Tokenizer()))
    assert rates.words["không"] == {"ko": 0.6} and "z" in rates.parts["onset"]["v"]
    rates.save(tmp_path / "noise.json")
    assert Rates.load(tmp_path / "noise.json") == rates


def test_noise_is_seeded_and_spares_what_is_protected(noiser):
    texts = [noiser.text(CLEAN, Random(seed)) for seed in range(50)]
    assert texts == [noiser.text(CLEAN, Random(seed)) for seed in range(50)]
    assert len(set(texts)) > 25 and all(text.endswith(" https://a.vn/không 😂") for text in texts)


def test_every_kind_occurs_and_the_labels_give_the_clean_text_back(noiser):
    clean, kinds = Example.right(Tokenizer().tokens(CLEAN)), set()
    for seed in range(1500):
        noisy = noiser.example(clean, Random(seed))
        assert " ".join(filter(None, noisy.targets)) == " ".join(filter(None, clean.targets))
        kinds |= {kind_of(a, b) if b else "split" for a, b in noisy.labelled() if a != b}
    assert kinds == set("abbreviation spelling stretch diacritics typing spacing split".split())


def test_character_edits_carry_over_to_new_words():
    pairs = {("goin", "going"), ("doin", "doing"), ("talkin", "talking"), ("king", "king")}
    noise = CharacterNoise(*estimate_characters(pairs))
    assert {noise("running", 1.0, Random(seed)) for seed in range(30)} == {"running", "runnin"}
