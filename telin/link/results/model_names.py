"""What a paper calls its own work, and what each line of a table calls its model."""

import re
import unicodedata
from collections import defaultdict

from telin.link.knowledge.headers import OURS
from telin.link.knowledge.lexicon import BOARD_TYPES, Lexicon, can_be_name
from telin.link.results.columns import Line, ScoreTable, splits_in
from telin.link.results.prose import Prose
from telin.read.entities.vocabulary import COMMON_TERMS
from telin.read.entities.words import CITATION, bare_name, name_key, name_words
from telin.records import EntityType

VARIANT = re.compile(r"\s*(?:[-+–−]|w/|with(?:out)? )", re.IGNORECASE)
QUOTED = re.compile(
    r"\b(?:previous|prior|existing|published|baselines?|state.of.the.art|sota|related|others?|literature|leaderboard)\b"
    r"|re-?impl|our (?:impl|run|result)",
    re.IGNORECASE,
)

_INTRODUCTION_SENTENCES = 60
_SHORTEST_PART = 3
_LONGEST_TITLE_NAME = _LONGEST_GROUP_NAME = 3
_OURS_IN_BRACKETS = re.compile(r"\s*[(\[](?:ours?|proposed|this (?:work|paper))[)\]]", re.IGNORECASE)
_AROUND_A_NAME = re.compile(r"^\((?:\d{1,2}|[a-z])\) (?=\w\w)|(?<=[a-z]{3})[⁰¹⁴-⁹]$")
"""A row's number, and a footnote's."""
_MATH_LETTERS = re.compile("[\U0001d400-\U0001d7ffℎ]+")
_ONLY_SORTS = re.compile(
    r"(?:(?:literature|ours?|proposed|this|previous|prior|existing|published|other|baselines?|results?|works?|models?|methods?)\W*)+",
    re.IGNORECASE,
)
_PROPER_NAME = r"(?<![\w-])(?=[\w-]+[A-Z])[A-Za-z\d][\w-]*\w\+*"
_TITLE_CASE_AFTER_A_HYPHEN = re.compile(r"-[A-Z](?=[a-z]+\b)")
_INTRODUCES = re.compile(
    r"\b[Ww]e (?:\w+ ){0,2}(?:propose|present|introduce|develop|design|describe)\b|"
    r"\b(?:called|named|dubbed|termed|coined|[Ww]e (?:call|name|dub|term|refer to))\b"
)
_POSSESSED = re.compile(rf"\b(?:[Oo]ur|proposed) (?:(?:model|method|system|approach),? )?({_PROPER_NAME})")


def introduced_names(name: str, prose: Prose, lexicon: Lexicon) -> frozenset[str]:
    """The keys of the names that the title and the opening give to the paper's own work."""
    paper, acronyms = prose.paper, lexicon.acronyms[name]
    titled = re.findall(_PROPER_NAME, "" if paper.title.isupper() else _TITLE_CASE_AFTER_A_HYPHEN.sub(" ", paper.title))
    head, colon, _ = paper.title.partition(":")
    titled += [head] if colon and len(head.split()) <= _LONGEST_TITLE_NAME else []
    titled += [short for short, long in acronyms.items() if name_key(long).rstrip("s") in name_key(paper.title)]
    announced = [found for sentence in paper.sentences for found in _POSSESSED.findall(sentence.text)]
    for sentence in paper.sentences[:_INTRODUCTION_SENTENCES]:
        if verb := _INTRODUCES.search(sentence.text):
            announced += re.findall(_PROPER_NAME, bare_name(sentence.text[verb.end() :]))[:1]
    named = [text for text in titled if prose.cited.get(name_key(text), 0) < 2]
    named += [text for text in announced if name_key(text) not in prose.cited]
    named = [text for text in named if name_key(text).removesuffix("s") not in COMMON_TERMS]
    named += [acronyms[short] for short in named if short in acronyms]
    keys = {name_key(text) for text in named if can_be_name(text) and lexicon.type_of(name, text) not in BOARD_TYPES}
    return frozenset(keys | {key.removesuffix("s") for key in keys})


def same_model(one: str, other: str) -> bool:
    """Whether two names for the same number are one model's: papers shorten them, and add to them."""
    short, long = sorted((name_key(one), name_key(other)), key=len)
    if len(short) < _SHORTEST_PART:
        return short == long != ""
    return short in long or name_words(one)[0] == name_words(other)[0]


def bases(table: ScoreTable) -> dict[Line, Line]:
    """For a line such as "+ CRF", the one that it varies; for any other, itself."""
    found: dict[Line, Line] = {}
    base = None
    for line in table.lines:
        if base is None or base.titles != line.titles or not VARIANT.match(line.text):
            base = line
        found[line] = base
    return found


def line_names(table: ScoreTable, lexicon: Lexicon) -> dict[Line, str]:
    names = {line: _own_name(line) for line in table.lines}
    names = {
        line: names[line] if base is line else f"{names[base]} {names[line]}" for line, base in bases(table).items()
    }
    groups = defaultdict(set)
    for line, name in names.items():
        groups[name].add(line.titles)
    return {
        line: " ".join([*_group_names(line, len(groups[name]) > 1, table.labelled.paper, lexicon), name]).strip()
        for line, name in names.items()
    }


def _own_name(line: Line) -> str:
    """A label such as "Previous work", to the left of a name, only sorts the lines."""
    texts = list(dict.fromkeys(cell.text for cell in line.cells))
    while len(texts) > 1 and _ONLY_SORTS.fullmatch(texts[0]) and can_be_name(texts[1]):
        del texts[0]
    name = _OURS_IN_BRACKETS.sub("", bare_name(" ".join(texts))).strip()
    name = _MATH_LETTERS.sub(lambda found: unicodedata.normalize("NFKC", found[0]), name)
    return _AROUND_A_NAME.sub("", name) or line.text


def _group_names(line: Line, repeated: bool, paper: str, lexicon: Lexicon) -> list[str]:
    """ "Large" under "Hybrid" is "Hybrid Large"; "BERT [4]" under "Single models" stays "BERT"."""
    incomplete = repeated or not can_be_name(line.text) or bool(VARIANT.match(line.text))
    names = []
    for title in (cell.text for cell in line.titles):
        kind = lexicon.type_of(paper, title)
        if kind in BOARD_TYPES or splits_in(title) or name_key(title) in name_key(line.text) or QUOTED.search(title):
            continue
        short = len(name_words(title)) <= _LONGEST_GROUP_NAME
        named = kind is EntityType.MODEL and short and not (CITATION.search(line.text) or OURS.search(title))
        if incomplete or (named and lexicon.type_of(paper, line.text) is not EntityType.MODEL):
            names.append(bare_name(title).rstrip(":"))
    return names
