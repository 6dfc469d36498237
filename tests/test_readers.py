"""Files as people save them give the text that a person would see, or a message that names the cause."""

import gzip
import html
import io
import json
import re
import shutil
import textwrap
import zipfile
from itertools import pairwise

import corpora
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from compression import zstd
from hypothesis import given
from hypothesis import strategies as st

from cbow_template import CbowError, languages
from cbow_template.config.schema import CorpusConfig
from cbow_template.corpus.prepare import prepare
from cbow_template.corpus.readers import json_rows, sources
from cbow_template.corpus.readers.tally import Tally
from cbow_template.languages.foreign import identify
from cbow_template.languages.query import tokenise
from cbow_template.templates.occurrences import find_occurrences
from cbow_template.templates.roles import Grammar
from cbow_template.text import files

FIRST, SECOND = "Acme was founded by Zoë.", "The site has images, text, and video."
ROWS = [{"id": 1, "text": FIRST}, {"id": 2, "text": SECOND}]
GERMAN = "Die Firma wurde von einer Frau gegründet, und sie ist nicht in der Stadt.\n"
RUSSIAN = "Компания была основана в Москве, и она купила новый завод.\n"
JAPANESE = "この会社は東京で設立されました。今日はとても良い天気です。\n"


@pytest.fixture
def read(tmp_path):
    """The lines of a folder that holds these files. `read.summary` says what was left out."""

    def lines(contents, **settings):
        folder = tmp_path / f"texts{len(list(tmp_path.iterdir()))}"
        folder.mkdir()
        for name, content in contents.items():
            (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        config, tally = CorpusConfig(path=str(folder), **settings), Tally()
        found = sources.read_sources(config, sources.find_files(config), tally)
        texts = [line.strip() for _, texts in found for text in texts for line in text.split("\n") if line.strip()]
        lines.summary, lines.config = "\n".join(tally.lines(0, 0)), config
        return texts

    return lines


def json_lines(rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


def parquet(rows):
    pq.write_table(pa.Table.from_pylist(rows), sink := io.BytesIO())
    return sink.getvalue()


def long_window(data):
    options = {zstd.CompressionParameter.window_log: 28, zstd.CompressionParameter.compression_level: 1}
    compressor = zstd.ZstdCompressor(options=options)
    return compressor.compress(data) + compressor.flush()


SAVED = {
    "array.json": json.dumps(ROWS, indent=1),
    "strings.json": json.dumps([FIRST, SECOND]),
    "lines.json": json_lines(ROWS),
    "wrapper.json": json.dumps({"version": 1, "data": ROWS}),
    "array.jsonl": json.dumps(ROWS),
    "spread.jsonl": json.dumps(ROWS, indent=1),
    "late-text.jsonl": json_lines([{"id": 0}, *ROWS]),
    "terminal.txt": f"\x1b[1;32m{FIRST}\x1b[0m\n{SECOND}",
    "two-headers.csv": f'Details,,,,Values\nid,a,b,text,c\n1,,,{FIRST},\n2,,,"{SECOND}",\n',
    "odd-titles.jsonl": json_lines([{"title": {"en": 1}, "text": FIRST}, {"title": None, "text": SECOND}]),
    "beir.jsonl": json_lines([{"_id": "a", "title": FIRST, "text": SECOND}]),
    "sentences.jsonl": json_lines([{"text": [FIRST, SECOND]}]),
    "tokens.jsonl": json_lines({"tokens": text.split()} for text in (FIRST, SECOND)),
    "html-cells.jsonl": json_lines([{"body": f"<p>Acme <a href='/a'>was</a> founded by Zo&euml;.</p><p>{SECOND}</p>"}]),
    "markdown-cells.jsonl": json_lines([{"body": f"**Acme** was [founded](https://a.org) by Zoë.\n{SECOND}"}]),
    "little.txt": f"{FIRST}\r\n{SECOND}".encode("utf-16"),
    "big.jsonl.gz": gzip.compress(f"\ufeff{json_lines(ROWS)}".encode("utf-16-be")),
    "excel.csv": f"id\ttext\r\n1\t{FIRST}\r\n2\t{SECOND}\r\n".encode("utf-16"),
    "one-column.csv": f"text\n{FIRST}\n{SECOND}\n",
    "message.csv": f'id,type,message\n1,text,{FIRST}\n2,note,"{SECOND}"\n',
    "titled.csv": f'Text\nid,text\n1,{FIRST}\n2,"{SECOND}"\n',
    "padded.csv": f'id, text\n1, {FIRST}\n2, "{SECOND}"\n',
    "rows.parquet.zst": zstd.compress(parquet(ROWS)),
    "long.jsonl.zst": long_window(json_lines(ROWS).encode()),
    "legacy.html": f'<meta charset="iso-8859-1"><p>{FIRST}<p>{SECOND}'.encode("cp1252"),
    "saved-page": f"<!DOCTYPE html><title>{FIRST}</title><script>var a</script><p>{SECOND}",
    "page.html": f"""<title>{FIRST}</title><style>p {{ color: red }}</style><!-- note --><h1>{FIRST}</h1>
        <pre><code>make all</code></pre><p hidden>No.</p><div>The <span class="a">si</span>te has
        <a href="https://a.org">images</a>,&nbsp;text,<img alt="logo"> and <script>f()</script>video.</div>""",
    "notes.md": f"""---\ntitle: "{FIRST}"\ntags: [a]\n---\n\n```sh\nmake all\n```\n\n![logo](a.png)\n
- The *site* has [images][1],\n  `text`, and __video__.\n\n[1]: https://a.org\n""",
}


@pytest.mark.parametrize("name", SAVED)
def test_each_way_of_saving_gives_the_same_text(read, name):
    assert read({name: SAVED[name]}) == [FIRST, SECOND]


def test_several_columns_can_be_named(read):
    rows = {"a.jsonl": json_lines([{"answer": SECOND, "question": FIRST, "title": "No"}])}
    assert (
        read(rows, text_column=["question", "Answer"]) == read(rows, text_column="question,answer") == [FIRST, SECOND]
    )
    assert "Columns read: answer, question. Not read: title." in read.summary
    with pytest.raises(CbowError, match="no column answr"):
        read(rows, text_column=["question", "answr"])


def test_rows_without_text_are_counted(read):
    rows = {"a.jsonl": json_lines([{"text": FIRST}, *[{"abstract": SECOND}] * 99])}
    with pytest.raises(CbowError, match="99 of 100 rows have no text.*text, abstract"):
        read(rows)
    assert read(rows, text_column=["text", "abstract"]) == [FIRST, *[SECOND] * 99]
    assert read({"a.jsonl": json_lines([*ROWS, {"id": 3}])}) == [FIRST, SECOND]
    assert "rows with no text (1)" in read.summary


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "key,type,words\nk1,text,Hello there\nk2,note,Bye\n", "which column.*key,type,words"),
        ("a.csv", ",type,words\n0,text,Hello there\n1,note,Bye\n", "which column.*type,words"),
        ("a.csv", "text,Text\na,b\n", "which column"),
        ("a.json", json.dumps(ROWS, indent=1)[:-9], r"line 8: broken JSON"),
        ("a.json", json.dumps(ROWS)[:-1], "never closed"),
        ("a.txt.zst", zstd.compress(FIRST.encode() * 99)[:-5], "Cannot read"),
    ],
    ids=range(6),
)
def test_ambiguous_and_broken_files_name_the_cause(read, name, content, message):
    with pytest.raises(CbowError, match=message):
        read({name: content})


