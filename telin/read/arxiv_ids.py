"""arXiv ids, as people, links and file names write them."""

import re

_MONTH = r"\d\d(?:0[1-9]|1[0-2])"
# Ids have had five digits after the point since 2015, and had four from 2007.
_NEW = r"(?:(?:0[7-9]|1[0-4])(?:0[1-9]|1[0-2])\.\d{4}|(?:1[5-9]|[2-8]\d)(?:0[1-9]|1[0-2])\.\d{5})"
# The archives that gave out ids until 2007. A subject class may follow, as in cs.CL or cond-mat.dis-nn.
_ARCHIVES = (
    "acc-phys|adap-org|alg-geom|ao-sci|astro-ph|atom-ph|bayes-an|chao-dyn|chem-ph|cmp-lg|comp-gas|cond-mat|cs|dg-ga|"
    "funct-an|gr-qc|hep-ex|hep-lat|hep-ph|hep-th|math-ph|math|mtrl-th|nlin|nucl-ex|nucl-th|patt-sol|physics|plasm-ph|"
    "q-alg|q-bio|quant-ph|solv-int|stat|supr-con"
)
_OLD = rf"(?P<archive>{_ARCHIVES})(?:\.[a-z]+(?:-[a-z]+)?)?[/_](?P<number>{_MONTH}\d{{3}})"
_ID = rf"(?:(?P<new>{_NEW})|{_OLD})(?P<version>v\d+)?(?!\d)"
_ANNOUNCED = (
    r"(?:arxiv(?:[\s~]+(?:pre|e)-?prints?)?[\s~]*(?:[:.,/][\s~]*)?|\b(?:abs|pdf|html|papers)/"
    r"|\b(?:eprint|arxivid)\s*=[\s{\"]*)"
)
_WHOLE = re.compile(rf"(?:(?:\S*{_ANNOUNCED}|arxiv_))?{_ID}(?:\.pdf)?/?(?:[?#]\S*)?", re.IGNORECASE)
_IN_TEXT = re.compile(rf"(?:{_ANNOUNCED}|(?<![\w./-])){_ID}", re.IGNORECASE)
_NAMED_SO = re.compile(rf"{_ANNOUNCED}{_ID}", re.IGNORECASE)
_AS_NUMBER = re.compile(rf"(?P<month>{_MONTH}|[7-9](?:0[1-9]|1[0-2]))[.,](?P<digits>\d{{1,5}}?)0*")
_THOUSANDS_MARK = re.compile(r"(?<=^\d)[., '’](?=\d{3}[.,])")
_FIVE_DIGITS_FROM = "1501"


def parse_id(text: str) -> str:
    """The id, with its version, of an id or a link; empty for anything else."""
    found = _WHOLE.fullmatch(text.strip())
    return _plain(found) if found else ""


def find_ids(text: str, *, only_announced: bool = False) -> list[str]:
    """`only_announced` leaves out a bare id, which in a reference may be a part of another number."""
    return [_plain(found) for found in (_NAMED_SO if only_announced else _IN_TEXT).finditer(text)]


def restored_id(text: str) -> str:
    """The id that a spreadsheet took for a number and wrote as `text`: 1810.04800 for 1810.048. Empty if none."""
    if parse_id(text) or not (found := _AS_NUMBER.fullmatch(_THOUSANDS_MARK.sub("", text))):
        return ""
    month = found["month"].zfill(4)
    return parse_id(f"{month}.{found['digits'].ljust(5 if month >= _FIVE_DIGITS_FROM else 4, '0')}")


def without_version(arxiv_id: str) -> str:
    return re.sub(r"(?<=\d)v\d+$", "", arxiv_id)


def file_stem(arxiv_id: str) -> str:
    return arxiv_id.replace("/", "_")


def abstract_url(arxiv_id: str) -> str:
    return f"https://arxiv.org/abs/{arxiv_id}" if arxiv_id else ""


def _plain(found: re.Match[str]) -> str:
    return ((found["new"] or f"{found['archive']}/{found['number']}") + (found["version"] or "")).lower()


def unversioned(paper: str) -> str:
    """One spelling for an arXiv id, its link and its file's name."""
    return without_version(parse_id(paper)) or paper
