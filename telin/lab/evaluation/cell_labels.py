"""Labels that say what each number of a paper's tables is, and when a name counts as the labelled one."""

import re
import unicodedata
from collections import defaultdict
from dataclasses import dataclass
from decimal import Decimal, InvalidOperation
from functools import cache
from pathlib import Path

from telin.errors import TelinError
from telin.io.files.tabular import read_rows
from telin.read.arxiv_ids import unversioned

MAIN, MINOR, UNLABELLED = "main", "minor", "unlabelled"
_NAMES = ("task", "dataset", "subset", "metric", "model")
_COLUMNS = (
    "paper",
    "page",
    "table",
    "row",
    "col",
    "kind",
    *_NAMES,
    "split",
    "setting",
    "own",
    "higher_is_better",
    "score",
)
_SPELLINGS = {
    "accuracy": "acc top1 top1accuracy",
    "top5accuracy": "top5",
    "perplexity": "ppl",
    "error": "err errorrate",
    "ap": "map",
    "auc": "auroc rocauc",
    "em": "exactmatch",
    "iou": "miou",
    "wer": "worderrorrate",
    "sr": "successrate",
    "hr": "hit hits hitratio hitrate",
    "r": "recall",
    "p": "precision",
    "modelling": "modeling",
    "imagenet": "imagenet1k",
    "coco": "mscoco coco2017",
}
_USUAL = {spelling: usual for usual, spellings in _SPELLINGS.items() for spelling in spellings.split()}
_SAY_NOTHING = re.compile("score|the|dataset|benchmark|ours|b?box|average|avg|mean")
_MOST_EXTRA_LETTERS = 25
_COUNTS = {"zero": "0", "one": "1", "three": "3", "five": "5"}


@dataclass(frozen=True, eq=False, slots=True)
class Labelled:
    """One number. Each name is a list of right ones, the usual one first."""

    paper: str
    page: int
    table: str
    row: int
    col: int
    kind: str
    task: tuple[str, ...]
    dataset: tuple[str, ...]
    subset: tuple[str, ...]
    metric: tuple[str, ...]
    model: tuple[str, ...]
    split: str
    setting: str
    own: bool
    higher_is_better: bool
    score: Decimal


@dataclass(frozen=True)
class Labels:
    last_pages: dict[str, int]
    """Up to these, a number with no label is no result."""
    by_paper: dict[str, list[Labelled]]


def read_labels(folder: Path) -> Labels:
    """`gold.csv`, plain or as xz, and `pages.csv`."""
    gold = next(iter(sorted(folder.glob("gold.csv*"))), folder / "gold.csv")
    by_paper = defaultdict(list)
    try:
        pages = {
            unversioned(row["paper"]): int(row["last_page"])
            for _, row in read_rows(folder / "pages.csv", ("paper", "last_page"))
        }
        for _, row in read_rows(gold, _COLUMNS):
            task, dataset, subset, metric, model = (tuple(row[name].split("|")) for name in _NAMES)
            place = int(row["page"]), row["table"], int(row["row"]), int(row["col"])
            truths = row["own"].lower() == "true", row["higher_is_better"].lower() == "true"
            paper = unversioned(row["paper"])
            by_paper[paper].append(
                Labelled(
                    paper,
                    *place,
                    row["kind"],
                    task,
                    dataset,
                    subset,
                    metric,
                    model,
                    row["split"],
                    row["setting"],
                    *truths,
                    Decimal(row["score"]),
                )
            )
    except (ValueError, InvalidOperation) as error:
        raise TelinError(f"{folder}: a page, row, column or score of the labels is no number: {error}") from error
    return Labels(pages, {paper: by_paper[paper] for paper in pages})


@cache
def telling(name: str) -> tuple[str, ...]:
    every = re.findall(r"[^\W\d_]+|\d+", unicodedata.normalize("NFKC", name).lower())
    return tuple(word for word in every if not _SAY_NOTHING.fullmatch(word)) or tuple(every)


@cache
def loose_key(name: str) -> str:
    if (joined := "".join(telling(name))) in _USUAL:
        return _USUAL[joined]
    joined = "".join(_USUAL.get(word, word) for word in telling(name))
    return _USUAL.get(joined, joined)


def _with_and_without_brackets(name: str) -> set[str]:
    return {loose_key(name), loose_key(re.sub(r"\s*\(.*\)$", "", name))}


def is_dataset(name: str, label: Labelled) -> bool:
    """What follows in brackets is free."""
    right = (
        f"{dataset} {subset} {split}"
        for dataset in label.dataset
        for subset in ("", *label.subset)
        for split in ("", label.split)
    )
    return not _with_and_without_brackets(name).isdisjoint(map(loose_key, right))


def keeps_subset(dataset: str, metric: str, setting: str, label: Labelled) -> bool:
    """A part does not stand on the board of the whole, however it is worded."""
    wholes = (f"{name} {split}" for name in label.dataset for split in ("", "dev", "test", "train"))
    beside = "".join(telling(f"{metric} {setting}"))
    return loose_key(dataset) not in map(loose_key, wholes) or any(
        "".join(telling(name)) in beside for name in label.subset
    )


def is_metric(name: str, label: Labelled) -> bool:
    """A "?" among the labels says that the paper names none."""
    if label.metric == ("?",) or ("?" in label.metric and loose_key(name) in ("", "score")):
        return True
    right = (f"{subset} {metric}" for metric in label.metric for subset in ("", *label.subset))
    return bool(name) and not _with_and_without_brackets(name).isdisjoint(map(loose_key, right))


def is_model(name: str, setting: str, label: Labelled) -> bool:
    said, length = "".join(telling(f"{name} {setting}")), len("".join(telling(name)))
    return any(
        length <= len(right) + _MOST_EXTRA_LETTERS and all(word in said for word in telling(right))
        for right in label.model
    )


def is_task(name: str, label: Labelled) -> bool:
    """More than half of the words agree."""
    own, *right = ({_USUAL.get(word, word) for word in telling(text)} for text in (name, *label.task))
    return any(2 * len(own & other) > max(len(other), len(own) - 1) for other in right)


def shots(setting: str) -> set[str]:
    counts = re.findall(rf"\b(\d+|{'|'.join(_COUNTS)})[- ]?shots?\b", setting.lower())
    return {_COUNTS.get(count, count) for count in counts}


def faults(dataset: str, metric: str, model: str, setting: str, label: Labelled) -> list[str]:
    """The lines of an ablation often have no name, so there only the board counts."""
    right = {
        "dataset": is_dataset(dataset, label),
        "subset": keeps_subset(dataset, metric, setting, label),
        "metric": is_metric(metric, label),
        "model": label.kind == MINOR or is_model(model, setting, label),
    }
    return [name for name in right if not right[name]]
