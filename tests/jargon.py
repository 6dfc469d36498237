"""An invented collection whose acronyms, aliases and spellings are known by construction."""

from functools import cache

import corpora

import cbow_template

ENGLISH = """\
The flux capacitor array (FCA) stores the charge.
Each FCA is tested twice, and spare FCAs are kept cold.
We measured the QRM (quantum resonance meter) readings at dawn.
Samples went through zonal vapor deposition (ZVD), and then zonal vapour deposition was repeated.
The thermal shock index (TSI) rose sharply.
A tidal stream inverter (TSI) feeds the grid.
The Wind Harvest Office (WHO) wrote to those who asked.
Several peripheral yoke bearings (PYBs) failed, and one peripheral yoke bearing was replaced.
Abbreviations: KLD, kinetic load damper; GVX, gated valve exchanger.
Vantorite, also known as blue zirconate, is mined in the north.
Drexolin Castle (also called Fort Drexel) is a ruin.
The reagent (Brandex) was bought in Gorwick (Istland).
A new method, called Zapfast, is described.
The colour of the aerofoil matters, and the color of the airfoil does too.
The data base holds the log, and the database is small.
The on-line catalog is slow, and the online catalog is new.
Patients with type 1 diabetes and type 2 diabetes were seen in East Germany and West Germany.
Four of the poets filled the form for the pets that they filed.
The hepatitis A virus (HAV) and the SEPT2 gene were studied.
Gorwick has a cemetery, and Istland has a graveyard.
The rotor inlet sealing collar (RISC) leaks.
Septin engine part 2 (SEPT2) is worn.
"""
CHINESE = """\
青岚理工大学，简称青岚理工，位于北京。
蓝纹石（又称海纹玉或水波石）是一种矿物。
量子共振仪（Quantum Resonance Meter，简称QRM）是一种仪器。
他们买了出租车，也坐了计程车。
同时也称赞了学校。
"""


def trained(language, tmp_path_factory, lowercase=False):
    """Once for a session, whichever test file asks first."""
    return _trained(language, tmp_path_factory.getbasetemp() / f"jargon-{language}-{lowercase}", lowercase)


@cache
def _trained(language, folder, lowercase):
    folder.mkdir()
    text = ENGLISH * 2 + corpora.english(1200) if language == "en" else CHINESE * 3 + corpora.chinese(600)
    (folder / "text.txt").write_text(text.lower() if lowercase else text, "utf-8")
    return cbow_template.train(
        corpus={"path": folder / "text.txt", "language": language},
        model={"dim": 16, "subsample": 0},
        trainer={"threads": 1, "epochs": 2, "device": "cpu"},
        output_dir=folder / "run",
    )
