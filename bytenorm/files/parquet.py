"""Parquet: the other columns go through as Arrow arrays, types and nulls and all."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import pyarrow as pa
from pyarrow import parquet

from bytenorm.errors import BytenormError
from bytenorm.files.blocks import Block, Job, Results
from bytenorm.io.tables import find_columns, no_such_columns

_BATCH_ROWS = 500
_GROUP_BYTES = 8 << 20


def parquet_blocks(job: Job) -> Iterator[Block]:
    try:
        yield from _blocks(job)
    except (pa.ArrowException, OSError) as error:
        raise BytenormError(f"{job.name} is not a whole Parquet file: {error}") from None


def _blocks(job: Job) -> Iterator[Block]:
    file = parquet.ParquetFile(job.source, buffer_size=1 << 16, pre_buffer=False)
    schema = file.schema_arrow
    wanted = [job.text_column(schema.names)]
    if not (places := find_columns(schema.names, wanted, job.name)):
        raise no_such_columns(job.name, wanted, [schema.names])
    field = schema.field(places[0])
    kind = field.type.value_type if pa.types.is_dictionary(field.type) else field.type
    if kind not in (pa.string(), pa.large_string(), pa.string_view(), pa.null()):
        raise BytenormError(
            f"{job.name}: {field.name!r} holds {kind}, not text; name another --column"
        )
    names = job.new_columns(schema.names, field.name)
    for name in names:
        schema = schema.append(pa.field(name, pa.string()))
    writer = job.closing.enter_context(parquet.ParquetWriter(job.sink, schema))
    group: list[Any] = []

    def flush() -> None:
        if group:
            writer.write_table(pa.Table.from_batches(group))
            group.clear()

    def write(batch: Any, texts: list[str | None], results: Results) -> None:
        added = [
            pa.array(
                [
                    None if text is None else new[at]
                    for text, new in zip(texts, results, strict=True)
                ],
                pa.string(),
            )
            for at in range(len(names))
        ]
        group.append(pa.RecordBatch.from_arrays([*batch.columns, *added], schema=schema))
        if sum(each.nbytes for each in group) >= _GROUP_BYTES:
            flush()

    job.closing.callback(flush)
    for batch in file.iter_batches(_BATCH_ROWS, use_threads=False):
        texts = batch.column(places[0]).to_pylist()
        yield Block([text or "" for text in texts], partial(write, batch, texts))
