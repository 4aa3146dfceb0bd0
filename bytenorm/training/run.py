"""A training run's folder: what each stage leaves there for the next."""

import json
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import asdict
from functools import cached_property
from pathlib import Path
from typing import Any, get_type_hints

from accelerate import Accelerator
from filelock import FileLock, Timeout

from bytenorm.corpora.align import is_rewrite, to_examples
from bytenorm.corpora.named import locate
from bytenorm.corpora.pairs import Pair, read_pairs
from bytenorm.errors import BytenormError
from bytenorm.model.folder import DICTIONARY, PATTERNS, RATES, RERANKER_WEIGHTS
from bytenorm.network.live import error_reduction, live
from bytenorm.network.loop import Judge, make_accelerator
from bytenorm.recipe import Recipe, build
from bytenorm.text.examples import Example
from bytenorm.text.tokens import Tokenizer

# Each stage, the sections of a recipe that it adds, and the files that show it has done some work.
_STAGES = {
    "prepare": (("data", "profile", "adapt"), ("text-*.txt", RATES)),
    "pretrain": (("seed", "noise", "network", "pretrain"), ("pretrained.[cs]*",)),
    "finetune": (("finetune",), ("finetuned.[cs]*", "fold-*")),
    "rerank": (("rerank",), (RERANKER_WEIGHTS, "*.npz")),
    "weak": (("weak",), ("round-*/*",)),
}
_LOCK = "run.lock"


class Run:
    """Each round of weak supervision trains the network again, in a folder of its own."""

    def __init__(self, recipe: Recipe | str | Path, folder: str | Path, round: int = 0) -> None:
        self.recipe = recipe if isinstance(recipe, Recipe) else Recipe.load(recipe)
        self.folder = Path(folder)
        self.tokenizer = Tokenizer(self.recipe.profile)
        self.rates_path = self.folder / RATES
        self.dictionary_path = self.folder / DICTIONARY
        self.patterns_path = self.folder / PATTERNS
        self.weights = self.folder / f"round-{round}" if round else self.folder
        self.pretrained_path = self.weights / "pretrained.safetensors"
        self.reranker_path = self.weights / RERANKER_WEIGHTS

    def finetuned_path(self, fold: int | None = None) -> Path:
        return self.weights / f"{'finetuned' if fold is None else f'fold-{fold}'}.safetensors"

    def text_path(self, number: int) -> Path:
        return self.folder / f"text-{number}.txt"

    def require(self, path: Path, stage: str) -> Path:
        if not path.exists():
            raise BytenormError(f"{path} is missing; run the {stage} stage in that folder first")
        return path

    @cached_property
    def pairs(self) -> tuple[list[Pair], list[Pair]]:
        """The labelled pairs that can be aligned, and those that can't."""
        pairs = read_pairs(self.recipe.data.train, self.recipe.data.columns)
        rewritten = list(map(is_rewrite, pairs))
        if 2 * sum(rewritten) > len(pairs):
            raise BytenormError(
                f"{self.recipe.data.train}: most pairs can't be aligned; check the columns and rows"
            )
        rows = list(zip(pairs, rewritten, strict=True))
        return [pair for pair, bad in rows if not bad], [pair for pair, bad in rows if bad]

    @cached_property
    def examples(self) -> list[Example]:
        return to_examples(self.pairs[0], self.tokenizer)

    @cached_property
    def judge(self) -> Judge | None:
        if not (dev := self.recipe.data.dev):
            return None
        examples = to_examples(read_pairs(dev, self.recipe.data.columns), self.tokenizer)
        return lambda network: error_reduction(live(network, self.recipe.profile), examples)

    @contextmanager
    def stage(self, name: str) -> Iterator[Accelerator]:
        """Hold the folder against other runs, and refuse work begun with other settings."""
        accelerator = make_accelerator(self.recipe.precision)
        with ExitStack() as stack:
            if accelerator.is_main_process:
                stack.enter_context(self._lock())
                for each in list(_STAGES)[: list(_STAGES).index(name) + 1]:
                    self._claim(each)
            accelerator.wait_for_everyone()
            yield accelerator
            accelerator.wait_for_everyone()

    def _lock(self) -> Any:
        others = [path for path in self.folder.glob("*") if path.name != _LOCK]
        if others and not any(".settings." in path.name for path in others):
            raise BytenormError(f"{self.folder} holds other files; choose a new folder")
        self.folder.mkdir(parents=True, exist_ok=True)
        try:
            return FileLock(self.folder / _LOCK).acquire(timeout=0)
        except Timeout:
            raise BytenormError(f"another run is at work in {self.folder}") from None

    def _claim(self, stage: str) -> None:
        sections, work = _STAGES[stage]
        plain, path = asdict(self.recipe), self.folder / f"{stage}.settings.json"
        pairs = zlib.crc32(locate(self.recipe.data.train).read_bytes())
        if not path.exists() or not any(any(self.folder.glob(files)) for files in work):
            settings = {"pairs": pairs, **{section: plain[section] for section in sections}}
            path.with_suffix(".partial").write_text(json.dumps(settings, indent=1), "ascii")
            path.with_suffix(".partial").replace(path)
            return
        for section, was in json.loads(path.read_bytes()).items():
            if section == "pairs":
                other = "labelled pairs" * (was != pairs)
            else:
                then = build(get_type_hints(Recipe)[section], was)
                other = f"[{section}] settings" * (then != getattr(self.recipe, section))
            if other:
                raise BytenormError(
                    f"{self.folder} holds a run with other {other}; "
                    "put them back to resume it, or choose another folder"
                )
