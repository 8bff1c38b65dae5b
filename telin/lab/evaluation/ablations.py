"""The link phase with one part taken away. The linker is not trained again without it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from enum import StrEnum
from typing import TYPE_CHECKING, Any

from telin.records import Paper

if TYPE_CHECKING:
    from telin.link.knowledge.answers import Facts
    from telin.link.results.verdicts import Verdict
    from telin.run.link import LinkSetting


class Part(StrEnum):
    SPERT = "spert"
    """The papers have no mentions and no relations."""
    SBERT = "sbert"
    """No string is like any other."""
    KNOWLEDGE = "knowledge"
    """Each paper is linked as if it were the only one."""
    TABLELM = "tablelm"
    """Tuples are header paths."""


class _NoLikeness:
    def embed(self, texts: Sequence[str]) -> Any:
        import numpy as np

        return np.zeros((len(texts), 1), dtype=np.float32)


def link_without(
    part: Part | None, papers: Mapping[str, Paper], setting: "LinkSetting", facts: "Facts"
) -> dict[str, list["Verdict"]]:
    from telin.read.tuples.header_paths import header_path_tuples
    from telin.run.link import link, load_link_models

    embedder, linker = load_link_models(setting)
    if part is Part.SPERT:
        papers = {name: replace(paper, mentions=(), relations=()) for name, paper in papers.items()}
    elif part is Part.TABLELM:
        papers = {
            name: replace(
                paper, tables=tuple(replace(one, tuples=header_path_tuples(one.table)) for one in paper.tables)
            )
            for name, paper in papers.items()
        }
    groups = [{name: paper} for name, paper in papers.items()] if part is Part.KNOWLEDGE else [papers]
    linked = (
        link(group, setting, _NoLikeness() if part is Part.SBERT else embedder, linker, facts) for group in groups
    )
    return {name: verdicts for one in linked for name, verdicts in one.verdicts.items()}
