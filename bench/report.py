# SPDX-License-Identifier: MIT
"""What a suite returns."""

from dataclasses import dataclass, field


@dataclass
class Report:
    figures: dict[str, float] = field(default_factory=dict)
    tables: list[str] = field(default_factory=list)

    def add_table(self, title: str, rows: list[list[str]]) -> None:
        """The title says what kind of figure follows. The first row is the heading."""
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        lines = (
            "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])])
            for row in rows
        )
        self.tables.append("\n  ".join([title, *lines]))

    def text(self) -> str:
        return "\n\n".join(self.tables)
