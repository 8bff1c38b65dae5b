"""A table as LaTeX in a random style, each cell's text in a colour that is the cell's number."""

import random
import re
from dataclasses import dataclass, replace

from telin.lab.latex.table_styles import Rules, TableStyle, random_style
from telin.lab.latex.tables import SourceTable
from telin.lab.latex.text import escaped
from telin.read.tables.numbers import parse_numbers
from telin.records import Cell

PREAMBLE = r"""\documentclass{article}
\usepackage[table]{xcolor}
\usepackage{amssymb,graphicx,array,booktabs,multirow}
\pdfcompresslevel=0 \pdfobjcompresslevel=0 \paperwidth=4000pt \paperheight=4000pt \hbadness=10000
\def\ink#1{\leavevmode\pdfliteral direct{0 #1 rg}}
"""
CHARACTERS_AN_EM = 2.2
SMASHED_UP_TO_CHARACTERS = 40
TURNED_UP_TO_CHARACTERS = 24
TIGHT_SHARE = 0.25
RESIZED_SHARE = 0.4
_PAPER_FAMILIES = ("ptm", "ptm", "ptm", "ptm", "cmr", "cmr", "ppl", "phv")
_GREEK = {"Δ": r"$\Delta$", "σ": r"$\sigma$"}
_TAIL = re.compile(r"(?<=\S)( ?)([(\[].*[)\]]|[±↑↓+−] ?[\d.]+%?|(?<= )[\w.-]+)$")
_TAILS = (r"\scalebox{{0.7}}{{{}}}", r"\scalebox{{0.8}}{{{}}}", r"\textsubscript{{{}}}", r"\textsuperscript{{{}}}")
_LABEL_FONTS = (r"\scshape", r"\ttfamily", r"\itshape", r"\fontfamily{pcr}\selectfont", r"\bfseries")
_REPORT_FAMILIES = ("phv", "phv", "phv", "ptm", "ptm", "pbk", "cmss", "pcr")


@dataclass(frozen=True, slots=True)
class _Look:
    style: TableStyle
    bars: tuple[str, ...]
    alignments: tuple[str, ...]
    header_alignment: str
    title_alignment: str
    line_anchor: str
    span_anchor: str
    header_rule: str
    """What stands under a header that spans columns: "cmidrule", "cline", "hline" or nothing."""
    rule_under_titles: bool
    line_stretch: float
    paragraph_ems: int
    """The width at which longer text is wrapped and justified."""
    item_gap: int
    header_angle: int
    label_angle: int
    bold_header: bool
    tail: str
    """How a change, a spread or the end of a name is set: a format of one LaTeX group."""
    label_font: str
    spans_from_below: bool
    """Whether a cell is written with the last of its rows, as shading demands."""
    inner_rule: str
    """What stands between groups of rows in place of the style's rule, if anything."""
    ruled_stub: bool
    padded_columns: tuple[int, ...]
    """The points by which a column is wider than its text."""
    cell_shade: str


def tabular_page(
    table: SourceTable, rng: random.Random, *, report: bool, style: TableStyle | None = None, family: str = ""
) -> str:
    look = _random_look(table, style or random_style(rng, report=report), rng, report)
    columns = look.bars[0] + "".join(_column(look, col) + look.bars[col + 1] for col in range(table.column_count))
    rows = "\n".join(_rules_above(table, row, look) + _row(table, row, look) for row in range(table.row_count))
    size = rng.choice([7, 8, 9, 9, 10, 10])
    # Word processors round and justify their spaces; zero leaves the font's own.
    space = rng.uniform(0.19, 0.33) if rng.random() < (0.5 if report else 0.1) else 0
    family = family or rng.choice(_REPORT_FAMILIES if report else _PAPER_FAMILIES)
    gap = round(rng.uniform(0.09, 0.28) * size, 2) if rng.random() < TIGHT_SHARE else look.style.column_gap
    scale = round(rng.uniform(0.6, 1.3), 3) if rng.random() < RESIZED_SHARE else 1
    return (
        rf"\shipout\hbox{{\scalebox{{{scale}}}{{\fontfamily{{{family}}}"
        rf"\fontsize{{{size}}}{{{size * rng.uniform(1.08, 1.25):.1f}}}\selectfont"
        rf"\spaceskip={space:.3f}em plus {space / 2:.3f}em"
        rf"\tabcolsep={gap}pt"
        rf"\def\arraystretch{{{look.style.row_stretch:.2f}}}"
        rf"\begin{{tabular}}{{{columns}}}{rows}{_rules_above(table, table.row_count, look)}\end{{tabular}}}}}}"
    )


def _column(look: _Look, col: int) -> str:
    padding = rf"{{\hspace{{{look.padded_columns[col]}pt}}}}"
    return f">{padding}{look.alignments[col]}<{padding}" if look.padded_columns[col] else look.alignments[col]


