"""What went wrong on a paper's pages, in few words."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import groupby

MOST_CAUSES = 5


def page_problems(causes: Mapping[int, str]) -> list[str]:
    """One line a cause: "pages 1-3, 7 were not read: ..."."""
    pages = defaultdict(list)
    for number, cause in sorted(causes.items()):
        pages[cause].append(number)
    groups = list(pages.items())
    if others := sorted(number for _, numbers in groups[MOST_CAUSES:] for number in numbers):
        groups[MOST_CAUSES:] = [(f"other causes, such as that {groups[MOST_CAUSES][0]}", others)]
    return [f"{_subject(numbers)} not read: {cause}" for cause, numbers in groups]


def _subject(numbers: Sequence[int]) -> str:
    if len(numbers) == 1:
        return f"page {numbers[0]} was"
    runs = [[number for _, number in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])]
    return f"pages {', '.join(f'{run[0]}-{run[-1]}' if run[1:] else str(run[0]) for run in runs)} were"
