"""`crosscheck` and `compare`."""

from collections.abc import Iterator, Mapping, Sequence
from numbers import Real
from typing import Any, Literal, get_args

from rconformal.crosscheck.comparison import (
    RELATIVE_TOLERANCE,
    Finding,
    Tolerance,
    compare_answers,
    compare_values,
)
from rconformal.crosscheck.encoding import encode
from rconformal.crosscheck.inputs import data_for_r
from rconformal.crosscheck.lines import Line, parse
from rconformal.crosscheck.python_runner import run_in_python
from rconformal.crosscheck.r_runner import run_in_r
from rconformal.crosscheck.report import Report
from rconformal.crosscheck.typed import Answer

Package = Literal["rtemis", "vennabers", "r"]


def crosscheck(
    code: str | Sequence[str],
    data: Mapping[str, Any] | None = None,
    package: Package = "rtemis",
    *,
    rtol: float = RELATIVE_TOLERANCE,
    atol: float = 0.0,
) -> Report:
    """Run the same lines here and in R, and compare what each gives.

    Both sides start from ``set_seed(1)``, and both random streams are put back afterwards.

    Parameters
    ----------
    code : str or list of str
        Lines that are valid in both languages: names, strings, numbers, ``TRUE``, ``FALSE``,
        ``NULL``, calls, and ``name = call(...)``. A bare expression is compared by its value,
        ``print(...)`` by its text, and a line that fails by its error's classes. An assignment's
        value is compared only on the last line.
    data : mapping, optional
        The value of each name: frames, vectors, factors, matrices, scalars, lists or dicts.
    package : {"rtemis", "vennabers", "r"}
        Whose functions the lines call, beside those of `rconformal.r`.
    rtol, atol : float
        Two doubles agree if they are within this relative or this absolute distance.

    Returns
    -------
    Report

    Raises
    ------
    ImportError
        If rpy2, R or the R package is missing. The message says what to install.
    """
    tolerance = _tolerance(rtol, atol)
    if package not in get_args(Package):
        raise ValueError(f"`package` must be one of {get_args(Package)}, not {package!r}.")
    if not isinstance(data, Mapping | None):
        raise TypeError(
            f"`data` must map names to values, not be a {type(data).__name__}. "
            'Write data={"dat": dat}.'
        )
    lines, data = _read(code), data or {}
    in_r = run_in_r(lines, data_for_r(lines, data), package)
    here = run_in_python(lines, data, package)
    return Report(("R", "Python"), tuple(_findings(lines, in_r, here, tolerance)))


def compare(a: object, b: object, *, rtol: float = RELATIVE_TOLERANCE, atol: float = 0.0) -> Report:
    """Compare two objects, such as a model from `read_rds` and its retrained twin. Needs no R.

    Parameters
    ----------
    a, b : object
        Models, regions, configs, resamplers, calibrators, frames, vectors, or lists or dicts of
        them. A model is compared by its settings, outcomes and stored predictions.
    rtol, atol : float
        Two doubles agree if they are within this relative or this absolute distance.

    Returns
    -------
    Report

    Examples
    --------
    >>> compare({"q": 2.0, "upper": [1.0, 3.0]}, {"q": 2.0, "upper": [1.0, 4.0]})
    a and b differ in 1 of 2 fields.
    upper: different values (1), first at row 1
      a: 3.0
      b: 4.0
    Largest difference: 1, in upper. Largest relative difference: 0.25.
    """
    tolerance = _tolerance(rtol, atol)
    sides = {"a": encode(a), "b": encode(b)}
    for name, typed in sides.items():
        if typed["type"] == "opaque":
            raise TypeError(
                f"`{name}` must be data or one of this package's objects, not a "
                f"{typed['class']}. To compare other models, pass their predictions."
            )
    findings = compare_values(sides["a"], sides["b"], tolerance)
    return Report(("a", "b"), tuple(("", finding) for finding in findings))


def _tolerance(rtol: float, atol: float) -> Tolerance:
    for name, value in (("rtol", rtol), ("atol", atol)):
        if isinstance(value, bool) or not isinstance(value, Real):
            raise TypeError(f"`{name}` must be a number, such as 1e-9, not {value!r}.")
        if not value >= 0:
            raise ValueError(f"`{name}` must be 0 or more, not {value!r}.")
    return Tolerance(rtol, atol)


def _read(code: str | Sequence[str]) -> list[Line]:
    rows = [code] if isinstance(code, str) else code
    if not isinstance(rows, Sequence) or not all(isinstance(row, str) for row in rows):
        raise TypeError(f"`code` must be a string or a list of strings, not {code!r}.")
    lines = parse("\n".join(rows))
    if not lines:
        raise ValueError("`code` must hold at least one line to run, but holds none.")
    # Otherwise a script that ends by assigning its result would agree without being compared.
    return lines + parse(lines[-1].target or "")


def _findings(
    lines: list[Line], in_r: list[Answer], here: list[Answer], tolerance: Tolerance
) -> Iterator[tuple[str, Finding]]:
    """Compare line by line, leaving out those that read the result of a failed one."""
    failed: set[str | None] = set()
    for line, expected, actual in zip(lines, in_r, here, strict=True):
        doomed = not failed.isdisjoint(line.variables)
        if not doomed:
            for finding in compare_answers(expected, actual, tolerance):
                yield line.text, finding
        if doomed or "error" in expected or "error" in actual:
            failed.add(line.target)
        else:
            failed.discard(line.target)
