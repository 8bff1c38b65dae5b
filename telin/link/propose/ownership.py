"""What tells a paper's own models from those that it quotes."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

from telin.link.names import OURS, is_no_system, name_key, name_words, words
from telin.link.propose.columns import Grid, Line, Value, whole_tables
from telin.link.propose.frames import Place
from telin.link.propose.models import bases
from telin.link.propose.text import OPENING_SENTENCES, PaperText
from telin.link.scorer import Features, Question, Scorer, leads, mean
from telin.link.vocabulary import CAPTION_CUES, QUOTED, WEAKENED
from telin.read.entities.citations import CITATION

_COMPLETE = re.compile(r"\b(?:full|final|best|all)\b", re.IGNORECASE)
_BASELINE = re.compile(r"\b(?:base(?:line)?|vanilla|original)\b", re.IGNORECASE)
_OF_THE_TABLE = (
    "ours",
    "introduced",
    "cited",
    "cited_in_text",
    "claimed",
    "in_opening",
    "wins",
    "bold_numbers",
    "title_words",
)
_COMPARED = ("title_words", "in_headings", "in_closing", "most_claimed", "first_word_count", "in_opening", "introduced")
_CLOSING_SENTENCES, _SHORTEST_FAMILY_NAME = 15, 4


def find_owners(
    grids: Sequence[Grid], text: PaperText, standing: Mapping[Value, float], quoted: Mapping[Line, int], scorer: Scorer
) -> None:
    """`standing` is the share of its column that a number equals or beats; `quoted`, a line's known scores."""
    headings = {word for section in {one.section for one in text.paper.sentences} for word in words(section)}
    lines = [line for grid in grids for line in grid.lines]
    families = defaultdict(list)
    for parts in whole_tables(grids):
        own_lines = [line for grid in parts for line in grid.lines]
        in_table = {frozenset(name_words(line.model)) for line in own_lines}
        caption = parts[0].frame.item.table.caption
        cues = {
            f"caption_{name}": bool(CAPTION_CUES[name].search(caption))
            for name in ("ablation", "varying", "state_of_the_art", "comparison")
        }
        for (line, base), position in zip(bases(own_lines).items(), _positions(parts), strict=True):
            standings = [standing[value] for value in line.values if value in standing] or [0.5]
            line.features = _said(line, base, text) | _of_words(line.model, in_table, headings, text) | position | cues
            line.features |= {
                "bold_label": any(label.cell.bold for label in line.labels),
                "bold_numbers": mean([value.cell.bold for value in line.values]),
                "spreads": mean([bool(value.number.spread) for value in line.values]),
                "standing": mean(standings),
                "wins": mean([one == 1 for one in standings]),
                "known_scores": quoted.get(line, 0),
                "in_caption": bool(line.model) and name_key(line.model.split()[0]) in name_key(caption),
            }
            families[name_words(line.model)[:1]].append(line)
        rows = [line.features for line in own_lines]
        of_table = {f"table_{name}": mean([row[name] for row in rows]) for name in _OF_THE_TABLE}
        in_family = Counter(name_words(line.model)[:1] for line in own_lines)
        for line in own_lines:
            line.features |= of_table | {"family_in_table": in_family[name_words(line.model)[:1]] / len(rows)}
        leads(rows, *_COMPARED)
    for family in families.values():
        shared = {
            f"family_{name}": mean([line.features[name] for line in family])
            for name in (*_OF_THE_TABLE, "group_ours", "is_last")
        }
        for line in family:
            line.features |= shared | {"family_share": len(family) / len(lines)}
    for line, odds in zip(lines, scorer.answer(Question.OWN, lines), strict=True):
        line.own = 0.0 if is_no_system(line.model) else odds


def _says_ours(text: str) -> bool:
    return bool(OURS.search(text)) and not QUOTED.search(text)


