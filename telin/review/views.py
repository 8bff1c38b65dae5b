"""The page's lists, as plain data: papers, boards and answers."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence

from telin.boards.ranking import Leaderboard, leaderboards
from telin.errors import TelinError
from telin.io.export.wording import clipped, conversion
from telin.link.facts import Answer, BoardNames, Places
from telin.records import PaperTable, Result
from telin.review.actions import Action
from telin.review.outcome import changed_results, step_name
from telin.review.session import Session
from telin.review.table_view import View

_ENTRIES_IN_A_PREVIEW = 8
_LONGEST_PAPER_NAME = 30


def progress_view(session: Session) -> View:
    done = {(paper, number) for paper, facts in session.facts.papers.items() for number in facts.done}
    tables = {(paper, table.number) for paper, one in session.linked.proposals.items() for table in one.tables}
    return {"done": len(done), "waiting": len(tables - done), "workspace": str(session.out.resolve())}


def next_view(session: Session) -> View:
    """The first of the queue."""
    return next(({"paper": one.paper, "number": one.table} for one in session.waiting()), {})


def papers_view(session: Session, names: Collection[str]) -> list[View]:
    papers = session.collection.papers
    counts = Counter((name, one.table, one.ranked) for name in names for one in session.linked.found(name).results)

    def table(name: str, item: PaperTable) -> View:
        facts, ranked = session.facts.of(name), counts[name, item.number, True]
        return {
            "number": item.number,
            "label": _table_label(item),
            "page": item.table.page,
            "caption": item.table.caption,
            "results": ranked + counts[name, item.number, False],
            "ranked": ranked,
            "state": "done" if item.number in facts.done else "skipped" * (item.number in facts.skipped),
            "by": facts.ended_by.get(item.number, ""),
        }

    return [
        {"name": name, "title": papers[name].title or name, "tables": [table(name, one) for one in papers[name].tables]}
        for name in sorted(names, key=lambda name: ((papers[name].title or name).casefold(), name))
    ]


def _table_label(item: PaperTable) -> str:
    return f"Table {item.table.label}" if item.table.label else f"Table on p. {item.table.page}"


def boards_view(session: Session, query: str, most: int) -> View:
    """Those that have every word of the query in their names, and then in their entries; the largest first."""
    words, found = query.casefold().split(), []
    for board in session.linked.leaderboards:
        results = [entry.result for entry in board.entries]
        names = " ".join(results[0].board).casefold()
        if others := [word for word in words if word not in names]:
            entries = " ".join(f"{one.model} {one.setting} {one.paper}" for one in results).casefold()
            if not all(word in entries for word in others):
                continue
        found.append((bool(others), -len(results), board))
    found.sort(key=lambda one: one[:2])
    return {"matching": len(found), "boards": [_board(board, 1) for *_, board in found[:most]]}


def board_view(session: Session, names: BoardNames) -> View:
    if not (boards := leaderboards(one for one in session.linked.results if one.board == names)):
        raise TelinError("There is no such board. An answer may have moved its entries.")
    return _board(boards[0], len(boards[0].entries))


def _board(board: Leaderboard, most: int) -> View:
    first = board.entries[0].result
    return {
        "names": first.board,
        "higher": first.higher_is_better,
        "count": len(board.entries),
        "papers": len({entry.result.paper for entry in board.entries}),
        "entries": [_entry(entry.result) | {"rank": entry.rank} for entry in board.entries[:most]],
    }


def _entry(result: Result) -> View:
    said = {field: getattr(result, field) for field in ("title", "model", "setting", "own", "place")}
    return said | {"score": f"{result.score:f}", "conversion": conversion(result)}


def preview_view(session: Session, actions: Sequence[Action]) -> View:
    """The boards that a step would fill, and what it would cost."""
    changed = changed_results(session.linked, after := session.preview(actions))
    pairs = [(old, new) for old, new in changed.values() if old and new]
    sources = defaultdict[BoardNames, set[BoardNames]](set)
    for old, new in pairs:
        sources[new.board] |= {old.board} if new.ranked and old.board != new.board else set()
    boards = leaderboards(one for one in after.results if sources.get(one.board))
    return {
        "results": len(changed),
        "papers": len({place[0] for place in changed}),
        "converted": sum(old.score != new.score for old, new in pairs),
        "unranked": sum(old.ranked and not new.ranked for old, new in pairs),
        "outdone": sum(old.best and not new.best for old, new in pairs),
        "boards": [
            _board(one, _ENTRIES_IN_A_PREVIEW) | {"from": sorted(sources[one.entries[0].result.board])}
            for one in boards
        ],
    }


def names_view(session: Session) -> View:
    """What completes the names that a reviewer types."""
    taxonomy, results = session.setting.taxonomy, session.linked.results
    boards = {board.names for board in taxonomy.boards} if taxonomy else {one.board for one in results if one.ranked}
    listed = () if taxonomy else session.setting.whole_catalogue.benchmarks
    return {
        "boards": sorted(boards),
        "dataset": [one.name for one in listed],
        "setting": [text for text, _ in Counter(one.setting for one in results).most_common()],
        "model": sorted({one.model for one in results if one.ranked}),
    }


def steps_view(session: Session, only: int | None = None) -> list[View]:
    """The newest first."""
    papers, unfit = session.collection.papers, set(session.facts.unfit)
    places = Places(papers, {sha256: name for sha256, name in session.collection.originals.items() if name in papers})

    def step(answers: Sequence[Answer]) -> View:
        first, link, table = answers[0], None, ""
        if first.table:
            name, items, _ = places.find(first.table, ())
            label = _table_label(items[0]) if items else f"page {first.table.page}"
            title = papers[name].title.partition(": ")[0] if name in papers else ""
            table = f"{label} of “{clipped(title or name, _LONGEST_PAPER_NAME)}”"
            link = {"paper": name, "number": items[0].number} if items else None
        return {
            "name": step_name(answers, table),
            "table": link,
            "by": "a simulation" if first.simulated else first.by,
            "unfit": not unfit.isdisjoint(answers),
        }

    steps = reversed(session.steps().items())
    return [step(answers) | {"step": number} for number, answers in steps if answers and only in (None, number)]
