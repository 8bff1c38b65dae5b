"""Names without the citations and footnote marks that are printed with them."""

import re
from functools import lru_cache

_YEAR = r"(?:19|20)\d\d[a-z]?"
_AUTHORS = r"[A-Z][\w’'´¨-]+(?: (?:and|&) [A-Z][\w’'´¨-]+| et\.? ?al\.?)"
CITATION = re.compile(
    rf"\[\s*\d+(?:\s*[,;–-]\s*\d+)*\s*\]|\[[A-Z][A-Za-z+^]{{1,5}}\s?\d\d[a-z]?\]"
    rf"|[(\[][^()\[\]]*[^\W\d]{{2}}[^()\[\]]*[ ,.]\(?{_YEAR}\)?[)\]]"
    rf"|(?:{_AUTHORS}|[A-Z][a-z]+),?\s*[(\[]{_YEAR}[)\]]|{_AUTHORS},? {_YEAR}|[A-Z][\w’'-]+ et\.? ?al\b\.?"
)
_MAY_CITE = re.compile(r"\[|19|20| et\.? ?al")
_MARKS = re.compile(r"[*∗†‡§¶♠♣♦♢♥♡⋄◇★☆⋆↑↓⇑⇓]|\^(?:[\d,]|[a-z]\b)(?![\d.])|\(\s*\)")


def without_citations(text: str) -> str:
    return " ".join((CITATION.sub(" ", text) if _MAY_CITE.search(text) else text).split())


@lru_cache(maxsize=1 << 17)
def bare_name(text: str) -> str:
    """A cell's text without citations and footnote marks."""
    return " ".join(_MARKS.sub(" ", without_citations(text)).replace("^", " ").split()).strip(" ,;:")
