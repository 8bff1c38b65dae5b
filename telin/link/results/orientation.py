"""What tells a table with its models in its columns, as Atari's are, from the usual kind."""

import math
import re
from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean, median

from telin.link.knowledge.headers import OURS, Role, is_no_score, stub_heads
from telin.link.knowledge.tables import LabelledTable
from telin.link.metrics import is_metric_name
from telin.link.results.learned.features import Features, Row
from telin.link.results.prose import Prose
from telin.read.entities.vocabulary import STUB_HEADS
from telin.read.entities.words import CITATION, name_key, name_words
from telin.read.tables.numbers import parse_numbers
from telin.records import EntityType

_BOARD_STUB = re.compile(r"data|corp|task|game|metric|measure|categ|class|lang|domain|bench|scene|seq", re.IGNORECASE)


def orientation_features(table: LabelledTable, prose: Prose, introduced: frozenset[str]) -> Row:
    stubs = [cell.text for cell in stub_heads(table.item)]
    row: dict[str, float] = {
        "stub_names_models": any(STUB_HEADS.intersection(name_words(text)) for text in stubs),
        "stub_names_boards": any(map(_BOARD_STUB.search, stubs)),
    }
    values = [(one.cell, float(found[0].value)) for one in table.item.tuples if (found := parse_numbers(one.cell.text))]
    sides = {}
    for side, role, axis in (("across", Role.COLUMN_HEAD, "col"), ("down", Role.ROW_LABEL, "row")):
        headers = [header for header in table.headers if header.header.role is role]
        texts = [cell.text for header in headers for cell in header.header.cells] or [""]
        lines, bold = defaultdict(list), defaultdict[int, int](int)
        for cell, value in values:
            lines[getattr(cell, axis)].append(value)
            bold[getattr(cell, axis)] += cell.bold
        sides[side] = {
            **{kind.value: max((header.share(kind) for header in headers), default=0) for kind in EntityType},
            "cited": fmean(bool(CITATION.search(text)) for text in texts),
            "cited_in_text": fmean(name_key(text) in prose.cited for text in texts),
            "ours": any(map(OURS.search, texts)),
            "introduced": any(key in introduced for text in texts for key in (name_key(text), *name_words(text))),
            "metric_names": fmean(map(is_metric_name, texts)),
            "no_scores": fmean(map(is_no_score, texts)),
            "length": fmean(map(len, texts)),
            "repeats": 1 - len(set(texts)) / len(texts),
            "variation": median(map(_variation, lines.values())) if lines else 0,
            "one_bold": fmean(count == 1 for count in bold.values()) if bold else 0,
        }
        row |= {f"{side}_{name}": value for name, value in sides[side].items()}
    return row | {f"more_{name}": value - sides["down"][name] for name, value in sides["across"].items()}


def mirrored(features: Features) -> Features:
    """Those of the same tables with rows and columns exchanged."""
    other = {"across": "down", "down": "across"}
    found = {}
    for name, values in features.items():
        side, _, rest = name.partition("_")
        found[name] = features[f"{other[side]}_{rest}"] if side in other else -values if side == "more" else values
    return found | {
        "stub_names_models": features["stub_names_boards"],
        "stub_names_boards": features["stub_names_models"],
    }


def _variation(values: Sequence[float]) -> float:
    """Models differ less on one board than one model does between boards."""
    logarithms = [math.log1p(abs(value)) for value in values]
    return math.dist(logarithms, [fmean(logarithms)] * len(values)) / math.sqrt(len(values))
