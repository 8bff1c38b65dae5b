"""The site's records, which refer to each other by their places in its lists."""

import base64
import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import TypeVar

from telin.boards.models import Cost, Model, what_costs_count
from telin.boards.ranking import Leaderboard, entry_of
from telin.io.export.findings import Findings
from telin.io.export.site.tables import Json, ShownTable
from telin.io.export.site.views import NO_SETTING, Columns, fronts
from telin.io.export.wording import (
    board_label,
    conversion,
    cost_text,
    distinct_slugs,
    model_label,
    paper_label,
    plain,
    with_paper,
)
from telin.link.catalogue import Benchmark, Metric
from telin.link.names import name_key
from telin.records import Result

_KEY_BYTES = 5

Item = TypeVar("Item")


def site_data(findings: Findings, tables: Mapping[tuple[str, int], ShownTable]) -> Json:
    records = _Records(findings, tables)
    metrics = {result.metric for result in findings.results if result.ranked}
    aliases = _aliases(findings.catalogue.metrics)
    return {
        "boards": records.boards(),
        "models": records.models(),
        "papers": records.papers(),
        "tables": records.tables(),
        "results": records.results(),
        "metricAliases": {plain(name): aliases.get(name_key(name), []) for name in sorted(metrics)},
        "noSetting": NO_SETTING,
    }


