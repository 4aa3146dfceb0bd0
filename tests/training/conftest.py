"""A toy corpus, made up here, that a tiny network can learn in seconds."""

import csv
from itertools import product
from random import Random

import pytest

from bytenorm.recipe import Recipe

TEEN = {"không": "ko", "được": "dc", "mọi người": "mn", "biết": "bít", "với": "vs", "rồi": "rùi"}
PARTS = [
    ["hôm nay", "ngày mai", "sáng nay", "tuần sau", "bây giờ"],
    ["tôi", "mọi người", "chị ấy", "em"],
    ["không", "được", "biết", "sẽ", "muốn"],
    ["đi học", "ăn cơm", "mua hàng", "về nhà", "đọc sách"],
    ["với bạn", "rồi", "nhé", "đâu"],
]
RECIPE = """
precision = "fp32"
[data]
train = "{0}/train.csv"
dev = "{0}/dev.csv"
text = [{{ path = "{0}/clean.txt" }}, {{ path = "{0}/comments.txt", kind = "comments" }}]
[network]
width = 48
dilations = [1]
buckets = 2048
choice = 16
pairs = 4096
[pretrain]
steps = 60
batch_tokens = 512
learning_rate = 0.015
warmup = 3
save_every = 20
[finetune]
steps = 15
batch_tokens = 512
learning_rate = 0.005
warmup = 1
folds = 2
[rerank]
synthetic_sentences = 100
epochs = 1
"""


@pytest.fixture(scope="session")
def toy(tmp_path_factory):
    folder, random = tmp_path_factory.mktemp("toy"), Random(0)
    sentences = random.sample(list(product(*PARTS)), 1100)

    def typed(parts):
        text = " ".join(parts)
        for standard, spelling in TEEN.items():
            text = text.replace(standard, spelling) if random.random() < 0.6 else text
        return text

    for name, rows in (("train", sentences[:200]), ("dev", sentences[200:260])):
        with (folder / f"{name}.csv").open("w", encoding="utf-8", newline="") as file:
            pairs = [(typed(parts), " ".join(parts)) for parts in rows]
            csv.writer(file).writerows([("original", "normalized"), *pairs])
    (folder / "clean.txt").write_text("\n".join(map(" ".join, sentences[260:800])), "utf-8")
    (folder / "comments.txt").write_text("\n".join(map(typed, sentences[800:])), "utf-8")
    (folder / "recipe.toml").write_text(RECIPE.format(folder.as_posix()), "utf-8")
    return folder


@pytest.fixture(scope="session")
def recipe(toy):
    return Recipe.load(toy / "recipe.toml")
