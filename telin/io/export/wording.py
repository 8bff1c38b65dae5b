"""The words that every format shares."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

from telin.boards.models import Cost
from telin.link.names import is_nameless
from telin.link.sizes import short_count
from telin.records import Result

OCR_MARK, CONVERTED_MARK = "†", "‡"
COST_HEADS: dict[Cost, str] = {"params": "Params", "flops": "FLOPs"}
_NOTES = {
    OCR_MARK: "Read by OCR: check it against the paper.",
    CONVERTED_MARK: "Converted to the board's metric or scale: the paper prints the number in brackets.",
}
_STEPS = {"complement": "complement", "x100": "times 100", "/100": "divided by 100"}
_LONGEST_PAPER_NAME = 40
_LONGEST_SLUG = 80
_WINDOWS_DEVICE = re.compile(r"^(?:aux|con|nul|prn|(?:com|lpt)[0-9¹²³])(?=\.|$)")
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
    return with_paper(model, result) if is_nameless(model) else model


def with_paper(name: str, result: Result) -> str:
    return f"{name or 'Unnamed'} [{paper_label(result)}]"


def board_label(names: Iterable[str]) -> str:
    return " / ".join(filter(None, map(plain, names)))


def arrow(higher_is_better: bool) -> str:
    return "↑" if higher_is_better else "↓"


def score_text(result: Result) -> str:
    return f"{result.score:f}" + (f" ± {result.spread:f}" if result.spread is not None else "")


def marks(result: Result) -> str:
    """What follows a score in a table. `notes` explains it."""
    return f" {OCR_MARK}" * result.ocr + f" {CONVERTED_MARK} ({plain(result.printed)})" * bool(result.converted)


def notes(results: Sequence[Result]) -> dict[str, str]:
    """By mark, for those that these results have."""
    used = {OCR_MARK: any(one.ocr for one in results), CONVERTED_MARK: any(one.converted for one in results)}
    return {mark: note for mark, note in _NOTES.items() if used[mark]}


def conversion(result: Result) -> str:
    """Empty for a score that is as the paper prints it."""
    steps = ", ".join(_STEPS[step] for step in result.converted.split())
    return steps and f"converted from the printed {plain(result.printed)}: {steps}"


def entry_text(result: Result) -> str:
    """For a sentence, where there are no columns and no notes."""
    about = "; ".join(filter(None, (plain(result.setting), conversion(result))))
    return f"{model_label(result)} {result.score:f}" + f" ({about})" * bool(about)


def has_settings(results: Iterable[Result]) -> bool:
    return any(result.setting for result in results)


def cost_text(count: int | None, cost: Cost) -> str:
    return short_count(count, "B" if cost == "params" else "G") if count else ""


def costs_known(rows: Iterable[tuple[int | None, int | None]]) -> list[Cost]:
    """From each row's size and FLOPs: a table has a column only for those that some row has."""
    return [cost for cost, counts in zip(COST_HEADS, zip(*rows, strict=True), strict=False) if any(counts)]


def slug(text: str) -> str:
    """Measured in bytes, as file systems do."""
    words = "-".join(re.findall(r"[^\W_]+(?:\.\d+)*", text.lower().replace("+", " plus ")))
    return words.encode()[:_LONGEST_SLUG].decode(errors="ignore").rstrip("-.") or "unnamed"


def distinct_slugs(texts: Sequence[str]) -> list[str]:
    """Safe as files' names on every system: Windows keeps "aux" and "aux.1" for a device, whatever their ending."""
    taken: dict[str, None] = {}
    for text in texts:
        name = stem = _WINDOWS_DEVICE.sub(r"\g<0>_", slug(text))
        count = 1
        while name in taken:
            name = f"{stem}_{(count := count + 1)}"
        taken[name] = None
    return list(taken)