@given(st.lists(st.dictionaries(st.text(), st.text() | st.booleans() | st.floats(0, 1))), st.integers(1, 30))
def test_a_json_array_is_read_alike_in_pieces_of_any_size(rows, size):
    text = json.dumps(rows, indent=size % 2 or None)
    pieces = (text[start : start + size] for start in range(0, len(text), size))
    assert [row for _, row in json_rows.array_rows(pieces, "a.json")] == rows


def test_what_is_not_text_is_left_out_and_listed_even_from_the_cache(read):
    with zipfile.ZipFile(archive := io.BytesIO(), "w") as file:
        file.writestr("a.txt", FIRST)
    odd = {"a.png": b"\x89PNG\r\n", "a.pdf": "%PDF-1.4\n1 0 obj", "a.zip": archive.getvalue(), "core": b"\x7fELF\0"}
    odd |= {"zh.txt": "今天是我们的生日。", "de.txt": GERMAN, "site.css": "p { color: red }", "map.xml": "<urlset/>"}
    odd |= {"package.json": '{"name": "a", "version": "1"}'}
    texts = {"a.parquet": parquet(ROWS), "_common_metadata": b"PAR1\0", "b.txt": FIRST}
    assert read(odd | texts) == [FIRST, SECOND, FIRST]
    for _ in range(2):
        summary = prepare(read.config, 1).summary
        assert summary[0] == "Read 22 tokens in 3 documents from 2 files."
        assert all(name in " ".join(summary) for name in odd)
    assert "Left out 1 file that is German: de.txt." in summary
    read({"a.pdf": odd["a.pdf"]})
    with pytest.raises(CbowError, match="holds no text.*a.pdf"):
        prepare(read.config, 1)


