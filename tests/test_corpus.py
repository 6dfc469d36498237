import bz2
import gzip
import json
import lzma
import shutil
import unicodedata
from collections import Counter
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cbow_template import CbowError, languages
from cbow_template.config.schema import CorpusConfig
from cbow_template.corpus import counting
from cbow_template.corpus import prepare as preparing
from cbow_template.corpus.store import Store
from cbow_template.languages.en.chunks import split_chunks
from cbow_template.text.tokens import Kind

english, chinese = languages.load("en"), languages.load("zh")
LINES = ["Zoë didn't buy O'Neill's café, in 1,000 days.", 'Dr. Vex said "no"; AT&T agreed.']
CLEAN = "\n".join(LINES) + "\n"
QUOTED = ['"' + line.replace('"', '""') + '"' for line in LINES]
ROWS = "".join(json.dumps({"id": 1, "text": line}) + "\n" for line in LINES)
UNTIDY = {
    "bom.txt": "\ufeff" + CLEAN,
    "crlf.txt": CLEAN.replace("\n", "\r\n"),
    "blank.txt": "\n\n" + CLEAN.replace("\n", "\n \n\n"),
    "decomposed.txt": unicodedata.normalize("NFD", CLEAN),
    "curly.txt": CLEAN.replace("'", "’"),
    "spaces.txt": CLEAN.replace(" ", "\u00a0"),
    "one line 语料 [1].TXT": " ".join(LINES),
    "a.txt.GZ": gzip.compress(CLEAN.encode()),
    "a.txt.bz2": bz2.compress(CLEAN.encode()),
    "a.JSONL.xz": lzma.compress(ROWS.encode()),
    "nulls.jsonl": '\ufeff{"text": null}\r\n\r\n' + ROWS + '{"text": ""}\n{}\nnull\n',
    "semicolon.csv": "id;Text\r\n" + "".join(f"1;{line}\r\n" for line in QUOTED) + ";\r\n",
    "title.CSV": "\ufeffMy export\n\nid,text\n" + "".join(f"1,{line}\n" for line in QUOTED),
    "unquoted.tsv": "text\tid\n" + "".join(f"{line}\t1\n" for line in LINES),
}


def written(store):
    return [store.forms[form].strip() for form in store.tokens]


def test_tokens_keep_their_case_and_sentences_their_ends(store_of):
    store = store_of("clean.txt", CLEAN)
    assert (
        "|".join(written(store))
        == """|Zoë|did|n't|buy|O'Neill|'s|café|,|in|1,000|days|.||Dr.|Vex|said|"|no|"|;|AT&T|agreed|.|"""
    )
    assert store.sentence(3) == LINES[0]


@pytest.mark.parametrize("name", UNTIDY)
def test_untidy_files_give_the_same_tokens(store_of, name):
    assert written(store_of(name, UNTIDY[name])) == written(store_of("clean.txt", CLEAN))


def test_parquet_encodings_and_data_sets_give_the_same_tokens(store_of, tmp_path):
    expected = written(store_of("clean.txt", CLEAN))
    (tmp_path / "set").mkdir()
    pq.write_table(pa.table({"id": [1, 2, 3], "Text": [LINES[0], None, LINES[1]]}), tmp_path / "set/train.parquet")
    assert written(store_of("set/train.parquet", None)) == expected
    assert written(store_of("old.txt", CLEAN.encode("cp1252"), encoding="cp1252")) == expected
    assert written(preparing.prepare(CorpusConfig(dataset=str(tmp_path / "set")), 1)) == expected


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("old.txt", b"fine\ncaf\xe9\n", r"old.txt, line 2.*corpus.encoding"),
        ("wide.txt", "text".encode("utf-16-le"), r"wide.txt, line 1.*corpus.encoding"),
        ("rows.jsonl", '{"text": "a"}\n{"text": \n', r"rows.jsonl, line 2: broken JSON"),
        ("rows.jsonl", '{"a": "x", "b": "y"}\n', r"rows.jsonl, line 1.*corpus.text_column"),
        ("table.csv", "a,b\nx,y\n", r"table.csv, line 1.*corpus.text_column"),
        ("cut.txt.gz", gzip.compress(CLEAN.encode() * 99)[:-20], r"Cannot read .*cut.txt.gz"),
        ("cut.parquet", b"PAR1", r"cut.parquet is not a whole Parquet"),
        ("empty.txt", "\n \n", "holds no text"),
        ("absent.txt", None, "matches no file"),
        ("long.txt", "x" * 200_000, r"long.txt.*limit"),
        ("zh.txt", "今天是我们伟大的祖国的生日。", "corpus.language"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 20 else "",
)
def test_bad_files_name_the_cause(store_of, name, content, message):
    with pytest.raises(CbowError, match=message):
        store_of(name, content)


