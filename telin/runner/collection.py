"""A workspace's papers under the names that the outputs give them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from telin.errors import TelinError
from telin.knowledge.answers import Answer, Facts, Places, resolve
from telin.records import Paper
from telin.runner.inputs import paper_names
from telin.runner.link import LinkSetting
from telin.workspace import WORKSPACE_FILE, StoredFile, open_workspace


@dataclass(frozen=True)
class Collection:
    files: Sequence[StoredFile]
    names: Mapping[Path, str]
    originals: Mapping[str, str]
    """For each content hash, the first name that has it."""

    def facts(self, steps: Mapping[int, Sequence[Answer]], setting: LinkSetting) -> Facts:
        return resolve([answer for answers in steps.values() for answer in answers], self._places, setting.taxonomy)

    @cached_property
    def _places(self) -> Places:
        return Places(self.papers, self.originals)

    @cached_property
    def papers(self) -> dict[str, Paper]:
        return {self.originals[file.sha256]: file.paper for file in self.files if file.paper}


def collect(files: Sequence[StoredFile]) -> Collection:
    names = paper_names([file.path for file in files])
    by_name = sorted(files, key=lambda file: names[file.path], reverse=True)
    return Collection(files, names, {file.sha256: names[file.path] for file in by_name})


def require_workspace(out: Path) -> None:
    if not (out / WORKSPACE_FILE).is_file():
        raise TelinError(f"{out}: there is no workspace ({WORKSPACE_FILE}) here; `telin run --out` writes one")


def last_run(out: Path) -> tuple[Collection, LinkSetting, Facts]:
    require_workspace(out)
    with open_workspace(out) as workspace:
        collection, setting = collect(workspace.files()), workspace.setting(LinkSetting) or LinkSetting()
        return collection, setting, collection.facts(workspace.answers(), setting)
