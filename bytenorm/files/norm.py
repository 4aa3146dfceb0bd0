"""MultiLexNorm's `.norm`: the given tokens stay, and the second column is ours."""

from collections.abc import Iterator
from functools import partial

from bytenorm.corpora.pairs import format_norm, norm_sentences
from bytenorm.files.blocks import Block, Job, Results, in_blocks


def norm_blocks(job: Job) -> Iterator[Block]:
    def write(texts: list[str], results: Results) -> None:
        rows = zip(texts, results, strict=True)
        job.write_text("".join(format_norm(a.split("\t"), b.split("\t")) for a, (b,) in rows))

    sentences = norm_sentences(job.lines(), job.name)
    for texts in in_blocks(("\t".join(raw for raw, _ in words) for words in sentences), len):
        yield Block(texts, partial(write, texts), "tokens")
