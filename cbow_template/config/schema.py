"""Every setting of a run, with its default. The files in `conf/` hold only presets."""

import codecs
import math
from dataclasses import dataclass, field
from typing import Any

from ..errors import CbowError


@dataclass
class CorpusConfig:
    path: Any = None  # a file, folder or glob, or a list of them; None is the embedded sample
    language: str = "en"
    encoding: str = "utf-8"
    text_column: Any = None  # a name, or a list of them; None is `text`, with any `title`
    dataset: str | None = None  # a Hugging Face data set, used in place of `path`
    dataset_config: str | None = None
    split: str = "train"
    max_documents: int | None = None  # of a data set


@dataclass
class ModelConfig:
    predict: str = "pair"  # the pair around a template, or one `word`
    dim: int = 128  # N
    window: int = 2  # c
    max_distance: int = 6  # M
    min_count: int = 5
    tree: str = "slots"  # a tree for each slot, or one over the observed `pairs`
    min_pair_count: int = 5  # for the tree over pairs
    slots: str = "content"  # which words are predicted: `content` words or `all`
    subsample: float = 1e-4  # word2vec's threshold; 0 keeps every word
    bigram_rows: int = 500_000  # hashed input rows for the template's bigrams, at most
    scorer: str = "evidence"  # or `mean`: the cosine of equation 5 and nothing else


@dataclass
class TrainerConfig:
    epochs: int | None = None  # None chooses from the corpus's size
    learning_rate: float = 0.04
    threads: int | None = None  # None is every core
    device: str = "auto"
    resume: bool = False
    overwrite: bool = False
    checkpoint_seconds: float = 300
    concurrency: int = 4096  # examples in flight on a GPU, at most
    stale_step: float = 3.2  # the most that a row's learning rates may sum to while others read it
    gold: Any = None  # labelled templates, to be scored in TensorBoard during training


@dataclass
class IndexConfig:
    build: bool = True  # False leaves only the weights, which is enough for timing or loss curves
    max_templates: int = 100_000
    min_count: int = 3
    dictionary: str | None = None  # a table of `word` and `translation`, in place of CC-CEDICT
    thesaurus: str | None = None  # a table of `word` and `synonym`, which joins the language's own


@dataclass
class Config:
    corpus: CorpusConfig = field(default_factory=CorpusConfig)
    model: ModelConfig = field(default_factory=ModelConfig)
    trainer: TrainerConfig = field(default_factory=TrainerConfig)
    index: IndexConfig = field(default_factory=IndexConfig)
    seed: int = 0
    output_dir: str | None = None  # None is a new folder under runs/
    base: str | None = None  # an earlier run, or a file of word vectors, to start from


@dataclass
class EvaluateConfig:
    checkpoint: str | None = None  # the output_dir of a run
    query: str | None = None  # show its nearest templates, and score nothing
    k: int = 10
    gold: Any = None  # labelled files or folders, beside the probes that ship with the package
    search: str | None = None  # judged queries in BEIR's layout: score BM25 with and without expansion, and no more
    answers: Any = None  # SemEval .best or .oot files, to score against `gold` with no checkpoint
    word_pairs: Any = None  # None is WordSim-353 and SimLex-999
    analogies: Any = None  # None is word2vec's questions
    encoder: str | None = None
    verifier: str | None = None  # an entailment model, for labelled templates
    preset: str = "default"  # for substitutes; or `paper`
    head: str | None = None  # a fitted head, in place of the one that ships
    output: str | None = None  # None is evaluation.json in the checkpoint


@dataclass
class ValidatorConfig:
    """The development items choose among all combinations of the values in IT, LR, PM and NM."""

    iterations: list[int] = field(default_factory=lambda: [5])  # IT
    learning_rate: list[float] = field(default_factory=lambda: [0.01])  # LR
    positive_margin: list[float] = field(default_factory=lambda: [3.0])  # PM
    negative_margin: list[float] = field(default_factory=lambda: [1.0])  # NM
    hidden: int = 32  # 0 is a linear head
    optimiser: str = "adam"  # or `sgd`, which with a linear head is the perceptron's update
    batch: int = 32  # words, each with all of its candidates
    ranking: float = 15.0  # the weight of a loss on the order of each word's candidates
    weight_decay: float = 0.5  # with Adam
    positive_share: float = 0.15  # the threshold gives the best F when this share of candidates is right
    features: list[str] | None = None  # None is all that the run has
    without: list[str] = field(default_factory=list)


