"""Pretrain a network on noised text."""

from dataclasses import replace
from pathlib import Path

import torch

from bytenorm.errors import BytenormError
from bytenorm.model.folder import weights_of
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
            network = _first_network(recipe)
            with accelerator.main_process_first():
                prepare(run)
            run.train(network, Synthetic(run).mixed, recipe.pretrain, accelerator, output)
    return output


def _first_network(recipe: Recipe) -> Network:
    if not recipe.pretrain.start:
        return Network(recipe.network)
    network = Network.load(weights_of(recipe.pretrain.start))
    if network.shape != replace(recipe.network, checkpoint=""):
        raise BytenormError(
            f"{recipe.pretrain.start} has another shape than the recipe's [network]"
        )
    return network
