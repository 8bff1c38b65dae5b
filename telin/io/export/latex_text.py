"""Any text as ASCII that LaTeX typesets as text, with no package loaded."""

import re
import unicodedata

from telin.io.export.wording import plain

_TEXT = {
    **{sign: f"\\{sign}" for sign in "#$%&_{}"},
    # After a row's end these would be read as its options.
    **{sign: f"{{{sign}}}" for sign in "[]*"},
    **dict.fromkeys("‐‑‒", "-"),
    **{"\\": r"\textbackslash{}", "^": r"\^{}", "~": r"\~{}", "`": r"\`{}", '"': "{''}", "|": r"\textbar{}"},
    **{"<": r"\textless{}", ">": r"\textgreater{}", "–": "{--}", "—": "{---}", "‘": "{`}", "’": "{'}", "…": r"\dots{}"},
    **{"“": "{``}", "”": "{''}", "†": r"\dag{}", "‡": r"\ddag{}", "§": r"\S{}", "¶": r"\P{}", "£": r"\pounds{}"},
    **{"ß": r"\ss{}", "ø": r"\o{}", "Ø": r"\O{}", "ł": r"\l{}", "Ł": r"\L{}", "æ": r"\ae{}", "Æ": r"\AE{}"},
    **{"œ": r"\oe{}", "Œ": r"\OE{}", "ı": r"\i{}", "⁄": "/", "°": r"$^\circ$", "′": "$'$", "−": "$-$"},
}
_MATHS = {
    **{"±": "pm", "×": "times", "÷": "div", "·": "cdot", "⋅": "cdot", "∗": "ast", "⋆": "star", "•": "bullet"},
    **{"→": "rightarrow", "←": "leftarrow", "↔": "leftrightarrow", "↑": "uparrow", "↓": "downarrow", "◦": "circ"},
    **{"⇒": "Rightarrow", "⇐": "Leftarrow", "≤": "leq", "≥": "geq", "≠": "neq", "≈": "approx", "∼": "sim"},
    **{"∞": "infty", "∈": "in", "∩": "cap", "∪": "cup", "⊕": "oplus", "⊗": "otimes", "⊙": "odot", "∆": "Delta"},
    **{"√": "surd", "✓": "surd", "✔": "surd", "✗": "times", "✘": "times", "∂": "partial", "∇": "nabla", "ℓ": "ell"},
    **{"∑": "Sigma", "∘": "circ", "⋄": "diamond", "♦": "diamondsuit", "♣": "clubsuit", "♠": "spadesuit", "★": "star"},
    **{"λ": "lambda", "Λ": "Lambda", "ς": "varsigma", "⟨": "langle", "⟩": "rangle", "∥": "parallel", "∅": "emptyset"},
    **{letter: unicodedata.name(letter).split()[-1].lower() for letter in "αβγδεζηθικμνξπρστυφχψω"},
    **{letter: unicodedata.name(letter).split()[-1].title() for letter in "ΓΔΘΞΠΣΥΦΨΩ"},
}
_LIKE_LATIN = dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧο", "ABEZHIKMNOPTXo", strict=True))
_SPELLED = _TEXT | _LIKE_LATIN | {sign: f"$\\{name}$" for sign, name in _MATHS.items()}
_ACCENTS = dict(
    zip("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327", "`'^~=u.\"rHvc", strict=True)
)


def latex_text(text: str) -> str:
    """A character that LaTeX's standard fonts lack is written as its code: [U+4E2D]."""
    apart = re.sub(r"(?<=-)(?=-)|(?<=')(?=')|(?<=,)(?=,)", "\0", unicodedata.normalize("NFC", plain(text)))
    return "".join("{}" if character == "\0" else _character(character) for character in apart)


def _character(character: str) -> str:
    if character in _SPELLED or character.isascii():
        return _SPELLED.get(character, character)
    base, *rest = list(unicodedata.normalize("NFKD", character))
    if unicodedata.combining(base):
        return ""
    if base == character:
        return f"{{[}}U+{ord(character):04X}{{]}}"
    written = _character(base)
    for part in rest:
        written = f"\\{_ACCENTS[part]}{{{written}}}" if part in _ACCENTS else written + _character(part)
    kind = unicodedata.decomposition(character).partition(" ")[0]
    return {"<super>": r"\textsuperscript{%s}", "<sub>": r"\textsubscript{%s}"}.get(kind, "%s") % written