def _random_look(table: SourceTable, style: TableStyle, rng: random.Random, report: bool) -> _Look:
    framed = style.rules in (Rules.BOXED, Rules.GRID)
    between_groups = {edge for cell in table.cells if cell.row == 0 for edge in (cell.col, cell.cols.stop)}
    inner = [
        style.bars == 1 or (style.bars > 0 and edge in between_groups and (edge == 1 or rng.random() < 0.7))
        for edge in range(1, table.column_count)
    ]
    own = [
        "l" if _is_wordy(table, col) and rng.random() < 0.7 else style.alignment for col in range(table.column_count)
    ]
    indented = {cell.col for cell in table.cells if cell.indent}
    booktabs = style.rules == Rules.BOOKTABS
    header_rules = ["cmidrule"] * 5 + ["cline", "", "", ""] if booktabs else ["cline"] * 4 + ["hline", "", ""]
    padded = rng.random() < 0.12
    return _Look(
        style=style,
        bars=tuple("|" if drawn else "" for drawn in (framed, *inner, framed)),
        alignments=tuple("l" if col in indented else alignment for col, alignment in enumerate(own)),
        header_alignment=rng.choice(["c", "c", "", "l"] if report else ["c"] * 4 + [""] * 15 + ["l"]),
        title_alignment=rng.choice("llc"),
        line_anchor=rng.choice("ttccb"),
        span_anchor=rng.choice("ccctb" if report else "cccccctbb"),
        header_rule=rng.choice(header_rules),
        rule_under_titles=rng.random() < 0.4,
        line_stretch=style.row_stretch if not report and rng.random() < 0.4 else rng.choice([0.9, 1, 1, 1]),
        paragraph_ems=rng.choice([8, 10, 12, 15, 20, 25, 25, 30, 30, 30]),
        item_gap=rng.choice([0, 0, 3, 6]),
        header_angle=rng.choices([0, 90, 45, 60], [95, 3, 1, 1])[0],
        label_angle=rng.choices([0, 90], [85, 15])[0],
        bold_header=rng.random() < (0.6 if report else 0.35),
        tail=rng.choice(_TAILS) if rng.random() < (0.03 if report else 0.25) else "",
        label_font=rng.choice(_LABEL_FONTS) if rng.random() < 0.15 else "",
        spans_from_below=not report and rng.random() < (0.6 if style.row_shade else 0.1),
        inner_rule=r"\addlinespace " if rng.random() < 0.08 else "",
        ruled_stub=rng.random() < 0.94,
        padded_columns=tuple(rng.randint(1, 14) if padded else 0 for _ in range(table.column_count)),
        cell_shade=r"\cellcolor{black!12}" if rng.random() < 0.1 else "",
    )


def _is_wordy(table: SourceTable, col: int) -> bool:
    texts = [cell.text for cell in table.cells if cell.col == col and cell.row and cell.text]
    return 2 * sum(len(text) > 3 and not parse_numbers(text) for text in texts) > len(texts)


def _is_title(table: SourceTable, cell: Cell) -> bool:
    return cell.col_span == table.column_count and cell.row > 0


def _rules_above(table: SourceTable, row: int, look: _Look) -> str:
    rules = look.style.rules
    booktabs = rules == Rules.BOOKTABS
    if rules == Rules.NONE or (rules == Rules.INNER and row in (0, table.row_count)):
        return ""
    if row in (0, table.row_count):
        return (r"\bottomrule " if row else r"\toprule ") if booktabs else r"\hline "
    ended = [cell for cell in table.cells if cell.rows.stop == row]
    full = rules in (Rules.GRID, Rules.EVERY_ROW) or row in table.ruled_rows or row == table.header_rows
    full = full or (look.rule_under_titles and _is_title(table, ended[0] if ended else table.cells[0]))
    if full and row > table.header_rows and look.inner_rule:
        return look.inner_rule
    if row == table.header_rows and not look.ruled_stub and table.column_count > 2:
        return rf"\cline{{2-{table.column_count}}}"
    if full and sum(cell.col_span for cell in ended) == table.column_count:
        return r"\midrule " if booktabs else r"\hline " * (1 + (look.style.double_rule and row == table.header_rows))
    if full:
        return "".join(rf"\cline{{{cell.col + 1}-{cell.cols.stop}}}" for cell in ended)
    groups = [cell for cell in ended if row < table.header_rows and cell.text and cell.col_span > 1]
    if not groups or not look.header_rule:
        return ""
    if look.header_rule == "cmidrule":
        return "".join(rf"\cmidrule(lr){{{cell.col + 1}-{cell.cols.stop}}}" for cell in groups)
    whole = look.header_rule == "hline"
    return "".join(rf"\cline{{{cell.col + 1}-{cell.cols.stop}}}" for cell in (ended if whole else groups))


