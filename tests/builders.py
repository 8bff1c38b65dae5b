"""Tables and papers written as text, with recorded mentions, so that the link phase is tested without a PDF."""

import re
import zlib
from functools import cache
from pathlib import Path

import numpy as np

from telin.io.files.taxonomy import read_taxonomy
from telin.link.scorer import load_scorer
from telin.options import DEFAULT_ENCODER
from telin.read.entities.embedding import Remembering, SentenceEmbedder
from telin.read.runtime.shipped import shipped_model
from telin.read.tuples.extractors import load_tuple_extractor
from telin.records import Box, Cell, EntityType, Mention, Paper, Sentence, Table
from telin.run.link import LinkOptions, link

SAMPLES = Path(__file__).parents[1] / "data" / "samples"
_TAG = re.compile(r"\{(\w+) ([^}]*)\}")


def table(grid, caption=""):
    """Cells between bars. "<" joins the cell on the left, "^" the one above, "*" is bold, "_" indents, "---" rules."""
    cells, owners, rules, row = {}, {}, [], 0
    for line in grid.strip().splitlines():
        if line.strip() == "---":
            rules.append(row)
            continue
        for col, text in enumerate(part.strip() for part in line.split("|")):
            if text in ("<", "^"):
                owner = owners[row, col] = owners[(row, col - 1) if text == "<" else (row - 1, col)]
                cells[owner].update(row_span=row - owner[0] + 1, col_span=col - owner[1] + 1)
            elif text:
                owners[row, col] = row, col
                cells[row, col] = {"text": text.lstrip("*_"), "bold": text[0] == "*", "indent": 8.0 * (text[0] == "_")}
        row += 1
    made = tuple(Cell(*place, **fields) for place, fields in cells.items())
    return Table(1, Box(0, 0, 100, 100), made, caption, ruled_rows=tuple(rules))


def paper(text, *tables):
    """One sentence a line, the title first. "{dataset Foo}" is a mention."""
    sentences, mentions = [], []
    for index, line in enumerate(line.strip() for line in text.strip().splitlines()):
        plain = _TAG.sub(r"\2", line)
        sentences.append(Sentence(plain, 1))
        for kind, name in _TAG.findall(line):
            shares = tuple(0.9 if other == kind else 0.02 for other in EntityType)
            mentions.append(Mention(name, index, plain.index(name), plain.index(name) + len(name), shares))
    sentences += [Sentence(one.caption, 1) for one in tables]
    items = tuple(_tablelm().extract(number, one, None) for number, one in enumerate(tables, 1))
    return Paper(sentences[0].text, 1, tuple(sentences), items, tuple(mentions))


class LetterEmbedder:
    """Stands in for Sentence-BERT: strings with the same letter triples are close. It notes what it is asked."""

    def __init__(self):
        self.asked = []

    def embed(self, texts):
        self.asked += texts
        vectors = np.zeros((len(texts), 512), dtype=np.float32)
        for row, text in enumerate(texts):
            for start in range(len(text)):
                vectors[row, zlib.crc32(text[start : start + 3].lower().encode()) % 512] += 1
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


_tablelm = cache(load_tuple_extractor)


@cache
def link_models():
    return Remembering(SentenceEmbedder(DEFAULT_ENCODER)), load_scorer(shipped_model("linker"))


def linked(papers, taxonomy=None, **options):
    papers = papers if isinstance(papers, dict) else {"p": papers}
    return link(papers, LinkOptions(taxonomy, **options), *link_models())


def taxonomy_of(tmp_path, *rows):
    path = tmp_path / "taxonomy.csv"
    path.write_text("\n".join(["task,dataset,metric,range", *rows]), encoding="utf-8")
    return read_taxonomy(path)


def rows_of(results, *fields):
    return [tuple(str(getattr(result, field)) for field in fields) for result in results]


def evaluation_tables(rows):
    """Papers with Code's JSON, from rows of task, dataset, metric, model, score and the paper's link."""
    tables = {}
    for task, dataset, metric, model, score, url in rows:
        sota = tables.setdefault((task, dataset), {"metrics": [], "rows": []})
        sota["metrics"] = sorted({*sota["metrics"], metric})
        sota["rows"].append({"model_name": model, "metrics": {metric: score}, "paper_title": model, "paper_url": url})
    return [
        {"task": task, "datasets": [{"dataset": dataset, "sota": sota}]} for (task, dataset), sota in tables.items()
    ]
