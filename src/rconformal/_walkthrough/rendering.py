"""Steps as plain text and as HTML."""

import textwrap
from collections.abc import Iterator, Sequence
from html import escape

from rconformal._walkthrough.steps import NO_BREAK, Line, Step, Table
from rconformal.r.cells import aligned
from rconformal.rtemis.conformal_prediction.notebook import NO_MATHJAX

_WIDTH = 96
_INDENT = "   "
# Inline and translucent, so that they hold in any notebook, light or dark.
_CELL = "padding:1px 0.55em;text-align:right;white-space:pre;border:0"
_HEAD = f"{_CELL};vertical-align:bottom;border-bottom:1px solid #888"
_MARKED = "background:rgba(230,159,0,0.2);font-weight:600"
_TABLE = "border-collapse:collapse;margin:0.4em 0;font-variant-numeric:tabular-nums"
_WORKING = "margin:0.4em 0;padding:0.1em 0.7em;border-left:3px solid #E69F00;white-space:pre-wrap"


def as_text(title: str, steps: Sequence[Step], closing: str) -> str:
    """Write numbered steps between a title and a closing remark."""
    lines = [title]
    for number, step in enumerate(steps, 1):
        lines += ["", *_wrapped(f"{number}. {step.text}", _INDENT)]
        body = [*(_text_lines(step.table) if step.table else ()), *step.working]
        lines += [(_INDENT + line).rstrip() for line in body]
    return "\n".join([*lines, "", *_wrapped(closing, "")])


def as_html(title: str, steps: Sequence[Step], closing: str) -> str:
    """Write what `as_text` does, with all text escaped."""
    return (
        f'<div class="{NO_MATHJAX}" style="max-width:60em;line-height:1.4">'
        f"<p><b>{escape(title)}</b></p>"
        f"<ol>{''.join(map(_html_step, steps))}</ol><p><i>{escape(closing)}</i></p></div>"
    )


def _wrapped(prose: str, indent: str) -> list[str]:
    lines = textwrap.wrap(prose, _WIDTH, subsequent_indent=indent, break_on_hyphens=False)
    return [line.replace(NO_BREAK, " ") for line in lines]


def _filled(table: Table) -> list[Line]:
    gap = Line(("...",) + ("",) * (len(table.header) - 1), "")
    return [line or gap for line in table.lines]


def _text_lines(table: Table) -> Iterator[str]:
    names = [name.rpartition("\n") for name in table.header]
    head = [Line(tuple(name[part] for name in names), "") for part in (0, 2)]
    lines = [line for line in head if any(line.cells)] + _filled(table)
    columns = [aligned(list(cells)) for cells in zip(*(line.cells for line in lines), strict=True)]
    for line, *cells in zip(lines, *columns, strict=True):
        yield "  ".join(cells) + (f"  <- {line.note}" if line.note else "")


def _html_step(step: Step) -> str:
    table = _html_table(step.table) if step.table else ""
    working = escape("\n".join(step.working))
    block = f'<pre style="{_WORKING}">{working}</pre>' if working else ""
    return f'<li style="margin-bottom:0.7em">{escape(step.text)}{table}{block}</li>'


def _html_table(table: Table) -> str:
    head = "".join(f'<th style="{_HEAD}">{escape(name)}</th>' for name in table.header)
    body = []
    for cells, note in _filled(table):
        row = "".join(f'<td style="{_CELL}">{escape(cell)}</td>' for cell in cells)
        if note:
            row += f'<td style="{_CELL};text-align:left">&larr; {escape(note)}</td>'
        body.append(f'<tr style="{_MARKED if note else "background:none"}">{row}</tr>')
    return (
        f'<div style="overflow-x:auto"><table style="{_TABLE}"><thead><tr>{head}</tr></thead>'
        f"<tbody>{''.join(body)}</tbody></table></div>"
    )
