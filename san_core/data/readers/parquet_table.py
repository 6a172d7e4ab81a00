"""Parquet, with the photos' paths or, as the model hub serves data sets, with their bytes."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from san_core.data.readers.columns import Table, require_distinct
from san_core.data.readers.limits import MAX_BYTES, MAX_GROWTH, require_within
from san_core.data.readers.records import Record, record_table
from san_core.errors import InputError

BATCH_ROWS, BATCH_BYTES = 1024, 100_000_000
BUFFER = 2**20  # bytes; without one, a column of photos is read whole


@contextmanager
def _opened(path: Path, dictionaries: list[str] | None = None) -> Iterator[pq.ParquetFile]:
    with path.open("rb") as file:
        try:
            yield pq.ParquetFile(
                file, read_dictionary=dictionaries, buffer_size=BUFFER, pre_buffer=False
            )
        except (InputError, MemoryError):
            raise
        except (pa.ArrowException, OSError, ValueError, OverflowError) as error:
            raise InputError(
                f"{path.name} is damaged or is not Parquet: download or save it again."
            ) from error


def _chunks(file: pq.ParquetFile, group: int) -> list[pq.ColumnChunkMetaData]:
    described = file.metadata.row_group(group)
    return [described.column(at) for at in range(described.num_columns)]


def _batches(
    file: pq.ParquetFile, group: int, columns: list[str] | None = None
) -> Iterator[pa.RecordBatch]:
    """A value that repeats may be as large as its column's chunk, and fill a batch with copies."""
    size = max(chunk.total_uncompressed_size for chunk in _chunks(file, group))
    rows = max(1, min(BATCH_ROWS, BATCH_BYTES // max(1, size)))
    return file.iter_batches(rows, [group], columns, use_threads=False)


def _size(array: pa.Array) -> int:
    """In bytes, with each repeat of a value written out."""
    if isinstance(array, pa.StructArray):
        return sum(map(_size, array.flatten()))
    if isinstance(array, pa.ListArray | pa.LargeListArray | pa.FixedSizeListArray):
        return _size(array.values)
    if isinstance(array, pa.DictionaryArray):
        return pc.sum(pc.binary_length(array.dictionary).take(array.indices)).as_py() or 0
    return array.nbytes


def _require_within_limits(path: Path, file: pq.ParquetFile) -> None:
    """By the footer first. But a value that repeats is stored once, so those are counted too."""
    groups, leaves = range(file.num_row_groups), list(file.schema)
    binary = [leaf for leaf in leaves if leaf.physical_type == "BYTE_ARRAY"]
    photos = any(leaf.logical_type.type == "NONE" for leaf in binary)
    most = max(MAX_BYTES, MAX_GROWTH * path.stat().st_size * photos)
    chunks = [chunk for group in groups for chunk in _chunks(file, group)]
    require_within(
        path,
        rows=sum(file.metadata.row_group(group).num_rows for group in groups),
        cells=sum(chunk.num_values for chunk in chunks),
        unpacked=sum(chunk.total_uncompressed_size for chunk in chunks),
        most=most,
    )
    # One row's list can repeat a value without end, so lists are measured without unpacking them.
    listed = {leaf.path for leaf in binary if leaf.max_repetition_level}
    packed = listed - {c.path_in_schema for c in chunks if "DELTA" in "".join(c.encodings)}
    others = [leaf.path for leaf in leaves if leaf.path not in packed]
    unpacked = 0
    with _opened(path, list(packed)) as as_stored:
        for group in groups:
            for column in as_stored.read_row_group(group, list(packed), use_threads=False).columns:
                unpacked += sum(map(_size, column.chunks))
            require_within(path, unpacked=unpacked, most=most)
            for batch in _batches(file, group, others):
                unpacked += sum(map(_size, batch.columns))
                require_within(path, unpacked=unpacked, most=most)


def _class_names(schema: pa.Schema) -> dict[str, dict[int, str]]:
    """The model hub stores a column of labels as numbers, and their names beside the table."""
    with suppress(KeyError, TypeError, ValueError, AttributeError):
        features = json.loads(schema.metadata[b"huggingface"])["info"]["features"]
        return {
            column: dict(enumerate(feature["names"]))
            for column, feature in features.items()
            if "names" in feature and feature.get("_type") == "ClassLabel"
        }
    return {}


def _values(column: pa.Array, names: dict[int, str] | None) -> list[object]:
    if column.type == pa.float32():  # or 0.1 would read as 0.10000000149
        column = column.cast(pa.string()).cast(pa.float64())
    values = column.to_pylist()
    return [names.get(value) for value in values] if names else values


def _records(path: Path) -> Iterator[Record]:
    with _opened(path) as file:
        keys, classes = file.schema_arrow.names, _class_names(file.schema_arrow)
        for group in range(file.num_row_groups):
            for batch in _batches(file, group):
                columns = map(_values, batch.columns, map(classes.get, keys))
                yield from (dict(zip(keys, row, strict=True)) for row in zip(*columns, strict=True))


def read_parquet(path: Path) -> dict[str, Table]:
    with _opened(path) as file:
        keys, length = file.schema_arrow.names, file.metadata.num_rows
        require_distinct(path, keys)
        table = record_table(path, keys, enumerate(_records(path), start=1), length)
        _require_within_limits(path, file)
    return {"": table}
