"""LaTeX source to plain text, and plain text back to LaTeX that is sure to compile."""

import re
import zlib

_CITATION = re.compile(r"\\(?:new|short)?cite\w*\*?(?:\[[^\]]*\])*\{([^}]*)\}")
_REFERENCE = re.compile(r"\\(?:eq|auto|c|C)?ref\{([^}]*)\}")
_UNPRINTED = re.compile(
    r"\\(?:label|footnote|thanks|[vh]space|color|cellcolor|rowcolor|textcolor|rule|rotatebox|scalebox|raisebox"
    r"|parbox|includegraphics|[hv]?phantom|href|begin|end|setlength|fontsize|noalign)\*?(?:\[[^\]]*\])?\{[^{}]*\}"
)
_COMMAND = re.compile(r"\\[a-zA-Z]+\*?(?:\[[^\]]*\])?|\\[^%&#_]")
_SIGNS = {
    "±": r"$\pm$",
    "†": r"$^\dagger$",
    "↑": r"$\uparrow$",
    "↓": r"$\downarrow$",
    "−": "$-$",
    "×": r"$\times$",
    "²": "$^2$",
    "✓": r"$\checkmark$",
    "<": "$<$",
    ">": "$>$",
    "|": "$|$",
    "[": "{[}",
    "]": "{]}",
    "*": "{*}",
} | {sign: "\\" + sign for sign in "%&#_"}
_UNSAFE = re.compile(rf"[^A-Za-z0-9 .,;:!?()+=/@'`\-{re.escape(''.join(_SIGNS))}]")


def braced(source: str, start: int) -> tuple[str, int]:
    """The content of the first brace group from `start` on, and where it ends. An open group runs to the end."""
    opening = source.find("{", start)
    if opening < 0:
        return "", len(source)
    depth = 0
    for brace in re.compile(r"(?<!\\)[{}]").finditer(source, opening):
        depth += 1 if brace[0] == "{" else -1
        if depth == 0:
            return source[opening + 1 : brace.start()], brace.end()
    return source[opening + 1 :], len(source)


def argument_of(command: str, source: str) -> str:
    """The plain text of the first `\\command{...}`, or nothing."""
    found = re.search(rf"\\{command}(?![a-zA-Z])", source)
    return plain_text(braced(source, found.end())[0]) if found else ""


def plain_text(source: str) -> str:
    """What the source prints, roughly. Citations print as "[12]", with a number that follows from their key."""
    text = _CITATION.sub(lambda key: f"[{zlib.crc32(key[1].encode()) % 60 + 1}]", source)
    text = _REFERENCE.sub(lambda key: str(zlib.crc32(key[1].encode()) % 8 + 1), text)
    text = _COMMAND.sub(" ", _UNPRINTED.sub("", text.replace(r"\pm", "±")))
    return " ".join(_UNSAFE.sub("", re.sub(r"[~\s]", " ", text)).split())


def escaped(text: str) -> str:
    """The text as LaTeX. Its only spaces are those between its words."""
    return "".join(_SIGNS.get(character, character) for character in _UNSAFE.sub("", text))
