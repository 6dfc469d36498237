"""Time whole commands, as users do: beside gensim, and beside an earlier release.

python -m benchmarks.whole WORK --earlier CHECKOUT [--vectors CORPUS ...] [--default CORPUS] [--chinese CORPUS]

--vectors  raw text to saved CBOW vectors, five epochs, with no text cached
--default  the default run, beside the earlier release's
--chinese  text to token store, beside the earlier release's
The embedded sample is always timed, warm.
"""

import argparse
import json
import shutil
import sys
from pathlib import Path

from benchmarks.measure import OURS, Cost, in_turns, print_header, print_row, process, train, use_cache
from benchmarks.peers import plain_lines
from cbow_template.config.paths import gensim_data
from cbow_template.evaluation.vector_scores import score_analogies

EPOCHS = 5


def report(name, ours, peer, note=""):
    print_row(name, f"{ours.seconds:.1f} s", f"{peer.seconds:.1f} s", f"{peer.seconds / ours.seconds:.1f}", note)


def analogies(path):
    from gensim.models import KeyedVectors

    keyed = KeyedVectors.load_word2vec_format(str(path), binary=True)
    return score_analogies(keyed.index_to_key, keyed.vectors, gensim_data("questions-words.txt"))[0].value


def empty_cache(work):
    shutil.rmtree(work / "empty", ignore_errors=True)
    use_cache(work / "empty")


def time_vectors(corpus, work):
    text = plain_lines(corpus, work / "text.txt")
    empty_cache(work)
    trained = train(work / "cbow", text, "model=cbow", f"trainer.epochs={EPOCHS}", "index.build=false")
    saved = process([*OURS, "export", work / "cbow", "--format=word2vec", f"--output={work / 'ours.bin'}"])
    peer = process([sys.executable, "-m", "benchmarks.gensim_vectors", text, work / "gensim.bin", EPOCHS])
    metrics, training = json.loads((work / "cbow/metrics.json").read_text()), float((work / "gensim.txt").read_text())
    note = "analogies {:.3f} against {:.3f}".format(*(analogies(work / f"{name}.bin") for name in ("ours", "gensim")))
    report(f"Text to vectors, {metrics['tokens'] / 1e6:.0f}M tokens", Cost(trained.seconds + saved.seconds), peer, note)
    report("Its epochs alone", Cost(metrics["train_seconds"]), Cost(training))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("work", type=Path)
    parser.add_argument("--earlier", type=Path, required=True, help="a checkout of the earlier release")
    parser.add_argument("--vectors", nargs="+", default=[])
    parser.add_argument("--default")
    parser.add_argument("--chinese")
    arguments = parser.parse_args()
    work = arguments.work.resolve()
    work.mkdir(parents=True, exist_ok=True)
    use_cache(work / "cache")

    def both(repeats, *settings, is_cold=False, metric=None):
        def timed(name, script):
            if is_cold:
                empty_cache(work)
            cost = process([sys.executable, script, f"output_dir={work / name}", "trainer.overwrite=true", *settings])
            return Cost(json.loads((work / name / "metrics.json").read_text())[metric]) if metric else cost

        ours, earlier = Path(__file__).parents[1] / "train.py", arguments.earlier / "train.py"
        return in_turns(repeats, lambda: timed("ours", ours), lambda: timed("earlier", earlier))

    print_header("Path", "Ours", "Peer", "Times faster", "Note")
    both(1)  # compiles and caches
    report("`python train.py`, warm", *both(3))
    if arguments.chinese:
        quick = ["corpus.language=zh", "model=cbow", "model.dim=16", "trainer.epochs=1", "index.build=false"]
        costs = both(1, f"corpus.path={arguments.chinese}", *quick, is_cold=True, metric="prepare_seconds")
        report("Chinese text to token store", *costs)
    if arguments.vectors:
        train(work / "cbow", Path(__file__).parents[1] / "docs", "model=cbow", "index.build=false")  # compiles
    for corpus in arguments.vectors:
        time_vectors(corpus, work)
    if arguments.default:
        report("The default run", *both(1, f"corpus.path={arguments.default}", is_cold=True))


if __name__ == "__main__":
    main()
