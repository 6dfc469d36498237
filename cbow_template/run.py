"""A trained run, opened for queries. Each part is loaded when a query first needs it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from . import pretrained
from .arrays import Array
from .batching import answer_each, attempt, each_of, only, text_pairs
from .config.paths import user_path
from .corpus.store import Store
from .corpus.wildcards import Filler, SearchIndex
from .errors import CbowError
from .lexicon.lexicon import Lexicon
from .model.layout import Layout
from .model.output_layer import OutputLayer
from .model.word_vectors import word_vectors
from .rewriting.paraphraser import Paraphraser, Rewrite
from .search import export
from .search.collection import VERSION as COLLECTION_VERSION
from .search.collection import Collection
from .search.engines import Expansion
from .search.expander import Expander
from .search.semantic import SemanticSearch
from .storage.cache import cached
from .storage.folders import Folder, FolderWriter
from .storage.run_folder import Snapshot
from .substitutes import gap_model
from .substitutes.dependencies import Dependencies
from .substitutes.evidence import Evidence, Statistics
from .substitutes.substituter import Substitute, Substituter
from .substitutes.target import WordQuery
from .templates.finder import Finder, Template
from .templates.inventory import Attested, Inventory
from .templates.scorers import CosineScorer, EvidenceScorer
from .templates.second_look import second_looks
from .templates.weights import read_weights
from .terms.glossary import Glossary, Synonym, glossary_version

if TYPE_CHECKING:
    from .model.examples import Examples
    from .model.module import ExtendedCBOW

MAX_ANSWERS = 10_000
_SHOWN_AMONG = 128


class Run:
    """Each query raises CbowError if it has no answer. Its `_batch` form yields that error in the answer's place."""

    def __init__(self, path: str | PathLike[str] | Snapshot) -> None:
        self._saved = path if isinstance(path, Snapshot) else Snapshot(user_path(path))
        self.path, self.config = self._saved.path, self._saved.state.config
        self._absolute_path, self._checkpoint = self.path.absolute(), self._saved.part("model")
        self.store = Store(self._saved.part("corpus"))
        self.finder, self.substituter = cache(self._finder), cache(self._substituter)
        self.expander = cache(self._expander)
        self.paraphraser = cache(self._paraphraser)

    def __reduce__(self) -> tuple[type, tuple[Path]]:
        """Another process opens the same folder."""
        return Run, (self._absolute_path,)

    def nearest(
        self,
        text: str,
        k: int = 10,
        encoder: str | None = None,
        same_words: bool = False,
        *,
        verifier: str | None = None,
    ) -> list[Template]:
        """Templates that say the same. `same_words` allows those that hold the query's own words."""
        return only(self.nearest_batch([text], k, encoder, same_words, verifier=verifier))

    def nearest_batch(
        self,
        texts: Iterable[str | CbowError],
        k: int = 10,
        encoder: str | None = None,
        same_words: bool = False,
        *,
        verifier: str | None = None,
    ) -> Iterator[list[Template] | CbowError]:
        finder, count = self.finder(encoder, verifier), _checked(k)
        return answer_each(
            each_of(str, texts), self.inventory.parse, lambda shapes: finder.nearest(shapes, count, same_words)
        )

    def similarity(self, first: str, second: str, encoder: str | None = None, *, verifier: str | None = None) -> float:
        """How well the second can stand for the first, with X and Y staying where they are."""
        return only(self.similarity_batch([(first, second)], encoder, verifier=verifier))

    def similarity_batch(
        self, pairs: Iterable[Sequence[str] | CbowError], encoder: str | None = None, *, verifier: str | None = None
    ) -> Iterator[float | CbowError]:
        finder, parse = self.finder(encoder, verifier), self.inventory.parse
        return answer_each(
            text_pairs(pairs),
            lambda pair: (parse(pair[0]), parse(pair[1])),
            lambda shapes: finder.similarity([pair[0] for pair in shapes], [pair[1] for pair in shapes]),
        )

    def paraphrase(self, text: str, k: int = 10, encoder: str | None = None, **options: Any) -> list[Rewrite]:
        """Rewrites of a phrase, sentence or question. The options are those of `paraphrase_batch`."""
        return only(self.paraphrase_batch([text], k, encoder, **options))

    def paraphrase_batch(
        self,
        texts: Iterable[str | CbowError],
        k: int = 10,
        encoder: str | None = None,
        *,
        verifier: str | None = None,
        rejected: bool = False,
        protect: Iterable[str] = (),
    ) -> Iterator[list[Rewrite] | CbowError]:
        """`rejected` adds the rewrites that are probably wrong. No phrase in `protect` is changed."""
        paraphraser, count = self.paraphraser(encoder), _checked(k)
        checker, analyser = pretrained.verifier(verifier, self.store.language), paraphraser.analyser
        phrases = list(map(analyser.phrase, [protect] if isinstance(protect, str) else protect))
        return answer_each(
            each_of(str, texts),
            lambda text: analyser.read(text, phrases),
            lambda sentences: paraphraser.rewrite(sentences, count, rejected, checker),
        )

    def substitute(
        self,
        sentence: str,
        word: str | None = None,
        k: int = 10,
        *,
        start: int | None = None,
        end: int | None = None,
        occurrence: int | None = None,
        candidates: Sequence[str] | None = None,
        **options: Any,
    ) -> list[Substitute]:
        """Words that can stand for one in a sentence. The options are those of `substitute_batch`."""
        return only(
            self.substitute_batch([WordQuery(sentence, word, start, end, occurrence, candidates)], k, **options)
        )

    def substitute_batch(
        self,
        queries: Iterable[WordQuery | CbowError],
        k: int = 10,
        rejected: bool = False,
        encoder: str | None = None,
        preset: str = "default",
        head: str | None = None,
    ) -> Iterator[list[Substitute] | CbowError]:
        """`rejected` adds the candidates that the validator turned down."""
        substituter, count = self.substituter(encoder, preset, head), _checked(k)
        return (
            attempt(lambda query: substituter.substitute(query, count, rejected), query)
            for query in each_of(WordQuery, queries)
        )

    def synonyms(self, text: str, k: int = 10, *, verifier: str | None = None) -> list[Synonym]:
        """The corpus's other names for a term: acronyms and their long forms, aliases, spellings and synonyms."""
        return only(self.synonyms_batch([text], k, verifier=verifier))

    def synonyms_batch(
        self, texts: Iterable[str | CbowError], k: int = 10, *, verifier: str | None = None
    ) -> Iterator[list[Synonym] | CbowError]:
        count, checker, glossary = _checked(k), pretrained.verifier(verifier, self.store.language), self.glossary
        return (attempt(lambda text: glossary.synonyms(text, count, checker), text) for text in each_of(str, texts))

    def expand(self, text: str, encoder: str | None = None) -> Expansion:
        """The weighted terms to search for in a query's place. An engine takes `.lucene()` or `.opensearch()`."""
        return only(self.expand_batch([text], encoder))

    def expand_batch(
        self, texts: Iterable[str | CbowError], encoder: str | None = None
    ) -> Iterator[Expansion | CbowError]:
        expander = self.expander(encoder)
        return (attempt(expander.expand, text) for text in each_of(str, texts))

    def search(self, pattern: str, k: int = 10) -> list[Filler]:
        """What fills the wildcards of a pattern such as "was * in Paris"."""
        return self.index.search(pattern, _checked(k))

    def pairs(self, template: str, k: int = 10) -> list[Attested]:
        """The entity pairs that a template joins in the corpus."""
        return self.inventory.pairs_of(template, _checked(k))

    def between(self, x: str, y: str, k: int = 10) -> list[Attested]:
        """The templates that join two entities in the corpus, in either order."""
        return self.inventory.between(x, y, _checked(k), self.index)

    def export(
        self,
        format: str,
        output: str | PathLike[str],
        threshold: float | None = None,
        *,
        reviewed: str | PathLike[str] | None = None,
        verifier: str | None = None,
    ) -> int:
        """Write `word2vec` vectors, or synonym rules as `solr`, `jsonl` or `tsv`. Returns how many words or rules.

        `reviewed` is an earlier `tsv` export, in which a person has rejected or added rules.
        """
        if format == "word2vec":
            return export.write_vectors(Path(output), *self.word_vectors())
        checker = pretrained.verifier(verifier, self.store.language)
        sources = export.Sources(
            self.store,
            self.finder(None, verifier),
            lambda: self.collection,
            lambda lowest: self.glossary.entries(lowest, checker),
        )
        return export.write_rules(Path(output), format, sources, threshold, user_path(reviewed) if reviewed else None)

    def word_vectors(self) -> tuple[list[str], Array]:
        """The vocabulary from the most frequent word down, and the trained vector of each."""
        return word_vectors(self._saved)

    def module(self) -> "ExtendedCBOW":
        """The `torch.nn.Module`, on the CPU."""
        from .model.module import ExtendedCBOW

        return ExtendedCBOW.load(self._checkpoint)

    def examples(self, sentences: Iterable[str], seed: int = 0) -> "Examples":
        """A batch for `module`, from the user's own text."""
        from .model.examples import text_examples

        return text_examples(sentences, self.store, self.config.model, seed)

    def check(self) -> bool:
        """Read every byte, and raise CbowError at any damage. False if the run, of format 1, has no checksums."""
        return self._saved.verify()

    def sample_templates(self, count: int) -> list[str]:
        """Frequent templates that mostly join names, to show what the run has learnt."""
        inventory = self.inventory
        typical = np.log1p(inventory.count) * inventory.name_share**0.5 * inventory.is_finite
        return [inventory.text(template) for template in np.argsort(-typical, kind="stable")[:count].tolist()]

    def best_known_templates(self, count: int) -> list[str]:
        """Of the frequent templates, those with the surest answers, and none that is another's answer."""
        texts, chosen, answered = self.sample_templates(_SHOWN_AMONG), [], set[str]()
        found = {
            text: row for text, row in zip(texts, self.nearest_batch(texts, 3), strict=True) if isinstance(row, list)
        }
        for text in sorted(found, key=lambda text: -sum(answer.score for answer in found[text])):
            related = {text, *(answer.text for answer in found[text])}
            if answered.isdisjoint(related):
                chosen.append(text)
                answered |= related
        return chosen[:count]

    @property
    def metrics(self) -> dict[str, Any]:
        return dict(self._saved.state.metrics)

    @cached_property
    def lexicon(self) -> Lexicon:
        return Lexicon(self.store, self._saved.part("lexicon"))

    @cached_property
    def inventory(self) -> Inventory:
        return Inventory(self.lexicon, self._checkpoint, self.config.model, self._saved.part("templates"))

    @cached_property
    def index(self) -> SearchIndex:
        return SearchIndex(self.store, self._saved.part("wildcards"))

    @cached_property
    def evidence(self) -> Evidence:
        parses = self._saved.parts.get("parses")
        statistics = Statistics(self._saved.part("substitutes"))

        def write(out: FolderWriter) -> None:
            from .substitutes.gap_training import write_gap_model

            write_gap_model(self.lexicon, statistics, out)

        return Evidence(
            lexicon=self.lexicon,
            index=self.index,
            statistics=statistics,
            load_gap_model=lambda: gap_model.GapModel(self.derived("gaps", gap_model.VERSION, write)),
            output_layer=OutputLayer(self._checkpoint, Layout.of(self.store, self.config.model), self.config.model),
            dependencies=Dependencies(parses) if parses else None,
        )

    @cached_property
    def collection(self) -> Collection:
        def write(out: FolderWriter) -> None:
            from .search.build import write_collection

            write_collection(self.store, out)

        return Collection(self.store, self.derived("collection", COLLECTION_VERSION, write))

    @cached_property
    def glossary(self) -> Glossary:
        def write(out: FolderWriter) -> None:
            from .terms.build import write_glossary

            write_glossary(self.lexicon, self.index, out)

        return Glossary(self.store, self.index, self.derived("terms", glossary_version(self.store.language), write))

    def derived(self, name: str, version: int, write: Callable[[FolderWriter], None]) -> Folder:
        """An index that only some commands need. It is built at its first use, and kept in the machine's cache."""
        return cached(name, (version, self._saved.identity), write)

    def _finder(self, encoder: str | None, verifier: str | None = None) -> Finder:
        inventory, language = self.inventory, self.store.language
        if self.config.model.scorer == "evidence":
            weights = read_weights(language.weights)
            models = pretrained.sentence_encoder(encoder, language), pretrained.verifier(verifier, language)
            return Finder(
                inventory, EvidenceScorer(inventory, weights, self.derived), second_looks(inventory, weights, *models)
            )
        if encoder or verifier:
            raise CbowError(
                "This run compares mean vectors alone (model.scorer=mean), so it takes no sentence encoder or verifier."
            )
        return Finder(inventory, CosineScorer.of_model(inventory))

    def _expander(self, encoder: str | None) -> Expander:
        model = pretrained.sentence_encoder(encoder, self.store.language)
        return Expander(self.collection, self.glossary, SemanticSearch(model, self.collection) if model else None)

    def _paraphraser(self, encoder: str | None) -> Paraphraser:
        for_templates, for_words = pretrained.by_kind(encoder)
        masked = self.substituter(for_words) if for_words else None
        return Paraphraser(self.finder(for_templates), self.evidence, masked)

    def _substituter(self, encoder: str | None, preset: str = "default", head: str | None = None) -> Substituter:
        return Substituter.load(self.evidence, preset, head, pretrained.masked_model(encoder, self.store.language))


def _checked(k: int) -> int:
    if not 1 <= k <= MAX_ANSWERS:
        raise CbowError(f"k={k} must be between 1 and {MAX_ANSWERS:,}.")
    return k
