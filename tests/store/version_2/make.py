"""How `telin.db` beside this file was made: `python -m tests.store.version_2.make`, when format 2 was current.

It stands for the workspaces that users have, so it is never made again. A later format gets a folder of its own.
"""

import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from telin import extract
from telin.link.facts import Kind
from telin.records import EntityType
from telin.review.actions import Action
from telin.review.session import Session
from telin.store.schema import MIGRATIONS
from tests.builders import SAMPLES

ACTIONS = [
    Action(Kind.ENTITY, "quill", 1, type=EntityType.DATASET, text="HarborNews"),
    Action(Kind.TYPE, "tern", 1, row=1, col=0, type=EntityType.DATASET),
    Action(Kind.NAME, "tern", 1, row=1, col=3, names={EntityType.DATASET: "FableText"}),
    Action(Kind.OWN, "tern", 1, row=1, col=3),
    Action(Kind.QUOTED, "tern", 1, row=1, col=2),
    Action(Kind.CORRECT, "tern", 1, row=1, col=3, text="58.4"),
    Action(Kind.REJECT, "tern", 1, row=1, col=1),
    Action(Kind.DONE, "tern", 1),
    Action(Kind.SKIP, "quill", 1),
    Action(Kind.NO_RESULTS, "lumen", 1),
    Action(Kind.MERGE, text="LedgerWords", other="Ledger"),
    Action(Kind.PART, text="PebbleNet", other="PebbleNet-2"),
]

assert len(MIGRATIONS) == 2
with TemporaryDirectory() as scratch:
    pdfs, out = shutil.copytree(SAMPLES / "pdfs", Path(scratch, "pdfs")), Path(scratch, "out")
    (pdfs / "empty.pdf").touch()
    shutil.copy(pdfs / "tern.pdf", pdfs / "twin.pdf")
    Path(scratch, "aliases.csv").write_text("name,alias\nHarborNews,HN\n")
    Path(scratch, "catalogue.csv").write_text(
        "benchmark,aliases,task,metrics\nFableText,Fables,Storytelling,Perplexity\n"
    )
    files = {name: Path(scratch, f"{name}.csv") for name in ("aliases", "catalogue")}
    extract(pdfs, out=out, taxonomy=SAMPLES / "taxonomy.csv", workers=1, **files)
    with closing(sqlite3.connect(out / "telin.db", isolation_level=None)) as connection:
        for path in pdfs.iterdir():
            paths = os.fsencode(f"/papers/{path.name}"), os.fsencode(path.resolve())
            connection.execute("UPDATE files SET path = ? WHERE path = ?", paths)
        session = Session(out)
        for action in ACTIONS:
            session.answer([action])
        session.write()
        connection.executescript("DROP TABLE cache; VACUUM;")
    shutil.copy(out / "telin.db", Path(__file__).parent)
