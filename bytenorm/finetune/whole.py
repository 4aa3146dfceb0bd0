"""Every stage, in order."""

from pathlib import Path

from bytenorm.finetune.adapt import adapt
from bytenorm.finetune.export import export, free_target
from bytenorm.finetune.rerank import rerank
from bytenorm.finetune.stage import finetune
from bytenorm.finetune.weak import comment_sources, weak
from bytenorm.pretrain.stage import pretrain
from bytenorm.recipe import Recipe
from bytenorm.training.run import Run


def train(
    recipe: Recipe | str | Path, folder: str | Path, output: str | Path | None = None
) -> Path:
    """Run or resume every stage in `folder`, and return the model folder."""
    run = Run(recipe, folder)
    if run.recipe.adapt.base:
        return adapt(run.recipe, folder, output)
    free_target(run, output)
    comment_sources(run.recipe)
    for stage in (pretrain, finetune, rerank, weak):
        stage(run.recipe, folder)
    return export(run.recipe, folder, output)
