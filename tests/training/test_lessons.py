"""What dense pretraining is made of."""

from collections import Counter
from random import Random

import pytest
import torch

from bytenorm.corpora.places import Ward, addresses
from bytenorm.network.model import Network
from bytenorm.network.ragged import any_of_loss
from bytenorm.recipe import Text
from bytenorm.training.prepare import prepare
from bytenorm.training.run import Run
from bytenorm.training.synthetic import Synthetic

LINES = [
    "thị trường chứng khoán giảm sâu",
    "bé bị thiếu vitamin E nặng",
    "xe qua cửa khẩu lúc sáng",
]


@pytest.fixture(scope="module")
def drawn(recipe, tmp_path_factory):
    folder = tmp_path_factory.mktemp("lessons")
    (folder / "more.txt").write_text("\n".join(LINES * 20), "utf-8")
    texts = [vars(text) for text in (*recipe.data.text, Text(str(folder / "more.txt")))]
    run = Run(recipe.changed({"data.text": texts}), folder / "run")
    with run.stage("pretrain"):
        prepare(run)
    synthetic, random = Synthetic(run), Random(0)
    return [synthetic.mixed(random) for _ in range(3000)]


def test_a_sense_of_the_inventory_is_abbreviated_and_an_unknown_one_may_stay(drawn):
    answers = Counter(
        e.answers(at) for e in drawn for at, token in enumerate(e.tokens) if token.key == "ck"
    )
    assert answers[("chứng khoán",)] > 10
    unknown = {e.answers(at) for e in drawn for at in e.others}
    assert unknown and all(" " not in typed and " " in phrase for typed, phrase in unknown)


def test_a_letter_that_must_stay_is_put_in_lower_case(drawn):
    labels = [
        e.targets[at]
        for e in drawn
        for at, t in enumerate(e.tokens)
        if at and t.text == "e" and e.targets[at - 1] == "vitamin"
    ]
    assert len(labels) > 50 and set(labels) == {"e"}


def test_most_dense_sentences_carry_a_change(drawn):
    dense = [example for example in drawn if example.dense]
    assert len(dense) > 600
    assert sum(any(a != b for a, b in example.labelled()) for example in dense) > 0.6 * len(dense)


def test_any_right_answer_satisfies_the_loss():
    scores = torch.tensor([0.2, 0.3, 0.5, 0.9, 0.1]).log()
    loss = any_of_loss(scores, torch.tensor([0, 0, 0, 1, 1]), torch.tensor([1, 0, 1, 0, 1]), 2)
    assert (-loss).exp().tolist() == pytest.approx([0.7, 0.1])


def test_addresses_keep_their_order_and_a_numbered_ward_its_rank():
    made = list(addresses([Ward("Phường 5", "Thị xã Bến Sáng", "Tỉnh Gió Nam")], 40))
    assert len(set(made)) > 10
    assert all(0 <= each.lower().index("phường 5") < each.index("Bến Sáng") for each in made)


def test_every_weight_learns_in_bf16(drawn, normalizer, recipe):
    network = Network(recipe.network)
    batch = network.batch(drawn[:40], normalizer.pipeline.lexicon)
    with torch.autocast("cpu", torch.bfloat16):
        losses = network(batch)
    losses.sum().backward()
    assert (losses > 0).all()
    assert all(weight.grad.isfinite().all() for weight in network.parameters())
