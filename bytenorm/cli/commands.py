"""The list of commands, and how their errors are worded."""

import argparse

from bytenorm import __version__
from bytenorm.cli import benchmark, data, evaluate, glossary, normalize, serve, spoken, training

_FLAGS = {"header_row": "--header-row and --no-header"}


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "bytenorm", description="Turn Vietnamese as people type it into standard Vietnamese."
    )
    parser.add_argument("--version", action="version", version=f"bytenorm {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for module in (normalize, glossary, serve, evaluate, benchmark, data, training, spoken):
        module.add_commands(commands)
    return parser


def described(error: Exception, args: argparse.Namespace) -> str:
    """The message, with the option that would settle it if this command has that option."""
    option = getattr(error, "option", None)
    if option is None or option not in args:
        return str(error)
    return f"{error} (see {_FLAGS.get(option, f'--{option}')})"