class _Records:
    def __init__(self, findings: Findings, tables: Mapping[tuple[str, int], ShownTable]) -> None:
        self._findings, self._tables = findings, tables
        self._of_board, self._of_model = defaultdict[tuple[str, ...], list[Result]](list), dict[Model, list[Result]]()
        self._columns, self._of_paper = Columns(findings), dict[str, list[Result]]()
        for result in findings.results:
            self._of_paper.setdefault(result.paper, []).append(result)
            if result.ranked:
                self._of_board[result.board].append(result)
                self._of_model.setdefault(findings.models.of(result), []).append(result)
        self._namesakes = Counter(model.name.casefold() for model in self._of_model)
        self._result_at, self._table_at = _places(findings.results), _places(tables)
        self._model_at, self._paper_at = _places(self._of_model), _places(self._of_paper)
        self._board_at = _places(board.entries[0].result.board for board in findings.boards)

    def boards(self) -> list[Json]:
        boards, aliases = self._findings.boards, _aliases(self._findings.catalogue.benchmarks)
        ids = distinct_slugs([board_label(names) for names in self._board_at])
        return [self._board(name, board, aliases) for name, board in zip(ids, boards, strict=True)]

    def models(self) -> list[Json]:
        ids = distinct_slugs([model.key for model in self._of_model])
        return [self._model(name, *found) for name, found in zip(ids, self._of_model.items(), strict=True)]

    def papers(self) -> list[Json]:
        ids = distinct_slugs(list(self._of_paper))
        return [self._paper(name, results) for name, results in zip(ids, self._of_paper.values(), strict=True)]

    def tables(self) -> list[Json]:
        return [table.as_json() | {"paper": self._paper_at[paper]} for (paper, _), table in self._tables.items()]

    def results(self) -> list[Json]:
        return [_stated(self._result(one) | self._standing(one)) for one in self._findings.results]

    def _board(self, name: str, board: Leaderboard, aliases: Mapping[str, list[str]]) -> Json:
        leader, index_of = board.entries[0].result, self._result_at.__getitem__
        return {
            "id": name,
            "anchor": self._anchor(self._of_board[leader.board]),
            "task": plain(leader.task),
            "dataset": plain(leader.dataset),
            "metric": plain(leader.metric),
            "aliases": aliases.get(name_key(leader.dataset.partition(" (")[0]), []),
            "costsCount": plain(what_costs_count(leader.task)),
            "higherIsBetter": leader.higher_is_better,
            "usual": leader.board in self._columns.usual,
            "entries": [index_of(entry.result) for entry in board.entries],
            "fronts": list(fronts(board, self._findings.models, index_of)),
            "columns": list(self._columns.as_json(leader.board, index_of)),
        }

    def _model(self, name: str, model: Model, results: Sequence[Result]) -> Json:
        called = plain(model.name)
        if model.is_local or self._namesakes[model.name.casefold()] > 1:
            source = next((one for one in results if one.paper == model.paper), results[0])
            called = with_paper(called, source)
        return _stated(
            {
                "id": f"model:{name}",
                "anchor": self._anchor(results),
                "name": called,
                "paper": self._paper_at.get(model.paper),
                "params": _cost(model.params, "params"),
            }
        )

    def _paper(self, name: str, results: Sequence[Result]) -> Json:
        first = results[0]
        source = self._findings.sources[first.paper]
        return {
            "id": f"paper:{name}",
            "anchor": self._anchor(results),
            "name": plain(first.paper),
            "title": plain(first.title or first.paper),
            "label": paper_label(first),
            "authors": [plain(author) for author in source.paper.authors],
            "date": source.paper.date,
            "arxiv": source.paper.arxiv_id,
            "url": source.url,
        }

    def _result(self, one: Result) -> Json:
        models = self._findings.models
        return {
            "key": self._key(one),
            "score": f"{one.score:f}",
            "spread": "" if one.spread is None else f"{one.spread:f}",
            "printed": plain(one.printed),
            "conversion": conversion(one),
            "label": model_label(one),
            "model": self._model_at.get(models.of(one)),
            "setting": plain(one.setting),
            "params": _cost(models.cost(one, "params"), "params"),
            "flops": _cost(models.cost(one, "flops"), "flops"),
            "date": self._date(one),
            "own": one.own,
            "ocr": one.ocr,
            "confidence": one.confidence,
            "table": self._table_at[one.paper, one.table],
            **self._tables[one.paper, one.table].marks(one.row, one.col),
        }

    def _standing(self, one: Result) -> Json:
        if not one.ranked:
            return {"measured": ": ".join(filter(None, map(plain, one.board[1:]))), "remark": plain(one.remark)}
        place = self._board_at[one.board]
        entry = entry_of(one, self._findings.boards[place])
        return {"board": place, "entry": self._result_at[entry.result], "rank": entry.rank}

    def _date(self, result: Result) -> str:
        """That of its model's own paper. A quoted model whose paper was not read has none."""
        paper = self._findings.models.of(result).paper or (result.paper if result.own else "")
        return self._findings.sources[paper].paper.date if paper else ""

    def _key(self, result: Result) -> str:
        """It names one printed number, and depends on no other paper and on no name that telin gives."""
        place = self._findings.sources[result.paper].sha256, result.table, result.row, result.col, result.part
        digest = hashlib.sha256(repr((*place, result.printed)).encode()).digest()
        return base64.b32encode(digest[:_KEY_BYTES]).decode().lower()

    def _anchor(self, results: Sequence[Result]) -> str:
        """The key that finds a page again under another name: of its results, the least likely to leave."""
        return self._key(max(results, key=lambda one: one.confidence))


def _places(items: Iterable[Item]) -> dict[Item, int]:
    return {item: place for place, item in enumerate(items)}


def _aliases(entries: Iterable[Benchmark | Metric]) -> dict[str, list[str]]:
    """By the key of each of an entry's names, all of them. A taxonomy may use any."""
    listed = list(entries)
    by_alias = {name_key(alias): one for one in listed for alias in one.aliases}
    by_name = by_alias | {name_key(one.name): one for one in listed}
    return {key: [plain(name) for name in (one.name, *one.aliases)] for key, one in by_name.items()}


def _cost(count: int | None, cost: Cost) -> Json | None:
    return {"value": count, "text": cost_text(count, cost)} if count else None


def _stated(record: Json) -> Json:
    """Without its empty fields, to keep the file small."""
    return {name: value for name, value in record.items() if value is not False and value not in (None, "")}
