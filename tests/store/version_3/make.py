"""How `telin.db` beside this file was made: `python -m tests.store.version_3.make`, when format 3 was current.

It stands for the workspaces that users have, so it is never made again. A later format gets a folder of its own.
"""

import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from telin import extract
from telin.link.facts import Answer, Kind
from telin.records import EntityType
from telin.review.actions import Action
from telin.review.session import Session
from telin.store import open_workspace
from telin.store.schema import MIGRATIONS
from tests.builders import SAMPLES

CLINICAL = "Named Entity Recognition", "ClinNotes", "F1"
ACTIONS = [
    Action(Kind.ENTITY, "quill", 1, type=EntityType.DATASET, text="HarborNews"),
    Action(Kind.TYPE, "tern", 1, row=1, col=0, type=EntityType.DATASET),
    Action(Kind.NAME, "tern", 1, row=1, col=3, names={EntityType.DATASET: "FableText"}),
    Action(Kind.SETTING, "tern", 1, row=1, col=3, text="5-shot"),
    Action(Kind.MODEL, "tern", 1, row=1, col=3, text="TernLM-XL"),
    Action(Kind.OWN, "tern", 1, row=1, col=3),
    Action(Kind.QUOTED, "tern", 1, row=1, col=2),
    Action(Kind.CORRECT, "tern", 1, row=1, col=3, text="58.4"),
    Action(Kind.REJECT, "tern", 1, row=1, col=1),
    Action(Kind.RESTORE, "tern", 1, row=2, col=1),
    Action(Kind.RANK, "tern", 1, row=2, col=3),
    Action(Kind.UNRANK, "tern", 1, row=2, col=2),
    Action(Kind.DONE, "tern", 1),
    Action(Kind.JOIN, boards=(CLINICAL,), names={EntityType.DATASET: "Clinical Notes"}),
    Action(Kind.NO_RESULTS, "lumen", 1),
    Action(Kind.MERGE, text="LedgerWords", other="Ledger"),
    Action(Kind.PART, text="PebbleNet", other="PebbleNet-2"),
]

assert len(MIGRATIONS) == 3
with TemporaryDirectory() as scratch:
    pdfs, out = shutil.copytree(SAMPLES / "pdfs", Path(scratch, "pdfs")), Path(scratch, "out")
    (pdfs / "empty.pdf").touch()
    shutil.copy(pdfs / "tern.pdf", pdfs / "twin.pdf")
    paths = list(pdfs.iterdir())
    extract(pdfs, out=out, workers=1)
    (pdfs / "lumen.pdf").unlink()
    extract(pdfs, out=out, workers=1)
    with closing(sqlite3.connect(out / "telin.db", isolation_level=None)) as connection:
        for path in paths:
            moved = os.fsencode(f"/papers/{path.name}"), os.fsencode(path.resolve())
            connection.execute("UPDATE files SET path = ? WHERE path = ?", moved)
        session = Session(out)
        with open_workspace(out) as workspace:
            workspace.add_answers([[Answer(Kind.SKIP, session.subject("quill", 1).anchor, by="a-model")]])
        for action in ACTIONS:
            session.answer([action])
        session.write()
        connection.executescript("DELETE FROM cache WHERE kind IN ('vector', 'hash'); VACUUM;")
    shutil.copy(out / "telin.db", Path(__file__).parent)
