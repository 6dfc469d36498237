"""Where text comes from: files, or a Hugging Face data set. What is not text in its language is left out."""

import hashlib
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

from ... import languages
from ...config.paths import gensim_data, user_path
from ...config.schema import CorpusConfig
from ...errors import CbowError
from ...languages.foreign import Foreign, identify
from ...text import files
from . import formats
from .rows import row_texts
from .tally import NoProseError, Tally

_OPENING_CHARACTERS = 200_000  # of a source, which tell its language


class OtherLanguageError(CbowError):
    """Most of the corpus is not in corpus.language."""

    def __init__(self, name: str, found: Foreign) -> None:
        ours = " and ".join(languages.load(code).name for code in languages.codes())
        advice = f"Paraphrases are learned for {ours} only. model=cbow trains word vectors on any language"
        if found.code:
            advice = f"Train on it with corpus.language={found.code}."
        else:
            advice += " with spaces between its words." if found.is_spaced else ", once spaces part its words."
        super().__init__(f"{name} is {found.name}. {advice}")
        self.found = found


def find_files(config: CorpusConfig) -> list[Path]:
    if config.dataset is not None:
        return []
    if config.path is None:
        return [gensim_data("sample.xml.bz2")]
    return files.matching_files(config.path, "corpus.path")


def fingerprint(config: CorpusConfig, paths: list[Path]) -> str:
    """Follows the files' content, not their names or dates. Runs record it, so it must never change."""
    digest = hashlib.sha256(repr({**vars(config), "path": list(map(formats.format_of, paths))}).encode())
    for path in paths:
        with path.open("rb") as stream:
            while data := stream.read(1 << 20):
                digest.update(data)
            digest.update(str(stream.tell()).encode())
    return digest.hexdigest()[:24]


def dataset_files(config: CorpusConfig) -> list[Path]:
    """Those of a data set that is a folder on this machine."""
    folder = _dataset_folder(config)
    return files.matching_files(folder, "corpus.dataset") if folder else []


def _dataset_folder(config: CorpusConfig) -> Path | None:
    folder = user_path(config.dataset or "")
    return folder.resolve() if config.dataset and folder.is_dir() else None


def least_text_bytes(paths: list[Path]) -> int:
    """Only plain text is sure to be as long as its file: rows and pages may be mostly other things."""
    return sum(path.stat().st_size for path in paths if formats.format_of(path) == ".txt")


def has_many_documents(name: str, config: CorpusConfig) -> bool:
    """Whether each text of a source is a document. Otherwise they are the parts of one."""
    return config.dataset is not None or not formats.is_one_document(Path(name))


def read_sources(
    config: CorpusConfig, paths: list[Path], tally: Tally | None = None, any_language: bool = False
) -> Iterator[tuple[str, Iterator[str]]]:
    """The name of each source, and its texts, which the caller reads to their end. No sentence spans two texts."""
    tally, language = tally or Tally(), languages.load(config.language)
    has_prose = any(formats.may_be_text(path) and not formats.is_code(path) for path in paths)
    sizes = {path: path.stat().st_size * formats.may_be_text(path) for path in paths}
    own_bytes, foreign_bytes = sum(sizes.values()), 0
    foreign: list[tuple[int, str, Foreign]] = []
    for path in [*paths] if paths else (None,):
        name, size, part = str(path or config.dataset), sizes[path] if path else 1, Tally()
        try:
            if path and has_prose and formats.is_code(path):
                raise NoProseError("code")
            texts = formats.read_file(path, config, part) if path else _read_dataset(config, part)
            opening = _opening(texts)
            if found := identify("\n".join(opening), language):
                if not (any_language and found.is_spaced):
                    foreign.append((size, name, found))
                    foreign_bytes += size
                    raise NoProseError(found.name)
                part.notes[f"Some or all of the text is {found.name}, so only its word vectors are of use."] = None
        except NoProseError as reason:
            tally.left_out.setdefault(str(reason), []).append(Path(name).name)
            own_bytes -= size
            if foreign and foreign_bytes > own_bytes:
                raise OtherLanguageError(*max(foreign)[1:]) from None
        else:
            yield name, chain(opening, texts)
            tally.add(part)


def _opening(texts: Iterator[str]) -> list[str]:
    opening, size = [], 0
    for text in texts:
        opening.append(text)
        if (size := size + len(text)) > _OPENING_CHARACTERS:
            break
    return opening


def with_encoding_advice(error: CbowError, paths: list[Path]) -> CbowError:
    """corpus.encoding holds for every file, so it is advised only where it would garble none."""
    if any(files.has_utf8_letters(path) for path in paths if formats.may_be_text(path)):
        return CbowError(f"{error} Other text of the corpus is UTF-8 already.")
    return CbowError(f"{error} Or name its encoding with corpus.encoding (cp1252, gb18030 or utf-16-le, for example).")


def _read_dataset(config: CorpusConfig, tally: Tally) -> Iterator[str]:
    import datasets

    place, source = f"corpus.dataset={config.dataset}", str(_dataset_folder(config) or config.dataset)
    try:
        rows = datasets.load_dataset(source, config.dataset_config, split=config.split, streaming=True)
        numbered = ((0, row) for row in islice(rows, config.max_documents))
        yield from formats.unwrapped(row_texts(numbered, place, config, tally), tally)
    except CbowError:
        raise
    except Exception as error:  # the library passes on whatever its HTTP and file layers raise
        raise CbowError(f"Cannot stream {place}: {error}") from error