@dataclass
class FitConfig:
    checkpoint: str | None = None
    data: Any = None  # labelled triples, or SemEval, SWORDS or HanLS files
    encoder: str | None = None
    encoder_items: int = 1000  # of each file, at most: they are slow
    validator: ValidatorConfig = field(default_factory=ValidatorConfig)
    folds: int = 5  # for the held-out scores; 0 skips them
    split_by: str = "word"  # or `sentence`: what no two folds share
    seed: int = 0
    output_dir: str | None = None


_CHOICES = {
    "model.predict": ("pair", "word"),
    "model.tree": ("slots", "pairs"),
    "model.slots": ("content", "all"),
    "model.scorer": ("evidence", "mean"),
    "trainer.device": ("auto", "cpu", "cuda"),
}
_RANGES = {
    "corpus.max_documents": (1, math.inf),
    "model.dim": (1, 8192),
    "model.window": (0, 100),
    "model.max_distance": (1, 100),
    "model.min_count": (1, math.inf),
    "model.min_pair_count": (1, math.inf),
    "model.subsample": (0, 1),
    "model.bigram_rows": (0, 1 << 30),
    "trainer.epochs": (1, math.inf),
    "trainer.learning_rate": (1e-12, 1e30),
    "trainer.threads": (1, 1024),
    "trainer.checkpoint_seconds": (0, math.inf),
    "trainer.concurrency": (1, 1 << 20),
    "trainer.stale_step": (1e-3, math.inf),
    "index.max_templates": (1, 1 << 24),
    "index.min_count": (1, math.inf),
    "seed": (0, 1 << 63),
}


_FIT_CHOICES = {"split_by": ("word", "sentence"), "validator.optimiser": ("adam", "sgd")}
_FIT_RANGES = {
    "encoder_items": (1, math.inf),
    "folds": (0, 100),
    "seed": (0, 1 << 63),
    "validator.iterations": (1, math.inf),
    "validator.learning_rate": (1e-12, 1e6),
    "validator.positive_margin": (-1e6, 1e6),
    "validator.negative_margin": (-1e6, 1e6),
    "validator.hidden": (0, 4096),
    "validator.batch": (1, math.inf),
    "validator.ranking": (0, 1e6),
    "validator.weight_decay": (0, 1e6),
    "validator.positive_share": (1e-6, 0.99),
}


def setting(config: Config | FitConfig, key: str) -> Any:
    value: Any = config
    for part in key.split("."):
        value = getattr(value, part)
    return value


def _check(config: Config | FitConfig, choices: dict[str, Any], ranges: dict[str, Any]) -> None:
    for key, allowed in choices.items():
        if (value := setting(config, key)) not in allowed:
            raise CbowError(f"{key}={value} is not one of: {', '.join(allowed)}.")
    for key, (low, high) in ranges.items():
        values = value if isinstance(value := setting(config, key), list) else [value]
        if value is not None and not (values and all(low <= each <= high for each in values)):
            bounds = f"at least {low}" if high == math.inf else f"between {low} and {high}"
            raise CbowError(f"{key}={value} must be {bounds}.")


def validate_fit(config: FitConfig) -> None:
    _check(config, _FIT_CHOICES, _FIT_RANGES)
    if config.folds == 1:
        raise CbowError("folds must be 0, or 2 or more.")


def validate(config: Config) -> None:
    _check(config, _CHOICES, _RANGES)
    try:
        codecs.lookup(config.corpus.encoding)
    except LookupError:
        raise CbowError(f"corpus.encoding={config.corpus.encoding} is not an encoding.") from None
    if config.model.predict == "word" and (config.model.window == 0 or config.model.tree == "pairs"):
        raise CbowError("Classic CBOW needs model.window of 1 or more, and model.tree=slots.")
    if config.corpus.path is not None and config.corpus.dataset is not None:
        raise CbowError("Give corpus.path or corpus.dataset, not both.")
    if config.corpus.max_documents and config.corpus.dataset is None:
        raise CbowError("corpus.max_documents applies only to corpus.dataset.")
    if config.trainer.resume and (config.output_dir is None or config.trainer.overwrite):
        raise CbowError("trainer.resume=true needs output_dir, and excludes trainer.overwrite.")