@pytest.mark.parametrize(("other", "is_advised"), [("plain", True), ("café", False)])
def test_an_encoding_is_advised_only_where_it_garbles_nothing(tmp_path, other, is_advised):
    (tmp_path / "a.txt").write_bytes(FIRST.encode("cp1252"))
    (tmp_path / "b.txt").write_bytes(other.encode())
    with pytest.raises(CbowError, match="a.txt, line 1.*Save it as UTF-8") as error:
        prepare(CorpusConfig(path=str(tmp_path)), 1)
    assert ("corpus.encoding" in str(error.value)) == is_advised


def test_a_page_of_code_alone_and_a_full_disk_name_the_cause(store_of, monkeypatch):
    with pytest.raises(CbowError, match=r"holds no text.*code blocks \(1\)"):
        store_of("a.html", f"<pre>{FIRST}</pre>")
    usage = shutil.disk_usage(".")._replace(free=1000)
    monkeypatch.setattr(shutil, "disk_usage", lambda path: usage)
    with pytest.raises(CbowError, match="Preparing the corpus needs at least"):
        store_of("a.txt", FIRST * 999)


def paragraphs(sentences):
    lengths = np.cumsum(np.random.default_rng(0).integers(1, 7, len(sentences)))
    return [" ".join(sentences[start:end]) for start, end in pairwise([0, *lengths[lengths <= len(sentences)]])]


def linked(paragraph, link):
    return re.sub(r"\b[A-Z][a-z]{4,}", lambda name: link.format(name[0]), paragraph)


FORMS = {
    "72.txt": lambda texts: "\n\n".join(textwrap.fill(text, 72) for text in texts),
    "no-blank-lines.txt": lambda texts: "\n".join(textwrap.fill(text, 50) for text in texts),
    "rows.jsonl": lambda texts: json_lines({"text": textwrap.fill(text, 80)} for text in texts),
    "linked.md": lambda texts: "\n\n".join(textwrap.fill(linked(text, "[{0}](https://a.org/{0})")) for text in texts),
    "linked.html": lambda texts: "".join(
        f"<p>{textwrap.fill(linked(html.escape(text), '<a href=/{0}><b>{0}</b></a>'), break_long_words=False)}"
        for text in texts
    ),
}


def spans_in(store, run):
    """The words of each place where a template stands, and how many of its slots hold names."""
    words = list(map(Grammar(run.lexicon).read, store.words.tolist()))
    (found,) = find_occurrences(store, words, 1)
    places = zip(found["start"].tolist(), found["length"].tolist(), found["names"].tolist(), strict=True)
    return [(store.text(start, start + length).lower(), names) for start, length, names in places]


