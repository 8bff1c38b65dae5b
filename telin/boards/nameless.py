"""Labels that name a model only inside their own paper: "Ours", "Baseline", "λ = 0.1", "B"."""

import re

from telin.link.knowledge.headers import OURS
from telin.read.entities.words import name_key

_ROLES = re.compile(r"(?:base(?:line)?|best|full|single|ensemble|sota|small|large|none|all|model|\d)*")


def is_nameless(model: str) -> bool:
    has_word = re.search(r"[A-Za-z]\w|[^\W\d]{2}", model)
    return not has_word or bool(OURS.search(model) or _ROLES.fullmatch(name_key(model)))
