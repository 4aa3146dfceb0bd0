import os
import socket
import subprocess
import sys
from pathlib import Path

import pytest
import torch
from safetensors.torch import load_file

from bytenorm import BytenormError
from bytenorm.network.checkpoints import Checkpoints
from bytenorm.network.loop import draw_batch
from bytenorm.network.model import Network
from bytenorm.pretrain.stage import pretrain
from bytenorm.recipe import Recipe, Schedule
from bytenorm.training.run import Run
from bytenorm.training.synthetic import Synthetic

ROOT = Path(__file__).parents[2]
SHORT = {
    "pretrain.steps": 6,
    "pretrain.save_every": 2,
    "pretrain.dropout": 0.1,
    "pretrain.average": 3,
}


def test_a_run_killed_while_saving_resumes_to_the_same_weights(recipe, tmp_path, monkeypatch):
    recipe = recipe.changed(SHORT)
    whole, save = load_file(pretrain(recipe, tmp_path / "whole")), torch.save

    def die(state, file):
        if state["step"] == 4:
            file.write(b"half a checkpoint")
            raise KeyboardInterrupt
        save(state, file)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(torch, "save", die)
        pretrain(recipe, tmp_path / "killed")
    assert torch.load(tmp_path / "killed/pretrained.checkpoint")["step"] == 2
    resumed = pretrain(recipe.changed({"workers": 1}), tmp_path / "killed")
    torch.testing.assert_close(load_file(resumed), whole, rtol=0, atol=0)


@pytest.mark.parametrize(
    ("keep", "average", "expected"),
    [("best", 1, 2), ("best", 2, 1.5), ("last", 2, 3.5), ("last", 1, 4)],
)
def test_the_result_is_the_mean_of_the_kept_checkpoints(tmp_path, keep, average, expected):
    network = torch.nn.Linear(1, 1, bias=False)
    checkpoints = Checkpoints(tmp_path / "a", network, [], Schedule(keep=keep, average=average))
    for step, score in enumerate([70, 80, 60, 50], 1):
        torch.nn.init.constant_(network.weight, step)
        checkpoints.save(step, score)
    checkpoints.settle()
    assert network.weight.item() == expected


def test_two_processes_match_one_even_where_one_has_nothing_to_normalize(toy, recipe, tmp_path):
    settings = {"pretrain.steps": 8, "pretrain.batch_tokens": 16, "noise.clean": 0.5}
    settings |= {"dense.natural": 5.0}
    settings |= {"pretrain.optimizer": "adamw", "pretrain.learning_rate": 1e-3}
    alone = load_file(
        pretrain(recipe.changed(settings | {"pretrain.accumulation": 4}), tmp_path / "one")
    )
    sample = Synthetic(Run(recipe.changed(settings), tmp_path / "one")).mixed
    batches = [
        draw_batch(sample, 16, f"0 pretrained {step} {share}")
        for step in range(8)
        for share in (2, 3)
    ]
    busy = [any(a != b for example in batch for a, b in example.labelled()) for batch in batches]
    assert any(first != second for first, second in zip(busy[::2], busy[1::2], strict=True))

    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [
        sys.executable,
        "-m",
        "accelerate.commands.launch",
        "--config_file",
        ROOT / "accelerate_config.yaml",
    ]
    command += [
        "--num_processes=2",
        "--mixed_precision=no",
        "--main_process_ip=127.0.0.1",
        f"--main_process_port={port}",
    ]
    command += ["-m", "bytenorm", "pretrain", toy / "recipe.toml", "--run", tmp_path / "two"]
    command += [f"--set={name}={value}" for name, value in settings.items()]
    on_cpus = {"ACCELERATE_USE_CPU": "true", "CUDA_VISIBLE_DEVICES": "", "GLOO_SOCKET_IFNAME": "lo"}
    subprocess.run(
        [*command, "--set=pretrain.accumulation=2"],
        env=os.environ | on_cpus,
        check=True,
        timeout=240,
    )
    torch.testing.assert_close(
        load_file(tmp_path / "two/pretrained.safetensors"), alone, rtol=0, atol=1e-4
    )
    assert len(list((tmp_path / "two/curves/pretrained").iterdir())) == 1


def test_pretraining_goes_on_from_a_model_of_the_same_shape(recipe, tmp_path):
    start = tmp_path / "model/network.safetensors"
    start.parent.mkdir()
    Network(recipe.network).save(start)
    recipe = recipe.changed({"pretrain.steps": 0, "pretrain.start": str(start.parent)})
    torch.testing.assert_close(load_file(pretrain(recipe, tmp_path / "run")), load_file(start))
    with pytest.raises(BytenormError, match="another shape"):
        pretrain(recipe.changed({"network.width": 32}), tmp_path / "other")


def test_a_folder_is_never_taken_from_another_run(recipe, tmp_path):
    recipe = recipe.changed({"pretrain.steps": 1})
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(BytenormError, match="holds other files"):
        pretrain(recipe, tmp_path)
    with (
        Run(recipe, tmp_path / "run").stage("pretrain"),
        pytest.raises(BytenormError, match="at work"),
    ):
        pretrain(recipe, tmp_path / "run")
    pretrain(recipe.changed({"seed": 1}), tmp_path / "run")  # nothing was done with the other seed
    with pytest.raises(BytenormError, match=r"other \[seed\] settings"):
        pretrain(recipe, tmp_path / "run")


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"pretrain.step": 1}, "try steps"),
        ({"pretrain.steps": "many"}, "must be"),
        ({"pretrain.save_every": 0}, "at least 1"),
        ({"x.y": 1}, "no section"),
    ],
)
def test_a_wrong_setting_is_an_error(recipe, settings, message):
    with pytest.raises(BytenormError, match=message):
        recipe.changed(settings)


@pytest.mark.parametrize("name", ["shipped", "compact", "byt5"])
def test_the_committed_recipes_load(name):
    recipe = Recipe.load(ROOT / f"configs/{name}.toml")
    assert name == "shipped" or all(
        text.path.startswith(("hub:", "wordfreq:")) for text in recipe.data.text
    )
