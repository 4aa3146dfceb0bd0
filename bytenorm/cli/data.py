"""`corpora` and `noise`."""

import argparse
import sys
from itertools import chain
from pathlib import Path
from random import Random
from typing import Any

from bytenorm.cli.options import add_columns_option, add_command
from bytenorm.errors import BytenormError


def add_commands(commands: Any) -> None:
    parser = add_command(
        commands, "corpora", _corpora, "list the named data sets, or fetch, check and align pairs"
    )
    parser.add_argument("data", nargs="?", help="a named set, or a CSV, TSV, JSONL or .norm file")
    parser.add_argument(
        "--align", action="store_true", help="print the pairs word by word, as .norm"
    )
    parser.add_argument("--encoding", default="utf-8")
    noise = add_command(commands, "noise", _noise, "add noise to clean text, or estimate its rates")
    noise.add_argument("text", nargs="*", help="default: standard input")
    noise.add_argument("--seed", type=int, default=0)
    noise.add_argument("--rates", type=Path, metavar="FILE", help="default: the shipped model's")
    noise.add_argument(
        "--estimate", metavar="DATA", help="print the rates that these pairs give, as JSON"
    )
    for each in (parser, noise):
        add_columns_option(each)


def _corpora(args: argparse.Namespace) -> None:
    from bytenorm.corpora.align import aligned_words
    from bytenorm.corpora.named import locate, named_sets
    from bytenorm.corpora.pairs import format_norm, read_pairs

    if not args.data:
        print("\n".join(named_sets()))
        return
    sentences = [aligned_words(pair) for pair in read_pairs(args.data, args.columns, args.encoding)]
    if args.align:
        for sentence in sentences:
            print(format_norm(*zip(*sentence, strict=True)), end="")
    else:
        changes = [typed != standard for typed, standard in chain(*sentences)]
        counts = f"{len(sentences):,} pairs, {len(changes):,} tokens, {sum(changes):,} changed"
        print(f"{locate(args.data)}: {counts}")


def _noise(args: argparse.Namespace) -> None:
    from bytenorm.corpora.align import to_examples
    from bytenorm.corpora.pairs import read_pairs
    from bytenorm.io.lines import line_blocks
    from bytenorm.model.folder import RATES, SHIPPED
    from bytenorm.noise.noiser import Noiser, NoiseSettings
    from bytenorm.noise.rates import Rates, estimate_rates
    from bytenorm.text.tokens import Tokenizer

    if args.estimate:
        if args.text:
            raise BytenormError(
                "--estimate takes no text; save its output, and give that as --rates"
            )
        print(
            estimate_rates(
                to_examples(read_pairs(args.estimate, args.columns), Tokenizer())
            ).to_json()
        )
        return
    noiser = Noiser(Rates.load(args.rates or SHIPPED / RATES), NoiseSettings(clean=0.0))
    random = Random(args.seed)
    stdin: Any = sys.stdin.buffer
    blocks = [[" ".join(args.text) + "\n"]] if args.text else line_blocks(stdin, "standard input")
    for block in blocks:
        print("".join(noiser.text(line, random) for line in block), end="", flush=True)
