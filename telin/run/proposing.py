"""Proposals for a workspace's papers: those that it keeps, and new ones, from workers where there are many."""

import hashlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec

from telin.errors import TelinError
from telin.link.aliases import Aliases
from telin.link.proposals import Proposal
from telin.link.propose import Hints, Proposer
from telin.read.runtime.timing import timed
from telin.records import Paper
from telin.run.inputs import Input
from telin.run.link import LinkOptions, load_link_models
from telin.run.models import Models
from telin.run.pool import reading
from telin.run.reuse import link_fingerprint
from telin.run.worker import Job
from telin.store import open_workspace
from telin.store.packing import packed, unpacked

_PAPERS_OF_A_WORKER = 12
"""Fewer are done sooner than a worker starts."""


@dataclass(frozen=True)
class _Request:
    name: str
    paper: Paper
    hints: Hints


class KeptProposals:
    """A proposal depends on its paper, its hints and the options alone, so it is made once."""

    def __init__(self, out: Path, options: LinkOptions, workers: int = 1) -> None:
        self._out, self._options, self._workers = out, options, workers
        self._code, self._used = link_fingerprint(options), set[str]()

    def __call__(
        self, papers: Mapping[str, Paper], hints: Mapping[str, Hints], aliases: Aliases, here: Callable[[str], Proposal]
    ) -> dict[str, Proposal]:
        options = replace(self._options, aliases=aliases, min_confidence=0, read_with="")
        model = _digest(msgspec.json.encode((self._code, options)))
        requests = {name: msgspec.json.encode(_Request(name, papers[name], own)) for name, own in hints.items()}
        keys = {name: _digest(request) for name, request in requests.items()}
        self._used.update(keys.values())
        with open_workspace(self._out) as workspace, workspace.unchanging():
            kept = workspace.proposals.load(model, keys.values())
        new = {name: request for name, request in requests.items() if keys[name] not in kept}
        if (workers := min(self._workers, len(new) // _PAPERS_OF_A_WORKER)) > 1:
            made = _from_workers(new, options, workers)
        else:
            made = {name: packed(here(name)) for name in new}
        if made:
            with open_workspace(self._out) as workspace:
                workspace.proposals.save(model, {keys[name]: blob for name, blob in made.items()})
        return {name: unpacked(made.get(name) or kept[key], Proposal) for name, key in keys.items()}

    def forget_the_rest(self) -> None:
        with open_workspace(self._out) as workspace:
            workspace.proposals.keep_only(self._used)


def _from_workers(requests: Mapping[str, bytes], options: LinkOptions, workers: int) -> dict[str, bytes]:
    with TemporaryDirectory(prefix="telin-") as scratch:
        names = {}
        for number, (name, request) in enumerate(requests.items()):
            (path := Path(scratch, str(number))).write_bytes(request)
            names[Input(path, "", len(request))] = name
        with reading(Job(Models(), link=msgspec.json.encode(options)), list(names), workers) as pool:
            answers = {names[one]: answer for one, answer in pool.answers()}
    for name, answer in answers.items():
        if answer.failure:
            raise TelinError(f"{name} could not be linked: {answer.failure}")
    return {name: answer.proposal for name, answer in answers.items()}


def load_proposer(job: bytes) -> Callable[[Path], bytes]:
    """In a worker."""
    options = msgspec.json.decode(job, type=LinkOptions)
    proposer = Proposer(options.whole_catalogue, options.taxonomy, options.aliases, *load_link_models(options))

    @timed("link")
    def answer(path: Path) -> bytes:
        request = msgspec.json.decode(path.read_bytes(), type=_Request)
        return packed(proposer.propose(request.name, request.paper, request.hints))

    return answer


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
