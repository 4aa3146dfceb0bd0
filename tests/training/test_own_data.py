import csv
from itertools import product
from random import Random

from bytenorm import Normalizer, evaluate
from bytenorm.finetune.language import learn_profile


def test_the_shipped_model_learns_a_house_style(toy, tmp_path, cli, caplog):
    with (toy / "train.csv").open(encoding="utf-8") as file:
        rows = list(csv.reader(file))[:80]
    styled = [(a, b.replace("không", "chẳng") if "ko" in a else b) for a, b in rows]
    with (pairs := tmp_path / "ours.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([*styled, ("mn ơi hàng đẹp quá nha", "sáu giờ xe buýt sẽ đến")])
    (tmp_path / "words.tsv").write_text("ktv\tkỹ thuật viên\n", "utf-8")
    options = [
        "--dictionary",
        tmp_path / "words.tsv",
        "--text",
        toy / "comments.txt",
        "-o",
        tmp_path / "model",
    ]
    sizes = [
        "--set=adapt.steps=60",
        "--set=adapt.batch_tokens=768",
        "--set=adapt.replay=600",
        "--set=adapt.warmup=2",
    ]
    status, _, report = cli("finetune", pairs, *options, *sizes, "--set=adapt.learning_rate=0.001")
    assert status == 0 and "your held-out pairs" in report and "ko: không → chẳng" in report
    assert "line 81: left out" in caplog.text
    adapted = Normalizer(tmp_path / "model")
    assert adapted("gọi ktv mà ko đc, chán quáaa") == "gọi kỹ thuật viên mà chẳng được, chán quá"
    assert "CC BY-NC-SA" in (tmp_path / "model/README.md").read_text("utf-8")


def test_the_profile_is_learned_from_the_pairs():
    profile = learn_profile([("@ann", "[mention]"), ("Да", "да"), ("#tag", "#tag"), ("u", "you")])
    assert "mention" not in profile.protected and "tag" in profile.protected
    assert not profile.fold_case and profile.letters == r"\p{Cyrillic}\p{Latin}"


def test_a_new_language_is_learned_in_one_command(tmp_path, cli):
    """An invented one, whose writers drop the hook of ž and a sentence's capital."""
    random = Random(0)
    words = ["".join(parts) for parts in product("bdklmnprst", "aeiou", ["ž", "l", "m"], "aeiou")]
    random.shuffle(words)

    def sentence(known):
        right = [random.choice(["Ja", "Ti"]), *random.choices(known, k=5), "ne znam"]
        typed = [right[0].lower(), *(word.replace("ž", "z") for word in right[1:-1]), "nz"]
        return "".join(f"{a}\t{b}\n" for a, b in zip(typed, right, strict=True)) + "\n"

    (tmp_path / "words.txt").write_text("\n".join(words), "utf-8")
    for name, known, count in (("train", words[:600], 200), ("dev", words[600:], 40)):
        (tmp_path / f"{name}.norm").write_text(
            "".join(sentence(known) for _ in range(count)), "utf-8"
        )
    sizes = "network.width=48 pretrain.steps=20 finetune.steps=20 finetune.folds=2 finetune.batch_tokens=512"
    options = [
        "--words",
        tmp_path / "words.txt",
        "-o",
        tmp_path / "model",
        *(f"--set={s}" for s in sizes.split()),
    ]
    assert cli("train", tmp_path / "train.norm", *options)[0] == 0
    cli(
        "normalize",
        tmp_path / "dev.norm",
        "-o",
        tmp_path / "out.norm",
        "--model",
        tmp_path / "model",
    )
    scores = evaluate(tmp_path / "dev.norm", tmp_path / "out.norm", samples=0).scores
    assert (
        scores["MFR"]["err_word_aligned"].value < 65
        and scores["output"]["err_word_aligned"].value > 95
    )
