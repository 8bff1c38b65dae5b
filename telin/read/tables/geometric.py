"""The baseline splitter: thresholds on the evidence that the learned one is given."""

import numpy as np

from telin.read.tables.evidence import Array, Evidence
from telin.read.tables.splitting import Choice, Question

SURE_GAP_EMS = 0.75
CLEAR_GAP_EMS = 0.3
MOSTLY = 0.5
LOOSEST_WRAP_EMS = 1.45
FULL_GRID_BAND_SHARE = 0.4
CENTRED = 1.6
"""About half an em off centre, on the scale of `evidence.squashed`."""
SURE = 10.0


class GeometricSplitter:
    def score(self, question: Question) -> Array:
        if question.choice == Choice.SPLIT_COLUMNS:
            return np.where(_parts_columns(question.evidence), SURE, -SURE)
        if question.choice == Choice.SPLIT_ROWS:
            return np.where(_wraps(question.evidence), -SURE, SURE)
        return _span_scores(question.evidence, across=question.choice == Choice.MERGE_ACROSS)


def _parts_columns(gap: Evidence) -> Array:
    clear = (gap["crossing_words"] == 0) & (gap["ems"] > CLEAR_GAP_EMS) & (gap["column_wide"] > MOSTLY)
    return np.asarray(gap["ruled"] | (gap["ems"] > SURE_GAP_EMS) | clear)


def _wraps(gap: Evidence) -> Array:
    runs_on = gap["lower_small_start"] + gap["lower_bracket_start"] + gap["upper_joining_end"] > 0
    one_ruled_row = (gap["band_least_lines"] <= np.log(2.5)) & (gap["band_most_numbers"] <= np.log(2.5))
    one_ruled_row &= gap["band_share"] < FULL_GRID_BAND_SHARE
    evident = gap["numbers_between"] | one_ruled_row | (runs_on & ~gap["lower_line_has_number"])
    possible = ~gap["ruled"] & ~gap["numbers_in_line"] & (gap["both_numeric"] == 0) & (gap["pitch"] < LOOSEST_WRAP_EMS)
    return np.asarray(possible & evident & gap["same_columns"])


def _span_scores(span: Evidence, across: bool) -> Array:
    label = (span["block_decimal"] == 0) & (span["block_symbol"] == 0)
    centred = label & (span["off_centre"] < CENTRED)
    walled = span["starts_at_rule"] & span["ends_at_rule"] & (span["broken_rules"] == 1)
    scores = (
        1.0 * span["unchanged"] - span["off_centre"] / 2 + 4 * walled - SURE * (span["blocked"] & ~span["unchanged"])
    )
    if across:
        underlined = span["rule_below_matches"] & span["rule_below_is_partial"]
        title = span["block_alone"] & (span["share"] == 1) & (span["block_row"] > 0)
        heads = centred & (span["block_numbers_before"] == 0) & (span["below_filled"] == 1) & ~span["from_first"]
        return np.asarray(scores + 6 * (label & (underlined | title)) + heads * (1 + span["share"]))
    grouped = centred & span["starts_at_rule"] & span["ends_at_rule"]
    return np.asarray(scores + 2 * grouped)
