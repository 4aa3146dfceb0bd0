"""Every setting of training, read from a TOML file."""

import tomllib
import types
from collections.abc import Mapping
from dataclasses import MISSING, asdict, dataclass, field, fields, is_dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import Any, Literal, get_args, get_origin, get_type_hints

from bytenorm.corpora.pairs import COLUMNS
from bytenorm.corpora.texts import WORDFREQ
from bytenorm.errors import BytenormError
from bytenorm.io.lines import read_lines
from bytenorm.model.contract import Thresholds
from bytenorm.model.inputs import PACKERS
from bytenorm.noise.noiser import NoiseSettings
from bytenorm.text.profile import Profile


@dataclass(frozen=True)
class Text:
    """Unlabelled text, one sentence, paragraph or comment a row; or a list of words."""

    path: str
    """A file or folder, `hub:NAME` for a Hugging Face data set, or `wordfreq:LANGUAGE`."""
    kind: Literal["formal", "colloquial", "comments", "foreign", "words", "places"] = "formal"
    """`colloquial` is spelt right; `comments` are not; `foreign` must be left alone.

    `places` is a table of wards, with their districts and provinces, to make addresses from.
    """
    share: float = 1.0
    """Its weight in the pretraining mix."""
    column: str = "text"
    subset: str | None = None
    limit: int | None = None
    """The most rows to read."""
    leave_out: int = 0
    """With 50, rows 50, 100 and so on take no part in training, and can be measured on."""

    @property
    def is_list(self) -> bool:
        return self.kind == "words" or self.path.startswith(WORDFREQ)


@dataclass(frozen=True)
class Data:
    train: str
    dev: str | None = None
    columns: tuple[str, ...] = COLUMNS
    text: tuple[Text, ...] = ()
    suggestions: str | None = None
    """Unchecked `spelling<TAB>standard` lines. Only those that the comments bear out are used."""
    patterns: str | None = None
    """More `pattern<TAB>replacement` lines, for the reranker to weigh."""
    more: tuple[str, ...] = ()
    """More labelled files to train on: pairs, or sentences with marks."""
    slips: tuple[str, ...] = ()
    """Labelled files on which the mix of misspellings is measured. No weight is trained on them."""
    senses: str | None = None
    """More rows for the inventory of senses."""


@dataclass(frozen=True)
class Architecture:
    backbone: Literal["compact", "byt5"] = "compact"
    checkpoint: str = "google/byt5-small"
    """ByT5 only: a hub name or a folder."""
    choice: int = 0
    """The size of the choice head's query; 0 for no such head, and so no dense pretraining."""
    buckets: int = 32_768
    """Rows in the tables of hashed spellings and candidates. The rest is the compact backbone's."""
    width: int = 192
    dilations: tuple[int, ...] = (1, 1, 2, 3)
    """One sentence layer each."""
    decoder_layers: int = 2
    pairs: int = 0
    """Rows in the table of hashed pairs of neighbouring words."""

    @property
    def inputs(self) -> tuple[str, ...]:
        return tuple(
            name for name in PACKERS[self.backbone].inputs if name != "pairs" or self.pairs
        )


@dataclass(frozen=True)
class Dense:
    """The share of each kind of sentence, in pretraining a choice head on Vietnamese."""

    natural: float = 0.32
    """Noise at the estimated rates."""
    bare: float = 0.24
    """Every mark is stripped."""
    rivals: float = 0.12
    """One word in seven is misspelt."""
    senses: float = 0.22
    """A window around a phrase of the inventory, abbreviated."""
    unknown: float = 0.05
    """The same for a phrase that the inventory lacks, so the abbreviation should stay."""
    stay: float = 0.05
    """A window around a letter, unit, brand or word that only looks like teen code."""


@dataclass(frozen=True)
class Schedule:
    steps: int = 1000
    batch_tokens: int = 4096
    """For each process and accumulation step."""
    accumulation: int = 1
    optimizer: Literal["muon", "adamw"] = "muon"
    learning_rate: float = 2e-3
    warmup: int = 50
    decay: float = 0.4
    """The share of the steps, at the end, over which the rate falls to nothing."""
    pair_rate: float = 2.0
    """Multiplies the rate for the table of pairs. At 0 the table is left as it is."""
    weight_decay: float = 0.05
    dropout: float = 0.0
    alpha: float = 1.0
    """The loss is alpha * (normalization + choice) + beta * detection."""
    beta: float = 1.0
    save_every: int = 200
    keep: Literal["last", "best"] = "last"
    """Which checkpoints make the result. `best` is by dev ERR, and `last` if there is no dev."""
    average: int = 1
    """How many of them are averaged."""

    def __post_init__(self) -> None:
        for name in ("batch_tokens", "accumulation", "save_every", "average"):
            if getattr(self, name) < 1:
                raise _SettingError(f"{name} must be at least 1")


@dataclass(frozen=True)
class Pretraining(Schedule):
    start: str | None = None
    """A model folder of the same shape, or "shipped", whose weights to go on from."""


@dataclass(frozen=True)
class Tuning(Schedule):
    pair_rate: float = 0.0
    steps: int = 300
    learning_rate: float = 5e-4
    decay: float = 0.9
    warmup: int = 10
    dropout: float = 0.1
    save_every: int = 50
    synthetic: float = 0.5
    """The share of each batch that is pretraining text, so that it isn't forgotten."""
    renoised: float = 0.3
    """The share of labelled sentences that get more noise."""