@pytest.mark.parametrize("name", FORMS)
def test_wrapped_and_marked_up_text_gives_the_same_tokens_and_templates(store_of, run, name):
    texts = paragraphs(corpora.english(600).splitlines())
    clean, other = store_of("clean.txt", "\n".join(texts)), store_of(name, FORMS[name](texts))
    assert other.text(0, len(other.tokens)) == clean.text(0, len(clean.tokens))
    assert np.array_equal(other.tokens == 0, clean.tokens == 0)
    assert spans_in(other, run) == spans_in(clean, run) != []


@pytest.mark.parametrize("recase", [str, str.lower, str.upper])
def test_one_unpunctuated_sentence_a_line_stays_as_it_is(read, recase):
    lines = [recase(line.rstrip(".")) for line in corpora.english(400).splitlines()]
    assert read({"a.txt": "\n".join(lines)}) == lines
    alike = [recase(f"Acme bought {firm} from Vex Inc. in the year") for firm in corpora.FIRMS]
    assert read({"a.txt": "\n".join(map(str.capitalize, alike))}) == list(map(str.capitalize, alike))


def test_broken_words_are_mended_and_headings_and_lists_kept(read):
    wrapped = """Results
        The information that the well-known firm gave was wrong, and more infor-
        mation was promised by the people who had founded it. They are a long-
        standing partner of the town. What follows is a list of their excuses:
        - The post was late
        - The shop was shut"""
    first, *rest = (line.strip() for line in wrapped.splitlines())
    joined = f"{rest[0][:-1]}{rest[1]}{rest[2]}"
    assert read({"a.txt": "\n".join([first, *rest])}) == [first, joined, *rest[3:]]


@pytest.mark.parametrize("name", ["a.txt", "a.md"])
def test_wrapped_chinese_is_joined_with_no_space(read, name):
    texts = [text.replace(" ", "") for text in paragraphs(corpora.chinese(200).splitlines())]
    assert read({name: "\n\n".join(textwrap.fill(text, 30) for text in texts)}, language="zh") == texts


@pytest.mark.parametrize("recase", [str.lower, str.upper, lambda text: text.upper() if len(text) % 4 == 0 else text])
def test_capitals_are_evidence_only_where_the_corpus_has_them(store_of, run, recase):
    texts = paragraphs(corpora.english(600).splitlines())
    expected = spans_in(store_of("clean.txt", "\n".join(texts)), run)
    assert spans_in(store_of("recased.txt", "\n".join(map(recase, texts))), run) == expected
    assert any(names == 2 for _, names in expected)


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize(("text", "name"), [(GERMAN, "German"), (RUSSIAN, "Russian"), (JAPANESE, "Japanese")])
def test_other_languages_are_named(store_of, text, name, language):
    with pytest.raises(CbowError, match=f"a.txt is {name}.*model=cbow"):
        store_of("a.txt", text * 9, language=language)


def test_a_japanese_query_is_not_called_chinese():
    with pytest.raises(CbowError, match="is Japanese"):
        tokenise(JAPANESE, languages.load("en"))


def test_classic_cbow_takes_any_spaced_language(train, tmp_path):
    hindi = "यह कंपनी दिल्ली में स्थापित हुई\n"
    for name, text in [("de", GERMAN), ("ru", RUSSIAN), ("hi", hindi)]:
        (tmp_path / f"{name}.txt").write_text(text * 200, "utf-8")
    run = train(**{"corpus.path": str(tmp_path / "*.txt"), "model.predict": "word"})
    assert set(run.store.words.tolist()) >= set(re.sub("[,.]", "", GERMAN + RUSSIAN + hindi).lower().split())
    with pytest.raises(CbowError, match="model=cbow"):
        train("pairs", **{"corpus.path": str(tmp_path / "*.txt")})


