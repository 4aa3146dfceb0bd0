"""Reports as pictures."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from bytenorm.errors import BytenormError, needs_extra
from bytenorm.evaluation.metrics import Score
from bytenorm.evaluation.robustness import Robustness

_GROUP_WIDTH = 0.8
"""Of one data set's bars together, where the sets stand 1 apart."""


def check_plot(path: str | Path) -> None:
    """Before the work, not after it."""
    _figure()
    if Path(path).suffix.lower() not in (".png", ".svg", ".pdf"):
        raise BytenormError(f"{path}: a plot's name ends in .png, .svg or .pdf")


def _figure() -> Any:
    with needs_extra("plot"):
        from matplotlib.figure import Figure
    return Figure(figsize=(11, 3.8), dpi=90, layout="constrained")


def plot_robustness(report: Robustness, path: str | Path) -> None:
    figure = _figure()
    figure.set_figwidth(13)
    panels = [
        ("Real comments, diacritics removed", "words", {"": report.diacritics}),
        ("Kinds used in training", "words", report.trained),
        ("Kinds never used in training", "words", report.never_trained),
        ("Wrong encodings", "sentences", report.encodings),
    ]
    row = figure.subplots(1, len(panels), sharey=True)
    for axes, (title, unit, curves) in zip(row, panels, strict=True):
        for kind, curve in curves.items():
            axes.plot(list(curve), list(curve.values()), marker="o", markersize=4, label=kind)
        axes.set(title=title, xlabel=f"% of {unit}", xticks=list(curve))
        axes.grid(alpha=0.3)
        if len(curves) > 1:
            axes.legend(fontsize=8, ncols=2)
    figure.axes[0].set(ylabel="word-aligned ERR", ylim=(min(axes.get_ylim()[0], 0), 102))
    figure.savefig(path)


def plot_systems(scores: Mapping[str, Mapping[str, Score | None]], path: str | Path) -> None:
    """For each data set, a bar for each system, with its interval."""
    figure = _figure()
    axes = figure.subplots()
    systems = list(dict.fromkeys(system for row in scores.values() for system in row))
    width = _GROUP_WIDTH / len(systems)
    for number, system in enumerate(systems):
        offset = width * (number + 0.5) - _GROUP_WIDTH / 2
        bars = [(at, s) for at, row in enumerate(scores.values()) if (s := row.get(system))]
        axes.bar(
            [at + offset for at, _ in bars],
            [score.value for _, score in bars],
            width,
            yerr=[
                [max(s.value - s.low, 0) for _, s in bars],
                [max(s.high - s.value, 0) for _, s in bars],
            ],
            label=system,
        )
    axes.set(xticks=range(len(scores)), xticklabels=list(scores), ylabel="word-aligned ERR")
    axes.legend()
    figure.savefig(path)
