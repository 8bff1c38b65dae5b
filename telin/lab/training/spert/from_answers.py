"""TELIN's iterative update: SpERT learns from the answers, tags again, and the collection is linked again."""

import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from telin.errors import TelinError
from telin.lab.corpora import LabelledSentence
from telin.lab.training.spert.tuning import tune_spert
from telin.link.knowledge import can_be_name
from telin.link.propose.text import OPENING_SENTENCES
from telin.read.entities.citations import bare_name
from telin.read.entities.tagger import WORD, Tagger
from telin.read.runtime.shipped import shipped_model
from telin.records import EntityType, Paper
from telin.review.session import Session
from telin.store import TUNED_SPERT, open_workspace

MOST_SENTENCES_OF_A_STRING = 4
_LONGEST_STRING = 6

Labels = Mapping[tuple[str, ...], EntityType]
"""By a string's words."""


def finetune(session: Session, rounds: int, report: Callable[[str], None]) -> Session:
    """Until a round leaves the leaderboards as they were. Returns the session of the last."""
    labels = {
        tuple(WORD.findall(bare_name(text))): kind
        for (_, text), kind in session.facts.types.items()
        if can_be_name(text)
    }
    if not labels:
        raise TelinError(f"{session.out}: no answer gives a name a type yet, so there is nothing to learn from")
    folder = session.out / TUNED_SPERT
    for number in range(1, rounds + 1):
        papers = session.collection.papers
        taught, rehearsed = _training_sentences(papers, labels, random.Random(number))
        if not taught:
            report("No sentence mentions a labelled name, so SpERT stays as it is.")
            break
        start = folder if folder.is_dir() else Path(session.setting.spert or shipped_model("spert"))
        tune_spert(start, folder, [*taught, *rehearsed], seed=number)
        tagger = Tagger(folder)
        with open_workspace(session.out) as workspace:
            for sha256, name in session.collection.originals.items():
                if name in papers:
                    workspace.replace_paper(sha256, _tagged_again(papers[name], labels, tagger))
        before, session = _entries(session), session.reopened()
        changed = len(before ^ _entries(session))
        report(
            f"Round {number}: learned from {len(taught)} sentences and rehearsed {len(rehearsed)}; "
            f"{changed} entries changed."
        )
        if not changed:
            break
    return session


def _entries(session: Session) -> set[tuple[object, ...]]:
    return {
        (one.result.paper, one.result.board, one.result.score)
        for board in session.linked.leaderboards
        for one in board.entries
    }


def _labelled_spans(words: Sequence[str], labels: Labels) -> Iterator[tuple[int, int, EntityType]]:
    """The longest at each place, and none inside another."""
    start = 0
    while start < len(words):
        stops = range(min(start + _LONGEST_STRING, len(words)), start, -1)
        if stop := next((stop for stop in stops if tuple(words[start:stop]) in labels), 0):
            yield start, stop, labels[tuple(words[start:stop])]
        start = stop or start + 1


def _training_sentences(
    papers: Mapping[str, Paper], labels: Labels, rng: random.Random
) -> tuple[list[LabelledSentence], list[LabelledSentence]]:
    """Those with a labelled string, and as many others under SpERT's own tags, so that it does not forget."""
    places = [(paper, index) for _, paper in sorted(papers.items()) for index in range(len(paper.sentences))]
    rng.shuffle(places)
    seen = dict.fromkeys(labels, 0)
    taught, others = [], []
    for paper, index in places:
        words = WORD.findall(paper.sentences[index].text)
        spans = list(_labelled_spans(words, labels))
        strings = [tuple(words[start:stop]) for start, stop, _ in spans]
        if any(seen[string] < MOST_SENTENCES_OF_A_STRING for string in strings):
            seen |= {string: seen[string] + 1 for string in strings}
            taught.append(_example(paper, index, spans))
        elif words and not spans:
            others.append((paper, index))
    return taught, [_example(paper, index, []) for paper, index in others[: len(taught)]]


def _example(paper: Paper, index: int, labelled: Sequence[tuple[int, int, EntityType]]) -> LabelledSentence:
    """SpERT's earlier mentions, but for those that a label contradicts."""
    found = list(WORD.finditer(paper.sentences[index].text))
    starts, ends = (
        {word.start(): at for at, word in enumerate(found)},
        {word.end(): at + 1 for at, word in enumerate(found)},
    )
    earlier = [(starts[one.start], ends[one.end], one.type) for one in paper.mentions if one.sentence == index]
    kept = [span for span in earlier if all(span[1] <= start or stop <= span[0] for start, stop, _ in labelled)]
    spans = tuple(span for span in (*labelled, *kept) if span[2] is not EntityType.OTHER)
    return LabelledSentence(tuple(word[0] for word in found), spans)


def _tagged_again(paper: Paper, labels: Labels, tagger: Tagger) -> Paper:
    """Only where linking looks most, and where a labelled string stands: all sentences would take as long as a run."""
    captions = " ".join(item.table.caption for item in paper.tables)
    chosen = {
        index
        for index, sentence in enumerate(paper.sentences)
        if index < OPENING_SENTENCES
        or sentence.text in captions
        or any(_labelled_spans(WORD.findall(sentence.text), labels))
    }
    kept = (one for one in paper.mentions if one.sentence not in chosen)
    return replace(paper, mentions=(*tagger.tag(paper.sentences, chosen), *kept))
