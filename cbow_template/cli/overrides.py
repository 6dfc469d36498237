"""Pass paths and names through Hydra's grammar as they were typed, and name the folders of a sweep."""

import re
from pathlib import Path

# Hydra's grammar would reject or retype many real paths and names.
_TEXT_KEYS = {
    *(f"corpus.{name}" for name in ("path", "text_column", "dataset", "dataset_config", "split", "encoding")),
    *("index.dictionary", "index.thesaurus", "trainer.gold", "output_dir", "base", "checkpoint", "encoder", "head"),
    *("gold", "answers", "word_pairs", "analogies", "output", "data", "search", "verifier"),
}
_LISTED = re.compile(r"""\s*(?:'([^']*)'|"([^"]*)"|([^,]+?))\s*(?:,|$)""")
_NOT_A_SETTING = re.compile(r"(?<!\\)\$\{(?!(?:corpus|model|trainer|index|validator|hydra)\.|seed\}|[\w.]+:)")


def unquoted(text: str) -> str:
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] and text[0] in "'\"" else text


def _quoted(text: str) -> str:
    text = _NOT_A_SETTING.sub(r"\\${", text)
    return "'" + re.sub(r"(\\*)('|$)", lambda match: match[1] * 2 + "\\" * len(match[2]) + match[2], text) + "'"


def _quoted_items(text: str) -> str:
    return ",".join("null" if item[2] == "null" else _quoted("".join(item)) for item in _LISTED.findall(text))


def protected(argument: str, is_sweep: bool) -> str:
    key, _, value = argument.partition("=")
    if key not in _TEXT_KEYS or value == "null":
        return argument
    if is_sweep and "," in value:
        return argument if re.fullmatch(r"\[.*\]|\w+\(.*\)", value) else f"{key}={_quoted_items(value)}"
    if value.startswith("[") and value.endswith("]"):
        return f"{key}=[{_quoted_items(value[1:-1])}]"
    return f"{key}={_quoted(unquoted(value))}"


def job_folder(base: str, argv: list[str], overrides: list[str], taken: set[str]) -> str:
    """Each job of a sweep gets a folder named for what varies, unless output_dir varies by itself."""
    if any(re.match(r"output_dir=.*(\$\{|,)", _NOT_A_SETTING.sub("", word)) for word in argv):
        return base
    swept = {word.partition("=")[0] for word in argv if re.search(r"=([^[].*,|\[.*\],|\w+\()", word)}
    varied = "_".join(word.replace("'", "") for word in overrides if word.partition("=")[0] in swept)
    name = re.sub(r"[^\w.]+", "-", varied)[-120:] or "0"
    while name.lower() in taken:  # a/b.txt and a-b.txt
        name += "_"
    taken.add(name.lower())
    return str(Path(base, name))
