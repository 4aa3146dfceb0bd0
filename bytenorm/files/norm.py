"""MultiLexNorm's `.norm`: the given tokens stay, and the second column is ours."""

from collections.abc import Iterator
from functools import partial
from itertools import chain, groupby

from bytenorm.corpora.pairs import format_norm, norm_token
from bytenorm.files.blocks import Block, Job, Results, is_full
from bytenorm.files.plain import write_text
from bytenorm.io.lines import line_blocks


def norm_blocks(job: Job) -> Iterator[Block]:
    """A text is a sentence's tokens with tabs between them, and so is its result."""

    def write(texts: list[str], results: Results) -> None:
        rows = zip(texts, results, strict=True)
        write_text(job, "".join(format_norm(a.split("\t"), b.split("\t")) for a, (b,) in rows))

    lines = enumerate(chain.from_iterable(line_blocks(job.source, job.name, job.encoding)), 1)
    texts, size = [], 0
    for filled, rows in groupby(lines, lambda row: bool(row[1].strip())):
        if filled:
            texts.append("\t".join(norm_token(row, f"{job.name}, line {n}")[0] for n, row in rows))
            if is_full(len(texts), size := size + len(texts[-1])):
                yield Block(texts, partial(write, texts))
                texts, size = [], 0
    yield Block(texts, partial(write, texts))
