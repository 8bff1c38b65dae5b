"""Text that a spreadsheet would run as a formula gets a leading apostrophe; a number never does."""

import re

_NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?%?")
# Text that already starts with apostrophes gets one more, so that taking one off always gives it back.
_FORMULA = re.compile(r"'*(?:\s*[=+\-@]|[\t\r])")


def guarded(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text


def unguarded(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text
