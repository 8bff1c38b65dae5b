"""Names as sequences of plain words, so that "WMT'14 En→De" and "WMT2014 English-German" compare equal."""

import re
import unicodedata
from collections.abc import Container, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import filterfalse

from telin.read.entities.vocabulary import FILLERS, LANGUAGES, SYNONYMS

_YEAR = r"(?:19|20)\d\d[a-z]?"
_AUTHORS = r"[A-Z][\w’'´¨-]+(?: (?:and|&) [A-Z][\w’'´¨-]+| et\.? ?al\.?)"
CITATION = re.compile(
    rf"\[\s*\d+(?:\s*[,;–-]\s*\d+)*\s*\]|\[[A-Z][A-Za-z+^]{{1,5}}\s?\d\d[a-z]?\]"
    rf"|[(\[][^()\[\]]*[^\W\d]{{2}}[^()\[\]]*[ ,.]\(?{_YEAR}\)?[)\]]"
    rf"|(?:{_AUTHORS}|[A-Z][a-z]+),?\s*[(\[]{_YEAR}[)\]]|{_AUTHORS},? {_YEAR}|[A-Z][\w’'-]+ et\.? ?al\b\.?"
)
_MAY_CITE = re.compile(r"\[|19|20| et\.? ?al")
_MARKS = re.compile(r"[*∗†‡§¶♠♣♦♢♥♡⋄◇★☆⋆↑↓⇑⇓]|\^(?:[\d,]|[a-z]\b)(?![\d.])|\(\s*\)")
_LANGUAGE = "|".join(sorted({*LANGUAGES, *LANGUAGES.values()}))
_LANGUAGE_PAIR = re.compile(
    rf"(?<![a-z])({_LANGUAGE})(?:\s?(?:[-–—−→⇒>2_]+)\s?|[- ]to[- ])({_LANGUAGE})(?![a-z])", re.IGNORECASE
)
_LANGUAGE_PAIR_END = re.compile(rf"[-–—−→⇒>2_o][-\s]?(?:{_LANGUAGE})(?![a-z])")
# Groups make a search three times as slow, so one pattern finds a synonym and another says which it is.
_SYNONYM = re.compile(rf"(?<![A-Za-z])(?=[^\W\d]|%)(?:{'|'.join(SYNONYMS)})(?![A-Za-z])", re.I)
_WHICH_SYNONYM = re.compile(rf"(?:{'|'.join(f'({pattern})' for pattern in SYNONYMS)})(?![A-Za-z])", re.I)
_VERSION_SIGN = re.compile(r"(?<![a-z])v\.?(?=\d)|(?<=[A-Z])v(?=\d)|(?<![A-Za-z])V(?=\d)")
_FACTOR = re.compile(r"(?<![a-z\d])[x×]\s?(\d)(?![\d.])|(?<![\d.])(\d)\s?×(?!\s?\d)")
_MAY_HAVE_VERSION, _MAY_HAVE_FACTOR = re.compile(r"[vV]\.?\d"), re.compile(r"×|x\s?\d")
_NUMBERED_A = re.compile(r"A(?<=\w[- _]A)(?![\w-]| [a-z])")
_PLUS_SIGNS = re.compile(r"\+(?<=\w\+)\+*(?![\w(+])")
_CANONICAL = tuple(SYNONYMS.values())
_NOT_ASCII = re.compile(r"[^\x00-\x7f]+")
_WORD = re.compile(r"[^\W\d_]+|\d+(?:\.\d+)?|(?<![\w.])\.\d+")
_LONGEST_FORM = 5


def without_citations(text: str) -> str:
    return " ".join((CITATION.sub(" ", text) if _MAY_CITE.search(text) else text).split())


@lru_cache(maxsize=1 << 17)
def bare_name(text: str) -> str:
    """A cell's text without citations and footnote marks."""
    return " ".join(_MARKS.sub(" ", without_citations(text)).replace("^", " ").split()).strip(" ,;:")


