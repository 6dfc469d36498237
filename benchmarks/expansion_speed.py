"""Time query expansion: building its index, a cold query, and warm ones.

python -m benchmarks.expansion_speed RUN [QUERIES.jsonl]

With no file, the queries are spans of 2 to 12 tokens from the run's own text.
"""

import argparse
import json
import tempfile
import time
from pathlib import Path

import numpy as np

import cbow_template

from . import measure

QUERIES = 500


def spans(store):
    rng = np.random.default_rng(0)
    starts, lengths = rng.integers(len(store.tokens), size=QUERIES), rng.integers(2, 13, QUERIES)
    texts = (store.text(start, start + length) for start, length in zip(starts, lengths, strict=True))
    return [text for text in texts if any(map(str.isalpha, text))]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("run")
    parser.add_argument("queries", type=Path, nargs="?")
    given = parser.parse_args()
    run = cbow_template.load(given.run)
    lines = given.queries.read_text("utf-8").splitlines()[:QUERIES] if given.queries else []
    queries = [json.loads(line)["text"] for line in lines] or spans(run.store)
    with tempfile.TemporaryDirectory() as cache:
        measure.use_cache(cache)
        first, cold = (measure.process([*measure.OURS, "expand", given.run, "--", queries[0]]) for _ in range(2))
        run.expand(queries[0])
        times = []
        for query in queries:
            start = time.perf_counter()
            list(run.expand_batch([query]))
            times.append(1000 * (time.perf_counter() - start))
        megabytes = sum(file.stat().st_size for file in Path(cache).rglob("*.npy")) / 1e6
    measure.print_header(
        "First query, s", "Its memory, MB", "Index, MB", "Cold, s", "Warm mean, ms", "95th centile, ms"
    )
    measure.print_row(
        first.seconds, round(first.megabytes), round(megabytes), cold.seconds, np.mean(times), np.percentile(times, 95)
    )


if __name__ == "__main__":
    main()
