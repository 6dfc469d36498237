"""An invented collection in BEIR's layout. A document is relevant to a query of its own subject."""

import json
import random

SYLLABLES = [consonant + vowel for consonant in "bdfgkmnprtvz" for vowel in "aou"]
SUBJECTS, DOCUMENTS_EACH = 20, 12
ACRONYM = ["We ran a zinc quartz assay (ZQA) twice.", "The ZQA failed.", "A zinc quartz assay (ZQA) is slow."] * 2


def write_rows(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), "utf-8")


def write_collection(folder):
    """Each document uses only a few of its subject's words, so that a query misses most of them."""
    rng = random.Random(0)
    words = rng.sample([a + b + "k" for a in SYLLABLES for b in SYLLABLES], 12 * SUBJECTS + 200)
    common, documents, queries, judgements = words[-200:], [], [], ["query-id\tcorpus-id\tscore"]
    for subject in range(SUBJECTS):
        own = words[12 * subject : 12 * subject + 12]
        queries.append({"_id": f"q{subject}", "text": f"what is the {own[0]} of {own[1]}"})
        for number in range(DOCUMENTS_EACH):
            used = rng.sample(own, 4) * 3 + rng.sample(common, 12) + rng.sample(words, 2) + ["the", "has"]
            sentences = [" ".join(rng.choices(used, k=rng.randint(4, 9))).capitalize() + "." for _ in range(5)]
            documents.append({"_id": f"{subject}-{number}", "title": sentences[0], "text": " ".join(sentences[1:])})
            judgements.append(f"q{subject}\t{subject}-{number}\t{1 + number % 2}")
    for document, sentence in zip(documents[::30], ACRONYM, strict=False):
        document["text"] += f" {sentence}"
    (folder / "qrels").mkdir(parents=True)
    (folder / "qrels" / "test.tsv").write_text("\n".join(judgements) + "\n")
    write_rows(folder / "corpus.jsonl", documents)
    write_rows(folder / "queries.jsonl", queries)
    return folder
