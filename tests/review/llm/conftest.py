import json

import pytest

from telin.review.llm.protocol import parsed
from telin.review.llm.reviewer import ModelReview
from telin.review.orders import Order


@pytest.fixture
def asked():
    """The question about a paper's first table."""

    def question(session, paper="a"):
        every = ModelReview(session, print).questions(99, Order.INFLUENCE, 0, "")
        return next(one for one in every if (one.paper, one.table) == (paper, 1))

    return question


@pytest.fixture
def replying(asked):
    """Stores a reply about the first table of paper "a", from labels as tuples; returns what was refused."""

    def reply(session, *labels, table="comparison"):
        refusals = []
        said = {"table": table, "labels": [dict(zip(("at", "set", "to"), label, strict=False)) for label in labels]}
        ModelReview(session, refusals.append).store(asked(session).id, parsed(json.dumps(said)), "tiny")
        session.refresh()
        return refusals

    return reply
