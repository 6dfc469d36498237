import io
import json
import shutil
import zipfile

import pytest
from conftest import ROOT

from cbow_template import CbowError
from cbow_template.cli import display as tables
from cbow_template.cli.stdin import batches_of_lines


def objects(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_the_default_run_answers_and_says_what_to_type_next(python):
    done = python(ROOT / "train.py")
    assert done.returncode == 0, done.stderr
    assert "Warning" not in done.stderr
    assert "Nearest to:" in done.stdout and "cbow-template nearest runs/" in done.stdout
    assert [path.name for path in python.folder.iterdir()] == ["runs"]
    done = python(ROOT / "evaluate.py", f"checkpoint={next(python.folder.glob('runs/*'))}")
    assert "built-in probes" in done.stdout and "wordsim353" in done.stdout, done.stderr


def test_a_sweep_gives_each_job_a_folder(cli, small_text, tmp_path, python):
    text = shutil.copy(small_text, tmp_path / "my 语料 (1)'s.txt")
    done = cli(
        "train",
        "-m",
        "model.dim=8,16",
        f"corpus.path={text}",
        "output_dir=sweep",
        "index.build=false",
        "trainer.epochs=1",
    )
    assert done.returncode == 0, done.stderr
    assert sorted(str(path.parent.relative_to(python.folder)) for path in python.folder.rglob("run.json")) == [
        "sweep/model.dim-16",
        "sweep/model.dim-8",
    ]
    assert [path.name for path in python.folder.iterdir()] == ["sweep"]
    header, *rows = done.stdout.splitlines()[-3:]
    assert "heldout_loss" in header and [row.split()[0] for row in rows] == ["sweep/model.dim-8", "sweep/model.dim-16"]


def test_a_misspelt_key_is_an_error(cli):
    done = cli("train", "model.dimm=8")
    assert done.returncode and "dimm" in done.stderr


@pytest.mark.parametrize(
    ("words", "advice"),
    [
        (["train", "my texts"], "corpus.path='my texts'"),
        (["evaluate", "runs/a"], "checkpoint=runs/a"),
        (["nearest", "runs/a", "was", "founded", "by"], "quotation marks"),
    ],
)
def test_a_newcomers_slips_get_advice(cli, words, advice):
    done = cli(*words)
    assert done.returncode and advice in done.stderr


@pytest.mark.parametrize(("program", "key"), [("train", "dim: 128"), ("evaluate", "gold: null"), ("fit", "folds: 5")])
def test_help_gives_an_example_and_the_defaults(cli, program, key):
    shown = cli(program, "--help").stdout
    assert f"cbow-template {program} " in shown and key in shown


@pytest.mark.parametrize("query", ["Bayer's bid for", "X, the capital of Y", "伟大", "null", "AT&T", "${x}"])
def test_free_text_reaches_the_query_unchanged(run, cli, query):
    try:
        expected = run.nearest(query)[0].text
    except CbowError as error:
        expected = str(error)
    done = cli("evaluate", f"checkpoint={run.path}", f"query={query}")
    assert expected in done.stdout + done.stderr
    assert objects(cli("nearest", run.path, query, "--json"))[0]["query"] == query


def test_queries_write_nothing_and_load_nothing_heavy(run, python):
    before = {path: path.stat().st_mtime_ns for path in run.path.rglob("*")}
    script = """
import sys
from cbow_template.cli.main import main
for command in [
    "nearest|bought", "paraphrase|Acme bought a large firm", "substitute|a big sum|big", "search|a * sum",
    "synonyms|firm", "expand|a big sum",
]:
    name, *texts = command.split("|")
    main([name, sys.argv[1], *texts])
sys.exit(sorted({"torch", "hydra", "numba", "scipy", "transformers", "pyarrow"} & set(sys.modules)) or None)
"""
    first = python("-c", script, run.path)  # it may build the indexes that only some commands need
    assert "torch" not in first.stderr
    done = python("-c", script, run.path)
    assert done.returncode == 0, done.stderr
    assert python(ROOT / "evaluate.py", f"checkpoint={run.path}", "query=bought").returncode == 0
    assert not list(python.folder.iterdir())
    assert {path: path.stat().st_mtime_ns for path in run.path.rglob("*")} == before


def test_a_batch_keeps_its_order_and_goes_on_after_errors(run, cli):
    done = cli(
        "nearest", run.path, "-", "--json", "-k", 2, stdin=b"\xef\xbb\xbfbought\r\nblorped\r\n\r\ncaf\xe9\nfounded"
    )
    found = objects(done)
    assert done.returncode == 0
    assert [row.get("query") for row in found] == ["bought", "blorped", None, "founded"]
    assert ["error" in row for row in found] == [False, True, True, False]
    assert {"text", "score", "count", "swapped", "example"} <= set(found[0]["results"][0]) and len(
        found[0]["results"]
    ) == 2
    assert cli("nearest", run.path, "blorped").returncode == 1


def test_a_long_batch_shared_among_workers_keeps_its_order(run, cli):
    queries = [query for number in range(200) for query in ("bought", f"blorp{number}", "founded")]
    found = objects(cli("nearest", run.path, "-", "--json", stdin="\n".join(queries).encode()))
    assert [row["query"] for row in found] == queries
    assert [row["results"][0]["text"] for row in found[2::3]] == [run.nearest("founded")[0].text] * 200
    assert all(row["query"] in row["error"] for row in found[1::3])


def test_batches_of_pairs_and_of_words(run, cli):
    first, second = objects(cli("similarity", run.path, "-", "--json", stdin=b"acquired\tbought\nacquired\n"))
    assert first == {
        "first": "acquired",
        "second": "bought",
        "score": pytest.approx(run.similarity("acquired", "bought")),
    }
    assert "tab" in second["error"]
    lines = [
        {"sentence": "a large sum", "start": 2, "end": 7, "candidates": ["clever", "big"]},
        {"sentence": "a", "start": "0"},
        [1],
    ]
    first, second, third = objects(
        cli("substitute", run.path, "-", "--json", stdin="\n".join(map(json.dumps, lines)).encode())
    )
    assert first["word"] == "large"
    assert [(answer["text"], answer["accepted"]) for answer in first["results"]] == [("big", True), ("clever", False)]
    assert "start" in second["error"] and "JSON object" in third["error"]


def test_an_endless_line_is_refused_and_the_next_is_read():
    first, second = [line for batch in batches_of_lines(io.BytesIO(b"x" * 3_000_000 + b"\nnext")) for line in batch]
    assert "limit" in str(first) and second == "next"


def test_tables_align_wide_characters_and_defuse_escapes():
    assert tables.table(["text", "n"], [["伟大", 1], ["a\x1b[2J", 10]]).splitlines() == [
        "text    n",
        "伟大    1",
        "a [2J  10",
    ]


def test_the_wheel_trains_and_answers_from_another_folder(run, python, small_text, tmp_path):
    source = shutil.copytree(
        ROOT, tmp_path / "source", ignore=shutil.ignore_patterns(".*", "runs", "build", "__pycache__", "*.egg-info")
    )
    done = python("-m", "pip", "wheel", "--no-deps", "--no-build-isolation", "--wheel-dir", tmp_path, source)
    assert done.returncode == 0, done.stderr
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(site := tmp_path / "site")
    shipped = {path.relative_to(site / "cbow_template") for path in (site / "cbow_template").rglob("*.*")}
    assert {path.relative_to(source / "cbow_template") for path in (source / "cbow_template").rglob("*.*")} <= shipped
    script = "import sys, cbow_template.cli.main as m; assert 'site' in m.__file__.split('/'); m.main()"
    for command in (
        ["train", f"corpus.path={small_text}", "model=paper", "model.dim=16", "index.build=false", "trainer.epochs=1"],
        ["evaluate", f"checkpoint={run.path}", "output=scores.json"],
    ):
        done = python("-c", script, *command, PYTHONPATH=str(site))
        assert done.returncode == 0, done.stderr
