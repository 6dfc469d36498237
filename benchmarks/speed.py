"""Time each feature beside its peer, through the command line and through Python.

python -m benchmarks.speed WORK --en SMALL LARGE --zh SMALL LARGE [--only PATH ...]

Each input is a corpus.path. Queries are drawn at random from the run itself, so nothing was tuned to them.
"""

import argparse
import json
import shutil
import sys
from functools import cached_property, partial
from pathlib import Path

import numpy as np

import cbow_template
from benchmarks import peers
from benchmarks.measure import OURS, Cost, call, in_turns, print_header, print_row, process, train, use_cache
from cbow_template.config.paths import gensim_data
from cbow_template.config.schema import CorpusConfig
from cbow_template.corpus.prepare import prepare
from cbow_template.evaluation.vector_scores import score_analogies
from cbow_template.substitutes.target import WordQuery
from cbow_template.text.tokens import Kind

PEER = [sys.executable, "-m", "benchmarks.peers"]
REPEATS, PATTERNS = 3, 100
TRAINED_TOKENS = 20_000_000  # a small input gets more epochs, so that its analogies mean something


class Input:
    def __init__(self, name, language, pattern, work):
        self.name, self.language, self.pattern = name, language, pattern
        self.work, self.folder = work, work / name.replace(" ", "-")
        self.random = np.random.default_rng(0)

    def report(self, path, ours, peer, note=""):
        def shown(cost):
            return f"{cost.seconds:.3g} s" + (f", {cost.megabytes:,.0f} MB" if cost.megabytes >= 1 else "")

        print_row(path, self.name, shown(ours), shown(peer), f"{peer.seconds / ours.seconds:.1f}", note)

    def train(self, folder, *settings):
        cost = train(folder, self.pattern, f"corpus.language={self.language}", "trainer.device=cpu", *settings)
        run = cbow_template.load(folder)
        return run, Cost(run.metrics["train_seconds"], cost.megabytes)

    @cached_property
    def run(self):
        return cbow_template.load(self.folder) if self.folder.exists() else self.train(self.folder)[0]

    @cached_property
    def plain_text(self):
        return peers.plain_lines(self.pattern, self.folder.with_suffix(".txt"), self.language)

    @cached_property
    def epochs(self):
        return max(round(TRAINED_TOKENS / self.run.store.token_count), 1)

    def time_prepare(self):
        config = CorpusConfig(path=str(self.plain_text), language=self.language)

        def uncached(measure):
            use_cache(self.work / "empty")
            cost = measure()
            shutil.rmtree(self.work / "empty")
            use_cache(self.work / "cache")
            return cost

        def in_a_run():
            settings = [f"corpus.language={self.language}", "model=cbow", "trainer.epochs=1", "index.build=false"]
            train(self.work / "cbow", self.plain_text, *settings)
            return Cost(cbow_template.load(self.work / "cbow").metrics["prepare_seconds"])

        *ours, peer = in_turns(
            REPEATS,
            lambda: uncached(in_a_run),
            lambda: uncached(lambda: call(lambda: prepare(config, 2))),
            lambda: call(lambda: peers.scan_vocabulary(self.plain_text, self.language)),
        )
        for interface, cost in zip(("process", "Python"), ours, strict=True):
            self.report(f"Raw text to token store, {interface}", cost, peer)

    def time_index(self):
        self.run, cost = self.train(self.folder)
        self.report(
            "Indexes, against training", Cost(self.run.metrics["index_seconds"], cost.megabytes), Cost(cost.seconds)
        )

    def time_cbow(self):
        for dim in (128, 100, 300):
            self.compare_cbow(dim, "gensim", peers.gensim_hierarchical)
        self.compare_cbow(128, "fastText", peers.fasttext_hierarchical)

    def compare_cbow(self, dim, name, train_peer):
        questions, accuracies = gensim_data("questions-words.txt"), ([], [])

        def score(side, words, vectors):
            if self.language == "en":
                accuracies[side].extend(score.value for score in score_analogies(words, vectors, questions))

        def ours():
            settings = ["model=cbow", f"model.dim={dim}", f"trainer.epochs={self.epochs}", "index.build=false"]
            run, cost = self.train(self.work / "cbow", *settings, "trainer.threads=2", f"seed={len(accuracies[0])}")
            score(0, *run.word_vectors())
            return cost

        def theirs():
            *trained, seconds = train_peer(self.run.store, self.work, dim, self.epochs)
            score(1, *trained)
            return Cost(seconds)

        costs = in_turns(REPEATS if self.epochs > 1 and name == "gensim" else 1, ours, theirs)
        note = "analogies {:.3f} against {:.3f}".format(*map(np.mean, accuracies)) if accuracies[0] else ""
        self.report(f"`model=cbow`, {dim}, against {name}", *costs, note)

    def time_threads(self):
        def with_threads(model, count):
            settings = [f"model={model}", f"trainer.epochs={self.epochs}", f"trainer.threads={count}"]
            return self.train(self.work / "threads", *settings, "index.build=false")[1]

        for model in ("default", "cbow"):
            costs = in_turns(REPEATS, partial(with_threads, model, 2), partial(with_threads, model, 1))
            self.report(f"Second thread, `model={model}`", *costs)

    def time_nearest(self):
        run, inventory = self.run, self.run.inventory
        texts = [inventory.text(template) for template in self.random.integers(len(inventory), size=10_000).tolist()]
        cold = in_turns(
            5,
            lambda: process([*OURS, "nearest", run.path, texts[0]]),
            lambda: process([sys.executable, "-c", "import gensim"]),
        )
        self.report("Cold `nearest`", *cold)
        lines, vectors = "\n".join(texts).encode(), peers.keyed_inventory(inventory)
        vectors.save(str(saved := self.work / "inventory.kv"))
        pairs = {
            "process": (
                lambda: process([*OURS, "nearest", run.path, "-", "--json"], lines),
                lambda: process([*PEER, saved], lines),
            ),
            "Python": (  # opened afresh, so that nothing is remembered from the last turn
                lambda: call(lambda: list(cbow_template.load(run.path).nearest_batch(texts))),
                lambda: call(lambda: list(map(vectors.most_similar, texts))),
            ),
        }
        for interface, measures in pairs.items():
            ours, peer = in_turns(REPEATS, *measures)
            self.report(f"Batch `nearest`, {interface}", ours, peer, f"{len(texts) / ours.seconds:,.0f}/s")

    def places(self, count):
        """Random content words with two plain words on each side."""
        store = self.run.store
        places = self.random.integers(3, len(store.tokens) - 3, 40 * count)
        kinds = store.form_kind[store.tokens[places[:, None] + np.arange(-2, 3)]]
        return places[(kinds >= Kind.FUNCTION).all(1) & (kinds[:, 2] >= Kind.WORD)][:count].tolist()

    def time_search(self):
        run, space = self.run, " " * (self.language == "en")
        sides = [(run.store.text(at - 1, at), run.store.text(at + 1, at + 3)) for at in self.places(2 * PATTERNS)]
        patterns = [f"{left}{space}*{space}{right}" for left, right in sides]
        list(map(run.search, patterns[PATTERNS:]))  # warmed by other patterns than are timed
        lines, filler = "\n".join(patterns[:PATTERNS]).encode(), " [^ ]+ " if space else ".{1,4}"
        costs = {
            "warm": call(lambda: list(map(run.search, patterns[:PATTERNS]))),
            "process": process([*OURS, "search", run.path, "-", "--json"], lines),
        }
        commands = [["grep", "-iE", "--", f"{left}{filler}{right}", self.plain_text] for left, right in sides]
        peer = Cost(sum(process(command, allowed=(0, 1)).seconds for command in commands[:PATTERNS]))
        for interface, ours in costs.items():
            self.report(f"`search`, {PATTERNS} patterns, {interface}", ours, peer)

    def time_substitute(self):
        run, queries = self.run, []
        for place in self.places(3000):
            sentence, word = run.store.sentence(place), run.store.text(place, place + 1)
            queries.append(WordQuery(sentence, None, sentence.index(word), sentence.index(word) + len(word)))
        fill = peers.fill_mask(run.store.language.masked_model)
        fill(queries[:8])
        peer = Cost(call(lambda: fill(queries[:200])).seconds * len(queries) / 200)  # its loading is left out
        lines = "\n".join(json.dumps(query._asdict()) for query in queries).encode()
        costs = {
            "process": process([*OURS, "substitute", run.path, "-", "--json"], lines),
            "Python": call(lambda: list(run.substitute_batch(queries))),
        }
        for interface, ours in costs.items():
            self.report(f"Batch `substitute`, {interface}", ours, peer, f"{len(queries) / ours.seconds:,.0f}/s")

    def time_rest(self):
        """These have no peer."""
        run, inventory = self.run, self.run.inventory
        texts = [inventory.text(template) for template in self.random.integers(len(inventory), size=(10_000,)).tolist()]
        batches = {
            "similarity": [f"{first}\t{second}" for first, second in zip(texts, texts[::-1], strict=True)],
            "paraphrase": [
                inventory.example(template) for template in self.random.integers(len(inventory), size=300).tolist()
            ],
        }
        places = self.places(1000)
        batches["synonyms"] = [run.store.text(place, place + 1) for place in places]
        batches["expand"] = [run.store.text(place - 2, place + 3) for place in places]
        for command, lines in batches.items():
            process([*OURS, command, run.path, "-"], lines[0].encode())  # builds any index that it needs
            cost = process([*OURS, command, run.path, "-", "--json"], "\n".join(lines).encode())
            print_row(
                f"Batch `{command}`, process",
                self.name,
                f"{cost.seconds:.3g} s, {cost.megabytes:,.0f} MB",
                "",
                "",
                f"{len(lines) / cost.seconds:,.0f}/s",
            )

    def time_first(self):
        """Each command's first use, which builds its index, and a cold query after that."""
        place, store = self.places(1)[0], self.run.store
        word, sentence = store.text(place, place + 1), store.sentence(place)
        lines = {"substitute": json.dumps({"sentence": sentence, "word": word, "occurrence": 1})}
        lines |= {"paraphrase": sentence, "synonyms": word, "expand": sentence}
        for name in ("gaps", "terms", "collection"):
            for folder in (self.work / "cache").glob(f"{name}-*"):
                shutil.rmtree(folder)
        for command, line in lines.items():
            first, cold = (process([*OURS, command, self.run.path, "-"], line.encode()) for _ in range(2))
            print_row(f"First `{command}`", self.name, f"{first.seconds:.3g} s", "", "", f"then {cold.seconds:.2f} s")


def main():
    paths = ["prepare", "index", "cbow", "threads", "first", "nearest", "search", "substitute", "rest"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    for language in ("en", "zh"):
        parser.add_argument(f"--{language}", nargs=2, metavar=("SMALL", "LARGE"), default=[])
    parser.add_argument("--only", nargs="+", choices=paths, default=paths)
    arguments = parser.parse_args()
    arguments.work.mkdir(parents=True, exist_ok=True)
    use_cache(arguments.work / "cache")
    inputs = [
        Input(f"{language} {size}", language, pattern, arguments.work)
        for language in ("en", "zh")
        for size, pattern in zip(("small", "large"), getattr(arguments, language), strict=False)
    ]
    print_header("Path", "Input", "Ours", "Peer", "Times faster", "Note")
    for path in arguments.only:
        for given in inputs:
            getattr(given, f"time_{path}")()


if __name__ == "__main__":
    main()