def test_a_corpus_on_one_line_is_kept_whole(store_of):
    store = store_of("text8", " ".join(f"w{index % 997}" for index in range(400_000)))
    assert store.token_count == 400_000
    assert np.count_nonzero(store.gather(np.arange(len(store.passages) - 1))) == 400_000
    assert np.diff(store.passages).max() < 2000


def test_counts_are_exact_and_sorted_over_many_blocks(store_of, monkeypatch):
    monkeypatch.setattr(languages.load("en"), "block_characters", 300_000)
    monkeypatch.setattr(counting, "_BATCH_ROWS", 5000)
    words = [f"{'wW'[index % 2]}{rank}" for index, rank in enumerate(np.random.default_rng(0).zipf(1.1, 400_000))]
    store = store_of("zipf.txt", "\n".join(" ".join(words[start : start + 20]) for start in range(0, len(words), 20)))
    assert dict(zip(store.words.tolist()[1:], store.word_count[1:], strict=True)) == Counter(map(str.lower, words))
    assert np.all(np.diff(store.word_count[1:]) <= 0)
    assert list(filter(None, written(store))) == words


def test_counts_and_offsets_pass_32_bits(store_of, tmp_path):
    store = store_of("clean.txt", CLEAN)
    assert store.word_count.dtype == store.passages.dtype == np.int64
    with counting.counter(tmp_path, 1) as counts:
        (found,) = counts.count_keys("keys", [np.array([1 << 40, 5]), np.array([1 << 40])], 1)
    assert dict(zip(found["key"], found["count"], strict=True)) == {5: 1, 1 << 40: 2}


def test_a_store_is_reused_until_its_text_changes(store_of):
    first = store_of("text.txt", "one two")
    stamp = (first.path / "tokens.npy").stat().st_mtime_ns
    assert (store_of("text.txt", "one two").path / "tokens.npy").stat().st_mtime_ns == stamp
    assert written(store_of("text.txt", "one six"))[2] == "six"


fragments = st.sampled_from(
    [
        *"aZé9.,;()['’-&\" \n\t\u00a0*",
        "e\u0301",
        "n't",
        "'s",
        "U.S.",
        "Dr.",
        "Corp",
        "Corps",
        "3.5",
        "the",
        "\u200b",
        "中",
        *"C++ # .NET .js http:// www. @ / \\ ~ { } _ -- No Fig al".split(),
    ]
)


@settings(max_examples=1000)
@given(st.lists(fragments, max_size=30).map("".join))
def test_queries_are_tokenised_as_the_corpus_is(text):
    ids, forms = english.encode_block(text.encode())
    tokens = english.tokenise(text)
    assert [token.word for token in tokens] == [forms[form].as_py().strip().lower() for form in ids if form]
    assert all(a.start < a.end <= b.start for a, b in zip(tokens, tokens[1:], strict=False))


def test_chunks_that_begin_alike_stay_apart():
    """More words than the cache holds, of lengths on both sides of its keys'."""
    random = np.random.default_rng(0)
    words = ["x" * int(n) + "".join(random.choice(["a", "b", "7", "\0"], 6)) for n in random.integers(0, 24, 200_000)]
    ids, chunks = split_chunks(" ".join(words).encode())
    assert chunks.take(ids).to_pylist() == [f"\n{words[0]}", *(f" {word}" for word in words[1:]), "\n"]
    assert len(chunks.dictionary) == len(set(words[1:])) + 2


def test_chinese_in_bulk_is_cut_as_each_line_alone():
    lines = ["我们 伟大的  祖国", "", "他在 New York\t工作\r", "A/B 测试", " 北京大学生"] * 20
    ids, forms = chinese.encode_block("\n".join(lines).encode())
    expected = [[token.word for token in chinese.tokenise(line)] for line in lines if line]
    found = "|".join(form.partition("\t")[0].strip().lower() or "\n" for form in forms.take(ids).to_pylist())
    assert [sentence.strip("|").split("|") for sentence in found.split("\n")[:-1]] == expected


def test_chinese_is_read_raw_traditional_or_tagged(store_of):
    raw = store_of("raw.txt", "我们伟大的祖国。", language="zh")
    assert written(raw) == ["", "我们", "伟大", "的", "祖国", "。", ""]
    assert written(store_of("traditional.txt", "我們偉大的祖國。", language="zh")) == written(raw)
    tagged = store_of("tagged.txt", "19980101-01-001-001/m  我们/r  [伟大/a  的/u]nt  祖国/n  。/w", language="zh")
    assert written(tagged) == written(raw)
    assert tagged.form_kind[tagged.tokens].tolist() == raw.form_kind[raw.tokens].tolist()


