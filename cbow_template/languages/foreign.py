"""Name the language of a text that is not in the expected one. Only positive evidence counts.

A list of titles or of part numbers has few English function words too, but it has none of another language's.
"""

import re
import unicodedata
from collections import Counter
from typing import NamedTuple

from . import Language, detect

# The commonest words of each, less any that English also has.
_COMMON_WORDS = {
    "German": "der die das und ist nicht von mit den dem ein eine einer auf für sich zu im wurde auch wird sind als",
    "French": "le la les de des du et est une un dans pour que qui sur par au avec il pas sont été ce",
    "Spanish": "el la los las de del y es una un en por que con para se su fue como más al",
    "Portuguese": "o os de da dos das e é uma um em por que com para se não foi na mais ao",
    "Italian": "il la le di del della e è una un che con si non sono gli nel dei da alla",
    "Dutch": "de het een van en dat op te voor met zijn niet werd aan door ook er naar bij",
    "Swedish, Danish or Norwegian": "och og att det som en ett på är er av af för med till til den inte ikke har",
    "Polish": "w z na się nie jest że od przez po oraz który jak dla ale był",
    "Indonesian or Malay": "yang dan di dari dengan untuk ini itu pada adalah dalam tidak ke oleh akan",
}
_SCRIPTS = {"CYRILLIC": "Russian, or another language in Cyrillic letters", "HANGUL": "Korean"}
_SLICES, _SLICE_CHARACTERS = 20, 300


class Foreign(NamedTuple):
    name: str  # completes "The text is ..."
    code: str = ""  # if it is one of ours
    is_spaced: bool = True


def identify(text: str, expected: Language) -> Foreign | None:
    step = max(len(text) // _SLICES, _SLICE_CHARACTERS)
    sample = "".join(text[start : start + _SLICE_CHARACTERS] for start in range(0, len(text), step))
    scripts: Counter[str] = Counter()
    for character, count in Counter(filter(str.isalpha, "" if sample.isascii() else sample)).items():
        scripts[unicodedata.name(character, "CJK").split()[0]] += count
    is_spaced = len(sample) < 12 * len(sample.split())
    kana = scripts["HIRAGANA"] + scripts["KATAKANA"]
    if kana > scripts["CJK"] / 4 and 3 * (kana + scripts["CJK"]) > scripts["LATIN"]:
        return Foreign("Japanese", is_spaced=is_spaced)
    # Technical writing in an unspaced script borrows many Latin letters.
    if not any(map(str.isalpha, sample)) or (not expected.space and expected.likeness(sample) > 0.3):
        return None
    found = expected if expected.likeness(sample) > 2 / 3 else detect(sample)
    if found.likeness(sample) < 0.5:
        script = next((name for name, _ in scripts.most_common() if name not in ("LATIN", "CJK")), "LATIN")
        if script != "LATIN":
            return Foreign(_SCRIPTS.get(script, f"in the {script.title()} script"), is_spaced=is_spaced)
    if found.function_words and (name := _by_words(sample, found)):
        return Foreign(name)
    return None if found is expected else Foreign(found.name, found.code, bool(found.space))


def _by_words(sample: str, language: Language) -> str:
    words = Counter(re.findall(r"[^\W\d_]+", sample.lower()))
    total = words.total()
    own = sum(words[word] for word in words.keys() & language.function_words)
    seen = {name: words.keys() & common.split() for name, common in _COMMON_WORDS.items()}
    votes = {name: sum(words[word] for word in found) for name, found in seen.items()}
    name = max(votes, key=votes.__getitem__)
    long_enough = sum(len(word) > 1 for word in seen[name]) >= 2  # formulas have "e" and "y"
    if long_enough and len(seen[name]) >= 3 and votes[name] > max(total / 10, 1.5 * own):
        return name
    accented = sum(count for word, count in words.items() if not word.isascii())
    return f"not {language.name}" if total >= 20 and accented > max(total / 6, 2 * own) else ""
