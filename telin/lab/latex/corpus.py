"""The file of LaTeX papers that several models are trained on."""

import json
import lzma
from collections.abc import Iterator
from pathlib import Path

from telin.errors import TelinError


def latex_sources(corpus: Path) -> Iterator[tuple[str, str]]:
    """Each paper's id and source."""
    try:
        with lzma.open(corpus, "rt", encoding="utf-8") as lines:
            yield from ((entry.get("paper", ""), entry["latex"]) for entry in map(json.loads, lines))
    except (OSError, EOFError, lzma.LZMAError, json.JSONDecodeError, KeyError, AttributeError) as error:
        raise TelinError(f"{corpus}: not an xz file of JSON lines with 'paper' and 'latex' ({error})") from error
