"""The three Hydra programs. No other module imports Hydra."""

import shlex
import sys
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from tempfile import TemporaryDirectory
from typing import Any

import hydra
from hydra.core.config_store import ConfigStore
from hydra.core.hydra_config import HydraConfig
from hydra.types import RunMode
from omegaconf import DictConfig, OmegaConf

from ..config.keywords import naming_bad_settings
from ..config.paths import bundled
from ..config.schema import Config, EvaluateConfig, FitConfig
from ..errors import CbowError
from ..pretrained import by_kind
from ..run import Run
from ..storage.run_folder import new_run_name
from . import display as tables
from .overrides import job_folder, protected, unquoted


def launch(program: str, argv: list[str], plain_errors: Callable[[], AbstractContextManager[None]]) -> None:
    schema, task, first_key = _PROGRAMS[program]
    ConfigStore.instance().store(f"{program}_settings", schema)
    if argv and "=" not in argv[0] and not argv[0].startswith(("-", "~")):
        raise CbowError(f"{program} takes settings as key=value, such as {first_key}={shlex.quote(argv[0])}")
    is_sweep = bool({"-m", "--multirun"} & set(argv))
    queries = [unquoted(word.partition("=")[2]) for word in argv if word.startswith("query=") and program == "evaluate"]
    sweep_folder, job_names = new_run_name(), set[str]()
    finished: dict[str, dict[str, Any]] = {}

    def run(settings: DictConfig) -> None:
        with plain_errors():
            with naming_bad_settings():
                config: Any = OmegaConf.to_object(settings)
            if queries:
                config.query = queries[-1]
            if HydraConfig.get().mode == RunMode.MULTIRUN and hasattr(config, "output_dir"):
                config.output_dir = job_folder(config.output_dir or str(sweep_folder), argv, _overrides(), job_names)
            if (trained := task(config)) and HydraConfig.get().mode == RunMode.MULTIRUN:
                finished[str(trained.path)] = trained.metrics

    kept = [word for word in argv if not (queries and word.startswith("query="))]
    # Hydra takes its overrides only if no flag stands among them.
    sys.argv = [
        f"cbow-template {program}",
        *(protected(word, is_sweep) for word in sorted(kept, key=lambda word: word not in ("-m", "--multirun"))),
    ]
    with TemporaryDirectory() as scratch:
        OmegaConf.register_resolver("scratch", lambda: scratch, replace=True)
        hydra.main(str(bundled("conf")), program)(run)()
    if finished:
        print(f"\n{tables.sweep(finished)}")


def _overrides() -> list[str]:
    return list(HydraConfig.get().overrides.task)


def _train(config: Config) -> Run | None:
    from ..pipeline.whole_run import train_and_index

    if (run := train_and_index(config, {word.partition("=")[0].lstrip("+") for word in _overrides()})) is None:
        return None
    path, example = shlex.quote(str(run.path)), ""
    print(
        f"\nTrained in {run.metrics['train_seconds']:.0f} s, to a held-out loss of {run.metrics['heldout_loss']:.3f}."
    )
    if run.config.corpus.path is None and run.config.corpus.dataset is None:
        print("The sample corpus is tiny, so it has few answers. Give your own text with corpus.path=...")
    with suppress(CbowError):  # no index, or no templates
        for example in run.best_known_templates(3):
            _print_nearest(run, example, 3, None)
    if example:
        print(f"\nNext:\n  cbow-template nearest {path} {shlex.quote(example)}")
        print(f"  cbow-template export {path} --format tsv --output rules.tsv")
    else:
        print(f"\nNext:\n  cbow-template export {path} --format word2vec --output vectors.txt")
    print(f"  cbow-template evaluate checkpoint={path}\n  tensorboard --logdir {path}")
    return run


def _print_nearest(run: Run, query: str, count: int, encoder: str | None) -> None:
    found = run.nearest(query, count, encoder)
    print(f"\nNearest to: {tables.plain(query)}\n{tables.answer(found, 'nearest')}")


def _evaluate(config: EvaluateConfig) -> None:
    from ..evaluation import report

    if config.answers is not None:
        print(tables.scores(report.score_answer_files(config)))
        return
    run = _checkpoint(config.checkpoint)
    if config.query is not None:
        _print_nearest(run, config.query, config.k, config.encoder)
        return
    if config.search is not None:
        _evaluate_search(run, config.search, config)
        return
    scores = report.evaluate(run, config)
    for probe in report.probes(run, 3):
        _print_nearest(run, probe, min(config.k, 5), by_kind(config.encoder)[0])
    if scores:
        print(f"\n{tables.scores(scores)}")
        report.write(scores, run, config)
    else:
        print("\nNo labelled data ships for this language. Give some with gold=...")


def _evaluate_search(run: Run, folder: str, config: EvaluateConfig) -> None:
    from ..evaluation import beir, report, retrieval

    judged = beir.read_judged(folder)
    found = retrieval.evaluate_search(run, judged, config.encoder)
    print(f"{tables.plain(judged.name)}: {len(judged.documents):,} documents, {len(judged.queries):,} judged queries\n")
    rows = [
        (r.measure, r.system, r.value, f"{r.gain:+.3f}", f"{r.low:+.3f} to {r.high:+.3f}", r.better, r.worse)
        for r in found.results
    ]
    print(tables.table(("measure", "system", "value", "gain", "95% interval", "better", "worse"), rows))
    for title, changes in (("gained", found.gained), ("lost", found.lost)):
        if changes:
            shown = [(before, after, query[:100] + "…" * (len(query) > 100)) for before, after, query in changes]
            print(f"\nQueries that {title} most nDCG@10:\n{tables.table(('BM25', 'expand', 'query'), shown)}")
    report.write(found.results, run, config)


def _fit(config: FitConfig) -> None:
    from ..fitting.substitute_head import fit

    run = _checkpoint(config.checkpoint)
    folder, scores = fit(run, config)
    if scores:
        print(f"Scores on held-out folds:\n{tables.scores(scores)}")
    words = ["cbow-template", "substitute", str(run.path), "SENTENCE", "WORD", "--head", str(folder)]
    print(f"\nNext:\n  {shlex.join(words)}")


def _checkpoint(path: str | None) -> Run:
    if path is None:
        raise CbowError("Name the run with checkpoint=, the output_dir of train.py.")
    return Run(path)


_PROGRAMS: dict[str, tuple[type, Callable[[Any], Run | None], str]] = {
    "train": (Config, _train, "corpus.path"),
    "evaluate": (EvaluateConfig, _evaluate, "checkpoint"),
    "fit": (FitConfig, _fit, "checkpoint"),
}
