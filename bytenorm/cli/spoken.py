"""`train-spoken` and `evaluate-spoken`."""

from __future__ import annotations

import argparse
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bytenorm.cli.options import add_command, words
from bytenorm.errors import BytenormError, needs_extra
from bytenorm.spoken.packs import LANGUAGES, load_pack

if TYPE_CHECKING:
    from bytenorm.spoken.labelled import Labelled


def add_commands(commands: Any) -> None:
    train = add_command(
        commands, "train-spoken", _train, "train the classifier that chooses how a span is read"
    )
    train.add_argument("--kind", choices=["attention", "maxent"], default="maxent")
    train.add_argument("--output", type=Path, required=True, metavar="FILE")
    train.add_argument("--overwrite", action="store_true")
    train.add_argument("--seed", type=int, default=0)
    train.add_argument(
        "--unlabelled",
        type=Path,
        action="append",
        default=[],
        metavar="FILE",
        help="plain text, to label by cues",
    )
    train.add_argument(
        "--limit",
        type=int,
        metavar="N",
        help="label at most N spans of each kind and reading in each unlabelled file",
    )
    train.add_argument(
        "--places",
        type=Path,
        metavar="FILE",
        help="a table of ward, district and province, to make up Vietnamese addresses from",
    )
    score = add_command(
        commands, "evaluate-spoken", _evaluate, "score the readings chosen for labelled spans"
    )
    which = score.add_mutually_exclusive_group()
    which.add_argument("--classifier", type=Path, metavar="FILE", help="default: the shipped one")
    which.add_argument("--rules-only", action="store_true", help="use no classifier")
    for parser, how_many in ((train, "*"), (score, "+")):
        parser.add_argument(
            "data", type=Path, nargs=how_many, help=".bio, .jsonl, or lines like: thắng [2-1|score]"
        )
        parser.add_argument("--language", choices=LANGUAGES, default="vi")
        parser.add_argument(
            "--parts",
            type=words,
            default="train,dev,test",
            help="which lines, by checksum: train (80%%), dev (10%%), test (10%%); default: all",
        )


def _sentences(args: argparse.Namespace) -> list[Labelled]:
    from bytenorm.spoken.labelled import PARTS, read_labelled

    for part in set(args.parts) - set(PARTS):
        raise BytenormError(f"no part is called {part!r}; try {', '.join(PARTS)}")
    pack = load_pack(args.language)
    return [each for path in args.data for each in read_labelled(path, pack, args.parts)]


def _train(args: argparse.Namespace) -> None:
    from bytenorm.io.lines import read_lines
    from bytenorm.io.saving import check_free, whole_file
    from bytenorm.spoken.labelled import by_cues, from_marks, part_of
    from bytenorm.spoken.training.addresses import address_lines

    check_free(args.output, args.overwrite)
    if args.limit is not None and args.limit < 1:
        raise BytenormError(f"--limit must be 1 or more, not {args.limit}")
    if args.places and args.language != "vi":
        raise BytenormError("--places makes Vietnamese addresses; leave it out for other languages")
    pack, sentences = load_pack(args.language), _sentences(args)
    for path in args.unlabelled:
        lines = (line for line in read_lines(path) if part_of(line) in args.parts)
        sentences += by_cues(lines, pack, args.limit)
    if args.places:
        sentences += from_marks(address_lines(args.places, args.seed), pack, args.places)
    with needs_extra("train"):
        from bytenorm.spoken.training.stage import train_classifier
    with whole_file(args.output) as file:
        train_classifier(sentences, pack, args.kind, args.seed).save(file)
    print(f"{args.output}: {args.kind}, from {len(sentences):,} texts and the pack's examples")


def _evaluate(args: argparse.Namespace) -> None:
    from bytenorm.spoken.classifier import load_classifier
    from bytenorm.spoken.scoring import outcomes

    classifier = None if args.rules_only else load_classifier(args.language, args.classifier)
    seen, right = Counter[str](), Counter[str]()
    for outcome in outcomes(_sentences(args), load_pack(args.language), classifier):
        seen.update(("all", outcome.mark.label))
        right.update(("all", outcome.mark.label) * outcome.right)
    if not seen:
        raise BytenormError("no span is labelled; mark some, as in: thắng [2-1|score]")
    for label, count in seen.most_common():
        print(f"{label:<16}{count:>8,}{right[label] / count:>9.2%}")
