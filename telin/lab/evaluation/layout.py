"""Table recall and precision of a layout model alone, with no rule to refine its boxes."""

import csv
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import NamedTuple

from telin.errors import TelinError, UnreadablePaperError
from telin.read.layout.detector import Detector
from telin.read.pdf import open_pdf
from telin.records import Box, RegionKind

COLUMNS = ("paper", "page", *Box._fields)


class PageId(NamedTuple):
    paper: str
    page: int


@dataclass(frozen=True, slots=True)
class PageScore:
    page: PageId
    labelled: int
    found: int
    matched: int


@dataclass(frozen=True, slots=True)
class LayoutScore:
    pages: tuple[PageScore, ...]

    @property
    def labelled(self) -> int:
        return sum(page.labelled for page in self.pages)

    @property
    def found(self) -> int:
        return sum(page.found for page in self.pages)

    @property
    def matched(self) -> int:
        return sum(page.matched for page in self.pages)

    @property
    def recall(self) -> float:
        return self.matched / self.labelled if self.labelled else 0.0

    @property
    def precision(self) -> float:
        return self.matched / self.found if self.found else 0.0


def read_table_labels(path: Path) -> dict[PageId, list[Box]]:
    """A row is a table, in points; a page without a table has one row with an empty box."""
    labels: dict[PageId, list[Box]] = {}
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            rows = csv.DictReader(file, restval="")
            if missing := [column for column in COLUMNS if column not in (rows.fieldnames or ())]:
                raise TelinError(f"{path}: these columns are missing: {', '.join(missing)}")
            for row in rows:
                try:
                    labels.setdefault(PageId(row["paper"], int(row["page"])), []).extend(_boxes(row))
                except ValueError as error:
                    raise TelinError(f"{path}, line {rows.line_num}: {error}") from error
    except (OSError, UnicodeDecodeError, csv.Error) as error:
        raise TelinError(f"{path}: cannot be read as a CSV file: {error}") from error
    if not labels:
        raise TelinError(f"{path}: no page is labelled")
    return labels


def score_layout(
    detector: Detector, pdf_folder: Path, labels: Mapping[PageId, Sequence[Box]], min_iou: float = 0.5
) -> LayoutScore:
    scores = []
    for page_id, tables in labels.items():
        path = pdf_folder / f"{page_id.paper}.pdf"
        try:
            with open_pdf(path) as document:
                if not 1 <= page_id.page <= len(document):
                    raise TelinError(f"{path}: page {page_id.page} is labelled, but the paper has {len(document)}")
                regions = detector.detect(document.page(page_id.page))
        except UnreadablePaperError as error:
            raise TelinError(f"{path}: {error}") from error
        found = [region.box for region in regions if region.kind is RegionKind.TABLE]
        scores.append(PageScore(page_id, len(tables), len(found), count_matches(tables, found, min_iou)))
    return LayoutScore(tuple(scores))


def count_matches(labelled: Sequence[Box], found: Sequence[Box], min_iou: float) -> int:
    """Pairs are taken in the order of their overlap, and each box is in one at most."""
    pairs = product(range(len(labelled)), range(len(found)))
    matches: dict[int, int] = {}
    for iou, label, box in sorted(((labelled[i].iou(found[j]), i, j) for i, j in pairs), reverse=True):
        if iou >= min_iou and label not in matches and box not in matches.values():
            matches[label] = box
    return len(matches)


def _boxes(row: Mapping[str, str]) -> list[Box]:
    if not any(row[edge] for edge in Box._fields):
        return []
    box = Box(*(float(row[edge]) for edge in Box._fields))
    if not (box.width > 0 and box.height > 0):
        raise ValueError("right must be more than left, and bottom more than top")
    return [box]
