"""With random weights: train at ByT5-small's size, and export an encoder of over 2 GB."""

import tempfile
from pathlib import Path

from benchmarks.rivals import byt5_small
from benchmarks.speed import run
from bytenorm.model.graphs import ByteNetwork, Graph
from bytenorm.network.live import live
from bytenorm.network.model import Network
from bytenorm.recipe import Architecture
from bytenorm.text.examples import Example
from bytenorm.text.profile import Profile
from bytenorm.text.tokens import Tokenizer
from bytenorm.training.tracing import export_network

_STEPS = 12
_RECIPE = """
data.train = "vilexnorm/train"
network = {{ backbone = "byt5", checkpoint = "{}" }}
[pretrain]
steps = {}
batch_tokens = 128
optimizer = "adamw"
learning_rate = 1e-4
warmup = 2
"""


def train(folder: Path) -> None:
    byt5_small().save_pretrained(checkpoint := folder / "byt5")
    (recipe := folder / "recipe.toml").write_text(_RECIPE.format(checkpoint.as_posix(), _STEPS))
    seconds, peak = run("-m", "bytenorm", "pretrain", recipe, "--run", folder / "run")
    print(f"{_STEPS} steps, with loading and saving: {seconds:.0f} s, {peak:,.0f} MB")


def export(folder: Path) -> None:
    network = Network(Architecture("byt5"), byt5_small(layers=32).config.to_dict())
    sentences = list(map(Tokenizer().tokens, ["sáng nay mn ko đi học", "đc rồi nhé"]))
    export_network(network, list(map(Example.right, sentences)), None, folder)
    graphs = {"encoder": Graph(folder / "encoder.onnx", threads=0)}
    both = ByteNetwork("byt5", Profile(), network.shape.inputs, graphs), live(network, Profile())
    exported, original = (each.encode(sentences[:1]).vectors for each in both)
    size = (folder / "encoder.weights").stat().st_size / 2**30
    print(f"an encoder of {size:.2f} GiB is within {abs(exported - original).max():.0e} of torch")


if __name__ == "__main__":
    for part in (train, export):
        with tempfile.TemporaryDirectory() as scratch:
            part(Path(scratch))