def _said(line: Line, base: Line, text: PaperText) -> Features:
    printed, groups = line.text, " ".join(label.text for label in line.others)
    key, first = name_key(line.model), name_key(line.model.split()[0]) if line.model.split() else ""
    having = text.sentences_with(first)
    parts = {name_key(part) for part in re.split(r"[\s()+/,_]+|-(?=[A-Z]\w\w)", line.model)}
    weights = [
        weight
        for name, (_, weight) in text.introduced.items()
        if name in parts or (len(name) >= _SHORTEST_FAMILY_NAME and name in key) or name == key
    ]
    return {
        "ours": _says_ours(printed),
        "base_ours": _says_ours(base.text),
        "quoted": bool(QUOTED.search(printed)),
        "cited": bool(CITATION.search(printed)) or any(label.features["cited"] for label in line.others),
        "group_ours": _says_ours(groups),
        "group_quoted": bool(QUOTED.search(groups)),
        "introduced": max(weights, default=0),
        "paper_introduces": max((weight for _, weight in text.introduced.values()), default=0),
        "cited_in_text": text.cited[first] / (len(having) + 1),
        "whole_cited_in_text": text.cited[key],
        "first_word_count": len(having) / len(text.sentences),
        "whole_count": len(text.sentences_with(key)) / len(text.sentences),
        "claimed": sum(index in text.claiming for index in having) / (len(having) + 2),
        "in_title": having[:1] == [0],
        "in_opening": sum(index < OPENING_SENTENCES for index in having),
        "name_words": len(name_words(line.model)),
        "coined": bool(re.search(r"[a-z][A-Z]|[A-Z]{2}", line.model)),
        "variant": base is not line,
        "adds": "+" in line.model,
        "weakened": bool(WEAKENED.search(printed)),
        "complete": bool(_COMPLETE.search(printed)),
        "baseline": bool(_BASELINE.search(printed)),
    }


def _of_words(model: str, in_table: set[frozenset[str]], headings: set[str], text: PaperText) -> Features:
    """A paper on "Double X" prints X too: what counts is the word that sets a name apart."""
    own = frozenset(name_words(model))
    having = {word: text.sentences_with(word) for word in sorted(own) if len(word) > 1 and word.isalpha()}
    claimed = [sum(index in text.claiming for index in found) / (len(found) + 2) for found in having.values()] or [0]
    return {
        "title_words": sum(found[:1] == [0] for found in having.values()),
        "in_headings": mean([word in headings for word in having]),
        "in_closing": mean(
            [bool(found) and found[-1] >= len(text.sentences) - _CLOSING_SENTENCES for found in having.values()]
        ),
        "rarest_word_count": min(map(len, having.values()), default=0) / len(text.sentences),
        "most_claimed": max(claimed),
        "least_claimed": min(claimed),
        "inside_another": any(own and own < other for other in in_table),
        "extends_another": any(other and other < own for other in in_table),
    }


def _blocks(parts: Sequence[Grid]) -> Iterator[tuple[object, ...]]:
    """For each line, what it shares with those between the same rules and under the same titles."""
    last = 0
    for grid in parts:
        rules, before = grid.frame.item.table.ruled_rows, last
        for line in grid.lines:
            last = before + (0 if line.transposed else sum(grid.lines[0].index < rule <= line.index for rule in rules))
            yield last, *(label for label in line.others if label.place is Place.BAND)


def _positions(parts: Sequence[Grid]) -> list[Features]:
    lines, blocks = [line for grid in parts for line in grid.lines], list(_blocks(parts))
    cited = [bool(CITATION.search(line.text)) for line in lines]
    ours = [_says_ours(line.text) for line in lines]
    widest = max(len(line.values) for line in lines)
    return [
        {
            "lines": len(lines),
            "is_last": index == len(lines) - 1,
            "lines_after": len(lines) - 1 - index,
            "position": (index + 1) / len(lines),
            "blocks_after": len(set(blocks[index:])) - 1,
            "block_lines": blocks.count(blocks[index]),
            "block_lines_after": blocks[index + 1 :].count(blocks[index]),
            "block_cited": mean([one for one, block in zip(cited, blocks, strict=True) if block == blocks[index]]),
            "block_ours": mean([one for one, block in zip(ours, blocks, strict=True) if block == blocks[index]]),
            "cited_after": sum(cited[index + 1 :]),
            "ours_before": any(ours[max(0, index - 2) : index]),
            "filled": len(line.values) / widest,
            "transposed": line.transposed,
        }
        for index, line in enumerate(lines)
    ]