@lru_cache(maxsize=1 << 17)
def words(text: str) -> tuple[str, ...]:
    """Lower-case runs of letters and numbers, with synonyms, years, versions and language pairs in one spelling."""
    if not text.isascii():
        text = _NOT_ASCII.sub(_without_accents, text)
    # The A of "Part A" is no article.
    text = _NUMBERED_A.sub("ª", text)
    text = _PLUS_SIGNS.sub(lambda signs: " plus" * len(signs[0]), text)
    # Every sentence of every paper comes through here, so each slow pattern has a quick one before it.
    if _LANGUAGE_PAIR_END.search(text.lower()):
        text = _LANGUAGE_PAIR.sub(lambda pair: " {}to{} ".format(*(_language(name) for name in pair.groups())), text)
    text = _SYNONYM.sub(_canonical, text)
    text = (_VERSION_SIGN.sub(" ", text) if _MAY_HAVE_VERSION.search(text) else text).lower()
    if _MAY_HAVE_FACTOR.search(text):
        text = _FACTOR.sub(r" \1\2x ", text)
    return tuple(map(_plain_word, _WORD.findall(text)))


@lru_cache(maxsize=1 << 17)
def name_words(text: str) -> tuple[str, ...]:
    found = words(bare_name(text))
    if "set" not in found:
        return tuple(filterfalse(FILLERS.__contains__, found))
    return tuple(
        word
        for word, following in zip(found, (*found[1:], "-"), strict=False)
        if word not in FILLERS or (word == "set" and is_number(following))
    )


@lru_cache(maxsize=1 << 17)
def name_key(text: str) -> str:
    """Equal for the spellings of one name."""
    return "".join(name_words(text))


def forms(sequence: Sequence[str]) -> Iterator[tuple[str, range]]:
    """Every short run of words written together, with its place: "Ms. Pac-Man" and "mspacman" share one."""
    for start in range(len(sequence)):
        form = ""
        for stop, word in enumerate(sequence[start : start + _LONGEST_FORM], start + 1):
            form += word
            yield form, range(start, stop)


def beginnings(known: Iterable[str]) -> set[str]:
    return {form[:stop] for form in known for stop in range(1, len(form) + 1)}


def forms_beginning(sequence: Sequence[str], shared: Container[str], own: Container[str] = ()) -> Iterator[str]:
    """Those of `forms` that are among the `beginnings` of some names: few, and quick to find in a whole paper."""
    for start, form in enumerate(sequence):
        stop = start + 1
        while form in shared or form in own:
            yield form
            if stop == len(sequence) or stop - start == _LONGEST_FORM:
                break
            form += sequence[stop]
            stop += 1


def is_number(word: str) -> bool:
    return word[0].isdecimal()


@lru_cache(maxsize=1 << 16)
def stem(word: str) -> str:
    """Enough to equate "tagging" and "tagger", or "summarisation" and "summarization"."""
    return re.sub(r"(?<=\w{3})(?:ing|ers?|ed|e?s|e)$", "", word).replace("ll", "l")[:6]


def _without_accents(found: re.Match[str]) -> str:
    return "".join(part for part in unicodedata.normalize("NFKD", found[0]) if not unicodedata.combining(part))


def _canonical(found: re.Match[str]) -> str:
    which = _WHICH_SYNONYM.match(found.string, found.start()) or found
    return f" {_CANONICAL[(which.lastindex or 1) - 1]} "


def _language(name: str) -> str:
    return LANGUAGES.get(name.lower(), name.lower())


@lru_cache(maxsize=1 << 17)
def _plain_word(word: str) -> str:
    if word[0] == ".":
        word = f"0{word}"
    if is_number(word) and "." in word:
        return word.rstrip("0").rstrip(".")
    return word[2:] if re.fullmatch(r"20[0-3]\d", word) else word
