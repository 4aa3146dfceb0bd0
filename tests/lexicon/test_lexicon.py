from random import Random

import numpy as np
import pytest

from bytenorm import BytenormError
from bytenorm.lexicon.dictionary import Dictionary
from bytenorm.lexicon.patterns import Patterns
from bytenorm.training import counts
from bytenorm.training.corpus import Corpus
from bytenorm.training.counts import Counts
from bytenorm.training.kneser_ney import estimate_ngrams
from bytenorm.training.mining import mine_senses

SENTENCES = [Random(n).choices("abcdefgh", [9, 7, 5, 3, 2, 1, 1, 1], k=8) for n in range(600)]


def test_counting_in_chunks_gives_what_counting_at_once_does(monkeypatch):
    whole = Counts(SENTENCES)
    monkeypatch.setattr(counts, "_CHUNK", 7)
    assert Counts(SENTENCES).phrases(3, 1) == whole.phrases(3, 1)
    assert sum(whole.phrases(2, 1).values()) == 7 * len(SENTENCES)


def test_counts_past_their_limit_forget_the_rarest(monkeypatch):
    monkeypatch.setattr(counts, "_CHUNK", 200)
    bounded = Counts(SENTENCES, most=100)
    assert len(bounded.trigrams) <= 100
    assert bounded.phrases(3, 1)["a a a"] == Counts(SENTENCES).phrases(3, 1)["a a a"]


@pytest.mark.parametrize("budget", [200, 100_000])
def test_ngram_probabilities_add_up_to_one_however_pruned(budget):
    ngrams = estimate_ngrams([Counts(SENTENCES), Counts(SENTENCES[:99]), Counts()], {}, budget, 2)
    words = np.arange(len(ngrams.words))
    scores, _ = ngrams.score(0 * words + ngrams.id("a"), 0 * words + ngrams.id("b"), words)
    assert np.exp(scores).sum(axis=0) == pytest.approx(1, abs=0.15)


def test_a_sense_is_found_by_its_company():
    text = ["thái độ phục vụ kém", "vòng hai phỏng vấn khó"] * 60 + ["thái độ pv kém"] * 20
    text += [" ".join(words) for words in SENTENCES]
    mined, rates = mine_senses(Corpus.of(map(str.split, text)), Dictionary({}), ["pv"], {})
    assert mined == {"pv": {"phục vụ": 20}} and list(rates) == ["phục vụ"]


def test_a_users_patterns_propose_candidates(tmp_path):
    (tmp_path / "p.tsv").write_text("# ours\r\nsz(\\d+)\tcỡ \\1\r\n^z\tv\r\n", "utf-8-sig")
    patterns = Patterns.load(tmp_path / "p.tsv")
    assert patterns.whole("sz39") == ["cỡ 39"] and patterns.partial("zui") == ["vui"]


@pytest.mark.parametrize("line", ["no tab", "(\tx", "a\t\\2"])
def test_a_bad_pattern_is_named_by_its_line(tmp_path, line):
    (tmp_path / "p.tsv").write_text(f"a\tb\n{line}\n")
    with pytest.raises(BytenormError, match="line 2"):
        Patterns.load(tmp_path / "p.tsv")
