"""Papers that stay packed until their text or their tables are needed."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from telin.records import Paper, PaperTable, Table
from telin.store.memo import digest_of
from telin.store.packing import packed, unpacked


class Reading(NamedTuple):
    packed: bytes
    digest: str
    card: Paper
    """With the id and the date that its file's name may give."""

    def unpacked(self) -> Paper:
        return replace(unpacked(self.packed, Paper), arxiv_id=self.card.arxiv_id, date=self.card.date)


def card_of(paper: Paper) -> Paper:
    """With no text and no cells."""
    tables = tuple(PaperTable(item.number, Table(item.table.page, item.table.box, ()), ()) for item in paper.tables)
    return replace(paper, sentences=(), tables=tables, mentions=())


class Papers(Mapping[str, Paper]):
    """By name. One that is looked up stays in memory."""

    def __init__(self, readings: Mapping[str, Reading]) -> None:
        self.readings, self._unpacked = readings, dict[str, Paper]()

    @classmethod
    def of(cls, papers: Mapping[str, Paper]) -> "Papers":
        if isinstance(papers, Papers):
            return papers
        blobs = {name: packed(paper) for name, paper in papers.items()}
        made = cls({name: Reading(blob, digest_of(blob), card_of(papers[name])) for name, blob in blobs.items()})
        made._unpacked.update(papers)
        return made

    def passing(self, name: str) -> Paper:
        """For one use."""
        return self._unpacked.get(name) or self.readings[name].unpacked()

    def __getitem__(self, name: str) -> Paper:
        return self._unpacked.setdefault(name, self.passing(name))

    def __contains__(self, name: object) -> bool:
        return name in self.readings

    def __iter__(self) -> Iterator[str]:
        return iter(self.readings)

    def __len__(self) -> int:
        return len(self.readings)