@pytest.mark.parametrize(
    "text",
    [
        "Glossary of Computer Engineering\nCACM May, 1958\nvan der Poel, W. L. de la Briandais, R.\n",
        "IL-6 TNF-α IFN-γ qPCR 5 μg/ml SARS-CoV-2 ACE2 β-actin y = e + z\n",
        "sku-1182 hex bolt M8 zinc\nsku-1183 wing nut M6\n",
        "Zoë met José at the café in São Paulo, and wrote 你好 and привет on the wall.\n",
    ],
)
def test_technical_and_terse_english_is_not_foreign(text):
    titles = "".join(f"Algorithm {number}: Matrix Inversion, Sorting\n" for number in range(5))
    assert identify((text + titles) * 50, languages.load("en")) is None


@pytest.mark.parametrize(
    ("markup", "seen"),
    [
        ("{{Infobox|a=b}}'''Vex''' is a [[town|village]].<ref>Note</ref>\n==History==\n[[File:a.png|A map]]", ""),
        ("It is {{convert|55|cm}} or {{convert|5|to|7|km|mi|abbr=on}} long.", "It is 55 cm or 5 to 7 km long."),
        ("He is {{convert|6|ft|2|in|m}} in {{lang|fr|Paris}}{{citation needed}}.", "He is 6 ft 2 in in Paris."),
        ("See [[CSI: Miami]] and [[wikt:cat|cats]].[[de:Vex]][[Category:Towns]]", "See CSI: Miami and cats."),
        ("It is a -{zh-hans:computer;zh-hant:machine}- by -{Acme}-.-{H|zh-cn:a;zh-tw:b}-", "It is a computer by Acme."),
        ("{|\n|a\n{|\n|b\n|}\n|-\n| leak\n|}\nIt is [https://a.org here].", "It is here."),
    ],
    ids=range(6),
)
def test_a_wikipedia_dump_gives_its_titles_and_prose(read, markup, seen):
    page = "<page><title>Vex</title><ns>{}</ns><revision><text>{}</text></revision></page>"
    dump = f"<mediawiki>{page.format(0, html.escape(markup))}{page.format(1, 'Talk')}</mediawiki>"
    assert read({"dump.xml": dump}) == ["Vex", seen or "Vex is a village."]


def test_a_local_data_set_is_the_text_that_is_there_now(tmp_path, monkeypatch):
    for folder, text in [("a", "Acme"), ("b", "Vex"), ("b", "Nim")]:
        (tmp_path / folder / "data").mkdir(parents=True, exist_ok=True)
        (tmp_path / folder / "data/train.jsonl").write_text(json_lines([{"text": text}]))
        monkeypatch.chdir(tmp_path / folder)
        assert prepare(CorpusConfig(dataset="./data"), 1).text(0, 2) == text


def test_odd_paths_are_taken_as_typed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("~tmp/a.txt", "d[1]/a1.txt", "d[1]/b[2].txt", "d1/other.txt"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    expected = {
        "~tmp/a.txt": ["a.txt"],
        "d[1]/*.txt": ["a1.txt", "b[2].txt"],
        "d[1]/a[0-9].txt": ["a1.txt"],
        "*/b[2].*": ["b[2].txt"],
    }
    assert {typed: [file.name for file in files.matching_files(typed, "path")] for typed in expected} == expected


def test_a_run_among_its_texts_is_not_text_and_resumes(train, small_text, tmp_path):
    (folder := tmp_path / "both").mkdir()
    (folder / "a.txt").write_text(small_text.read_text())
    tokens = train("both", **{"corpus.path": folder}).store.token_count
    for pattern in (folder, folder / "*", folder / "**/*.*", tmp_path):
        assert files.matching_files(pattern, "path") == [folder / "a.txt"]
    assert train("both", **{"corpus.path": folder, "trainer.resume": True}).store.token_count == tokens


def test_the_fingerprint_is_the_one_that_format_1_recorded(tmp_path):
    (tmp_path / "a.txt").write_bytes(b"Acme was founded.\n")
    assert sources.fingerprint(CorpusConfig(path="any"), [tmp_path / "a.txt"]) == "8ca1a76b0a942b23ae41a311"
