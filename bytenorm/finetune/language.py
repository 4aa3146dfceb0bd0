"""A recipe for any language, learned from its labelled pairs alone."""

import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

import regex

from bytenorm.corpora.align import aligned_words
from bytenorm.corpora.pairs import read_pairs
from bytenorm.corpora.texts import WORDFREQ, has_words
from bytenorm.finetune.whole import train
from bytenorm.recipe import (
    Architecture,
    Data,
    Finetuning,
    Pretraining,
    Recipe,
    Reranking,
    Text,
)
from bytenorm.text.profile import Profile
from bytenorm.text.protected import PATTERNS
from bytenorm.training.run import Run

_ATTACHED = regex.compile(r".*\p{L}[,.!?…]+")


def language_recipe(data: Data) -> Recipe:
    """With no text or word list, the standard side of the pairs is all that it has."""
    words = [word for pair in read_pairs(data.train, data.columns) for word in aligned_words(pair)]
    return Recipe(
        data,
        profile=learn_profile(words),
        network=Architecture(width=96, dilations=(1, 1), buckets=16_384),
        pretrain=Pretraining(steps=200, batch_tokens=2048, learning_rate=6e-3, warmup=10),
        finetune=Finetuning(
            steps=max(120, len(words) // 450),
            batch_tokens=2048,
            learning_rate=3e-3,
            dropout=0.2,
            synthetic=0.15,
            folds=3,
        ),
        rerank=Reranking(synthetic_weight=0.0, least_count=1, count_gold=True),
    )


def train_set(code: str, pairs: Path, folder: Path, settings: Mapping[str, object]) -> Path:
    """Train, or go on training, for a MultiLexNorm set. "iden" is Indonesian mixed with English."""
    languages = [code[:2], code[2:]]
    lists = (Text(WORDFREQ + each, "words") for each in languages if each and has_words(each))
    recipe = language_recipe(Data(str(pairs), text=tuple(lists))).changed(settings)
    if (folder / "model").exists():
        with Run(recipe, folder).stage("weak"):  # which refuses one made with other settings
            return folder / "model"
    return train(recipe, folder)


def learn_profile(words: Sequence[tuple[str, str]]) -> Profile:
    """From (typed, standard) tokens: scripts, whether case is corrected, and what is protected."""
    changes = [(typed, standard) for typed, standard in words if typed != standard]
    recased = sum(typed.lower() == standard.lower() for typed, standard in changes)
    attached = [
        standard[-1:] == typed[-1] for typed, standard in changes if _ATTACHED.fullmatch(typed)
    ]
    protected = []
    for kind, pattern in PATTERNS.items():
        matches = regex.compile(pattern).fullmatch
        fates = [typed != standard for typed, standard in words if matches(typed)]
        protected += [kind] * (sum(fates) <= 0.02 * len(fates))
    return Profile(
        letters=_scripts("".join(typed for typed, _ in changes)),
        protected=tuple(protected),
        fold_case=recased <= 0.02 * len(changes),
        syllables=False,
        given="peel" if 2 * sum(attached) > len(attached) + 10 else "whole",
    )


def _scripts(text: str) -> str:
    r"""
    >>> _scripts("ab かな 漢字")
    '\\p{Han}\\p{Hiragana}\\p{Latin}'
    """
    names = Counter(unicodedata.name(c, "").split(" ")[0].title() for c in text if c.isalpha())
    scripts = []
    for name, count in names.items():
        script = rf"\p{{{'Han' if name == 'Cjk' else name}}}"
        try:
            regex.compile(script)
        except (
            regex.error
        ):  # "Fullwidth", "Modifier": a letter's name needn't start with its script
            continue
        scripts += [script] * (count > 0.001 * names.total())
    return "".join(sorted(scripts)) or r"\p{L}"
