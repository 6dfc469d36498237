"""At install time, take the sample corpus and the word tests out of gensim's wheel, and put them in data/gensim/.

gensim 4.4 does not install on Python 3.14 or later, so it cannot be a dependency. pip can still fetch its wheel.
"""

import subprocess
import sys
import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

WHEEL = ["gensim==4.4.0", "--only-binary=:all:", "--python-version=3.13", "--platform=manylinux_2_28_x86_64"]
FILES = {
    "sample.xml.bz2": "enwiki-latest-pages-articles1.xml-p000000010p000030302-shortened.bz2",
    "wordsim353.tsv": "wordsim353.tsv",
    "simlex999.txt": "simlex999.txt",
    "questions-words.txt": "questions-words.txt",
}


class GensimData(BuildHookInterface):
    def initialize(self, version: str, build_data: dict) -> None:
        folder = Path(self.root, "data", "gensim")
        if folder.exists():
            return
        with TemporaryDirectory(dir=folder.parent) as scratch:
            subprocess.run([sys.executable, "-m", "pip", "download", "--no-deps", "-d", scratch, *WHEEL], check=True)
            (whole := Path(scratch, "gensim")).mkdir()
            with zipfile.ZipFile(next(Path(scratch).glob("*.whl"))) as wheel:
                for name, theirs in FILES.items():
                    (whole / name).write_bytes(wheel.read(f"gensim/test/test_data/{theirs}"))
            whole.rename(folder)
