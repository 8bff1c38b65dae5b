"""A source table varied in the ways that printed tables vary."""

import random
import re
import textwrap
from collections.abc import Callable, Sequence
from dataclasses import replace

from telin.lab.latex.tables import SourceTable, with_maths_restored
from telin.lab.training.splitter.edits import fragment, retexted, with_cells
from telin.lab.training.splitter.groups import with_column_groups, with_row_groups, with_shared_rows, with_titles
from telin.lab.training.splitter.settling import settled
from telin.read.tables.numbers import parse_numbers
from telin.records import Cell

_AUTHORS = ("Chen", "Kim", "Novak", "Okafor", "Rossi", "Silva", "Tanaka", "Wang")
_PAPER_NUMBERS = (
    *("{} ± 0.{}", "{}±0.{}", "{} (0.{})", "{} (+1.{})", "{} / 8{}.4", "{}/7{}.1", "{} %", "{}%", "{} M", "{} ms"),
    *("{} (±0.{})", "{} ↑0.{}", "{} [{}]", "{} × 10²", "{}\n(0.{})", "{}\n±0.{}"),
    *("{} +0.{}", "{} (−2.{})", "{} ↓1.{}", "{} (↑3.{})", "{} ↑", "{} ({}.4)", "{} ± 1.{}", "{} - 9{}.0"),
)
_REPORT_NUMBERS = ("{} %", "{}%", "({})", "{} ({})", "{} ({}%)", "{} - {}", "{} to {}", "< {}", "- {}", "{} years")


def varied(table: SourceTable, prose: Sequence[str], rng: random.Random, *, report: bool) -> SourceTable:
    table = settled(table)
    table = with_maths_restored(table, rng)
    steps: list[tuple[float, Callable[[SourceTable], SourceTable]]] = [
        (0.35, lambda table: with_column_groups(table, prose, rng)),
        (0.06, lambda table: with_column_groups(table, prose, rng)),
        (0.2, lambda table: with_row_groups(table, prose, rng)),
        (0.04, lambda table: with_row_groups(table, prose, rng)),
        (0.15, lambda table: with_shared_rows(table, prose, rng)),
        (0 if report else 0.2, lambda table: _with_arrows(table, rng)),
        (0.12, lambda table: with_titles(table, prose, rng)),
        (0.4, lambda table: _with_named_citations(table, rng)),
        (0.25, lambda table: _with_compound_numbers(table, rng)),
        (0.08, lambda table: _with_ticks(table, rng)),
        (0.12, lambda table: _with_gaps(table, rng)),
        (0.6 if report else 0.1, lambda table: _with_report_numbers(table, rng)),
        (0.6 if report else 0.08, lambda table: _with_wordy_cells(table, prose, rng)),
        (0.08, lambda table: _with_shared_values(table, rng)),
        (0.85 if report else 0.3, lambda table: _wrapped(table, rng, header=True)),
        (0.6 if report else 0.2, lambda table: _wrapped(table, rng, header=False)),
        (0.5, lambda table: _with_group_labels_wrapped(table, rng)),
    ]
    for chance, step in steps:
        table = step(table) if rng.random() < chance else table
    return table


def _with_named_citations(table: SourceTable, rng: random.Random) -> SourceTable:
    form = rng.choice(["({} et al., {})", "[{} et al., {}]", "{} et al. ({})"])

    def citation(_: re.Match[str]) -> str:
        return form.format(rng.choice(_AUTHORS), rng.randint(2005, 2024))

    return retexted(table, lambda cell: re.sub(r"\[\d+\]", citation, cell.text))


def _with_arrows(table: SourceTable, rng: random.Random) -> SourceTable:
    form = rng.choice(["{} {}", "{} {}", "{} ({})", "{}{}"])

    def text_of(cell: Cell) -> str:
        head = cell.rows.stop == table.header_rows and cell.col and cell.text[-1:].isalnum()
        return form.format(cell.text, rng.choice("↑↓")) if head and rng.random() < 0.85 else cell.text

    return retexted(table, text_of)


def _with_compound_numbers(table: SourceTable, rng: random.Random) -> SourceTable:
    form, share = rng.choice(_PAPER_NUMBERS), rng.choice([0.2, 0.6, 1, 1])
    columns = {col for col in range(table.column_count) if rng.random() < 0.8}

    def text_of(cell: Cell) -> str:
        chosen = cell.col in columns and re.fullmatch(r"\d+\.\d+", cell.text) and rng.random() < share
        return form.format(cell.text, rng.randint(1, 9)) if chosen else cell.text

    return retexted(table, text_of)


