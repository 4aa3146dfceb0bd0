import json

import pytest

from bytenorm import BytenormError, evaluate
from bytenorm.corpora.marked import Marked
from bytenorm.text.tokens import Tokenizer

ROWS = """source\tsample\tsentence
chat\tx\t[Ko→không] biết [t→tôi|tao] có đi [đc→được]
chat\tx\t[ib→=|inbox] mình, size m [xq→?]
shop\tx\t[hoa→hoà] tan [sp→sản phẩm]
"""


@pytest.fixture
def marked(tmp_path):
    (tmp_path / "marked.tsv").write_text(ROWS, "utf-8")
    return tmp_path / "marked.tsv"


def test_any_answer_is_right_and_what_is_unmarked_must_stay(marked, tmp_path):
    outputs = ["Không biết tao có đi đc", "inbox mình, size mày xong", "hòa tan số phận"]
    (tmp_path / "out.txt").write_text("\n".join(outputs), "utf-8")
    report = evaluate(marked, tmp_path / "out.txt")
    assert report.counts == {"chat": (4, 1, 3, 2), "shop": (2, 1, 2, 1), "all": (6, 2, 5, 3)}
    assert report.wrong_edits["chat"].value == 25 and report.needed_edits_made["all"].value == 60


def test_the_command_scores_the_model_by_source(marked, cli):
    status, output, _ = cli("evaluate", marked, "--json")
    assert status == 0 and json.loads(output)["counts"]["chat"]["needed"] == 3
    assert "of them wrong" in cli("evaluate", marked)[1]


def test_training_sees_every_answer():
    example = Marked.parse("[t→tôi|tao] [ib→=|inbox] [xq→?] nha [kh ông→không]").example(
        Tokenizer()
    )
    assert [example.answers(at) for at in range(6)] == [
        ("tôi", "tao"),
        ("ib", "inbox"),
        (),
        ("nha",),
        (),
        (),
    ]
    assert [example.needs_change(at) for at in range(4)] == [True, None, None, False]
    assert example.labelled() == [("t", "tôi"), ("nha", "nha")]


@pytest.mark.parametrize("sentence", ["[ko→không biết", "ko→không] biết", "[ko→] biết"])
def test_a_broken_mark_is_named_by_its_line(tmp_path, sentence):
    (tmp_path / "m.csv").write_text(f"sentence\nđẹp [giá tốt]\n{sentence}\n", "utf-8")
    with pytest.raises(BytenormError, match="line 3"):
        evaluate(tmp_path / "m.csv")
