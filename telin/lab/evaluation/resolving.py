"""Results from proposals that are at hand: the collection's steps all at once, with nothing kept."""

from collections import defaultdict
from collections.abc import Mapping

from telin.boards.entries import as_results
from telin.boards.scale import Family, families, ruling_on
from telin.link.aliases import Aliases
from telin.link.answers import Answering
from telin.link.facts import Facts
from telin.link.glossary import Glossary
from telin.link.proposals import Proposal
from telin.link.resolve import Key, Placement, Resolver, Vote, on_open_board, open_boards
from telin.link.taxonomy import Taxonomy
from telin.records import Paper, Result


def resolved(
    own: Mapping[str, Proposal],
    papers: Mapping[str, Paper],
    glossary: Glossary,
    taught: Mapping[str, Proposal] | None = None,
    facts: Facts | None = None,
    taxonomy: Taxonomy | None = None,
) -> list[Result]:
    """`taught` are the proposals of the papers that have learned something. No answer passes along a tie."""
    resolver, ballots = Resolver(glossary, Aliases(), taxonomy), defaultdict[Key, dict[str, list[Vote]]](dict)
    for name, proposal in own.items():
        for key, votes in resolver.ballots(proposal).items():
            ballots[key][name] = votes
    verdicts, informed = {key: resolver.verdict(votes) for key, votes in ballots.items()}, {**own, **(taught or {})}
    adopted = {name: resolver.placed(name, own[name], informed[name], verdicts) for name in sorted(own)}
    boards = open_boards(verdicts.values())
    placements = {spot: on_open_board(one, boards) for _, its in adopted.values() for spot, one in its.items()}
    answering = Answering(facts or Facts(), glossary, Aliases(), taxonomy)
    answering.spread({name: proposal for name, (proposal, _) in adopted.items()}, placements, (), {})
    placed = {name: list(answering.placed(name, proposal, placements)) for name, (proposal, _) in adopted.items()}
    columns = defaultdict[Family, dict[str, list[Placement]]](dict)
    for name, numbers in placed.items():
        for family, of_family in families(numbers).items():
            columns[family][name] = of_family
    rulings = {family: ruling_on(of_family) for family, of_family in columns.items()}
    return [result for name, numbers in placed.items() for result in as_results(numbers, papers[name], rulings)[0]]
