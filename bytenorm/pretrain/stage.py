"""Pretrain a network on noised text."""

from pathlib import Path

import torch

from bytenorm.network.loop import train
from bytenorm.network.model import Network
from bytenorm.recipe import Recipe
from bytenorm.training.prepare import prepare
from bytenorm.training.run import Run
from bytenorm.training.synthetic import Synthetic


def pretrain(recipe: Recipe | str | Path, folder: str | Path) -> Path:
    """Run or resume the synthetic stage in `folder`, and return the file of its weights."""
    run = Run(recipe, folder)
    recipe, output = run.recipe, run.pretrained_path
    with run.stage("pretrain") as accelerator:
        if not output.exists():
            torch.manual_seed(recipe.seed)
            network = Network(recipe.network)
            with accelerator.main_process_first():
                prepare(run)
            sample = Synthetic(run).sample
            train(network, sample, recipe.pretrain, accelerator, output, recipe.seed, run.judge)
    return output
