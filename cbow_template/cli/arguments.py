"""The commands that take ordinary arguments."""

from argparse import ArgumentParser, Namespace

from ..search.engines import FIELD
from ..search.export import FORMATS, TERM_THRESHOLD, THRESHOLD

HYDRA_PROGRAMS = {
    "train": "train a model (Hydra)",
    "evaluate": "score a run (Hydra)",
    "fit": "fit the validator of substitutes on your labels (Hydra)",
}
_BATCH = "; - reads one a line from standard input"


def parse(argv: list[str]) -> Namespace:
    top = _parser()
    arguments, extra = top.parse_known_args(argv or ["--help"])
    if extra:
        advice = "" if extra[0].startswith("-") else ". Put text of several words in quotation marks."
        top.error(f"unrecognized arguments: {' '.join(extra)}{advice}")
    return arguments


def _parser() -> ArgumentParser:
    top = ArgumentParser("cbow-template", description="Learn paraphrases from plain text, and query them.")
    commands = top.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, about in HYDRA_PROGRAMS.items():
        commands.add_parser(name, help=about)

    def command(name: str, about: str) -> ArgumentParser:
        added = commands.add_parser(name, help=about, description=about)
        added.add_argument("run", help="the output_dir of a training run")
        return added

    def query(name: str, about: str, text: str, second: str = "", encoder: str = "") -> ArgumentParser:
        added = command(name, about)
        added.add_argument("text", help=text + _BATCH)
        if second:
            added.add_argument("second", nargs="?", help=second)
        if name not in ("similarity", "expand"):
            added.add_argument("-k", type=int, default=10, help="how many answers (10)")
        if encoder:
            added.add_argument(
                "--encoder", metavar="NAME", help=f"add a pretrained {encoder}: a Hugging Face name or a folder"
            )
        added.add_argument("--json", action="store_true", help="print one JSON object for each query")
        return added

    nearest = query(
        "nearest", "templates that say the same", 'a template, such as "was founded by"', encoder="sentence encoder"
    )
    nearest.add_argument("--same-words", action="store_true", help="allow answers that hold the query's own words")
    similarity = query(
        "similarity",
        "how well one template can stand for another",
        "a template",
        "the other (in a batch, after a tab)",
        "sentence encoder",
    )
    paraphrase = query(
        "paraphrase",
        "rewrite a phrase, sentence or question",
        "the text",
        encoder="sentence encoder or masked language model",
    )
    paraphrase.add_argument("--all", action="store_true", help="show rewrites that are probably wrong too")
    for checked in (nearest, similarity, paraphrase):
        checked.add_argument("--verifier", metavar="NAME", help="have an entailment model check the answers")
    paraphrase.add_argument(
        "--protect", metavar="PHRASE", action="append", default=[], help="never change this phrase; may be repeated"
    )
    substitute = query(
        "substitute",
        "words that can stand for one in a sentence",
        "the sentence",
        'the word (in a batch, {"sentence", "start", "end"})',
        "masked language model",
    )
    substitute.add_argument("--all", action="store_true", help="show rejected candidates too")
    substitute.add_argument(
        "--occurrence", type=int, metavar="N", help="which one, from 1, of a word that occurs twice"
    )
    substitute.add_argument(
        "--preset",
        choices=("default", "paper"),
        default="default",
        help="paper: its queries, filters and features alone",
    )
    substitute.add_argument(
        "--head", metavar="PATH", help="the output_dir of `fit`, in place of the validator that ships"
    )
    synonyms = query("synonyms", "other names for a term", 'a noun, a name or a term, such as "heart attack"')
    synonyms.add_argument("--verifier", metavar="NAME", help="have an entailment model check each synonym")
    expand = query("expand", "weighted terms for a search engine", "keywords or a question", encoder="sentence encoder")
    expand.add_argument(
        "--format", choices=("lucene", "opensearch"), help="print a query that the engine runs as it is"
    )
    expand.add_argument("--field", default=FIELD, metavar="NAME", help=f"the field that it searches ({FIELD})")
    query("search", "what fills a wildcard in the corpus", 'a pattern, such as "was * in Paris"')
    query("pairs", "the entity pairs that a template joins", "a template")
    query("between", "the templates that join two entities", "an entity", "the other (in a batch, after a tab)")

    export = command("export", "write vectors or synonym rules for another tool")
    export.add_argument("--format", choices=FORMATS, required=True)
    export.add_argument("--output", metavar="FILE", required=True)
    export.add_argument(
        "--threshold", type=float, help=f"the lowest score ({TERM_THRESHOLD} for terms, {THRESHOLD} for templates)"
    )
    export.add_argument("--reviewed", metavar="FILE", help="a tsv export in which rules were rejected or added")
    export.add_argument("--verifier", metavar="NAME", help="have an entailment model check each rule")
    command("index", "make an unfinished run, or one with index.build=false, ready for queries")
    command("check", "read every file of a run, and compare it with its checksum")
    about = "fit the scorer of templates on the labels of the runs' language"
    fit = commands.add_parser("fit-templates", help=about, description=about)
    fit.add_argument("runs", nargs="+", metavar="RUN", help="runs of several sizes, the largest first")
    fit.add_argument("--gold", nargs="+", metavar="PATH", help="public labelled pairs to add, and traps to leave out")
    fit.add_argument("--output", metavar="FOLDER", required=True, help="for templates.json and templates.npz")
    parse = command("parse", "add dependency triples, for the feature F_DS")
    parse.add_argument(
        "--conllu", metavar="FILE", nargs="+", help="read the triples from CoNLL-U files, not from spaCy"
    )
    parse.add_argument("--model", metavar="NAME", help="a spaCy pipeline (en_core_web_sm or zh_core_web_sm)")
    parse.add_argument("--tokens", type=int, default=2_000_000, help="how much of the corpus spaCy parses (2,000,000)")
    return top
