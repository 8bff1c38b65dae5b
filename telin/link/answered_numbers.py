"""What the answers on one number make of it, and of its line."""

from dataclasses import replace

from telin.link.facts import MEASURE, NumberKey, PaperFacts
from telin.link.names import is_no_system
from telin.link.proposals import Doubted, ProposedLine, ProposedNumber
from telin.link.resolve import Placement
from telin.link.spelling import usual_setting
from telin.link.unread import NO_SINGLE_NUMBER
from telin.records import EntityType

_LEAST_WITH_AN_ANSWER = 0.5


def partly_vouched_for(number: ProposedNumber) -> ProposedNumber:
    """By an answer that gives less than a person's word on both its dataset and its metric."""
    return replace(number, confidence=max(number.confidence, _LEAST_WITH_AN_ANSWER))


def open_doubt(number: ProposedNumber, key: NumberKey, facts: PaperFacts) -> str:
    """An answer lifts a doubt by giving what was misread, or by ranking the number as it is."""
    given = {Doubted.CELL: facts.scores.keys(), Doubted.HEAD: facts.names.keys(), Doubted.LABEL: facts.models.keys()}
    return "" if facts.ranked.get(key) else next((one.why for one in number.doubts if key not in given[one.about]), "")


def answered_line(line: ProposedLine, key: NumberKey, facts: PaperFacts) -> ProposedLine:
    if key in facts.models:
        unranked = "people, chance and oracles are not ranked" * is_no_system(facts.models[key])
        line = replace(line, model=facts.models[key], unranked=unranked)
    if key in facts.own:
        line = replace(line, own=float(facts.own[key]))
    return replace(line, unranked="") if facts.own.get(key) or facts.ranked.get(key) else line


def answered_number(number: ProposedNumber, key: NumberKey, facts: PaperFacts, placement: Placement) -> ProposedNumber:
    if key in facts.rejected:
        return replace(number, rejected="the review rejected it")
    if key in facts.settings:
        number = replace(number, setting=usual_setting(facts.settings[key]))
    if key in facts.scores:
        number = replace(number, value=facts.scores[key], spread=None)
    elif NO_SINGLE_NUMBER in number.doubts:
        return replace(number, rejected=NO_SINGLE_NUMBER.why)
    given = facts.names.get(key, {}).keys()
    # A language model's word makes nothing certain.
    if given and placement.confirmed and facts.is_named_by_a_person(key):
        return replace(number, rejected="", confidence=1.0)
    # A dataset says nothing against the reason for which one number of a named column was rejected.
    was_unnamed = placement.column.holds_scores and not placement.column.benchmark.key
    if key in facts.restored or key in facts.scores or EntityType.METRIC in given or (given & MEASURE and was_unnamed):
        number = replace(number, rejected="")
    if key in facts.restored or key in facts.scores or given & MEASURE:
        number = partly_vouched_for(number)
    return number
