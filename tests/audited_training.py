"""Train, overwrite and index, and fail if a file is deleted or renamed while this process maps it or has it open."""

import os
import sys
from pathlib import Path

import psutil

import cbow_template
from cbow_template.pipeline import indexes
from cbow_template.storage import folders

text, work = map(Path, sys.argv[1:])
checked, faults = [], []


def audit(event, arguments):
    if event not in ("os.remove", "os.rename", "os.rmdir"):
        return
    paths, folder = (arguments[:2], -1) if event == "os.rename" else (arguments[:1], arguments[1])
    start = Path(f"/proc/self/fd/{folder}").readlink() if folder not in (None, -1) else Path.cwd()
    mapped = [line.split(None, 5)[-1] for line in Path("/proc/self/maps").read_text().splitlines() if str(work) in line]
    in_use = [*mapped, *(file.path for file in psutil.Process().open_files())]
    for path in (start / os.fsdecode(path) for path in paths):
        checked.append(path)
        if path.name not in (".lock", ".cbow-lock"):  # filelock has its own way with each system
            faults.extend(f"{event}: {file}" for file in in_use if Path(file).is_relative_to(path))


folders._MIN_MAPPED_BYTES = 1
sys.addaudithook(audit)
settings = {"corpus.path": text, "output_dir": work / "run", "model.dim": 8, "model.subsample": 0, "trainer.epochs": 1}
held = cbow_template.train(**settings, **{"index.build": False})
cbow_template.train(**settings, **{"trainer.overwrite": True})
held.word_vectors()
del held
indexes.index(work / "run")
assert len(list((work / "run").rglob("tokens.npy"))) == 1
print(len(checked))
sys.exit("\n".join(faults) or None)
