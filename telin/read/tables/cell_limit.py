"""The limit on a table's size. Splitting needs memory by the square of the words."""

from dataclasses import dataclass, field

from telin.options import LIMITS


@dataclass(frozen=True)
class CellLimit:
    most: int = LIMITS.table_cells
    refusals: list[str] = field(default_factory=list)

    def allows(self, page: int, count: int, counted: str) -> bool:
        if count > self.most:
            self.refusals.append(
                f"a table on page {page} was not read: "
                f"it has {count:,} {counted}, over the limit of {self.most:,} (--max-table-cells)"
            )
        return count <= self.most