TECHNICAL = """C++ C# g++ C++17 .NET ASP.NET Node.js README.md os.path.join main() max_size v1.2.3 --dry-run
    https://example.org/a?b=1&c=2#d https://example.org/Vex_(town) www.example.org
    example.org/docs first.last@example.org /usr/local/big /tmp ~/notes/a.txt ../lib src/main.py
    C:\\Users\\zoe \\\\host\\share {name} {{name}} ${HOME} {0}""".split()


@pytest.mark.parametrize("around", ["{} is", "use {}.", "({}),", '"{}"?'])
def test_technical_tokens_are_whole_names(around):
    for typed in TECHNICAL:
        text = around.format(typed)
        found = [(text[token.start : token.end], token.kind) for token in english.tokenise(text)]
        assert (typed, Kind.NAME) in found, found


@pytest.mark.parametrize("spaced", ["and / or", "km / h", "end . The", "word - - word", "1 / 2", "a + b", "/ so /"])
def test_ordinary_marks_still_part_words(spaced):
    assert [token.word for token in english.tokenise(spaced.replace(" ", ""))] == spaced.lower().split()


@pytest.mark.parametrize("language", ["en", "zh"])
def test_documents_are_rows_and_files_however_blocks_fall(store_of, tmp_path, monkeypatch, language):
    monkeypatch.setattr(languages.load(language), "block_characters", 20)
    word = {"en": "word", "zh": "祖国"}[language]
    rows = [f"{word} {number}\n" * (number % 4) for number in range(30)]
    (tmp_path / "all").mkdir()
    (tmp_path / "all/a.jsonl").write_text("".join(json.dumps({"text": f"\uffff{row}"}) + "\n" for row in rows))
    (tmp_path / "all/b.txt").write_text(f"{word} 99\n" * 9, "utf-8")
    store = store_of("all", None, language=language)
    found = [store.text(start, end) for start, end in pairwise(store.documents.tolist())]
    expected = [*filter(None, rows), f"{word} 99" * 9]
    assert ["".join(text.split()) for text in found] == ["".join(text.split()) for text in expected]
    assert store.documents.dtype == np.int64 and store.documents[-1] == len(store.tokens)


@pytest.mark.parametrize(
    "sentences",
    [
        ["It is shown in Fig. 7 and in Figs. S1 and S2.", "No. 5 sold well, e.g. The Times said so."],
        ["See Vex et al. (2020), vol. 3, pp. 4-9, art. 12 and p. 5.", "It took approx. 40 days from Jan. 5."],
        ["He joined Acme Inc.", "The U.S. Army hired Dr. Vex, Ph.D. Vex left."],
        ["They ate a fig.", "Vex said no.", "It is modern art.", "Then it sold pens, ink etc.", "We did not."],
        ["dr. vex met j. smith in fig. 7.", "then they left!", "why?"],
        ["DR. VEX CITES FIG. 7 AND NO. 5.", "THEN HE LEFT."],
        ["The value is approx. five, or ca. six."],
        ["the flow is steady .", "it is laminar ."],
    ],
)
def test_no_abbreviation_ends_a_sentence_and_no_capital_is_needed(sentences):
    ids, forms = english.encode_block(" ".join(sentences).encode())
    found = "".join(form or "\n" for form in forms.take(ids).to_pylist())
    assert list(map(str.strip, found.splitlines())) == sentences


def test_a_format_1_store_is_searched_in_its_own_pieces(store_of, tmp_path):
    """Its tokeniser cut at every mark, as ours does where there are spaces."""
    old = shutil.copytree(store_of("old.txt", "They use Node . js in Fig . 7").path, tmp_path / "old")
    about = json.loads((old / "corpus.json").read_text())
    size = (old / "corpus.json").stat().st_size
    del about["summary"]
    (old / "corpus.json").write_text(json.dumps(about).ljust(size))
    store = Store(old)
    assert store.query_words("use Node.js in Fig. *") == ["use", "node", ".", "js", "in", "fig", ".", "*"]
    assert store.summary == [] and store.documents is store.passages


def test_technical_tokens_are_whole_names_in_chinese(store_of):
    lines = [*(f"我们用{typed}工作。" for typed in TECHNICAL), "AC/DC", "见/usr/local/big"]
    store = store_of("technical.txt", "\n".join(lines), language="zh")
    assert list(filter(None, written(store))) == [
        line[token.start : token.end] for line in lines for token in chinese.tokenise(line)
    ]
    kinds = dict(zip(store.words.tolist(), store.word_kind.tolist(), strict=True))
    assert {kinds.get(typed.lower()) for typed in TECHNICAL} == {Kind.NAME}
