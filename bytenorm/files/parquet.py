"""Parquet: the other columns go through as Arrow arrays, types and nulls and all."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
from pyarrow import parquet

from bytenorm.errors import BytenormError
from bytenorm.files.blocks import Block, Job, Results, by_row, in_blocks, step
from bytenorm.io.headers import find_header
from bytenorm.io.lines import first_bytes, wrong_format

_GROUP_BYTES = 8 << 20
_GROUP_ROWS = 20_000
_FEW_CATEGORIES = 1000
_TEXT = (pa.string(), pa.large_string(), pa.string_view(), pa.null())
_CODECS = ("GZIP", "BROTLI", "ZSTD")  # those that pack tighter than the default


def parquet_blocks(job: Job) -> Iterator[Block]:
    if not (start := first_bytes(job.source, job.name)).startswith(b"PAR1"):
        raise wrong_format(job.name, start, "a Parquet file")
    try:
        yield from _blocks(job)
    except (pa.ArrowException, OSError) as error:
        raise BytenormError(
            f"{job.name} is not a whole Parquet file: {error}", "damaged_file"
        ) from None


def _blocks(job: Job) -> Iterator[Block]:
    file = _open(job, "ns")
    leaves = list(file.schema)
    old_times = [leaf.path.partition(".")[0] for leaf in leaves if leaf.physical_type == "INT96"]
    if old_times and _passes_nanoseconds(job, file, old_times):
        file = _open(job, "us")
    schema = file.schema_arrow
    places = find_header(job.name, {1: schema.names}, job.request.columns, 1).places
    for field in map(schema.field, places):
        kind = field.type.value_type if pa.types.is_dictionary(field.type) else field.type
        if kind not in _TEXT:
            raise BytenormError(
                f"{job.name}: {field.name!r} holds {kind}, not text; name another column",
                "not_text",
                column=field.name,
            )
    names = job.new_columns(schema.names, places)
    for name in names:
        schema = schema.append(pa.field(name, pa.string()))
    # The writer stores all times in one way, and Spark and Hive expect theirs back as INT96.
    has_new_times = any(leaf.logical_type.type == "TIMESTAMP" for leaf in leaves)
    writer = parquet.ParquetWriter(
        job.sink,
        schema,
        compression=_codec(file.metadata),
        use_deprecated_int96_timestamps=bool(old_times) and not has_new_times,
    )
    job.closing.enter_context(writer)
    added: list[list[Any]] = []  # for each block of the batch in hand, its part of each new column

    def keep(texts: list[str | None], results: Results) -> None:
        nothing = (None,) * (len(names) // len(places))
        cells = [nothing if text is None else new for text, new in zip(texts, results, strict=True)]
        columns = zip(*by_row(cells, len(places)), strict=True)  # type: ignore[arg-type]
        added.append([pa.array(column, pa.string()) for column in columns])

    def write(batch: Any) -> None:
        columns = map(pa.chunked_array, zip(*added, strict=True))
        writer.write_table(pa.Table.from_arrays([*batch.columns, *columns], schema=schema))
        added.clear()

    done = 0
    for batch in _batches(file):
        for rows in in_blocks(_rows(batch, places), lambda row: sum(len(t or "") for t in row)):
            texts = [text for row in rows for text in row]
            done += len(rows)
            share = done / file.metadata.num_rows
            yield Block([text or "" for text in texts], partial(keep, texts), share=share)
        yield step(partial(write, batch), done / file.metadata.num_rows)


def _open(job: Job, unit: str) -> Any:
    return parquet.ParquetFile(
        job.source, buffer_size=1 << 16, pre_buffer=False, coerce_int96_timestamp_unit=unit
    )


def _rows(batch: Any, places: list[int]) -> Iterator[tuple[str | None, ...]]:
    return zip(*(batch.column(place).to_pylist() for place in places), strict=True)


def _batches(file: Any) -> Iterator[Any]:
    """Each becomes a row group. None spans two, since each group has its own categories."""
    for group in range(file.num_row_groups):
        facts = file.metadata.row_group(group)
        fitting = _GROUP_BYTES * facts.num_rows // max(facts.total_byte_size, 1)
        batches = file.iter_batches(min(max(fitting, 1), _GROUP_ROWS), [group], use_threads=False)
        for number, batch in enumerate(batches):
            if number > 0:  # the first has all the categories, so that their order is kept
                columns = list(map(_without_unused_categories, batch.columns))
                batch = pa.RecordBatch.from_arrays(columns, schema=batch.schema)
            if batch.num_rows:
                yield batch


def _without_unused_categories(column: Any) -> Any:
    kind = column.type
    if pa.types.is_dictionary(kind) and not kind.ordered:
        if len(column.dictionary) > _FEW_CATEGORIES:
            return column.dictionary_decode().dictionary_encode().cast(kind)
    return column


def _codec(metadata: Any) -> str:
    used = metadata.row_group(0).column(0).compression if metadata.num_row_groups else None
    return used if used in _CODECS else "SNAPPY"


def _passes_nanoseconds(job: Job, file: Any, columns: list[str]) -> bool:
    """Whether an INT96 time lies outside the years 1677 to 2262, which nanoseconds can count."""
    too_far = too_fine = False
    fine, coarse = (
        (times for batch in each.iter_batches(columns=columns) for times in _times(batch.columns))
        for each in (file, _open(job, "us"))
    )
    for nanoseconds, microseconds in zip(fine, coarse, strict=True):
        too_far |= bool((np.abs(microseconds) >= np.iinfo(np.int64).max // 1000).any())
        too_fine |= bool((microseconds * 1000 != nanoseconds).any())  # both overflow alike
    if too_far and too_fine:
        raise BytenormError(
            f"{job.name} has INT96 times with nanoseconds and others past the years 1677 to 2262, "
            "which can't both be kept; save its times as microseconds"
        )
    return too_far


def _times(arrays: list[Any]) -> Iterator[Any]:
    """The times in these arrays, at any depth, as integers."""
    for array in arrays:
        if pa.types.is_timestamp(array.type):
            yield array.drop_null().cast(pa.int64()).to_numpy()
        elif pa.types.is_struct(array.type):
            yield from _times(array.flatten())
        elif pa.types.is_nested(array.type):
            yield from _times([array.values])
