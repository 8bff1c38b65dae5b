"""Work that is done once. Each outcome is kept under the hash of all that it rests on.

Nothing is ever updated, so what is found is what would be made: a run over a workspace gives a cold run's files, in
whatever order papers and answers came, as long as the papers have the same names. What is lost or damaged is made
again.
"""

import hashlib
import threading
import zlib
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from telin.store import Workspace, has_workspace, open_workspace

Name = TypeVar("Name", bound=Hashable)
Value = TypeVar("Value")

_KEY_BYTES = 16
_AT_ONCE = 500
_MOST_UNSAVED_BYTES = 1 << 25

encoded = msgspec.msgpack.Encoder().encode


def digest_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[: 2 * _KEY_BYTES]


def marks_of(parts: Mapping[Name, bytes]) -> dict[Name, str]:
    return {group: digest_of(part) for group, part in parts.items()}


class Memo:
    """In the workspace in `out`, or with none in memory. What another `version` of the code made is not found.

    A key may be lengthened, for another outcome of the same work.
    """

    def __init__(self, out: Path | None = None, kind: str = "", version: str = "") -> None:
        self._out, self._kind, self.version = out, kind, version
        self._used, self._thread = set[str](), threading.local()
        self._unsaved: dict[str, bytes] = {}
        self._unsaved_bytes = 0

    def key(self, *rests_on: object) -> str:
        self._used.add(key := digest_of(encoded((self.version, rests_on))))
        return key

    def put(self, key: str, value: object) -> None:
        self.add({key: zlib.compress(encoded(value), 1)})

    def add(self, stored: Mapping[str, bytes]) -> None:
        """Values as they are stored, under any keys."""
        self._unsaved.update(stored)
        self._unsaved_bytes += sum(map(len, stored.values()))
        if self._unsaved_bytes > _MOST_UNSAVED_BYTES and getattr(self._thread, "saves", False):
            self.save()

    def load(self, keys: Iterable[str]) -> dict[str, bytes]:
        """Those that there are, as they are stored."""
        stored = {key: self._unsaved.get(key) for key in keys}
        found = {key: value for key, value in stored.items() if value is not None}
        if len(found) < len(stored):
            with self.opened() as workspace:
                found |= workspace.cache(self._kind).load(self.version, stored.keys() - found) if workspace else {}
        return found

    def handed_over(self) -> dict[str, bytes]:
        """What is not saved yet, for another process to `add`."""
        unsaved, self._unsaved = self._unsaved, {}
        return unsaved

    def missing(self, keys: Mapping[Name, str]) -> list[Name]:
        return [name for name, _, stored in self._found(keys) if stored is None]

    def get(self, key: str, kind: type[Value], make: Callable[[], Value]) -> Value:
        return self.all({key: key}, kind, lambda _: make())[key]

    def all(self, keys: Mapping[Name, str], kind: type[Value], make: Callable[[Name], Value]) -> dict[Name, Value]:
        return dict(self.each(keys, kind, make))

    def each(
        self, keys: Mapping[Name, str], kind: type[Value], make: Callable[[Name], Value]
    ) -> Iterator[tuple[Name, Value]]:
        """In the order of the keys, and only a few in memory at a time."""
        for name, key, stored in self._found(keys):
            if stored is None:
                self.put(key, value := make(name))
                yield name, value
            else:
                yield name, msgspec.msgpack.decode(zlib.decompress(stored), type=kind)

    def of_groups(
        self,
        step: object,
        marks: Mapping[str, Mapping[Name, str]],
        parts: Callable[[str], Mapping[Name, bytes]],
        decide: Callable[[Name, dict[str, bytes]], Any],
    ) -> dict[Name, bytes]:
        """What is decided of each group from the parts that papers have in it, encoded.

        `marks` has the hashes of each paper's `parts`, which are fetched only for a group that has changed.
        """
        members = defaultdict[Name, list[tuple[str, str]]](list)
        for paper in sorted(marks):
            for group, mark in marks[paper].items():
                members[group].append((paper, mark))
        keys = {group: self.key(step, group, of_group) for group, of_group in members.items()}
        decided, changed = {}, dict[Name, dict[str, bytes]]()
        for group, _, stored in self._found(keys):
            if stored is None:
                changed[group] = {}
            else:
                decided[group] = zlib.decompress(stored)
        for paper in sorted({paper for group in changed for paper, _ in members[group]}):
            for group, part in parts(paper).items():
                if group in changed:
                    changed[group][paper] = part
        while changed:
            group, of_group = changed.popitem()
            decided[group] = encoded(decide(group, of_group))
            self.put(keys[group], msgspec.Raw(decided[group]))
        return decided

    @contextmanager
    def working(self) -> Iterator[None]:
        """What is made inside is saved: now and then, so that a stopped run loses little, and at the end."""
        with self.opened():
            before, self._thread.saves = getattr(self._thread, "saves", False), True
            try:
                yield
            finally:
                self._thread.saves = before
            self.save()

    def save(self) -> None:
        with self.opened() as workspace:
            if workspace and (saved := dict(self._unsaved)):
                workspace.cache(self._kind).save(self.version, saved)
                for key in saved:
                    self._unsaved.pop(key, None)
                self._unsaved_bytes = 0

    def forget_the_rest(self) -> None:
        """All but the outcomes of the keys that were asked for."""
        with self.opened() as workspace:
            if workspace:
                workspace.cache(self._kind).keep_only(lambda key: key[: 2 * _KEY_BYTES] in self._used)

    def _found(self, keys: Mapping[Name, str]) -> Iterator[tuple[Name, str, bytes | None]]:
        left = iter(keys.items())
        while batch := list(islice(left, _AT_ONCE)):
            stored = self.load(key for _, key in batch)
            yield from ((name, key, stored.get(key)) for name, key in batch)

    @contextmanager
    def opened(self, given: Workspace | None = None) -> Iterator[Workspace | None]:
        """The workspace stays open meanwhile, in this thread. None is made."""
        if (held := getattr(self._thread, "workspace", None)) or not (self._out and has_workspace(self._out)):
            yield held
            return
        with nullcontext(given) if given else open_workspace(self._out) as workspace:
            self._thread.workspace = workspace
            try:
                yield workspace
            finally:
                self._thread.workspace = None
