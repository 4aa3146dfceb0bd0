import pytest

from bytenorm import Llm, lookup
from bytenorm.glossary import lookup as looking
from bytenorm.lexicon.senses import Inventory, Sense


def test_a_spelling_gives_its_senses_with_their_shares_and_notes():
    meanings = lookup("PV").meanings
    assert {"phục vụ", "phỏng vấn"} <= {meaning.standard for meaning in meanings}
    assert sum(meaning.share for meaning in meanings) == pytest.approx(1, abs=0.03)
    first = lookup("ko").meanings[0]
    assert first.standard == "không" and "k" in first.other_spellings
    assert first.definition and first.gloss and "ko" in first.example and first.model_labelled


def test_a_standard_word_gives_its_spellings(cli):
    assert lookup("không").standard and "ko" in lookup("không").spellings
    assert "mn" in cli("lookup", "mọi", "người")[1]


def test_a_standard_word_has_its_own_definition_and_example():
    found = lookup("không")
    assert found.definition and "not" in found.gloss and found.model_labelled
    assert found.example == "hôm nay mình không đi làm"


@pytest.mark.parametrize("word", ["ntn", "ib", "cmt", "ok"])
def test_everyday_words_are_known_without_an_llm(word, llm_server):
    before = len(llm_server.asked)
    found = lookup(word, llm=Llm(llm_server.url))
    assert any(each.definition for each in (found, *found.meanings, *found.other_senses))
    assert len(llm_server.asked) == before


def test_the_inventory_gives_each_sense_once_with_its_field(monkeypatch):
    senses = [
        Sense("mn", "mầm non", "school", False),
        Sense("mn", "mn", "tech", True),
        Sense("mn", "mọi người", "general", True),
    ]
    monkeypatch.setattr(looking, "_inventory", lambda _: Inventory(senses))
    found = lookup("mn")
    listed = [(each.standard, each.field) for each in found.meanings + found.other_senses]
    assert listed[0] == ("mọi người", "general")
    assert listed.count(("mầm non", "school")) == listed.count(("mn", "tech")) == 1


def test_a_phrase_gives_the_inventorys_spellings():
    assert "ntn" in lookup("như thế nào").spellings


@pytest.mark.parametrize("word", ["ko", "k", "t", "dc"])
def test_slips_of_the_labelling_are_not_listed(word):
    meanings = lookup(word).meanings
    assert all(f"{each.share:.0%}" != "0%" and each.standard != "khôngo" for each in meanings)
    assert not lookup("khôngo").spellings


def test_a_guess_is_a_real_word_and_has_no_example(normalizer, monkeypatch):
    guesses = [("khôngo", 0.5), ("không", 0.4), ("khung", 0.001)]
    monkeypatch.setattr(normalizer, "guess", lambda _: guesses)
    [guess] = lookup("khqng", normalizer).meanings
    assert (guess.standard, guess.source, guess.example) == ("không", "guess", None)
    assert guess.definition


def test_an_unknown_word_gets_a_guess():
    first = lookup("nghieengs").meanings[0]
    assert first.source == "guess" and first.standard.startswith("nghi")


def test_the_300_commonest_entries_have_notes(normalizer):
    dictionary, commonest = normalizer.pipeline.lexicon.dictionary, []
    for senses in (dictionary.labelled, dictionary.mined):
        changes = {word: sum(each.values()) - each.get(word, 0) for word, each in senses.items()}
        for word in sorted(changes, key=changes.get, reverse=True)[:300]:
            commonest += [each for each in lookup(word).meanings if each.standard != word][:1]
    assert len(commonest) > 500
    assert not {meaning.standard for meaning in commonest if not meaning.definition}


def test_an_llm_is_sent_only_an_unknown_word_and_only_once(llm_server, cli):
    llm, before = Llm(llm_server.url), len(llm_server.asked)
    assert lookup("xqzt").meanings == () or lookup("xqzt").meanings[0].source == "guess"
    lookup("ko", llm=llm)
    for _ in range(2):
        first = lookup("xqzt", llm=llm).meanings[0]
        assert (first.standard, first.source) == ("xe đạp", "llm")
    [request] = llm_server.asked[before:]
    assert request["messages"][1:] == [{"role": "user", "content": "xqzt"}]
    assert cli("normalize", "mua xqzt")[1] == "mua xqzt\n"
    cli("dictionary", "accept", "xqzt")
    assert cli("normalize", "mua xqzt")[1] == "mua xe đạp\n"
