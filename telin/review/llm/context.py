"""What a question quotes beside its table: the paper's sentences about it, and the catalogue's likely names."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence

from telin.link.glossary import Glossary
from telin.link.names import Field, has_a_word, name_key, plain_label
from telin.link.taxonomy import Taxonomy
from telin.records import EntityType, Paper, PaperTable
from telin.review.llm.meanings import Meaning
from telin.review.llm.names import Phrases

_LETTERS, _LONGEST_SENTENCE = 4000, 500
_MOST_CITING, _MOST_INTRODUCING, _MOST_MENTIONED, _MOST_BOARDS = 4, 2, 8, 40
_WORTH_OF_A_CUE, _WORTH_AFTER_A_QUOTE, _LEAST_WORTH = 0.5, 0.4, 0.3
_WORTH_OF_A_LABEL, _WORTH_OF_A_MENTION = 0.4, 0.5
_INTRODUCES = re.compile(r"\b(?:we|this (?:paper|work|report)) (?:\w+ )?(?:propose|introduce|present|release)", re.I)
_CUES = [
    re.compile(cue, re.IGNORECASE)
    for cue in (
        r"\b(?:evaluat|benchmark|test(?:ed|ing)? (?:on|set)|validation)",
        r"\b(?:metrics?|report|measur|scores?)\b",
        r"\b(?:datasets?|corpus|subsets?|consists|compris|includ)",
        r"-shot\b",
    )
]


def mentioned_datasets(paper: Paper) -> list[str]:
    """The most often named first."""
    texts = [one.text for one in paper.mentions if one.type is EntityType.DATASET]
    spelled = {name_key(text): text for text in reversed(texts)}
    return [spelled[key] for key, _ in Counter(map(name_key, texts)).most_common(_MOST_MENTIONED)]


def sentences(paper: Paper, item: PaperTable, proposed: Sequence[Meaning]) -> list[str]:
    """Those that name the paper's method or cite the table; then those that say most of its names. In their order."""
    texts = [one.text for one in paper.sentences]
    introducing = [index for index, text in enumerate(texts) if _INTRODUCES.search(text)][:_MOST_INTRODUCING]
    citing = item.citing_sentences[:_MOST_CITING]
    chosen = {*introducing, *citing, *(index + 1 for index in citing if index + 1 < len(texts))}
    worth = _worth_of_names(paper, item, proposed)
    named = {
        index: [name for name in worth if name in phrases]
        for index, text in enumerate(texts)
        if index and index not in chosen and text not in item.table.caption and (phrases := Phrases([text]))
    }
    cues = {
        index: 1 + _WORTH_OF_A_CUE * sum(bool(cue.search(texts[index])) for cue in _CUES) ** 2
        for index, names in named.items()
        if names
    }

    def gain(index: int) -> float:
        return cues[index] * math.sqrt(sum(worth[name] for name in named[index]))

    while cues and sum(min(len(texts[index]), _LONGEST_SENTENCE) for index in chosen) < _LETTERS:
        if gain(best := max(cues, key=gain)) < _LEAST_WORTH:
            break
        chosen.add(best)
        del cues[best]
        for name in named[best]:
            worth[name] *= _WORTH_AFTER_A_QUOTE**2
    return [texts[index][:_LONGEST_SENTENCE] for index in sorted(chosen)]


def _worth_of_names(paper: Paper, item: PaperTable, proposed: Sequence[Meaning]) -> dict[str, float]:
    models = Phrases({one.model for one in proposed})
    worth = dict.fromkeys(mentioned_datasets(paper)[:3], _WORTH_OF_A_MENTION)
    worth |= {label: _WORTH_OF_A_LABEL for label in _labels(item) if label not in models}
    worth |= {one.model: _WORTH_OF_A_LABEL for one in proposed if one.own}
    worth |= {one.metric: _WORTH_OF_A_LABEL for one in proposed} | {one.dataset: 1.0 for one in proposed}
    return {key: value for name, value in worth.items() if len(key := name_key(name)) > 1}


def _labels(item: PaperTable) -> list[str]:
    return [
        *dict.fromkeys(
            plain_label(cell.text) for one in item.tuples for cell in one.descriptions if has_a_word(cell.text)
        )
    ]


def catalogue_lines(texts: Sequence[str], item: PaperTable, glossary: Glossary) -> Iterator[str]:
    """Of the benchmarks that the table, its caption or one of the texts names."""
    labels = _labels(item)
    # A class such as "bird" or "chair" is no benchmark and no metric.
    named = [*texts, *(label for label in labels if not (label.isalpha() and label.islower()))]
    found = [one.name for text in named for one in glossary.find(text, prose=False)]
    found += [one.name for one in glossary.find(item.table.caption, prose=True)]
    printed = Phrases([*labels, item.table.caption])
    for name in dict.fromkeys(name for name in found if name.field is Field.BENCHMARK and name.listed):
        subsets = dict.fromkeys(one.text for key, one in glossary.subsets(name).items() if key in printed)
        uses = (f"{use.task} by {', '.join(use.metrics[:4])}" for use in glossary.uses(name)[:3])
        yield f"{name.text}: {'; '.join(uses)}" + f"; subsets {', '.join(subsets)}" * bool(subsets)
    metrics = (glossary.named(Field.METRIC, text) for text in named if len(name_key(text)) > 1)
    if listed := dict.fromkeys(name.text for name in metrics if name.listed):
        yield f"Metrics: {', '.join(listed)}"


def taxonomy_lines(texts: Sequence[str], item: PaperTable, taxonomy: Taxonomy) -> list[str]:
    """The boards whose dataset starts with a word of the table, its caption or the texts; those named in full first."""
    printed = Phrases([*texts, *_labels(item), item.table.caption])
    likely = [board for board in taxonomy.boards if board.dataset.split(" ")[0] in printed]
    likely.sort(key=lambda board: (board.dataset not in printed, board.metric not in printed))
    return [f"task={one.task}; dataset={one.dataset}; metric={one.metric}" for one in likely[:_MOST_BOARDS]]
