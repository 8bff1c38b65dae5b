"""The features of a table and of a column that every choice about them may use."""

import math
import re
from collections import Counter
from statistics import fmean

from telin.link.knowledge.headers import OURS, is_no_score
from telin.link.knowledge.lexicon import BOARD_TYPES, Lexicon
from telin.link.metrics import higher_is_better, is_metric_name, is_share, metrics_in
from telin.link.results.columns import Column, ScoreTable
from telin.link.results.learned.features import Row
from telin.link.results.prose import Prose
from telin.read.entities.vocabulary import SPLITS
from telin.read.entities.words import CITATION, name_words

_CUES = {
    name: re.compile(pattern, re.IGNORECASE)
    for name, pattern in {
        "ablation": r"ablat|effects? of|effectiveness|impact of|influence of|importance|contribution|component",
        "varying": r"varying|different|various|variant|with and without|w/o|w\.r\.t|choice|analysis|study|sensitiv",
        "state_of_the_art": r"state.of.the.art|\bsota\b|previous|existing|prior|published|other (?:m|a|s)|leaderboard",
        "comparison": r"compar",
        "results": r"results?\b|performance|evaluat|scores?\b",
        "winning": r"outperform|best|bold|better|surpass|achiev",
        "no_results": r"statistic|hyper-? ?param|configuration|setting|example|number of|distribution|detail|summary",
        "costs": r"\btime|speed|efficien|latency|flops|complexity|memory",
        "breakdown": r"per[- ](?:class|categ)|each|breakdown|by (?:type|categ|length)|human|transfer|robust",
    }.items()
}
_SPLIT_CODES = {split: code for code, split in enumerate(("", "test", "test-dev", "test-std", "dev", "train"))}


def split_code(split: str) -> int:
    return _SPLIT_CODES[split]


def direction_code(higher: bool | None) -> int:
    return {True: 1, False: -1, None: 0}[higher]


def table_signs(table: ScoreTable, prose: Prose) -> Row:
    labelled, sentences = table.labelled, prose.paper.sentences
    item, caption = labelled.item, labelled.around.caption
    citing = " ".join(sentences[index].text for index in item.citing_sentences)
    sections = " ".join(sentences[index].section for index in item.citing_sentences[:1])
    texts = [line.text for line in table.lines]
    candidates = [candidate for line in table.lines for candidate in line.candidates]
    head_words = {word for column in table.columns for head in column.place.heads for word in name_words(head)}
    return {
        **{f"caption_{name}": bool(cue.search(caption[:200])) for name, cue in _CUES.items()},
        **{f"citing_{name}": bool(_CUES[name].search(citing)) for name in ("ablation", "state_of_the_art", "winning")},
        "section_of_ablations": any(_CUES[name].search(sections) for name in ("ablation", "varying")),
        "section_of_results": any(
            _CUES[name].search(sections) for name in ("state_of_the_art", "comparison", "results")
        ),
        "caption_metrics": len(metrics_in(caption)),
        **{f"caption_{kind}s": sum(name.type is kind for name in labelled.in_caption) for kind in BOARD_TYPES[:2]},
        "citations": len(item.citing_sentences),
        "table_number": item.number,
        "table_position": item.number / len(prose.paper.tables),
        "names_three_kinds": labelled.holds_results,
        "transposed": table.transposed,
        "lines": len(table.lines),
        "columns": len({(column.place.line, column.place.heads) for column in table.columns}),
        "cited_lines": fmean(bool(CITATION.search(text)) for text in texts),
        "says_ours": any(map(OURS.search, texts)),
        "bold_numbers": fmean(candidate.cell.bold for candidate in candidates),
        "decimal_numbers": fmean("." in candidate.number.value for candidate in candidates),
        "heads_say_test": any(word.startswith("test") for word in head_words & SPLITS.keys()),
        "heads_say_dev": "dev" in head_words,
    }


def column_signs(table: ScoreTable, lexicon: Lexicon) -> list[Row]:
    lines = list(dict.fromkeys((column.place.line, column.place.heads) for column in table.columns))
    position = {line: index for index, line in enumerate(lines)}
    twins = Counter(heads for _, heads in lines)
    first = {heads: line for line, heads in reversed(lines)}
    return [
        {
            **_of_heads(column, table.labelled.paper, lexicon),
            **_of_numbers(column),
            "from_first": position[column.place.line, column.place.heads],
            "from_last": len(lines) - 1 - position[column.place.line, column.place.heads],
            "twins": twins[column.place.heads],
            "later_twin": first[column.place.heads] != column.place.line,
        }
        for column in table.columns
    ]


def _of_heads(column: Column, paper: str, lexicon: Lexicon) -> Row:
    place = column.place
    inner, text = "".join(place.heads[-1:]), " ".join(place.heads)
    kinds, noted = ({lexicon.type_of(paper, one) for one in texts} for texts in (place.heads, place.notes))
    return {
        "heads": len(place.heads),
        "head_words": len(name_words(text)),
        "notes": len(place.notes),
        **{f"heads_name_{kind}": kind in kinds for kind in (*BOARD_TYPES, "model")},
        "notes_name_dataset": "dataset" in noted,
        "inner_is_metric": is_metric_name(inner),
        "inner_is_no_score": is_no_score(inner),
        "heads_are_share": is_share(text),
        "heads_say_mean": not {"mean", "all", "overall", "total"}.isdisjoint(name_words(inner)),
        "heads_direction": direction_code(higher_is_better(text) if place.arrow is None else place.arrow),
        "split": split_code(column.split),
    }


def _of_numbers(column: Column) -> Row:
    values = [float(candidate.value) for candidate in column.peers]
    typical = float(column.typical)
    return {
        "numbers": len(column.candidates),
        "peers": len(values),
        "typical": typical,
        "relative_range": math.log1p((max(values) - min(values)) / max(abs(typical), 1e-6)),
        "distinct": len(set(values)) / len(values),
        "decimals": len(str(column.candidates[0].number.value).partition(".")[2]),
        "has_unit": column.candidates[0].number.unit not in ("", "%"),
        "bolded": direction_code(column.bolded),
        "any_bold": any(candidate.cell.bold for candidate in column.candidates),
    }
