"""Write a finished run as a model folder."""

import shutil
import tempfile
from pathlib import Path

from bytenorm.errors import BytenormError
from bytenorm.finetune.stage import final_network, sampler
from bytenorm.model import folder as files
from bytenorm.network.loop import Sampler
from bytenorm.network.reranker import Reranker
from bytenorm.recipe import Recipe
from bytenorm.training.run import Run
from bytenorm.training.synthetic import Synthetic
from bytenorm.training.tracing import calibration, export_network, export_reranker


def export(
    recipe: Recipe | str | Path, folder: str | Path, output: str | Path | None = None
) -> Path:
    """Write the run in `folder` to `output`, by default `folder/model`."""
    rounds = (run := Run(recipe, folder)).recipe.weak.rounds
    run = Run(run.recipe, folder, rounds)
    target = free_target(run, output)
    run.require(run.reranker_path, "weak" if rounds else "rerank")
    with run.stage("weak") as accelerator:
        if accelerator.is_main_process:
            synthetic = Synthetic(run)
            sample = sampler(run.examples, synthetic.sample, synthetic.noiser, run.recipe.finetune)
            write_model(run, sample, target)
    return target


def free_target(run: Run, output: str | Path | None) -> Path:
    target = Path(output or run.folder / "model")
    if target.exists() and (target.is_file() or any(target.iterdir())):
        raise BytenormError(f"{target} is already there; move it away, or choose another output")
    if run.folder.resolve().is_relative_to(target.resolve()):
        raise BytenormError("the run's folder can't be the model's, or inside it")
    return target


def write_model(run: Run, sample: Sampler, target: Path) -> None:
    """Whole or not at all. `sample` gives the text that sets the int8 scales."""
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        partial = Path(scratch, "model")
        partial.mkdir()
        _write(run, sample, partial)
        if target.exists():
            target.rmdir()  # it is empty, but Windows would not replace it
        partial.replace(target)


def _write(run: Run, sample: Sampler, model: Path) -> None:
    recipe = run.recipe
    network = final_network(run)
    network.save(model / files.WEIGHTS, small=True)
    export_network(network, calibration(sample), run.lexicon, model)
    reranker = Reranker.load(run.reranker_path, run.contract)
    reranker.save(model / files.RERANKER_WEIGHTS)
    export_reranker(reranker, model / files.RERANKER)
    for name in files.stores(run.contract):
        shutil.copyfile(run.folder / name, model / name)
    weights = sum(weight.numel() for weight in network.parameters())
    card = f"""# {recipe.card.name}

A bytenorm model. Load it with `bytenorm.Normalizer("path/to/this/folder")`.

- Network: the {network.shape.backbone} backbone, {weights:,} weights.
- Licence of the weights and counts: {recipe.card.licence}.

## Data

{recipe.card.data.strip() or "Not stated."}
"""
    (model / files.CARD).write_text(card, "utf-8")
    files.write_config(
        model, recipe.card.name, network.shape.backbone, recipe.profile, run.contract
    )
