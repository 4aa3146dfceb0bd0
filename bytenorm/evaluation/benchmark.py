"""Leave-as-is, MFR, a trained model and other systems, over MultiLexNorm's sets."""

import json
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from statistics import mean

from bytenorm.corpora.named import locate, named_sets
from bytenorm.corpora.pairs import format_norm
from bytenorm.errors import BytenormError
from bytenorm.evaluation.layout import cell, table
from bytenorm.evaluation.metrics import Score, Sentences, count_all, paired_test, score
from bytenorm.evaluation.systems import Gold, most_frequent_replacement, read_output
from bytenorm.infer.normalizer import Normalizer

Trainer = Callable[[str, Path, Path], Path]
"""From a set's code, its training file and a folder to work in, to a model folder."""

AS_IS, MFR, OURS = "leave-as-is", "MFR", "bytenorm"
_SAMPLES = 1000
_SHOWN = ("precision", "recall", "f1", "integrity")


@dataclass(frozen=True)
class Row:
    scores: dict[str, Score | None]
    sentences_a_second: float | None
    p_against_mfr: float | None


@dataclass(frozen=True)
class Benchmark:
    rows: dict[str, dict[str, Row]]
    """By set, then by system."""
    held_out: list[str]
    """The sets that were scored on the last tenth of train."""

    def errs(self) -> dict[str, dict[str, Score | None]]:
        return {
            code: {
                name: row.scores["err_word_aligned"] for name, row in rows.items() if name != AS_IS
            }
            for code, rows in self.rows.items()
        }

    def to_json(self) -> str:
        return json.dumps(asdict(self), ensure_ascii=False, indent=1)

    def __str__(self) -> str:
        lines = [["set", "system", "ERR, word-aligned", *_SHOWN, "sentences/s", "p against MFR"]]
        for code, rows in self.rows.items():
            for name, row in rows.items():
                lines.append(
                    [
                        code + "*" * (code in self.held_out),
                        name,
                        cell(row.scores["err_word_aligned"]),
                        *(cell(row.scores[metric])[:6] for metric in _SHOWN),
                        f"{row.sentences_a_second:,.0f}" if row.sentences_a_second else "-",
                        f"{row.p_against_mfr:.3f}" if row.p_against_mfr else "-",
                    ]
                )
        errs = list(self.errs().values())
        means = [
            f"{name} {mean(each.value for each in found if each):.2f}"
            for name in errs[0]
            if all(found := [row.get(name) for row in errs])
        ]
        notes = [f"Mean ERR: {', '.join(means)}"]
        notes += ["* Scored on the last tenth of train, held out."] * bool(self.held_out)
        return "\n".join([table(lines), "", *notes])


def set_codes() -> list[str]:
    return list(
        dict.fromkeys(n.split("/")[1] for n in named_sets() if n.startswith("multilexnorm"))
    )


def benchmark(
    codes: Sequence[str],
    folder: Path,
    trainer: Trainer | None,
    others: Mapping[str, str] | None = None,
    *,
    hold_out: bool = False,
) -> Benchmark:
    """`others` gives each further system's output file, with {} for the set's code.

    With `hold_out`, every set is scored as those without a dev are, for choosing settings.
    """
    for code in set(codes) - set(set_codes()):
        raise BytenormError(f"no set is called {code!r}; try {', '.join(set_codes())}")
    sets = {code: _split(code, folder / code, hold_out) for code in codes or set_codes()}
    outputs: dict[str, dict[str, Sentences]] = {code: {} for code in sets}
    for name, pattern in (others or {}).items():
        paths = {code: Path(pattern.replace("{}", code)) for code in sets}
        if name in (AS_IS, MFR, OURS) or not any(map(Path.exists, paths.values())):
            raise BytenormError(f"{name}={pattern}: give a new name, and files that are there")
        for code in (code for code in sets if paths[code].exists()):
            outputs[code][name] = read_output(paths[code], Gold.read(sets[code][1]))
    rows = {code: _rows(code, *sets[code], folder / code, trainer, outputs[code]) for code in sets}
    return Benchmark(rows, [code for code in sets if sets[code][1].parent == folder / code])


def _split(code: str, folder: Path, hold_out: bool) -> tuple[Path, Path]:
    train, dev = (f"multilexnorm/{code}/{split}" for split in ("train", "dev"))
    folder.mkdir(parents=True, exist_ok=True)
    if dev in named_sets() and not hold_out:
        return locate(train), locate(dev)
    gold = Gold.read(train)
    sentences = list(map(format_norm, gold.source, gold.standard))
    cut, paths = len(sentences) * 9 // 10, (folder / "train.norm", folder / "held-out.norm")
    for path, part in zip(paths, (sentences[:cut], sentences[cut:]), strict=True):
        path.write_bytes("".join(part).encode())
    return paths


def _rows(
    code: str,
    train: Path,
    dev: Path,
    folder: Path,
    trainer: Trainer | None,
    others: dict[str, Sentences],
) -> dict[str, Row]:
    gold, speeds = Gold.read(dev), {}
    outputs = {AS_IS: gold.source, MFR: most_frequent_replacement(Gold.read(train), gold.source)}
    if trainer:
        normalizer = Normalizer(trainer(code, train, folder / "run"))
        start = time.perf_counter()
        outputs[OURS] = normalizer.normalize_tokens(gold.source)
        speeds[OURS] = len(gold.source) / (time.perf_counter() - start)
        predicted = "".join(map(format_norm, gold.source, outputs[OURS]))
        (folder / "predictions.norm").write_bytes(predicted.encode())
    counts = {
        name: count_all(gold.source, gold.standard, output)
        for name, output in (outputs | others).items()
    }
    return {
        name: Row(
            {metric: s for metric, s in score(each, _SAMPLES, 0).items() if "seen" not in metric},
            speeds.get(name),
            None if name == MFR else paired_test(each, counts[MFR], _SAMPLES, 0),
        )
        for name, each in counts.items()
    }
