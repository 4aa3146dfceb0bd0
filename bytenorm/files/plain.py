"""Plain text: a line out for each line in, as soon as it has arrived."""

import json
from collections.abc import Iterator, Sequence
from functools import partial

from bytenorm.errors import BytenormError
from bytenorm.files.blocks import Block, Job, Results
from bytenorm.files.conll import looks_like_conll

to_json = json.JSONEncoder(ensure_ascii=False).encode


def explained(result: Sequence[str]) -> str:
    return f'{{"text": {to_json(result[0])}, "edits": {result[1]}}}'


def text_blocks(job: Job) -> Iterator[Block]:
    def write(lines: list[str], texts: list[str], results: Results) -> None:
        job.write_text(
            "".join(
                explained(new) + "\n" if job.request.edits else new[0] + line[len(text) :]
                for line, text, new in zip(lines, texts, results, strict=True)
            )
        )

    for number, lines in enumerate(job.line_blocks()):
        if number == 0 and not job.request.format and looks_like_conll(lines):
            raise BytenormError(
                f"{job.name} seems to have a token and its labels on each line; "
                "say whether its format is conll or text",
                "format_unclear",
                option="format",
            )
        texts = [line.rstrip("\r\n") for line in lines]
        yield Block(texts, partial(write, lines, texts))
