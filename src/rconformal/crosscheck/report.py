"""The result of a comparison, as a table and as a printout."""

import math
import reprlib
from dataclasses import dataclass

import pandas as pd

from rconformal.crosscheck.comparison import Finding

_MOST_SHOWN = 10
_brief = reprlib.Repr()
_brief.maxstring = 400
_brief.maxlist = 20


@dataclass(frozen=True, repr=False)
class Report:
    """What `crosscheck` and `compare` return. It is true if nothing differs.

    Attributes
    ----------
    sides : tuple of str
        The names of the two sides: ``("R", "Python")`` or ``("a", "b")``.
    findings : tuple
        A pair for each field: the line that gave it (empty for `compare`), and its result.
    """

    sides: tuple[str, str]
    findings: tuple[tuple[str, Finding], ...]

    @property
    def ok(self) -> bool:
        """Whether nothing differs. Opaque values alone are no agreement."""
        statuses = {_status(finding) for _, finding in self.findings}
        return "different" not in statuses and statuses != {"not compared"}

    def __bool__(self) -> bool:
        return self.ok

    def to_frame(self) -> pd.DataFrame:
        """Return one row for each field.

        ``status`` is "same", "different" or "not compared". ``row``, counted from 0, a matrix's
        ``column`` and the two sides' values are those of the field's first difference.
        """
        columns = [
            "line",
            "field",
            "status",
            "problem",
            "row",
            "column",
            *self.sides,
            "n_different",
        ]
        rows = [
            (
                *(line, each.field, _status(each), each.problem, each.row, each.column),
                *(each.expected, each.actual, each.n_different),
                *(each.largest, each.largest_relative),
            )
            for line, each in self.findings
        ]
        distances = ["largest_difference", "largest_relative_difference"]
        frame = pd.DataFrame(rows, columns=[*columns, *distances], dtype=object)
        return frame.astype({"row": "Int64", "n_different": int, **dict.fromkeys(distances, float)})

    def __repr__(self) -> str:
        different = [pair for pair in self.findings if pair[1].problem]
        n_compared = sum(finding.compared for _, finding in self.findings)
        fields = f"{n_compared} field{'' if n_compared == 1 else 's'}"
        verdict = f"differ in {len(different)} of {fields}" if different else f"agree in {fields}"
        text = [f"{' and '.join(self.sides)} {verdict}."]
        for line, finding in different[:_MOST_SHOWN]:
            text += self._difference(line, finding)
        if len(different) > _MOST_SHOWN:
            text.append(f"... and {len(different) - _MOST_SHOWN} more; see to_frame().")
        text += [
            f"Both raise an error in `{line}`."
            for line, each in self.findings
            if each.expected is not None and not each.problem
        ]
        measured = [pair for pair in self.findings if not math.isnan(pair[1].largest)]
        if measured:
            line, worst = max(measured, key=lambda pair: pair[1].largest)
            where = f", in {_place(line, worst.field)}" if worst.largest else ""
            relative = max(finding.largest_relative for _, finding in measured)
            text.append(
                f"Largest difference: {worst.largest:.3g}{where}. "
                f"Largest relative difference: {relative:.3g}."
            )
        skipped = {
            each.field or f"`{line}`": 0 for line, each in self.findings if not each.compared
        }
        if skipped:
            text.append(f"Not compared: {', '.join(skipped)}.")
        return "\n".join(text)

    def _difference(self, line: str, finding: Finding) -> list[str]:
        heading = f"{_place(line, finding.field)}: different {finding.problem}"
        if finding.row is not None:
            heading += f" ({finding.n_different}), first at row {finding.row}"
        if finding.column is not None:
            heading += f", column {finding.column!r}"
        width = max(map(len, self.sides))
        values = zip(self.sides, (finding.expected, finding.actual), strict=True)
        return [heading, *(f"  {side:>{width}}: {_brief.repr(value)}" for side, value in values)]


def _status(finding: Finding) -> str:
    if finding.problem:
        return "different"
    return "same" if finding.compared else "not compared"


def _place(line: str, field: str) -> str:
    return " of ".join(part for part in (field, line and f"`{line}`") if part) or "the value"