@dataclass(frozen=True)
class Finetuning(Tuning):
    keep: Literal["last", "best"] = "best"
    written: tuple[str, ...] = ()
    """Labelled files that were written to teach, so their words are not counted as people's."""
    folds: int = 4
    """The reranker learns from this many more networks, each of which has not seen one fold."""
    merge: bool = False
    """Export the mean of all these networks, which is steadier than any one of them."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.folds < 2:
            raise _SettingError("finetune.folds must be at least 2")


@dataclass(frozen=True)
class WeakSupervision(Tuning):
    rounds: int = 0
    sentences: int = 100_000
    """How many comments the teacher labels in each round."""
    confidence: float = 0.8
    """The student learns from no label less sure than this."""


@dataclass(frozen=True)
class Adaptation(Tuning):
    base: str | None = None
    """A model folder to go on from, or "shipped". With it, `finetune` is the only stage."""
    dictionary: str | None = None
    steps: int = 200
    batch_tokens: int = 2048
    synthetic: float = 0.8
    replay: int = 12_000
    """How many sentences the base model labels, to be learned again beside the new pairs."""


@dataclass(frozen=True)
class Reranking:
    synthetic_sentences: int = 30_000
    clean_sentences: int = 0
    """Sentences with no noise at all. With more of them, fewer right words are changed."""
    misspelt_sentences: int = 0
    """Sentences with one slip. With more of them, more real words are taken for others."""
    lessons: int = 0
    """Sentences with a rare sense, an unknown one, or a token that must stay."""
    synthetic_weight: float = 0.3
    """What a token of these kinds counts for, beside a labelled one."""
    written_weight: float = 0.5
    """The same for `finetune.written`."""
    epochs: int = 12
    width: int = 64
    ngrams: int = 3_600_000
    """The most n-grams to keep, at a little over 4 bytes each."""
    least_count: int = 3
    """How often an n-gram must occur in comments to be counted."""
    count_gold: bool = False
    """Count the standard side of the labelled pairs too, for want of colloquial text."""


@dataclass(frozen=True)
class Card:
    name: str = "bytenorm model"
    licence: str = "not stated"
    data: str = ""


@dataclass(frozen=True)
class Recipe:
    data: Data
    seed: int = 0
    precision: Literal["auto", "fp32", "bf16"] = "auto"
    """`auto` is bf16 where the hardware has it."""
    workers: int = 0
    """Processes that make batches beside each training process. They change no result."""
    profile: Profile = field(default_factory=Profile)
    noise: NoiseSettings = field(default_factory=NoiseSettings)
    network: Architecture = field(default_factory=Architecture)
    dense: Dense = field(default_factory=Dense)
    pretrain: Pretraining = field(default_factory=Pretraining)
    finetune: Finetuning = field(default_factory=Finetuning)
    rerank: Reranking = field(default_factory=Reranking)
    thresholds: Thresholds = field(default_factory=Thresholds)
    weak: WeakSupervision = field(default_factory=WeakSupervision)
    adapt: Adaptation = field(default_factory=Adaptation)
    card: Card = field(default_factory=Card)

    @classmethod
    def load(cls, path: str | Path) -> "Recipe":
        try:
            recipe: Recipe = build(cls, tomllib.loads("\n".join(read_lines(Path(path)))))
        except (tomllib.TOMLDecodeError, _SettingError) as error:
            raise BytenormError(f"{path}: {error}") from None
        return recipe

    def changed(self, settings: Mapping[str, object]) -> "Recipe":
        """
        >>> Recipe(Data("pairs.csv")).changed({"pretrain.steps": 5}).pretrain.steps
        5
        """
        plain = asdict(self)
        for name, value in settings.items():
            section, _, key = name.rpartition(".")
            if section and not isinstance(plain.get(section), dict):
                raise _SettingError(f"no section of settings is called {section}")
            (plain[section] if section else plain)[key] = value
        recipe: Recipe = build(Recipe, plain)
        return recipe


class _SettingError(BytenormError):
    pass


def build(kind: Any, value: Any, name: str = "") -> Any:
    """A value of a settings type from plain data. An unknown key or a wrong type is an error."""
    origin, arguments = get_origin(kind), get_args(kind)
    if origin is types.UnionType:
        return None if value is None else build(arguments[0], value, name)
    if isinstance(kind, type) and is_dataclass(kind) and isinstance(value, dict):
        hints, prefix = get_type_hints(kind), f"{name}." if name else ""
        for key in value.keys() - hints.keys():
            options = get_close_matches(key, hints, 1) or hints
            raise _SettingError(f"no setting is called {prefix}{key}; try {', '.join(options)}")
        for each in fields(kind):
            if each.name not in value and each.default is each.default_factory is MISSING:
                raise _SettingError(f"{prefix}{each.name} must be set")
        return kind(**{key: build(hints[key], item, prefix + key) for key, item in value.items()})
    if origin is tuple and isinstance(value, list | tuple):
        return tuple(build(arguments[0], item, name) for item in value)
    if origin is Literal and value in arguments:
        return value
    if type(value) is kind or (kind is float and type(value) is int):
        if isinstance(value, int | float) and value < 0:
            raise _SettingError(f"{name} can't be negative")
        return kind(value)
    wanted = " or ".join(map(repr, arguments)) if origin is Literal else f"a {kind.__name__}"
    raise _SettingError(f"{name} must be {wanted}, not {value!r}")
