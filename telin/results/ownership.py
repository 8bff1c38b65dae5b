"""Which models of a table are the paper's own, and which are quoted."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from telin.entities.words import CITATION, bare_name, forms, name_key, name_words
from telin.knowledge.headers import OURS
from telin.knowledge.lexicon import BOARD_TYPES, Lexicon, can_be_name
from telin.records import Cell, Paper, Table
from telin.results.candidates import Candidate

_OWN_FROM = 1.2
_MARKED_FROM = 1.4
_POSSIBLY_OWN_FROM = -0.5
_AMONG_VARIANTS = 0.85
_ABLATION = re.compile(r"ablation|effects? of|impact of|influence of|varying", re.IGNORECASE)
_OPENING_SENTENCES = 60
_NO_SYSTEM = re.compile(
    r"\b(?:humans?|oracle|random|majority|chance|upper.?bound|ground.?truth|real data|reference)\b", re.I
)
_QUOTED = re.compile(
    r"\b(?:previous|prior|existing|published|baselines?|state.of.the.art|sota|related|others?|literature|leaderboard)\b"
    r"|re-?impl|our (?:impl|run|result)",
    re.IGNORECASE,
)
_OURS_IN_BRACKETS = re.compile(r"\s*[(\[](?:ours?|proposed|this (?:work|paper))[)\]]", re.IGNORECASE)
_VARIANT = re.compile(r"\s*(?:[-+–−]|w/|with(?:out)? )", re.IGNORECASE)
_PROPER_NAME = r"(?<![\w-])(?=[\w-]+[A-Z])[A-Za-z\d][\w-]*\w\+*"
_INTRODUCES = re.compile(
    r"\b[Ww]e (?:\w+ ){0,2}(?:propose|present|introduce|develop|design|describe)\b|"
    r"\b(?:called|named|dubbed|termed|coined|[Ww]e (?:call|name|dub|term|refer to))\b"
)
_POSSESSED = re.compile(rf"\b(?:[Oo]ur|proposed) (?:(?:model|method|system|approach),? )?({_PROPER_NAME})")


@dataclass(frozen=True)
class PaperModels:
    introduced: frozenset[str]
    """The keys of the names that the title and the opening give to the paper's own work."""
    cited: frozenset[str]
    """The keys of the names that a citation follows."""


@dataclass(frozen=True)
class Model:
    name: str
    own: bool
    certainty: float


def paper_models(name: str, paper: Paper, lexicon: Lexicon) -> PaperModels:
    cited = Counter(
        name_key(" ".join(before[-count:]))
        for sentence in paper.sentences
        for citation in CITATION.finditer(sentence.text)
        if (before := sentence.text[: citation.start()].split())
        for count in (1, 2)
    )
    titled = re.findall(_PROPER_NAME, "" if paper.title.isupper() else re.sub(r"-[A-Z](?=[a-z])", " ", paper.title))
    titled += [head for head, colon, _ in [paper.title.partition(":")] if colon and len(head.split()) <= 3]
    acronyms = lexicon.acronyms[name]
    titled += [short for short, long in acronyms.items() if name_key(long).rstrip("s") in name_key(paper.title)]
    announced = [found for sentence in paper.sentences for found in _POSSESSED.findall(sentence.text)]
    for sentence in paper.sentences[:_OPENING_SENTENCES]:
        if verb := _INTRODUCES.search(sentence.text):
            announced += re.findall(_PROPER_NAME, bare_name(sentence.text[verb.end() :]))[:1]
    named = [*(text for text in titled if cited[name_key(text)] < 2), *(t for t in announced if not cited[name_key(t)])]
    named += [acronyms[short] for short in named if short in acronyms]
    introduced = {
        name_key(text) for text in named if can_be_name(text) and lexicon.type_of(name, text) not in BOARD_TYPES
    }
    return PaperModels(frozenset(introduced | {key.removesuffix("s") for key in introduced}), frozenset(cited))


def table_models(table: Table, candidates: Sequence[Candidate], known: PaperModels) -> dict[tuple[Cell, ...], Model]:
    """The model of each distinct `Candidate.model`, in the table's order."""
    lines: dict[tuple[Cell, ...], list[Candidate]] = {}
    for candidate in candidates:
        lines.setdefault(candidate.model, []).append(candidate)
    texts = {cells: " ".join(cell.text for cell in cells) for cells in lines}
    cites_baselines = 3 * sum(bool(CITATION.search(text)) for text in texts.values()) >= len(lines)
    last_rule = max(
        (row for row in table.ruled_rows if candidates[0].cell.row < row <= candidates[-1].cell.row), default=None
    )
    evidence: dict[tuple[Cell, ...], float] = {}
    names = {}
    base: tuple[Cell, ...] | None = None
    for position, (cells, line) in enumerate(lines.items(), 1):
        text = texts[cells]
        said = _said(text, " ".join(cell.text for cell in line[0].titles), known)
        names[cells] = _OURS_IN_BRACKETS.sub("", bare_name(text)).strip() or text
        if base is not None and _VARIANT.match(text):
            names[cells] = f"{names[base]} {names[cells]}"
            said += max(evidence[base], -0.6)
        else:
            base = cells
        last = position == len(lines) or (last_rule is not None and line[0].cell.row >= last_rule)
        bold = any(cell.bold for cell in cells) or any(candidate.cell.bold for candidate in line)
        evidence[cells] = said + 0.7 * last + 0.6 * bold + 0.7 * (cites_baselines and not CITATION.search(text))
    # Where nothing is marked as the paper's own, as in an ablation, what is not marked as another's is.
    top = max(evidence.values())
    least = max(_OWN_FROM, top - 3.5) if top >= _MARKED_FROM else max(_POSSIBLY_OWN_FROM, top - 1.4)
    own = {cells for cells, weight in evidence.items() if weight >= least}
    families = {_family(names[cells]) for cells in own}
    own |= {cells for cells, weight in evidence.items() if weight >= 0 and _family(names[cells]) in families}
    # A paper's headline result stands beside others' work, not among its own variants.
    standing = 1.0 if len(own) < len(lines) and not _ABLATION.search(table.caption) else _AMONG_VARIANTS
    return {
        cells: Model(names[cells], bool(cells) and cells in own, standing * min(1.0, 0.8 + abs(weight) / 12))
        for cells, weight in evidence.items()
    }


def _family(name: str) -> str:
    return "".join(name_words(name)[:1])


def _said(text: str, title: str, known: PaperModels) -> float:
    """What the words alone say: above zero for the paper's own."""
    keys = {form for form, _ in forms(name_words(text))}
    weight = 0.0
    if _QUOTED.search(text):
        weight -= 1.5
    elif OURS.search(text):
        weight += 5.0
    if keys & known.introduced:
        weight += 2.5
    elif name_key(text) in known.cited:
        weight -= 1.5
    weight += 3.0 if OURS.search(title) else -2.0 * bool(_QUOTED.search(title))
    return weight - 4.0 * bool(CITATION.search(text)) - 4.0 * bool(_NO_SYSTEM.match(bare_name(text)))