def _with_ticks(table: SourceTable, rng: random.Random) -> SourceTable:
    first, share, absent = rng.choice([0, 1, 1]), rng.uniform(0.25, 0.7), rng.choice(["", "", "×", "-"])
    columns = range(first, rng.randint(first + 1, max(first + 1, table.column_count - 1)))

    def text_of(cell: Cell) -> str:
        if cell.row < table.header_rows or cell.col not in columns or cell.row_span * cell.col_span > 1:
            return cell.text
        return "✓" if rng.random() < share else absent

    return retexted(table, text_of)


def _with_gaps(table: SourceTable, rng: random.Random) -> SourceTable:
    share, blank = rng.uniform(0.05, 0.4), rng.choice(["", "", "-", "N/A"])

    def text_of(cell: Cell) -> str:
        plain = cell.row >= table.header_rows and cell.row_span == cell.col_span == 1 and parse_numbers(cell.text)
        return blank if plain and rng.random() < share else cell.text

    return retexted(table, text_of)


def _with_shared_values(table: SourceTable, rng: random.Random) -> SourceTable:
    """Some rows give one value for all their columns."""
    cells = list(table.cells)
    for row in range(table.header_rows + 1, table.row_count):
        values = [cell for cell in cells if row in cell.rows and cell.col]
        single = len(values) == table.column_count - 1 and all(cell.row_span == 1 for cell in values)
        if values and single and rng.random() < 0.25:
            cells = [*(cell for cell in cells if cell not in values), replace(values[0], col_span=len(values))]
    return with_cells(table, cells)


def _with_report_numbers(table: SourceTable, rng: random.Random) -> SourceTable:
    thousands, digits = rng.choice([",", " ", ""]), [rng.randint(1, 7) for _ in range(table.column_count)]
    places, spread = rng.choice([0, 0, 1]), rng.choice([0, 1, 4])
    forms = [rng.choice(_REPORT_NUMBERS) if rng.random() < 0.2 else "{}" for _ in digits]

    def text_of(cell: Cell) -> str:
        if cell.row < table.header_rows or not parse_numbers(cell.text) or digits[cell.col] == 1:
            return cell.text
        value = rng.random() * 10 ** max(1, digits[cell.col] - rng.randint(0, spread))
        return forms[cell.col].format(f"{value:,.{places}f}".replace(",", thousands), rng.randint(10, 99))

    return retexted(table, text_of)


def _with_wordy_cells(table: SourceTable, prose: Sequence[str], rng: random.Random) -> SourceTable:
    wordy = {col for col in range(table.column_count) if rng.random() < (0.12 if col else 0.6)}
    wordy = set(range(table.column_count)) if table.column_count <= 4 and rng.random() < 0.3 else wordy
    most_words, headers = rng.choice([4, 8, 8, 22]), rng.random() < 0.6
    listed, bullet = rng.random() < 0.25, rng.choice(["- ", "- ", ""])

    def text_of(cell: Cell) -> str:
        if cell.row < table.header_rows:
            return fragment(prose, rng, 6) if cell.text and headers else cell.text
        if not cell.text or cell.col not in wordy:
            return cell.text
        if listed and cell.col and cell.row_span == 1:
            return "\n".join(bullet + fragment(prose, rng, 8) for _ in range(rng.randint(1, 4)))
        return fragment(prose, rng, most_words)

    return retexted(table, text_of)


def _wrapped(table: SourceTable, rng: random.Random, *, header: bool) -> SourceTable:
    widths = [rng.randint(6, 14) if header else rng.randint(9, 36) for _ in range(table.column_count)]

    def text_of(cell: Cell) -> str:
        if (cell.row < table.header_rows) != header or parse_numbers(cell.text):
            return cell.text
        width = sum(widths[col] for col in cell.cols)
        return "\n".join(textwrap.fill(line, width, break_long_words=False) for line in cell.text.split("\n"))

    return retexted(table, text_of)


def _with_group_labels_wrapped(table: SourceTable, rng: random.Random) -> SourceTable:
    width = rng.randint(6, 16)

    def text_of(cell: Cell) -> str:
        lines = textwrap.wrap(cell.text, width, break_long_words=False)
        fits = cell.row >= table.header_rows and 1 < len(lines) <= cell.row_span
        return "\n".join(lines) if fits else cell.text

    return retexted(table, text_of)
