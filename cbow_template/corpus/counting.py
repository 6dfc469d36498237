"""Exact counts in bounded memory: DuckDB groups and sorts on every core, and spills to disk."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq

from ..arrays import Array
from ..arrays.columns import as_numpy
from ..errors import CbowError
from ..storage.folders import scratch_folder

MEGABYTES_PER_THREAD = 700
_BATCH_ROWS = 1 << 20


def map_in_order[Item, Result](
    function: Callable[[Item], Result], items: Iterable[Item], threads: int
) -> Iterator[Result]:
    """Like `Executor.map`, which would read all of `items` at once."""
    with ThreadPoolExecutor(threads) as pool:
        pending: deque[Future[Result]] = deque()
        for item in items:
            pending.append(pool.submit(function, item))
            if len(pending) > threads:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


class Counter:
    def __init__(self, connection: duckdb.DuckDBPyConnection, scratch: Path, threads: int) -> None:
        self._connection, self._scratch, self.threads = connection, scratch, threads

    def load(self, name: str, batches: Iterable[dict[str, Any]]) -> None:
        """Write batches of columns to disk, as a table that queries can name. There must be one or more."""
        folder = self._scratch / name
        folder.mkdir()

        def write(numbered: tuple[int, dict[str, Any]]) -> str:
            file = folder / f"{numbered[0]}.parquet"
            pq.write_table(pa.table(numbered[1]), file, use_dictionary=False, write_statistics=False)
            return str(file)

        files = list(map_in_order(write, enumerate(batches), self.threads))
        self._connection.read_parquet(list(map(_literal_path, files)), hive_partitioning=False).create_view(name)

    def execute(self, sql: str) -> None:
        self._connection.execute(sql)

    def batches(self, sql: str) -> Iterator[pa.RecordBatch]:
        """The rows of a query, in one batch or more."""
        reader = self._connection.cursor().sql(sql).to_arrow_reader(_BATCH_ROWS)
        yield next(reader, pa.RecordBatch.from_pylist([], reader.schema))
        yield from reader

    def columns(self, sql: str) -> Iterator[dict[str, Array]]:
        for batch in self.batches(sql):
            yield {name: as_numpy(batch[name]) for name in batch.schema.names}

    def table(self, sql: str) -> dict[str, Array]:
        """The whole result of a query that is known to be small."""
        return dict(self._connection.sql(sql).fetchnumpy())

    def count_keys(self, name: str, keys: Iterable[Array], min_count: int) -> Iterator[dict[str, Array]]:
        """The columns `key` and `count`, sorted by key."""
        self.load(name, ({"key": batch} for batch in keys))
        return self.columns(
            f"SELECT key, count(*) AS count FROM {name} GROUP BY key HAVING count >= {min_count} ORDER BY key"
        )


def _literal_path(path: str) -> str:
    return "".join(f"[{character}]" if character in "[*?" else character for character in path)


@contextmanager
def counter(parent: Path, threads: int) -> Iterator[Counter]:
    with scratch_folder(parent) as scratch:
        settings: dict[str, Any] = {
            "threads": threads,
            "memory_limit": f"{MEGABYTES_PER_THREAD * max(threads, 2)}MB",
            "temp_directory": str(scratch / "spill"),
        }
        try:
            with duckdb.connect(config=settings) as connection:
                connection.execute("SET enable_progress_bar = false")
                yield Counter(connection, scratch, threads)
        except (duckdb.IOException, duckdb.OutOfMemoryException) as error:
            raise CbowError(f"Counting ran out of room in {parent}: {error}") from error
        except RuntimeError as error:
            if isinstance(error.__cause__, KeyboardInterrupt):  # how DuckDB reports Ctrl-C
                raise error.__cause__ from None
            raise
