import gzip
import json

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy.stats import spearmanr

from cbow_template import CbowError
from cbow_template.config.schema import EvaluateConfig
from cbow_template.evaluation import measures, report
from cbow_template.evaluation import substitute_scores as substitutes
from cbow_template.evaluation.labelled_words import read_word_set
from cbow_template.evaluation.template_scores import is_accepted, read_gold, score_templates
from cbow_template.evaluation.vector_scores import score_analogies, score_word_pairs

columns = st.lists(st.tuples(st.integers(0, 5), st.integers(0, 1)), min_size=3, max_size=30).map(
    lambda rows: np.array(rows).T
)


@given(columns)
def test_measures_agree_with_their_definitions(table):
    scores, labels = table
    assume(np.ptp(scores) and np.ptp(labels))
    assert measures.spearman(scores, labels) == pytest.approx(spearmanr(scores, labels).statistic)
    precisions = [labels[scores >= score].mean() for score in scores[labels > 0]]
    assert measures.average_precision(scores, labels) == pytest.approx(np.mean(precisions))


def test_word_scores_agree_with_gensim(tmp_path):
    """The expected values are those of gensim 4.4 on the same files."""
    generator, words = np.random.default_rng(0), [f"w{index}" for index in range(12)]
    vectors = generator.normal(size=(12, 3)).astype(np.float32)
    questions = [generator.choice(words, 4, replace=False) for _ in range(300)]
    (tmp_path / "analogies.txt").write_text(": all\n" + "".join(" ".join(row) + "\n" for row in questions))
    (tmp_path / "pairs.txt").write_text("".join(f"{row[0]}\t{row[1]}\t{generator.random()}\n" for row in questions))
    assert score_analogies(words, vectors, tmp_path / "analogies.txt")[0].value == pytest.approx(37 / 300)
    assert score_word_pairs(words, vectors, tmp_path / "pairs.txt")[0].value == pytest.approx(0.0307, abs=1e-3)


def test_semeval_scores_worked_by_hand(tmp_path):
    (tmp_path / "a.gold").write_text(
        "glad.a 1 :: happy 3;well-pleased 1;\nglad.a 2 :: merry 1;jolly 1;pn 2;\nglad.a 3 :: keen 1;\n"
    )
    (tmp_path / "a.best").write_text("glad.a 1 :: happy;sad\n")
    (tmp_path / "a.oot").write_text("glad.a 1 ::: sad;well pleased\nglad.a 2 ::: jolly\nglad.a 3 ::: keen\n")
    config = EvaluateConfig(gold=str(tmp_path / "a.gold"), answers=[str(tmp_path / "a.best"), str(tmp_path / "a.oot")])
    found = {score.measure: score.value for score in report.score_answer_files(config)}
    assert found == pytest.approx(
        {"best": 100 * 3 / 4 / 2 / 2, "best mode": 100, "oot": 100 * (1 / 4 + 1 / 2) / 2, "oot mode": 0}
    )


def test_gap_worked_by_hand():
    assert substitutes.generalised_average_precision([1, 0, 3], [3, 1]) == pytest.approx(
        (1 / 1 + 4 / 3) / (3 / 1 + 4 / 2)
    )


def test_the_validation_sample_is_15_percent_positive():
    is_positive = np.arange(1000) < 30
    assert is_positive[substitutes.validation_sample(is_positive)].mean() == 0.15


def test_probes_match_whole_words_not_followed_by_by():
    assert is_accepted("has since bought", "bought|took over")
    assert not is_accepted("was bought by", "bought") and not is_accepted("co-wrote", "wrote")


def test_template_gold_as_people_save_it(run, tmp_path):
    rows = [
        "Template;Paraphrase;Inverse",
        "acquired;bought;was bought by",
        "founded;was established by;established",
        "blorped;bought;beat",
    ]
    (tmp_path / "direction.CSV").write_text("\ufeffTitle\r\n\r\n" + "\r\n".join(rows) + "\r\n;;\r\n", "utf-8")
    (score,) = score_templates(run.finder(None), read_gold(tmp_path / "direction.CSV"))
    assert (score.value, score.items, score.unanswered) == (pytest.approx(1 / 3), 3, 1)
    (tmp_path / "rated.tsv").write_text("first\tsecond\tscore\na\tb\thigh\n")
    with pytest.raises(CbowError, match="rated.tsv, line 2"):
        read_gold(tmp_path / "rated.tsv")


def test_a_chinese_index_that_misses_its_word_is_mended(tmp_path):
    (tmp_path / "a.gold").write_text("培养.v 1 :: 培育 2;\n", "utf-8")
    (tmp_path / "a.preprocessed").write_text("培养.v\t1\t0\t学校 培养 人才\n", "utf-8")
    query = read_word_set(tmp_path / "a.gold").items[0].query
    assert (query.sentence, query.start, query.end) == ("学校培养人才", 2, 4)


def test_evaluate_prints_a_table_and_writes_json(run, cli, tmp_path):
    (gold := tmp_path / "gold").mkdir()
    (gold / "few.gold").write_text("\ufeffbuy.v 1 :: purchase 2;acquire 2;\r\nblorp.v 2 :: buy 2;\r\n", "utf-8")
    (gold / "few.preprocessed").write_text("buy.v\t1\t1\tzortek bought vexlab\nblorp.v\t2\t1\tzortek blorped vexlab\n")
    swords = {
        "contexts": {"c": {"context": "a large sum"}},
        "targets": {"t": {"context_id": "c", "target": "large", "offset": 2}},
        "substitutes": {word: {"target_id": "t", "substitute": word} for word in ("big", "clever")},
        "substitute_labels": {"big": ["TRUE", "TRUE", "FALSE"], "clever": ["FALSE"] * 3},
    }
    (gold / "swords.json.gz").write_bytes(gzip.compress(json.dumps(swords).encode()))
    done = cli("evaluate", f"checkpoint={run.path}", f"gold={gold}", f"output={tmp_path / 'scores.json'}")
    found = {
        (s["data"], s["measure"]): s["value"] for s in json.loads((tmp_path / "scores.json").read_text())["scores"]
    }
    assert (found["few", "P@1"], found["few", "oot"], found["swords", "GAP"], found["swords", "validator F"]) == (
        50,
        50,
        100,
        1,
    )
    assert "built-in probes" in done.stdout and "95% interval" in done.stdout
