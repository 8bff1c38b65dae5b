"""The words that every format shares."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

from telin.link.names import is_nameless
from telin.records import Result

OCR_NOTE = "Read by OCR: check it against the paper."
_LONGEST_PAPER_NAME = 40
_LONGEST_SLUG = 80
_MATHS_LETTERS = re.compile("[ℎ\U0001d400-\U0001d7ff]+")
"""Letters that were set in a formula: few fonts have them, and no search finds them."""


def plain(text: str) -> str:
    """On one line, and without the characters that steer a terminal or break a file."""
    text = _MATHS_LETTERS.sub(lambda letters: unicodedata.normalize("NFKC", letters[0]), text)
    return "".join(filter(str.isprintable, " ".join(text.split())))


def clipped(text: str, length: int) -> str:
    text = plain(text)
    return text if len(text) <= length else (text[:length].rpartition(" ")[0] or text[: length - 1]) + "…"


def paper_label(result: Result) -> str:
    """The title up to its colon, or else its start."""
    return clipped(result.title.partition(": ")[0] or result.paper, _LONGEST_PAPER_NAME)


def model_label(result: Result) -> str:
    """Away from its paper, "Ours" names nothing."""
    model = plain(result.model)
    return f"{model or 'Unnamed'} [{paper_label(result)}]" if is_nameless(model) else model


def board_label(names: Iterable[str]) -> str:
    return " / ".join(filter(None, map(plain, names)))


def arrow(higher_is_better: bool) -> str:
    return "↑" if higher_is_better else "↓"


def score_text(result: Result) -> str:
    return f"{result.score:f}" + (f" ± {result.spread:f}" if result.spread is not None else "")


def slug(text: str) -> str:
    """Safe as a file's name on every system. It is measured in bytes, as file systems do."""
    words = "-".join(re.findall(r"[^\W_]+(?:\.\d+)*", text.lower().replace("+", " plus ")))
    return words.encode()[:_LONGEST_SLUG].decode(errors="ignore").rstrip("-.") or "unnamed"


def distinct_slugs(texts: Sequence[str]) -> list[str]:
    taken: dict[str, None] = {}
    for text in texts:
        name, count = slug(text), 1
        while name in taken:
            name = f"{slug(text)}_{(count := count + 1)}"
        taken[name] = None
    return list(taken)
