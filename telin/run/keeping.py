"""What a run takes over from the one before it: its taxonomy, aliases and catalogue."""

from dataclasses import replace

from telin.options import Kept, Options
from telin.run.link import LinkOptions


def with_kept(setting: LinkOptions, last: LinkOptions, options: Options) -> tuple[LinkOptions, list[str]]:
    """And each that is kept, in words."""
    had = {
        Kept.TAXONOMY: last.taxonomy and f"the taxonomy (boards: {len(last.taxonomy.boards)})",
        Kept.ALIASES: last.aliases.rows and f"the aliases (rows: {len(last.aliases.rows)})",
        Kept.CATALOGUE: last.catalogue != LinkOptions().catalogue
        and ("the catalogue" if last.catalogue else "the choice of no catalogue"),
    }
    kept = {
        name: words
        for name, words in had.items()
        if isinstance(words, str) and not (getattr(options, name) or {name, Kept.ALL} & options.forget)
    }
    return replace(setting, **{name.value: getattr(last, name) for name in kept}), list(kept.values())
