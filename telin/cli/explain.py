"""`telin explain`."""

from difflib import get_close_matches
from pathlib import Path
from typing import Annotated

import typer

from telin.errors import TelinError


def explain(
    out: Annotated[Path, typer.Argument(help="The folder that `telin run` wrote.")],
    paper: Annotated[str, typer.Argument(help="A name from papers.csv, or its file's.")],
) -> None:
    """Say why each table and number of a paper was kept or rejected, and where each name came from."""
    from telin.io.export.explanation import explanation
    from telin.read.arxiv_ids import unversioned
    from telin.run.saved import saved_run
    from telin.store import open_workspace

    collection, setting, results, rejections = saved_run(out)
    files = {file.name: file for file in collection.files}
    named = [name for name, file in files.items() if paper in (unversioned(name), file.path.name, str(file.path))]
    if paper not in files and len(named) != 1:
        close = named or get_close_matches(paper, files)
        hint = f"; did you mean {' or '.join(close)}?" if close else "; papers.csv lists them"
        raise TelinError(f"{out}: no one paper is named '{paper}'{hint}")
    file = files[paper if paper in files else named[0]]
    if not file.paper:
        typer.echo(f"{paper} was not read: {file.failure}")
        return
    name = collection.originals[file.sha256]
    own = [one for one in results if one.paper == name], [one for one in rejections if one.paper == name]
    if later := collection.superseded.get(name):
        typer.echo(f"{name} is another version of {later}")
        return
    with open_workspace(out) as workspace:
        facts = collection.facts(workspace.answers(), setting).of(name)
    typer.echo("\n".join(explanation(name, file.paper, *own, facts)))
