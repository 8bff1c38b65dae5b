"""What went wrong on a paper's pages, in few words."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import groupby

from telin.read.tables.faults import faulty_cells
from telin.records import Paper

MOST_CAUSES = 5


def page_problems(causes: Mapping[int, str]) -> list[str]:
    """One line a cause: "pages 1-3, 7 were not read: ..."."""
    pages = defaultdict(list)
    for number, cause in sorted(causes.items()):
        pages[cause].append(number)
    groups = list(pages.items())
    if others := sorted(number for _, numbers in groups[MOST_CAUSES:] for number in numbers):
        groups[MOST_CAUSES:] = [(f"other causes, such as that {groups[MOST_CAUSES][0]}", others)]
    return [f"{_pages(numbers)} {'were' if numbers[1:] else 'was'} not read: {cause}" for cause, numbers in groups]


def doubtful_tables(paper: Paper) -> list[str]:
    """One line, or none. They were read, so the paper is not partial."""
    pages = [item.table.page for item in paper.tables if faulty_cells(item.table)]
    if not pages:
        return []
    tables = "1 table has" if len(pages) == 1 else f"{len(pages)} tables have"
    return [
        f"{tables} fused cells or unreadable glyphs ({_pages(sorted(set(pages)))}): the numbers touched are not ranked"
    ]


def _pages(numbers: Sequence[int]) -> str:
    if len(numbers) == 1:
        return f"page {numbers[0]}"
    runs = [[number for _, number in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])]
    return f"pages {', '.join(f'{run[0]}-{run[-1]}' if run[1:] else str(run[0]) for run in runs)}"
