"""Every stage, from pairs to a model folder that has learned."""

import numpy as np
import pytest
import torch
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator
from transformers import T5Config, T5ForConditionalGeneration

from bytenorm import Normalizer, evaluate
from bytenorm.finetune.whole import train
from bytenorm.network.live import live
from bytenorm.network.model import Network
from bytenorm.recipe import Architecture
from bytenorm.text.tokens import Tokenizer
from bytenorm.training import tracing


def err(dev, model, **options):
    report = evaluate(dev, Normalizer(model, **options), samples=0)
    return report.scores["bytenorm"]["err_word_aligned"].value


def assert_agrees_with_torch(model, weights, tolerance):
    normalizer, tokens = Normalizer(model), Tokenizer().tokens("sáng nay mn ko đi học vs bạn")
    results = []
    for network in (
        normalizer.pipeline.network,
        live(Network.load(weights), normalizer.config.profile),
    ):
        encoded = network.encode([tokens])
        [written] = network.decode(encoded, np.array([3]), ["ko"])
        results.append([*1 / (1 + np.exp(-encoded.detection)), written["không"]])
    assert results[0] == pytest.approx(results[1], abs=tolerance)


def test_compact_through_each_command_with_weak_supervision(toy, tmp_path, cli):
    (patterns := tmp_path / "patterns.tsv").write_text("sz(\\d+)\tcỡ \\1\n", "utf-8")
    settings = [
        "finetune.merge=true",
        "weak.rounds=1",
        "weak.steps=10",
        "weak.batch_tokens=512",
        f"data.patterns={patterns}",
    ]
    options = [
        toy / "recipe.toml",
        "--run",
        tmp_path / "run",
        *(f"--set={each}" for each in settings),
    ]
    assert "run the pretrain stage" in cli("finetune", *options)[2]
    for stage in ("pretrain", "finetune", "rerank", "weak", "export"):
        assert cli(stage, *options)[0] == 0
    model = tmp_path / "run/model"
    assert err(toy / "dev.csv", model) > 90 and err(toy / "dev.csv", model, rerank=False) > 80
    assert_agrees_with_torch(model, model / "network.safetensors", 0.1)
    heads = [
        Network.load(tmp_path / f"run/round-1/{name}.safetensors").detection.weight
        for name in ("finetuned", "fold-0", "fold-1")
    ]
    merged = Network.load(model / "network.safetensors").detection.weight
    assert torch.allclose(merged, sum(heads) / 3, atol=2e-4)
    assert "dc\x03được" in (tmp_path / "run/round-1/labels.txt").read_text("utf-8")
    assert "cỡ 39" in dict(Normalizer(model).guess("sz39"))
    curves = EventAccumulator(str(tmp_path / "run/curves/pretrained")).Reload()
    assert [event.step for event in curves.Scalars("dev/ERR")] == [20, 40, 60]
    assert "already there" in cli("train", *options)[2]


def test_a_byt5_from_a_folder_with_its_weights_beside_the_graphs(
    toy, recipe, tmp_path, monkeypatch
):
    torch.manual_seed(0)
    shape = {"d_model": 32, "d_ff": 64, "d_kv": 8, "num_heads": 4, "num_layers": 1}
    config = T5Config(
        vocab_size=384, **shape, feed_forward_proj="gated-gelu", tie_word_embeddings=False
    )
    t5 = T5ForConditionalGeneration(config)
    t5.lm_head = torch.nn.Linear(32, 384, bias=False)  # not tied, as in the real checkpoints
    t5.save_pretrained(tmp_path / "byt5")
    Network(Architecture("byt5", str(tmp_path / "byt5"))).save(saved := tmp_path / "saved")
    for name, weight in Network.load(saved).backbone.t5.state_dict().items():
        assert torch.equal(weight, t5.state_dict()[name]), name
    (network := Network.load(saved)).set_dropout(0.3)
    assert network.backbone.t5.encoder.block[0].layer[0].SelfAttention.dropout == 0.3
    monkeypatch.setattr(tracing, "_LARGEST_FILE", 10_000)
    byt5 = {"network.backbone": "byt5", "network.checkpoint": str(tmp_path / "byt5")}
    sizes = {"pretrain.steps": 120, "pretrain.batch_tokens": 192, "pretrain.save_every": 200}
    sizes |= {"finetune.steps": 40, "finetune.batch_tokens": 192, "finetune.dropout": 0}
    model = train(recipe.changed(byt5 | sizes), tmp_path / "run")
    assert (model / "encoder.weights").exists()
    assert err(toy / "dev.csv", model) > 90 and err(toy / "dev.csv", model, rerank=False) > 60
    assert_agrees_with_torch(model, tmp_path / "run/finetuned.safetensors", 1e-3)
