"""Tables parsed from other packages' data, once for each machine."""

from collections.abc import Callable
from importlib.metadata import PackageNotFoundError, version

import pyarrow as pa
from pyarrow import feather

from ..storage.cache import cached
from ..storage.folders import FolderWriter

_PARSER_VERSION = 2  # raise it when the same data would give other columns

Columns = dict[str, pa.Array]


def parsed(package: str, parse: Callable[[], Columns]) -> Columns:
    def write(out: FolderWriter) -> None:
        for name, column in parse().items():
            feather.write_feather(
                pa.table({name: column}), out.path / f"{name}.arrow", "uncompressed", chunksize=1 << 30
            )

    try:
        key = _PARSER_VERSION, version(package)
    except PackageNotFoundError:
        return parse()  # which says what to install
    files = sorted(cached(f"data-{package}", key, write, verifies=True).path.glob("*.arrow"))
    return {file.stem: feather.read_table(file)[file.stem].combine_chunks() for file in files}
