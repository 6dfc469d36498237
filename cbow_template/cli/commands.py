"""Carry out a command: read its queries, ask the run, and print the answers."""

import json
import sys
from argparse import Namespace
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from ..batching import attempt
from ..config.paths import user_path
from ..errors import CbowError
from ..run import Run
from ..search.engines import Expansion
from ..substitutes.target import WordQuery
from . import display as tables
from .stdin import batches_of_lines
from .workers import answer_batches


class Query(NamedTuple):
    """How one command reads its queries and answers them."""

    read: Callable[[str], Any]  # a line of standard input
    given: Any  # the query in the arguments
    answer: Callable[[list[Any]], Iterator[Any]]
    echo: Callable[[Any], dict[str, Any]]  # the query's own fields in the JSON


def run_command(arguments: Namespace) -> None:
    if arguments.command in ("index", "parse"):
        _add_to_run(arguments)
    elif arguments.command == "fit-templates":
        from ..fitting.template_weights import fit_templates

        scores = fit_templates(list(map(Run, arguments.runs)), arguments.gold, user_path(arguments.output))
        print(f"Scores on held-out folds:\n{tables.scores(scores)}")
    elif arguments.command == "check":
        has_checksums = Run(arguments.run).check()
        print(
            "Every file is whole." if has_checksums else "No damage was found, but parts of format 1 have no checksums."
        )
    elif arguments.command == "export":
        count = Run(arguments.run).export(
            arguments.format,
            arguments.output,
            arguments.threshold,
            reviewed=arguments.reviewed,
            verifier=arguments.verifier,
        )
        advice = "" if count else " Lower --threshold, or train on more text."
        print(
            f"Wrote {count:,} {'words' if arguments.format == 'word2vec' else 'rules'} to {arguments.output}.{advice}",
            file=sys.stderr,
        )
    else:
        _answer(_query(Run(arguments.run), arguments), arguments)


def _add_to_run(arguments: Namespace) -> None:
    from ..pipeline import indexes

    if arguments.command == "index":
        indexes.index(user_path(arguments.run))
    else:
        indexes.parse(user_path(arguments.run), arguments.conllu, arguments.model, arguments.tokens)


def _query(run: Run, given: Namespace) -> Query:
    def of_text(answer: Callable[[list[Any]], Iterator[Any]]) -> Query:
        return Query(str, given.text, answer, lambda text: {"query": text})

    def of_pair(answer: Callable[[list[Any]], Iterator[Any]]) -> Query:
        return Query(_pair, (given.text, given.second), answer, lambda pair: {"first": pair[0], "second": pair[1]})

    def each(function: Callable[[Any], Any]) -> Callable[[list[Any]], Iterator[Any]]:
        return lambda queries: (attempt(function, query) for query in queries)

    match given.command:
        case "nearest":
            return of_text(
                lambda texts: run.nearest_batch(
                    texts, given.k, given.encoder, given.same_words, verifier=given.verifier
                )
            )
        case "paraphrase":
            options = {"verifier": given.verifier, "rejected": given.all, "protect": given.protect}
            return of_text(lambda texts: run.paraphrase_batch(texts, given.k, given.encoder, **options))
        case "synonyms":
            return of_text(lambda texts: run.synonyms_batch(texts, given.k, verifier=given.verifier))
        case "expand":
            return of_text(lambda texts: run.expand_batch(texts, given.encoder))
        case "search":
            return of_text(each(lambda text: run.search(text, given.k)))
        case "pairs":
            return of_text(each(lambda text: run.pairs(text, given.k)))
        case "similarity":
            return of_pair(lambda pairs: run.similarity_batch(pairs, given.encoder, verifier=given.verifier))
        case "between":
            return of_pair(each(lambda pair: run.between(pair[0], pair[1], given.k)))
    return Query(
        WordQuery.from_json,
        WordQuery(given.text, given.second, occurrence=given.occurrence),
        lambda queries: run.substitute_batch(queries, given.k, given.all, given.encoder, given.preset, given.head),
        lambda query: {"sentence": query.sentence, "word": query.word or query.sentence[query.start : query.end]},
    )


def _pair(line: str) -> list[str]:
    cells = line.strip().split("\t")
    if len(cells) != 2:
        raise CbowError(f"A line needs two texts separated by one tab, not {line[:60]!r}.")
    return cells


def _answer(query: Query, arguments: Namespace) -> None:
    is_batch = arguments.text == "-"
    if "second" in arguments and is_batch != (arguments.second is None):
        raise CbowError(f"{arguments.command} takes two texts, or - alone to read standard input.")

    def shown(asked: Any, answer: Any) -> str:
        fields = {} if isinstance(asked, CbowError) else query.echo(asked)
        if isinstance(answer, Expansion) and (arguments.json or arguments.format):
            return _expansion_line(fields, answer, arguments)
        if arguments.json or getattr(arguments, "format", None):
            key = "error" if isinstance(answer, CbowError) else "score" if isinstance(answer, float) else "results"
            return _to_json({**fields, key: str(answer) if key == "error" else answer}) + "\n"
        table = tables.answer(answer, arguments.command)
        return f"{tables.plain(' | '.join(fields.values()))}\n{table}\n\n" if is_batch else f"{table}\n"

    def answer_lines(lines: list[str | CbowError]) -> str:
        batch = [attempt(query.read, line) for line in lines]
        return "".join(map(shown, batch, query.answer(batch)))

    if is_batch:
        # A pretrained model brings torch, which has threads of its own.
        may_fork = not any(getattr(arguments, name, None) for name in ("encoder", "verifier"))
        for text in answer_batches(answer_lines, batches_of_lines(sys.stdin.buffer), may_fork):
            print(text, end="", flush=True)
        return
    (answer,) = query.answer([query.given])
    if arguments.json or not isinstance(answer, CbowError):
        print(shown(query.given, answer), end="", flush=True)
    if isinstance(answer, CbowError):
        raise answer


def _expansion_line(fields: dict[str, Any], terms: Expansion, arguments: Namespace) -> str:
    format = arguments.format
    written = {format: getattr(terms, format)(arguments.field)} if format else {}
    line = {**fields, "terms": terms, **written} if arguments.json else written[format]
    return f"{line if isinstance(line, str) else _to_json(line)}\n"


_encode = json.JSONEncoder(ensure_ascii=False, default=vars, check_circular=False).encode


def _to_json(value: dict[str, Any]) -> str:
    # Some readers end a line at these too.
    return _encode(value).replace("\u2028", "\\u2028").replace("\u2029", "\\u2029").replace("\x85", "\\u0085")
