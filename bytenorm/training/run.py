"""A training run's folder: what each stage leaves there for the next."""

import json
import zlib
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import asdict, is_dataclass, replace
from functools import cached_property
from operator import attrgetter
from pathlib import Path
from typing import Any, NamedTuple

from accelerate import Accelerator
from filelock import FileLock, Timeout

from bytenorm.corpora.align import Known
from bytenorm.corpora.labelled import Labelled, read_labelled
from bytenorm.corpora.named import locate
from bytenorm.errors import BytenormError
from bytenorm.infer.candidates import SOURCES, Lexicon
from bytenorm.infer.evidence import EVIDENCE
from bytenorm.infer.pipeline import Pipeline
from bytenorm.infer.vietnamese import lexicon_for
from bytenorm.io.saving import write_text
from bytenorm.lexicon.dictionary import Dictionary
from bytenorm.lexicon.ngrams import Ngrams
from bytenorm.lexicon.senses import VIETNAMESE, Inventory
from bytenorm.model.contract import Contract
from bytenorm.model.folder import DICTIONARY, PATTERNS, RATES, RERANKER_WEIGHTS, SENSES, weights_of
from bytenorm.model.graphs import Call
from bytenorm.model.upgrades import format_1_contract
from bytenorm.network.live import error_reduction, live
from bytenorm.network.loop import Batches, Sampler, make_accelerator, train
from bytenorm.network.model import Network
from bytenorm.network.reranker import stored_contract
from bytenorm.recipe import Recipe, Schedule, Text, build
from bytenorm.text.examples import Example
from bytenorm.text.tokens import Tokenizer
from bytenorm.training.sentences import Sentences


class _Stage(NamedTuple):
    settings: tuple[str, ...]
    """What it adds to those of the stages before it."""
    work: tuple[str, ...]
    """The files which show that it has begun."""


_STAGES = {
    "prepare": _Stage(("data", "profile", "adapt"), ("text-*.txt", RATES)),
    "count": _Stage(("rerank.ngrams", "rerank.least_count", "rerank.count_gold"), ("*.npz",)),
    "pretrain": _Stage(("seed", "noise", "network", "dense", "pretrain"), ("pretrained.[cs]*",)),
    "finetune": _Stage(("finetune",), ("finetuned.[cs]*", "fold-*")),
    "rerank": _Stage(("rerank",), (RERANKER_WEIGHTS,)),
    "weak": _Stage(("weak",), ("round-*/*",)),
}
_LOCK = "run.lock"


