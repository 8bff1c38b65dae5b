"""Which paper a PDF is: its title, arXiv id, DOI and dates."""

import datetime
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from telin.read.arxiv_ids import find_ids, parse_id
from telin.records import Paper, TextLine

_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_STAMP = re.compile(
    rf"arXiv:\s?(?P<id>\S+)\s+(?:\[\S+\]\s+)?(?P<day>\d\d?) (?P<month>{'|'.join(_MONTHS)}) (?P<year>\d{{4}})"
)
# Any other word before seven digits is more likely an author or a journal.
_LATER_VERSION = re.compile(r"v(?!1$)\d+$")
_CREATION_DATE = re.compile(r"(?:D:)?(?P<year>\d{4})(?P<month>\d\d)(?P<day>\d\d)")
_CREATION_TIME = re.compile(r"(?:D:)?(?P<time>\d{8,14})(?:(?P<zone>[+-]\d\d)'?(?P<minutes>\d\d)?)?")
_EPOCHS_UNTIL = 1980
"""Reproducible builds stamp the start of a clock's epoch."""
_DOI = re.compile(r"(?:\bdoi\b|Digital Object Identifier)\D{0,20}?(?P<doi>10\.\d{4,9}/\S+)", re.I)
_NO_PAPERS_DOI = re.compile(r"zenodo|figshare|dryad|/hf/|/dvn/|/arxiv\.|xxx|nnn|\.doi$|/1122445\.1122456|/$", re.I)
"""Those of data, and those that templates come with. arXiv's says no more than the id."""
_MADE_BY_A_TOOL = re.compile(r"\.\w{2,4}$|^arxiv:|^microsoft |untitled|your title|instructions for|template", re.I)
_FEWEST_STATED_WORDS = 3
_WORD = re.compile(r"[^\W_]+(?:['’][^\W_]+)?")
_SMALL_WORDS = frozenset("a an and as at by for from in into of on or the to via vs with".split())  # noqa: SIM905
_CAPITALS_SHARE = 0.8
_RUN_OF_CAPITALS = re.compile(r"\b(?:[A-Z][A-Z:-]*\s){2,}[A-Z]+\b")


def arxiv_id_and_date(first_lines: Sequence[TextLine], metadata: Mapping[str, str]) -> tuple[str, str]:
    """From the stamp in the first page's margin, or else from the metadata. Either may be empty.

    The date is that of the first version: a later one's id still tells the month.
    """
    stamps = [*(line.text for line in first_lines if not line.upright), metadata.get("Title", "")]
    stamp = next(filter(None, map(_STAMP.match, stamps)), None)
    stated = " ".join(metadata.get(key, "") for key in ("arXivID", "DOI"))
    arxiv_id = parse_id(stamp["id"] if stamp else "") or next(iter(find_ids(stated, only_announced=True)), "")
    if stamp and not _LATER_VERSION.search(arxiv_id):
        return arxiv_id, _iso(stamp["year"], _MONTHS.index(stamp["month"]) + 1, stamp["day"])
    if arxiv_id:
        return arxiv_id, _month_of(arxiv_id)
    created = _CREATION_DATE.match(metadata.get("CreationDate", ""))
    return "", _iso(*created.groups()) if created else ""


def doi_of(first_lines: Sequence[TextLine], metadata: Mapping[str, str]) -> str:
    """Empty where the page prints several, since its own cannot be told from those that it cites."""
    texts = [*(line.text for line in first_lines), f"doi {metadata.get('DOI', '')}"]
    found = {one["doi"].rstrip(".,;)]") for text in texts for one in _DOI.finditer(text)}
    found = {doi for doi in found if not _NO_PAPERS_DOI.search(doi)}
    whole = max(sorted(found), key=len, default="")
    # A line's end may cut one short.
    return whole if all(whole.lower().startswith(doi.lower()) for doi in found) else ""


def creation_time(metadata: Mapping[str, str]) -> str:
    if not (made := _CREATION_TIME.match(metadata.get("CreationDate", ""))):
        return ""
    zone = f"{made['zone']}{made['minutes'] or '00'}" if made["zone"] else "+0000"
    try:
        time = datetime.datetime.strptime(f"{made['time']:0<14}{zone}", "%Y%m%d%H%M%S%z").astimezone(datetime.UTC)
    except (ValueError, OverflowError):
        return ""
    return f"{time:%Y-%m-%dT%H:%M:%S}" if time.year > _EPOCHS_UNTIL else ""


def with_id_from_name(paper: Paper, file_name: str) -> Paper:
    """A paper that does not say its id takes the one in its file's name, and that id's month.

    This is no part of a reading, which is kept under the file's bytes whatever it is called.
    """
    found = [*find_ids(file_name), *find_ids(file_name.replace("_", " "))]
    if paper.arxiv_id or not found:
        return paper
    return replace(paper, arxiv_id=found[0], date=_month_of(found[0]))


def best_title(printed: str, stated: str, body: Iterable[str]) -> str:
    """The printed title, in the metadata's spelling if that has the same letters: it is often left from a template."""
    stated = " ".join(stated.split())
    if not printed:
        usable = len(stated.split()) >= _FEWEST_STATED_WORDS and not _MADE_BY_A_TOOL.search(stated)
        return stated if usable else ""
    if letters(stated) == letters(printed) and not _in_capitals(stated) and not re.search(r"[\\{$]|--", stated):
        return stated
    return _in_title_case(printed, body) if _in_capitals(printed) else printed


def _month_of(arxiv_id: str) -> str:
    digits = arxiv_id.rpartition("/")[2]
    return f"{19 if digits[0] == '9' else 20}{digits[:2]}-{digits[2:4]}"


def _iso(year: str, month: str | int, day: str) -> str:
    try:
        date = datetime.date(int(year), int(month), int(day))
    except ValueError:
        return ""
    return date.isoformat() if date.year > _EPOCHS_UNTIL else ""


def letters(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text))).casefold()


def _in_capitals(title: str) -> bool:
    cased = sum(letter.isupper() or letter.islower() for letter in title)
    return " " in title and sum(map(str.isupper, title)) > _CAPITALS_SHARE * cased


def _in_title_case(title: str, body: Iterable[str]) -> str:
    """A name keeps the capitals that the body gives it: "TinyBERT"."""
    forms: dict[str, Counter[str]] = defaultdict(Counter)
    for word, count in Counter(_WORD.findall(_RUN_OF_CAPITALS.sub("", " ".join(body)))).items():
        forms[word.upper()][word] = count

    def recased(found: re.Match[str]) -> str:
        word, opens = found[0], title[: found.start()].rstrip()[-1:] in ":?"
        if not word.isupper():
            return word
        if word.lower() in _SMALL_WORDS:
            return word.capitalize() if opens else word.lower()
        if not forms[word]:
            return word.capitalize() if word.isalpha() and set(word) & set("AEIOUY") else word
        usual = forms[word].most_common(1)[0][0]
        return usual[0].upper() + usual[1:] if usual.islower() else usual

    return _WORD.sub(recased, title)
