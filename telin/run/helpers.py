"""Proposals from workers: those that are started for them, and on a cluster those that read the papers."""

import logging
import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import msgspec

from telin.link.propose import Hints
from telin.read.layout.identity import with_id_from_name
from telin.read.runtime.timing import timed
from telin.records import Paper
from telin.run.inputs import Input
from telin.run.link import LinkOptions, load_link_models
from telin.run.models import Models
from telin.run.papers import Reading, card_of
from telin.run.pool import TRIES_OF_A_LOST_MACHINE, Worker, reading
from telin.run.proposing import Kept, Proposing, Request
from telin.run.worker import Answer, Job
from telin.store.memo import Memo, digest_of, encoded
from telin.store.names import paper_names
from telin.store.packing import packed

PAPERS_OF_A_WORKER = 12
"""Fewer are done sooner than a worker starts."""
VECTORS = "vector"

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class LocalHelpers:
    out: Path
    vectors: Memo
    workers: int

    def __call__(self, options: LinkOptions, requests: Sequence[Request]) -> Iterator[tuple[str, Answer]]:
        if (workers := min(self.workers, len(requests) // PAPERS_OF_A_WORKER)) < 2:
            return
        self.vectors.save()
        link, out = msgspec.json.encode(options), os.fsencode(self.out)
        job = Job(Models(), reads=False, link=link, out=out, vectors=self.vectors.version)
        asked = {Input(Path(one.name), one.name): one for one in requests}
        with reading(job, list(asked), workers, task=lambda worker, one: worker.propose(encoded(asked[one]))) as pool:
            for one, answer in pool.answers():
                if answer.failure:
                    logger.warning("%s is linked without a worker: %s", asked[one].name, answer.failure)
                else:
                    yield asked[one].name, answer


def first_request(path: Path, paper: Paper) -> Request:
    """Under the name that a paper has unless another has its file's name."""
    blob, card = packed(paper), with_id_from_name(card_of(paper), path.name)
    return Request(paper_names([path])[path], Reading(blob, digest_of(blob), card), Hints())


def read_and_propose(worker: Worker, one: Input) -> Answer:
    if not (read := worker.ask(one.path)).paper or not worker.alive:
        return read
    request = first_request(one.path, read.paper)
    if (proposed := worker.propose(encoded(request))).tries == TRIES_OF_A_LOST_MACHINE:
        return proposed
    if proposed.failure:
        logger.warning("%s is linked on this machine: %s", request.name, proposed.failure)
    return replace(read, proposal=proposed.proposal, vectors=proposed.vectors)


def load_proposer(job: Job) -> Callable[[bytes], Answer]:
    """In a worker."""
    options = msgspec.convert(msgspec.json.decode(job.link) | dict(job.link_folders), LinkOptions)
    vectors = Memo(Path(os.fsdecode(job.out)) if job.out else None, VECTORS, job.vectors)
    proposer = Proposing(options, *load_link_models(options), Kept(vectors=vectors)).proposer

    @timed("link")
    def answer(content: bytes) -> Answer:
        request = msgspec.msgpack.decode(content, type=Request)
        with vectors.opened():
            proposal = proposer.propose(request.name, request.reading.unpacked(), request.hints)
        return Answer(proposal=encoded(proposal), vectors=vectors.handed_over())

    return answer
