"""From labelled papers, and the leaderboards that list others, to the role head and the linker's folder."""

from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from telin.errors import TelinError
from telin.io.files.catalogue import shipped_catalogue
from telin.io.files.evaluation_tables import read_evaluation_tables
from telin.lab.evaluation.cell_labels import Labels, read_labels
from telin.lab.evaluation.cells import Comparison
from telin.lab.evaluation.resolving import resolved
from telin.lab.training.linker.distant import listed_papers
from telin.lab.training.linker.lessons import Sources
from telin.lab.training.linker.papers import TURNED, Report, Shelf, lot, turned
from telin.lab.training.linker.rounds import Training
from telin.link.glossary import Glossary
from telin.link.proposals import Proposal
from telin.link.scorer import forest_file
from telin.read.runtime.runtime import DEFAULT_RUNTIME
from telin.read.runtime.shipped import shipped_model
from telin.read.tuples.extractors import load_tuple_extractor
from telin.read.tuples.tablelm.config import read_config
from telin.read.tuples.tablelm.extractor import load_extractor
from telin.store import make_folder

_TURNED_OF_THE_LATEX = 0.25
_TAGGED = "tagged-out-of-fold.txt"


@dataclass(frozen=True)
class Material:
    labels: Path
    work: Path
    pdfs: Sequence[Path]
    latex: Sequence[Path]
    share: float = 1.0


def train_roles(material: Material, checkpoint: Path, seed: int, report: Report) -> None:
    from telin.lab.training.linker.role_head import fit_head, lessons_of, write_head

    read_config(checkpoint)  # A wrong folder is refused before the papers are read.
    shelf, labels = Shelf(material.work), read_labels(material.labels)
    names = [name for kind in _labelled(material, shelf, labels, report) for name in kind]
    lessons = lessons_of(shelf, names, labels, load_extractor(checkpoint, DEFAULT_RUNTIME))
    write_head(fit_head([(one.encoded, one.roles) for one in lessons], seed), checkpoint)
    report(f"The role head is in {checkpoint}")


def train_linker(material: Material, tables: Path, out: Path, seed: int, report: Report) -> None:
    shelf, labels, listed = (
        Shelf(material.work),
        read_labels(material.labels),
        listed_papers(read_evaluation_tables(tables)),
    )
    make_folder(out)
    pdfs, latex, copies = _labelled(material, shelf, labels, report)
    _tag_once(shelf, [*pdfs, *latex, *copies], labels, seed, report)
    pdfs, latex, copies = (
        [name for name in kind if lot(name.removesuffix(TURNED), "share") < material.share]
        for kind in (pdfs, latex, copies)
    )
    distant = sorted(shelf.add_latex(material.latex, listed.__contains__, report), key=lambda name: lot(name, "order"))
    with closing(Training(Sources(material.work, material.labels, tables), seed, report)) as training:
        training.from_labels(pdfs, latex, copies)
        for kind, names in (("PDFs", pdfs), ("LaTeX papers", latex)):
            if not names:
                continue
            figures = _cross_validated(training.out_of_fold(names), shelf, labels)
            report(
                f"Cross-validated on {len(names)} {kind}: "
                + ", ".join(f"{name} {figure:.1f}" for name, figure in figures.items())
            )
        training.from_leaderboards(distant, [*pdfs, *latex])
        for question, model in training.as_onnx().items():
            forest_file(out, question).write_bytes(model)
    used = sorted({*pdfs, *latex, *distant})
    (out / "training-papers.txt").write_text("".join(f"{name}\n" for name in used), encoding="utf-8")
    report(f"The linker, trained on {len(used)} papers, is in {out}")


def shelved(material: Material, shelf: Shelf, labels: Labels, report: Report) -> tuple[list[str], list[str]]:
    """The labelled PDFs and LaTeX papers. Those that the shelf lacks are read."""
    pdfs = shelf.add_pdfs(material.pdfs, labels.last_pages)
    latex = shelf.add_latex(material.latex, lambda name: name in labels.last_pages and name not in pdfs, report)
    if not (pdfs or latex):
        raise TelinError(f"{material.labels}: none of the papers that it labels is among --pdfs and --latex")
    if missing := len(labels.last_pages) - len(pdfs) - len(latex):
        report(f"{missing} labelled papers are in none of --pdfs and --latex, and are left out")
    return pdfs, latex


def _labelled(
    material: Material, shelf: Shelf, labels: Labels, report: Report
) -> tuple[list[str], list[str], list[str]]:
    """The PDFs, the LaTeX papers, and the turned copies of some."""
    pdfs, latex = shelved(material, shelf, labels, report)
    originals, extractor = (
        [*pdfs, *(name for name in latex if lot(name, "turned") < _TURNED_OF_THE_LATEX)],
        load_tuple_extractor(),
    )
    for name in (name for name in originals if name + TURNED not in shelf):
        shelf[name + TURNED] = turned(shelf[name], extractor)
    return pdfs, latex, [name + TURNED for name in originals]


def _tag_once(shelf: Shelf, names: Sequence[str], labels: Labels, seed: int, report: Report) -> None:
    done = shelf.work / _TAGGED
    if not done.is_file() or set(done.read_text(encoding="utf-8").split()) != set(names):
        from telin.lab.training.linker.role_head import lessons_of, tag_out_of_fold, untaught

        lessons = lessons_of(shelf, names, labels, untaught(shipped_model("tablelm"), seed))
        tag_out_of_fold(shelf, lessons, seed, report)
        done.write_text("\n".join(names), encoding="utf-8")


def _cross_validated(proposals: Mapping[str, Proposal], shelf: Shelf, labels: Labels) -> dict[str, float]:
    """Each paper alone, with no knowledge base."""
    results = resolved(proposals, {name: shelf[name] for name in proposals}, Glossary(shipped_catalogue()))
    own = Labels(
        {name: labels.last_pages[name] for name in proposals}, {name: labels.by_paper[name] for name in proposals}
    )
    return Comparison(results, own).measures()