def _row(table: SourceTable, row: int, look: _Look) -> str:
    shade = look.style.header_shade if row < table.header_rows else look.style.row_shade * (row % 2)
    numbered = sorted((cell.col, number) for number, cell in enumerate(table.cells) if row in cell.rows)
    cells = " & ".join(_cell(table, number, row, look) for _, number in numbered)
    return (rf"\rowcolor{{{shade}}}" if shade else "") + cells + r"\\"


def _cell(table: SourceTable, number: int, row: int, look: _Look) -> str:
    cell = table.cells[number]
    alignment = look.alignments[cell.col]
    if _is_title(table, cell):
        alignment = look.title_alignment
    elif cell.row < table.header_rows and cell.col:
        alignment = look.header_alignment or (alignment if cell.col_span == 1 else "c")
    elif cell.col_span > 1 and cell.col:
        alignment = "c"
    anchor = look.span_anchor if cell.row < table.header_rows else look.span_anchor.replace("b", "c")
    own_look = replace(look, line_anchor=anchor) if cell.row_span > 1 else look
    text = _text(table, number, alignment, own_look) if cell.text else ""
    from_below = look.spans_from_below and anchor == "c" and cell.text.count("\n") < cell.row_span
    from_below &= len(cell.text) < SMASHED_UP_TO_CHARACTERS
    if cell.row_span > 1 and cell.text.count("\n") < cell.row_span and len(cell.text) < SMASHED_UP_TO_CHARACTERS:
        # Its lines run beside the rows that it spans, and make none of them taller.
        count = -cell.row_span if from_below else cell.row_span
        text = rf"\multirow{{{count}}}{{*}}{{{text}}}" if anchor == "c" else rf"\smash{{{text}}}"
    text = text if row == (cell.rows[-1] if anchor == "b" or from_below else cell.row) else ""
    if cell.row_span == 1 and cell.row >= table.header_rows and number % 5 == 0:
        text = look.cell_shade + text
    if cell.col_span == 1 and alignment == look.alignments[cell.col]:
        return text
    column = ("" if cell.col else look.bars[0]) + alignment + look.bars[cell.cols.stop]
    return rf"\multicolumn{{{cell.col_span}}}{{{column}}}{{{text}}}"


def _text(table: SourceTable, number: int, alignment: str, look: _Look) -> str:
    cell = table.cells[number]
    in_header = cell.row < table.header_rows
    font = r"\bfseries" if cell.bold or (in_header and look.bold_header) else r"\itshape" * _is_title(table, cell)
    font += "" if in_header or cell.col or _is_title(table, cell) else look.label_font
    tail = look.tail if number % 3 or cell.col else ""
    green, blue = divmod(number, 256)
    ink = rf"\ink{{{green / 255:.4f} {blue / 255:.4f}}}"
    lines = [rf"{{{font}{ink}{_with_tail(line, tail)}}}" for line in cell.text.split("\n")]
    text = lines[0]
    if len(lines) > 1:
        stack = r"\\".join(lines).replace(r"\\{" + font + ink + "- ", rf"\\[{look.item_gap}pt]{{{font}{ink}- ")
        text = (
            rf"{{\def\arraystretch{{{look.line_stretch:.2f}}}"
            rf"\begin{{tabular}}[{look.line_anchor}]{{@{{}}{alignment}@{{}}}}{stack}\end{{tabular}}}}"
        )
    elif len(cell.text) > CHARACTERS_AN_EM * look.paragraph_ems * cell.col_span and not parse_numbers(cell.text):
        text = rf"\parbox[{look.line_anchor}]{{{look.paragraph_ems * cell.col_span}em}}{{\sloppy\strut{text}\strut}}"
    if len(cell.text) <= TURNED_UP_TO_CHARACTERS and cell.col_span == 1:
        if look.header_angle and in_header and cell.col and cell.row_span == 1 and len(lines) == 1:
            return rf"\rotatebox{{{look.header_angle}}}{{{text}}}"
        if look.label_angle and not in_header and 2 * cell.row_span > max(map(len, cell.text.split("\n"))) > 2:
            return rf"\rotatebox[origin=c]{{{look.label_angle}}}{{{text}}}"
    return rf"\hspace*{{{cell.indent}pt}}{text}" if cell.indent else text


def _with_tail(line: str, tail: str) -> str:
    found = _TAIL.search(line) if tail else None
    if not found or (found[2][0].isalnum() and (len(line) > TURNED_UP_TO_CHARACTERS or parse_numbers(line))):
        return _with_greek(line)
    return _with_greek(line[: found.start(2)]) + tail.format(_with_greek(found[2]))


def _with_greek(line: str) -> str:
    return "".join(_GREEK.get(part) or escaped(part) for part in re.split(f"([{''.join(_GREEK)}])", line))
