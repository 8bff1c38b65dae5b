"""Training of the layout model, from typeset pages and real ones."""

import logging
import math
from pathlib import Path

import numpy as np
from PIL import Image

from telin.errors import TelinError
from telin.read.layout.detector import WEIGHTS_FILE

UNQUANTISED_FILE = "layout-fp32.onnx"

logger = logging.getLogger(__name__)


def train_layout(data: Path, out: Path, *, minutes: float = 50, pages: int = 4000, seed: int = 0) -> Path:
    """Train on `pages` pages typeset from `data/latex-papers.jsonl.xz` and on `data/train/pdfs`; return the weights.

    The labelled pages and the checkpoint lie in `out`, so that the same call resumes a run that was cut short.
    """
    corpus, pdf_folder = data / "latex-papers.jsonl.xz", data / "train" / "pdfs"
    pdfs = sorted(pdf_folder.glob("*.pdf"))
    if minutes <= 0 or pages <= 0:
        raise TelinError("the minutes and the number of pages must be more than 0")
    if not corpus.is_file():
        raise TelinError(f"{corpus}: no such file")
    if not pdfs:
        raise TelinError(f"{pdf_folder}: no PDF to train on")
    try:
        out.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise TelinError(f"{out}: cannot be used as a folder: {error.strerror}") from error

    # Not at the top: the LaTeX modules of this package are of use without torch.
    from telin.lab.training.layout.export import export_onnx
    from telin.lab.training.layout.fit import fit
    from telin.lab.training.layout.quantise import CALIBRATION_PAGES, quantise
    from telin.lab.training.layout.real_pages import real_pages
    from telin.lab.training.layout.typeset import typeset_pages

    logger.info("Typesetting %d pages", pages)
    typeset = typeset_pages(corpus, out / "typeset", pages, seed)
    if not typeset:
        raise TelinError(f"{corpus}: no paper has a title, headings, ten paragraphs and a table")
    logger.info("Labelling the pages of %d real papers", len(pdfs))
    real = real_pages(pdfs, out / "real")
    logger.info("Training on %d typeset pages and %d real ones", len(typeset), len(real))
    export_onnx(fit(typeset, real, out / "checkpoint.pt", minutes, seed), out / UNQUANTISED_FILE)
    shown = real or typeset
    sample = shown[:: math.ceil(len(shown) / CALIBRATION_PAGES)]
    quantise(out / UNQUANTISED_FILE, (np.asarray(Image.open(page.image)) for page in sample), out / WEIGHTS_FILE)
    return out / WEIGHTS_FILE
