"""What format 1 left unsaid of its results, worked out so that its leaderboards stay as they were."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal

from telin.link.names import OURS, is_nameless, is_no_system, name_key, same_model
from telin.read.tables.numbers import cell_parts
from telin.records import Result
from telin.store.packing import packed, unpacked

_LEAST_QUOTED = 0.3
_NO_ENTRY = "the version that linked it did not rank it; `telin run` links it again"


def results_in_format_2(blob: bytes) -> bytes:
    """A result was "ranked" if it had a board, and only some of those were entries. Now all are."""
    results, boards = unpacked(blob, list[Result]), defaultdict(list)
    for one in results:
        if one.ranked:
            boards[one.board].append(one)
    entered = {one for of_board in boards.values() for one in _entered(of_board)}
    return packed(
        [
            replace(_with_conversion(one), ranked=one in entered, remark="" if one in entered else _NO_ENTRY)
            for one in results
        ]
    )


def _entered(results: Sequence[Result]) -> Iterator[Result]:
    """Each paper's best, its surest number of each baseline, and the own results that those quote."""
    own, quoted = defaultdict(list), dict[tuple[str, str], Result]()
    for one in sorted(results, key=lambda one: (not one.best, -one.confidence)):
        if one.own:
            own[one.score].append(one)
        elif one.confidence >= _LEAST_QUOTED and not (is_nameless(one.model) or is_no_system(one.model)):
            quoted.setdefault((one.paper, name_key(one.model)), one)
    yield from (one for one in results if one.best)
    for quote in quoted.values():
        yield next((one for one in own[quote.score] if _quotes(quote, one)), quote)


def _quotes(quote: Result, original: Result) -> bool:
    name = original.title if OURS.match(original.model) else original.model
    return name_key(quote.model) == name_key(original.model) or (
        quote.paper != original.paper and same_model(quote.model, name)
    )


def _with_conversion(result: Result) -> Result:
    """Which of its cell's numbers gave the score, and how. None did, if a reviewer entered it."""
    values = [(part, Decimal(numbers[0].value)) for part, numbers in enumerate(cell_parts(result.printed)) if numbers]
    ways = [(part, value, "") for part, value in values]
    for part, value in values:
        ways += [(part, value * 100, "x100"), (part, value / 100, "/100")]
        ways += [(part, 100 - value, "complement"), (part, 1 - value, "complement")]
        ways += [(part, (1 - value) * 100, "complement x100"), (part, (100 - value) / 100, "complement /100")]
    return next(
        (replace(result, part=part, converted=how) for part, score, how in ways if score == result.score), result
    )
