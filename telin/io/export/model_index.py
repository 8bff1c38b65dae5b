"""Hugging Face's model-card metadata."""

import logging
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence

import yaml

from telin.io.export.comparisons import Row, comparisons
from telin.io.export.destination import BLANK_SEAL
from telin.io.export.findings import Findings
from telin.io.export.markdown import escaped
from telin.io.export.wording import distinct_slugs, model_label, plain, slug
from telin.records import Result

logger = logging.getLogger(__name__)

_Entry = dict[str, object]
_DUMPER = getattr(yaml, "CSafeDumper", yaml.SafeDumper)


def model_cards(findings: Findings) -> Iterator[tuple[str, bytes]]:
    """A folder a paper, and in it a card a model."""
    papers = _by_paper(findings)
    for folder, models in zip(distinct_slugs(list(papers)), papers.values(), strict=True):
        for file, (name, rows) in zip(distinct_slugs(list(models)), models.items(), strict=True):
            card = f"---\n{_yaml([_entry(name, rows, findings)])}---\n\n# {escaped(name)}\n"
            yield f"{folder}/{file}.md", card.encode()


def model_index(findings: Findings) -> bytes:
    return f"{_yaml(_entries(findings))}# {BLANK_SEAL}\n".encode()


def model_card(findings: Findings) -> bytes:
    if len(entries := _entries(findings)) > 1:
        logger.warning(
            "This card holds %d models, and Hugging Face reads a card as one model's. "
            "Give --to a folder for a card a model.",
            len(entries),
        )
    return f"---\n{_yaml(entries)}---\n\n<!-- {BLANK_SEAL} -->\n".encode()


def _by_paper(findings: Findings) -> dict[str, dict[str, list[Row]]]:
    """Two papers' "LSTM" need not be one model."""
    papers: dict[str, dict[str, list[Row]]] = defaultdict(lambda: defaultdict(list))
    for table in comparisons(findings):
        for row in table.rows:
            papers[row.lead.paper][model_label(row.lead)].append(row)
    return dict(sorted(papers.items()))


def _entries(findings: Findings) -> list[_Entry]:
    return [_entry(name, rows, findings) for models in _by_paper(findings).values() for name, rows in models.items()]


def _entry(name: str, rows: Sequence[Row], findings: Findings) -> _Entry:
    return {"name": name, "results": [_result(row, findings.sources[row.lead.paper].url) for row in rows]}


def _result(row: Row, url: str) -> _Entry:
    lead = row.lead
    source = f"{'' if lead.own else 'Quoted in '}{plain(lead.title or lead.paper)}, p. {lead.page}"
    return {
        "task": {"type": _type(lead.task), "name": plain(lead.task)} if lead.task else {"type": "other"},
        "dataset": {"type": _type(lead.dataset), "name": plain(lead.dataset)}
        | ({"split": lead.split} if lead.split else {}),
        "metrics": [_metric(result) for result in row.scores.values()],
        # huggingface_hub refuses a source that has no link.
        **({"source": {"name": source, "url": url}} if url else {}),
    }


def _metric(result: Result) -> _Entry:
    """The setting is in the name too, as that is what a reader of the card sees."""
    setting = plain(result.setting)
    name = plain(result.metric) + f" ({setting})" * bool(setting)
    printed = result.converted and plain(result.printed)
    facts = {"setting": setting, "converted": result.converted, "printed": printed, "ocr": result.ocr}
    args = {key: value for key, value in facts.items() if value}
    metric: _Entry = {"type": _type(result.metric), "name": name, "value": float(result.score)}
    return metric | ({"args": args} if args else {})


def _type(name: str) -> str:
    """The Hub refuses a card whose dataset's type is not ASCII."""
    letters = (one for one in unicodedata.normalize("NFKD", name.casefold()) if not unicodedata.combining(one))
    return slug("".join(_spelled_out(one) if one.isalnum() and not one.isascii() else one for one in letters))


def _spelled_out(letter: str) -> str:
    """By the last word of its name: τ is "tau", ø is "o" and 中 is "4e2d", so that names stay apart."""
    return re.split("[ -]", unicodedata.name(letter, f"{ord(letter):x}").partition(" WITH ")[0])[-1]


def _yaml(entries: Sequence[_Entry]) -> str:
    return yaml.dump({"model-index": entries}, Dumper=_DUMPER, sort_keys=False, allow_unicode=True, width=1000)
