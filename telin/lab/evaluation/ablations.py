"""The link phase with one part taken away. The linker is not trained again without it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from enum import StrEnum
from typing import TYPE_CHECKING, Any

from telin.records import Paper

if TYPE_CHECKING:
    from telin.link.facts import Facts
    from telin.run.link import Linked, LinkOptions


class Part(StrEnum):
    SPERT = "spert"
    """The papers have no mentions."""
    SBERT = "sbert"
    """No string is like any other."""
    KNOWLEDGE = "knowledge"
    """No paper learns a name or a score from another."""
    TABLELM = "tablelm"
    """Tuples are header paths, and no head or label is tagged."""
    CATALOGUE = "catalogue"


class _NoLikeness:
    def embed(self, texts: Sequence[str]) -> Any:
        import numpy as np

        return np.zeros((len(texts), 1), dtype=np.float32)


def link_without(part: Part | None, papers: Mapping[str, Paper], options: "LinkOptions", facts: "Facts") -> "Linked":
    from telin.read.tuples.header_paths import without_tablelm
    from telin.run.link import Linking, load_link_models

    embedder, scorer = load_link_models(options)
    if part is Part.SPERT:
        papers = {name: replace(paper, mentions=()) for name, paper in papers.items()}
    elif part is Part.TABLELM:
        papers = {name: without_tablelm(paper) for name, paper in papers.items()}
    elif part is Part.CATALOGUE:
        options = replace(options, catalogue=None)
    linking = Linking(papers, options, _NoLikeness() if part is Part.SBERT else embedder, scorer)
    return linking.link(facts, propagate=part is not Part.KNOWLEDGE)
