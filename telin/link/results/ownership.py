"""What tells a paper's own models from those that it quotes."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence, Set
from statistics import fmean

import numpy as np

from telin.link.knowledge.headers import OURS
from telin.link.metrics import higher_is_better
from telin.link.results.candidates import Candidate
from telin.link.results.columns import Line, ScoreTable
from telin.link.results.learned import Linker, Question
from telin.link.results.learned.features import Features, Row, Vector, from_rows, group_max, group_numbers, group_sum
from telin.link.results.model_names import QUOTED, bases
from telin.link.results.prose import OPENING_SENTENCES, Prose
from telin.read.entities.vocabulary import GENERIC
from telin.read.entities.words import CITATION, bare_name, forms, name_key, name_words

_NO_SYSTEM = re.compile(
    r"\W*(?:(?:humans?|random|majority|chance)"
    r"(?: (?:transcr|perf|lev|base|guess|class|play|agent|agree|annot|expert)\w*.*)?"
    r"|ground.?truth|real data|reference)\W*(?:\(.*)?$|(?!.*\b(?:dyn\w*|static)\W+oracle).*\b(?:oracle|upper.?bound)\b",
    re.IGNORECASE,
)
_MORE_THAN_ONE_RUN = re.compile(r"ensembl|\bens\b|multi-?(?:scale|crop)|\bms\b|re-?rank|\d+ (?:models|nets)", re.I)
_WEAKENED = re.compile(r"w/o|without|\bno\b|\bonly\b|^\s*[-–−]|vanilla", re.IGNORECASE)
_COMPLETE = re.compile(r"\b(?:full|final|best|all)\b", re.IGNORECASE)
_ODDS_AGAINST_AN_UNMARKED_LINE, _MORE_BESIDE_OURS = 10, 3
_SHORTEST_FAMILY_NAME = 5
_SAID_OF_THE_TABLE = ("ours", "introduced", "cited", "claimed", "in_opening", "wins", "bold_numbers")
_COMPARED_IN_A_TABLE = ("title_words", "in_headings", "in_closing", "most_claimed", "first_word_count", "in_text")


def own_odds(lines: Sequence[Line], features: Features, linker: Linker) -> Vector:
    """For each line, the probability that its model is the paper's own."""
    if not lines:
        return np.zeros(0)
    odds = linker.answer(Question.OWN, features)
    # The training labels are few for lines that nothing marks; beside marked ones, these are seldom the paper's own.
    marks = ("ours", "title_ours", "introduced", "family_ours", "family_introduced", "variant", "weakened")
    unmarked = (features["table_ours"] + features["table_introduced"] > 0) & (
        sum(features[name] for name in marks) == 0
    )
    odds = np.where(unmarked, lowered(odds, _ODDS_AGAINST_AN_UNMARKED_LINE), odds)
    odds = np.where(unmarked & (features["table_ours"] > 0), lowered(odds, _MORE_BESIDE_OURS), odds)
    return np.where(list(map(_is_no_system, lines)), 0, odds)


def lowered(probabilities: Vector, odds_against: float) -> Vector:
    return np.asarray(probabilities / (probabilities + odds_against * (1 - probabilities)))


def _is_no_system(line: Line) -> bool:
    """Human performance, chance and oracles are nobody's result; nor is a line without a name the paper's."""
    texts = (line.text, *(cell.text for cell in line.cells[-1:]))
    return not line.cells or any(map(is_no_system, texts))


def is_no_system(name: str) -> bool:
    return bool(_NO_SYSTEM.match(bare_name(name)))


def says_ours(text: str) -> bool:
    return bool(OURS.search(text)) and not QUOTED.search(text)


def line_features(tables: Sequence[ScoreTable], prose: Prose, introduced: frozenset[str]) -> Features:
    """A row for each line of each table."""
    rows, families, table_numbers = [], [], []
    for number, table in enumerate(tables):
        standing, positions = _standing(table), _positions(table)
        alike = {_telling_words(line.text) for line in table.lines} - {frozenset()}
        for line, base in bases(table).items():
            text = line.text if base is line else f"{base.text} {line.text}"
            rows.append(
                {
                    **_said(text, " ".join(cell.text for cell in line.titles), prose, introduced),
                    **_of_words(text, alike, prose),
                    **_printed(line, prose),
                    **positions[line],
                    "variant": base is not line,
                    "standing": fmean(standing[candidate] for candidate in line.candidates),
                    "wins": fmean(standing[candidate] == 1 for candidate in line.candidates),
                }
            )
            families.append("".join(name_words(text)[:1]))
            table_numbers.append(number)
    if not rows:
        return {}
    features, in_table, in_family = from_rows(rows), np.array(table_numbers), group_numbers(families)
    ones = np.ones(len(rows))
    for name in _SAID_OF_THE_TABLE:
        features[f"table_{name}"] = group_max(features[name], in_table)
        features[f"family_{name}"] = group_max(features[name], in_family)
    for name in _COMPARED_IN_A_TABLE:
        features[f"{name}_behind"] = group_max(features[name], in_table) - features[name]
    features["family_title_ours"] = group_max(features["title_ours"], in_family)
    features["family_most_cited"] = group_sum(features["cited"], in_family) / group_sum(ones, in_family)
    features["family_share"] = group_sum(ones, in_family) / len(rows)
    features["family_in_table"] = group_sum(ones, in_family * len(tables) + in_table) / group_sum(ones, in_table)
    features["family_last"] = group_sum(features["lines_after"] == 0, in_family) / len(tables)
    return features


