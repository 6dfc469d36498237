"""Index judged collections in a real OpenSearch, and score queries as typed, with the synonym file, and expanded.

python -m benchmarks.opensearch RUNS COLLECTIONS [--encoder NAME] [--port 9200]

COLLECTIONS holds folders in BEIR's layout, and RUNS holds a run of the same name for each. The server must listen on
127.0.0.1 with no security plugin. Each collection gets a new index, which is deleted afterwards.
"""

import argparse
import json
import uuid
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path

import numpy as np

import cbow_template
from cbow_template.evaluation.beir import read_judged
from cbow_template.evaluation.bm25 import DEPTH
from cbow_template.evaluation.retrieval import BASELINE, NDCG, RECALL, compare, measure, synonym_rules

from .measure import print_header, print_row

REQUESTS_AT_ONCE = 200


def call(port, method, path, *bodies):
    with closing(HTTPConnection("127.0.0.1", port, timeout=600)) as connection:
        lines = "".join(json.dumps(body) + "\n" for body in bodies)
        connection.request(method, path, lines.encode(), {"Content-Type": "application/json"})
        answer = json.load(connection.getresponse())
    if answer.get("error") or answer.get("errors"):
        raise SystemExit(f"OpenSearch refused {method} {path}: {json.dumps(answer)[:1000]}")
    return answer


def in_batches(port, path, pairs):
    for start in range(0, len(pairs), REQUESTS_AT_ONCE):
        yield call(port, "POST", path, *(line for pair in pairs[start : start + REQUESTS_AT_ONCE] for line in pair))


@contextmanager
def indexed(port, documents, rules):
    """The field has the built-in `english` analyser. `with_synonyms` is the same with the rules, for queries."""
    analysis = {
        "filter": {
            "possessive": {"type": "stemmer", "language": "possessive_english"},
            "rules": {"type": "synonym_graph", "synonyms": rules},
        },
        "analyzer": {
            "with_synonyms": {
                "tokenizer": "standard",
                "filter": ["possessive", "lowercase", "rules", "stop", "porter_stem"],
            }
        },
    }
    settings = {"number_of_shards": 1, "number_of_replicas": 0, "analysis": analysis}
    mappings = {"properties": {"text": {"type": "text", "analyzer": "english"}}}
    index = f"/cbow-template-{uuid.uuid4().hex}"
    call(port, "PUT", index, {"settings": settings, "mappings": mappings})
    try:
        rows = [({"index": {"_id": key}}, {"text": text}) for key, text in documents.items()]
        list(in_batches(port, f"{index}/_bulk", rows))
        call(port, "POST", f"{index}/_refresh")
        yield index
    finally:
        call(port, "DELETE", index)


def rankings(port, index, bodies):
    requests = [({}, {**body, "size": DEPTH, "_source": False}) for body in bodies]
    for batch in in_batches(port, f"{index}/_msearch", requests):
        for response in batch["responses"]:
            if "error" in response:
                raise SystemExit(f"OpenSearch refused a query: {json.dumps(response)[:1000]}")
            yield {hit["_id"]: hit["_score"] for hit in response["hits"]["hits"]}


def results(port, run, judged, encoder):
    queries = list(judged.queries.values())
    expansions = list(map(run.expand, queries))
    systems = {
        BASELINE: [{"query": {"match": {"text": query}}} for query in queries],
        "synonym file": [
            {"query": {"match": {"text": {"query": query, "analyzer": "with_synonyms"}}}} for query in queries
        ],
        "expand --format opensearch": [terms.opensearch() for terms in expansions],
        "expand --format lucene": [{"query": {"query_string": {"query": terms.lucene()}}} for terms in expansions],
    }
    if encoder:
        systems["expand --encoder"] = [run.expand(query, encoder).opensearch() for query in queries]
    with indexed(port, judged.documents, synonym_rules(run)) as index:
        return compare({name: measure(judged, rankings(port, index, bodies)) for name, bodies in systems.items()})


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("runs", type=Path)
    parser.add_argument("collections", type=Path)
    parser.add_argument("--encoder")
    parser.add_argument("--port", type=int, default=9200)
    given = parser.parse_args()
    folders = sorted(path.parent for path in given.collections.glob("*/qrels"))
    found = [
        results(given.port, cbow_template.load(given.runs / folder.name), read_judged(folder), given.encoder)
        for folder in folders
    ]
    print(f"OpenSearch {call(given.port, 'GET', '/')['version']['number']}")
    for name in (NDCG, RECALL):
        print()
        print_header(name, *(folder.name for folder in folders), "Mean")
        for row in zip(*found, strict=True):
            if row[0].measure == name:
                cells = [f"{one.value:.3f} ({one.low:+.3f} to {one.high:+.3f})" for one in row]
                print_row(row[0].system, *cells, np.mean([one.value for one in row]))


if __name__ == "__main__":
    main()