class Run:
    """Each round of weak supervision trains the network again, in a folder of its own."""

    def __init__(self, recipe: Recipe | str | Path, folder: str | Path, round: int = 0) -> None:
        self.recipe = recipe if isinstance(recipe, Recipe) else Recipe.load(recipe)
        self.folder, self._round = Path(folder), round
        self.tokenizer = Tokenizer(self.recipe.profile)
        self.rates_path = self.folder / RATES
        self.dictionary_path = self.folder / DICTIONARY
        self.patterns_path = self.folder / PATTERNS
        self.senses_path = self.folder / SENSES
        self.concordance_path = self.folder / "concordance.npz"
        self.texts = self.recipe.data.text or (Text(self.recipe.data.train),)
        self.is_dense = bool(self.recipe.network.choice) and self.recipe.profile.is_vietnamese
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

    def prepared_texts(self) -> list[Sentences]:
        return [Sentences(self.text_path(n), self.tokenizer) for n in range(len(self.texts))]

    def read(self, source: str) -> Labelled:
        return read_labelled(source, self.recipe.data.columns, self.tokenizer, self._known)

    @cached_property
    def _known(self) -> Known:
        """What helps to align pairs: the inventory, and the dictionary of a model being adapted."""
        known: dict[str, set[str]] = defaultdict(set)
        for sense in Inventory.load(VIETNAMESE) if self.recipe.profile.is_vietnamese else ():
            known[sense.spelling].add(sense.phrase)
        if base := self.recipe.adapt.base:
            counted = Dictionary.load(weights_of(base).with_name(DICTIONARY)).labelled
            for spelling, senses in counted.items():  # one label alone may be a misalignment
                known[spelling] |= {phrase for phrase, count in senses.items() if count > 1}
        return dict(known)

    @cached_property
    def labelled(self) -> list[Labelled]:
        return list(map(self.read, [self.recipe.data.train, *self.recipe.data.more]))

    @cached_property
    def examples(self) -> list[Example]:
        return [example for each in self.labelled for example in each.examples]

    @cached_property
    def written(self) -> list[Example]:
        sources = self.recipe.finetune.written
        return [example for source in sources for example in self.read(source).examples]

    @cached_property
    def dev(self) -> list[Example]:
        return self.read(self.recipe.data.dev).examples if self.recipe.data.dev else []

    @cached_property
    def contract(self) -> Contract:
        """That of the run's reranker if it has one, and otherwise all that the code offers."""
        shape, thresholds = self.recipe.network, self.recipe.thresholds
        vietnamese = self.recipe.profile.is_vietnamese
        if self.reranker_path.exists():
            stored = stored_contract(self.reranker_path) or format_1_contract(
                shape.backbone, vietnamese
            )
            if self.recipe.adapt.base:
                return stored
            # The reranker has not learned from these two, so the recipe may still change them.
            least, as_typed = thresholds.min_confidence, thresholds.as_typed
            chosen = replace(stored.thresholds, min_confidence=least, as_typed=as_typed)
            return replace(stored, thresholds=chosen)
        # A run that was prepared before there was an inventory goes on without one.
        lacking = set() if self.senses_path.exists() else {"senses"}
        real_words = "misfit" if shape.choice else "ngrams"
        return Contract(
            inputs=shape.inputs,
            heads=("detection", "decoder", "choice") if shape.choice else ("detection", "decoder"),
            doubts=("detection", real_words) if vietnamese else ("detection",),
            vetoes=("series",) if vietnamese else (),
            sources=tuple(source for source in SOURCES if source not in lacking),
            evidence=EVIDENCE,
            thresholds=thresholds,
        )

    @cached_property
    def lexicon(self) -> Lexicon:
        return self.lexicon_with(None, None)

    def lexicon_with(self, dictionary: Dictionary | None, ngrams: Ngrams | None) -> Lexicon:
        profile = self.recipe.profile
        return lexicon_for(profile)(self.folder, profile, self.contract.sources, dictionary, ngrams)

    def pipeline(
        self, network: Network, lexicon: Lexicon | None = None, reranker: Call | None = None
    ) -> Pipeline:
        graphs = live(network, self.recipe.profile)
        return Pipeline(self.contract, graphs, lexicon or self.lexicon, reranker)

    def train(
        self,
        network: Network,
        sample: Sampler,
        schedule: Schedule,
        accelerator: Accelerator,
        output: Path,
    ) -> None:
        """With this run's candidates, and judged on its dev set."""

        def judge(network: Network) -> float:
            return error_reduction(self.pipeline(network), self.dev)

        batches = Batches(network, sample, self.lexicon, self.recipe.workers)
        seed = self.recipe.seed + self._round
        train(network, batches, schedule, accelerator, output, seed, judge if self.dev else None)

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
        names, work = _STAGES[stage]
        path, data = self.folder / f"{stage}.settings.json", self.recipe.data
        now = {name: attrgetter(name)(self.recipe) for name in names}
        pairs = zlib.crc32(b"".join(locate(each).read_bytes() for each in (data.train, *data.more)))
        if not path.exists() or not any(any(self.folder.glob(files)) for files in work):
            write_text(path, json.dumps({"pairs": pairs, **now}, indent=1, default=asdict))
            return
        for name, was in json.loads(path.read_bytes()).items():
            if name == "pairs":
                same, what = was == pairs, "labelled pairs"
            else:
                then = build(type(now[name]), was) if is_dataclass(now[name]) else was
                same, what = then == now[name], f"[{name}] settings"
            if not same:
                raise BytenormError(
                    f"{self.folder} holds a run with other {what}; "
                    "put them back to resume it, or choose another folder"
                )