def _said(text: str, title: str, prose: Prose, introduced: frozenset[str]) -> Row:
    words = name_words(text)
    keys = {form for form, _ in forms(words)}
    first = words[0] if words else ""
    count = prose.word_counts.get(first, 0)
    return {
        "ours": says_ours(text),
        "quoted": bool(QUOTED.search(text)),
        "cited": bool(CITATION.search(text)),
        "title_ours": says_ours(title),
        "title_quoted": bool(QUOTED.search(title)),
        "introduced": bool(keys & introduced) or first.startswith(_family_names(introduced)),
        "just_introduced": name_key(text) in introduced,
        "cited_in_text": prose.cited.get(name_key(text), 0),
        "first_word_cited": prose.cited.get(first, 0) / max(count, 1),
        "first_word_count": count / len(prose.words),
        "rarest_word_count": min((prose.word_counts.get(word, 0) for word in words), default=0) / len(prose.words),
        "claimed": prose.claimed_counts.get(first, 0) / (count + 2),
        "first_word_in_title": first in prose.words[0],
        "first_word_in_opening": sum(first in sentence for sentence in prose.words[:OPENING_SENTENCES]),
        "name_words": len(words),
        "more_than_one_run": bool(_MORE_THAN_ONE_RUN.search(f"{title} {text}")),
        "weakened": bool(_WEAKENED.search(text)),
        "complete": bool(_COMPLETE.search(text)),
    }


def _family_names(introduced: frozenset[str]) -> tuple[str, ...]:
    """Those that are long enough to tell a variant by: "FooNetExt" is FooNet's."""
    return tuple(key for key in introduced if len(key) >= _SHORTEST_FAMILY_NAME)


def _telling_words(text: str) -> frozenset[str]:
    return frozenset(word for word in name_words(text) if len(word) > 1 and word.isalpha() and word not in GENERIC)


def _of_words(text: str, in_table: Set[frozenset[str]], prose: Prose) -> Row:
    """A paper on "Double X" prints X too: what counts is the word that sets a name apart."""
    words = _telling_words(text)
    claimed = [prose.claimed_counts.get(word, 0) / (prose.word_counts.get(word, 0) + 2) for word in words] or [0]
    return {
        "title_words": len(words.intersection(prose.words[0])),
        "in_headings": len(words & prose.heading_words) / max(len(words), 1),
        "in_closing": len(words & prose.closing_words) / max(len(words), 1),
        "most_claimed": max(claimed),
        "least_claimed": min(claimed),
        "inside_another": bool(words) and any(words < other for other in in_table),
        "extends_another": any(other < words for other in in_table),
    }


def _printed(line: Line, prose: Prose) -> Row:
    sentences = [prose.decimals.get(float(candidate.value), ()) for candidate in line.candidates]
    return {
        "bold_label": any(cell.bold for cell in line.cells),
        "bold_numbers": fmean(candidate.cell.bold for candidate in line.candidates),
        "spreads": fmean(bool(candidate.number.spread) for candidate in line.candidates),
        "in_text": fmean(map(bool, sentences)),
        "in_opening": any(found[0] < OPENING_SENTENCES for found in sentences if found),
    }


def _positions(table: ScoreTable) -> Mapping[Line, Row]:
    rules = () if table.transposed else table.labelled.item.table.ruled_rows
    blocks = [(sum(rule <= line.candidates[0].cell.row for rule in rules), line.titles) for line in table.lines]
    cited = [bool(CITATION.search(line.text)) for line in table.lines]
    widest = max(len(line.candidates) for line in table.lines)
    return {
        line: {
            "lines_after": len(table.lines) - 1 - index,
            "position": (index + 1) / len(table.lines),
            "blocks_after": len(set(blocks[index:])) - 1,
            "block_lines": blocks.count(blocks[index]),
            "block_lines_after": blocks[index + 1 :].count(blocks[index]),
            "block_cited": fmean(one for one, block in zip(cited, blocks, strict=True) if block == blocks[index]),
            "cited_after": sum(cited[index + 1 :]),
            "filled": len(line.candidates) / widest,
        }
        for index, line in enumerate(table.lines)
    }


def _standing(table: ScoreTable) -> dict[Candidate, float]:
    """The share of its peers that each number equals or beats."""
    standing: dict[Candidate, float] = defaultdict(float)
    for column in table.columns:
        place = column.place
        cues = (place.arrow, higher_is_better(" ".join(place.heads)), column.bolded, True)
        sign = 1 if next(cue for cue in cues if cue is not None) else -1
        peers = np.sort([sign * float(peer.value) for peer in column.peers])
        for candidate in column.candidates:
            standing[candidate] = int(peers.searchsorted(sign * float(candidate.value), side="right")) / len(peers)
    return standing
