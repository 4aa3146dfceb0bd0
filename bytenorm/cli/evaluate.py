"""`evaluate`."""

import argparse
import json
from typing import Any

from bytenorm.cli.options import add_columns_option, add_command, add_model_options, make_normalizer
from bytenorm.errors import BytenormError


def add_commands(commands: Any) -> None:
    parser = add_command(commands, "evaluate", _evaluate, "score a model or a system's output")
    add = parser.add_argument
    add(
        "data",
        help="a named set such as vilexnorm/dev, pairs, marked sentences or clean text",
    )
    add(
        "--predictions",
        metavar="FILE",
        help="score this output, not a model: a pair file, or one sentence a line",
    )
    add("--train", metavar="DATA", help="pairs for the MFR baseline (default: the set's own train)")
    add_columns_option(parser)
    add("--samples", type=int, default=1000, help="bootstrap samples (default: 1000)")
    add("--seed", type=int, default=0)
    add("--json", action="store_true")
    add = parser.add_mutually_exclusive_group().add_argument
    add("--restore", action="store_true", help="strip the right text, and score its restoration")
    add("--robustness", action="store_true", help="score under rising noise of each kind")
    parser.add_argument("--plot", metavar="FILE", help="draw --robustness, as .png, .svg or .pdf")
    add_model_options(parser)


def _evaluate(args: argparse.Namespace) -> None:
    from bytenorm.evaluation.report import evaluate

    if args.restore or args.robustness or args.plot:
        _stress(args)
        return
    system = args.predictions or make_normalizer(args)
    report = evaluate(
        args.data,
        system,
        train=args.train,
        columns=args.columns,
        samples=args.samples,
        seed=args.seed,
    )
    print(report.to_json() if args.json else report)


def _stress(args: argparse.Namespace) -> None:
    from bytenorm.evaluation.layout import table
    from bytenorm.evaluation.plots import check_plot, plot_robustness
    from bytenorm.evaluation.restoration import restoration
    from bytenorm.evaluation.robustness import robustness
    from bytenorm.evaluation.systems import Gold

    if args.predictions or (args.plot and args.restore):
        raise BytenormError("--restore and --robustness need a model, and --plot the latter")
    if args.plot:
        check_plot(args.plot)
    gold, normalizer = Gold.read(args.data, args.columns), make_normalizer(args)
    if args.restore:
        scores = restoration(gold, normalizer)
        rows = [[f"syllables right after {way}", f"{share:.2f}"] for way, share in scores.items()]
        print(json.dumps(scores) if args.json else table(rows))
        return
    report = robustness(gold, normalizer, args.seed)
    print(report.to_json() if args.json else report)
    if args.plot:
        plot_robustness(report, args.plot)
