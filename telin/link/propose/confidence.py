"""How sure a table's results are, and whether it is a comparison that a leaderboard would take."""

import math
import re
from collections.abc import Iterator, Sequence, Set

from telin.link.names import Field, is_nameless, is_no_system, name_words
from telin.link.propose.columns import Line
from telin.link.propose.naming import IN_CATALOGUE, REVIEWED, Naming, fit, may_be_negative
from telin.link.propose.surroundings import Surroundings
from telin.link.scorer import Features, mean
from telin.link.vocabulary import CAPTION_CUES, CHANGES, COSTS
from telin.records import Role

_OF_THE_LINES = (
    "cited",
    "ours",
    "introduced",
    "coined",
    "variant",
    "weakened",
    "baseline",
    "cited_in_text",
    "name_words",
)


def table_features(around: Surroundings, namings: Sequence[Naming], lines: Sequence[Line]) -> Features:
    grid, text, caption = around.grid, around.text, around.caption
    item = grid.frame.item
    citing = " ".join(text.sentences[index] for index in around.citing)
    values = [value for line in lines for value in line.values]
    costs = [label.features["tablelm_cost"] for label in grid.frame.labels]
    return {
        **{f"caption_{name}": bool(cue.search(caption[:200])) for name, cue in CAPTION_CUES.items()},
        **{
            f"citing_{name}": bool(CAPTION_CUES[name].search(citing))
            for name in ("ablation", "state_of_the_art", "winning")
        },
        **{
            f"section_{name}": bool(CAPTION_CUES[name].search(around.sections))
            for name in ("ablation", "varying", "comparison", "results")
        },
        **{f"lines_{name}": mean([line.features[name] for line in lines]) for name in _OF_THE_LINES},
        "caption_length": len(caption),
        "citations": len(around.citing),
        "table_number": item.number,
        "table_position": item.number / len(text.paper.tables),
        "lines": len(lines),
        "columns": len(namings),
        "own_lines": mean([line.own for line in lines]),
        "quoted_lines": sum(1 - line.own for line in lines),
        "families": len({name_words(line.model)[:1] for line in lines if line.features["coined"]}),
        "nameless_lines": mean([is_nameless(line.model) for line in lines]),
        "unlabelled_lines": mean([not line.labels for line in lines]),
        "spert_models": mean(
            [max((label.features["spert_first_model"] for label in line.labels), default=0) for line in lines]
        ),
        "ticks": sum(bool(re.fullmatch("[✓✔√✗✘×\ufffd]", cell.text)) for cell in item.table.cells)
        / len(item.table.cells),
        "bold_numbers": mean([value.cell.bold for value in values]),
        "decimal_numbers": mean([value.size % 1 != 0 for value in values]),
        "table_tablelm_cost": mean(costs),
        "table_benchmark": mean([_probability(naming, Field.BENCHMARK) for naming in namings]),
        "table_metric": mean([_probability(naming, Field.METRIC) for naming in namings]),
        "table_benchmarks": len({naming.name(Field.BENCHMARK) for naming in namings}),
        "table_collisions": mean([naming.collides for naming in namings]),
    }


def _probability(naming: Naming, field: Field) -> float:
    return naming.chosen[field][0].probability if naming.chosen[field] else 0.0


def column_features(naming: Naming) -> Features:
    column = naming.column
    features = fit(column, naming.glossary, naming.name(Field.METRIC))
    for field in (Field.BENCHMARK, Field.METRIC):
        for chosen in naming.chosen[field][:1]:
            rivals = [] if chosen.source == REVIEWED else naming.ranked[field][1:]
            rival = max((one.probability for one in rivals if one.span != chosen.span or not one.span), default=0)
            features |= {
                f"{field}_probability": chosen.probability,
                f"{field}_margin": chosen.probability - rival,
                f"{field}_listed": chosen.name.listed,
                f"{field}_in_labels": chosen.features.get("label_role", -1),
                f"{field}_in_caption": chosen.features.get("in_caption", 0),
                f"{field}_sentences": chosen.features.get("sentences", 0),
                f"{field}_usual": chosen.features.get("usual_rank", 0) + 0.5 * (chosen.source == IN_CATALOGUE),
            }
    subsets = naming.chosen[Field.SUBSET]
    return features | {
        "subsets": len(subsets),
        "subset_probability": min((one.probability for one in subsets), default=1),
        "subset_left": max((one.probability for one in naming.ranked[Field.SUBSET] if one not in subsets), default=0),
        "labels": len(column.pieces),
        "head_length": len(column.text),
        "cost": column.share(Role.COST),
        "least_nothing": min((piece.label.roles[Role.NOTHING] for piece in column.pieces), default=-1),
        "model_in_heads": column.share(Role.MODEL),
        "tablelm_cost": max((piece.label.features["tablelm_cost"] for piece in column.pieces), default=-1),
        "says_cost": bool(COSTS.search(column.text)) or "#" in column.text,
        "says_change": bool(CHANGES.search(column.text)),
        "says_whole": column.says_whole,
        "collides": naming.collides,
        "numbers": len(column.values),
        "distinct": len({value.size for value in column.values}) / len(column.values),
        "column_decimals": mean(["." in value.number.value for value in column.values]),
        "column_bold": any(value.cell.bold for value in column.values),
    }


def line_features(line: Line, namesakes: Set[Line]) -> Features:
    # A size under a model's head is part of its name, however unsure its role.
    naming = [label for label in line.labels if not (line.transposed and label.features["billions"])] or line.labels
    return {
        "model_probability": min((label.roles[Role.MODEL] for label in naming), default=0),
        "model_left": max((label.roles[Role.MODEL] for label in line.others), default=0),
        "model_labels": len(line.labels),
        "other_labels": len(line.others),
        "model_length": len(line.model),
        "model_grew": len(line.model) - len(line.text),
        "nameless": is_nameless(line.model),
        "line_says_change": bool(CHANGES.search(line.text)),
        "no_system": is_no_system(line.model),
        "has_namesake": line in namesakes,
        "own": line.own,
        "ours": line.features["ours"],
        "variant": line.features["variant"],
        "transposed": line.transposed,
    }


def value_features(naming: Naming) -> Iterator[Features]:
    """For each number of the column."""
    column, signed = naming.column, may_be_negative(naming.glossary, naming.name(Field.METRIC))
    # TableLM takes a column with minus signs for changes, even under the name of another benchmark.
    on_its_own = any(one.name.field is Field.BENCHMARK for piece in column.pieces[-1:] for one in piece.label.found)
    spoken_of, typical = () if on_its_own else naming.around.grid.frame.spoken_of, math.log1p(abs(column.typical))
    for value in column.values:
        yield {
            "size": abs(value.size) if signed else value.size,
            "decimals": len(value.number.value.partition(".")[2]),
            "unit": bool(value.number.unit.strip("%")),
            "from_typical": math.log1p(abs(value.size)) - typical,
            "bracketed": value.cell.text.startswith("("),
            "part": value.part,
            "speaks_of_another": value.cell in spoken_of,
        }
