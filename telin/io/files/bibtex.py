"""A user's BibTeX file: each key, and what tells which paper it is."""

import logging
import re
from pathlib import Path
from typing import NamedTuple

from bibtexparser.entrypoint import parse_string
from bibtexparser.model import DuplicateBlockKeyBlock, DuplicateFieldKeyBlock, Entry
from pylatexenc.latex2text import LatexNodes2Text

from telin.errors import TelinError
from telin.io.files.datafiles import read_text
from telin.read.arxiv_ids import find_ids, parse_id, without_version

logger = logging.getLogger(__name__)
# What it cannot read is reported here, with the file's name.
logging.getLogger("bibtexparser").addHandler(logging.NullHandler())

_KEY = re.compile(r"[^\s,{}\\%#~$|<>\[\]]+")
_COMMENTED_OUT = re.compile(r"^[ \t]*%[% \t]*@", re.MULTILINE)
_DOI = re.compile(r"10\.\d{4,9}/\S+")
_PLACES = ("journal", "journaltitle", "booktitle", "url", "doi", "howpublished", "note", "volume", "number", "eid")
"""Not the abstract or the reader's remarks, which may name other papers."""


class Reference(NamedTuple):
    key: str
    title: str
    arxiv_id: str
    """Without its version."""
    doi: str
    """In lower case."""


def read_references(path: Path) -> list[Reference]:
    library = parse_string(_COMMENTED_OUT.sub("%", read_text(path)))
    entries, unread = list(library.entries), []
    for block in library.failed_blocks:
        # As in BibTeX, a repeated field does no harm, and the first entry of a key counts.
        if isinstance(block, DuplicateFieldKeyBlock) and isinstance(block.ignore_error_block, Entry):
            entries.append(block.ignore_error_block)
        elif not isinstance(block, DuplicateBlockKeyBlock):
            unread.append(block.start_line or 0)
    unread += (entry.start_line or 0 for entry in entries if not _KEY.fullmatch(entry.key))
    entries = sorted((one for one in entries if _KEY.fullmatch(one.key)), key=lambda entry: entry.start_line or 0)
    lines = ", ".join(str(line + 1) for line in sorted(unread))
    if not entries:
        raise TelinError(
            f"{path}: there is no BibTeX entry that can be read in this file" + f" (line {lines})" * bool(lines)
        )
    if unread:
        logger.warning("%s: left out, as they are no BibTeX that can be cited: the entries on line %s", path, lines)
    return [_reference(entry) for entry in entries]


def _reference(entry: Entry) -> Reference:
    fields = {one.key.lower(): str(one.value) for one in reversed(entry.fields)}
    bare = {name: re.sub(r"[{}\\]", "", text.strip('"')) for name, text in fields.items()}
    stated = (parse_id(bare.get(name, "").partition(" [")[0]) for name in ("eprint", "arxivid", "arxiv"))
    announced = find_ids(" ; ".join(bare.get(name, "") for name in _PLACES), only_announced=True)
    doi = _DOI.search(f"{bare.get('doi', '')} {bare.get('url', '')}")
    title = fields.get("title", "")
    if "\\" in title:
        title = LatexNodes2Text().latex_to_text(re.sub(r"(?<!\\)%", r"\\%", title))
    arxiv_id = next(filter(None, (*stated, *announced)), "")
    return Reference(entry.key, title, without_version(arxiv_id), doi[0].lower() if doi else "")
