"""Run lines here, by walking their trees."""

import contextlib
import importlib
import io
import sys
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence

from pandas.api.extensions import ExtensionArray

from rconformal.crosscheck.decoding import decode
from rconformal.crosscheck.encoding import encode
from rconformal.crosscheck.lines import SEED, Constant, Expression, Line, Variable
from rconformal.crosscheck.typed import Answer, Failure
from rconformal.crosscheck.vocabulary import VOCABULARY
from rconformal.r.stream import global_stream


def run_in_python(lines: Sequence[Line], data: Mapping[str, object], package: str) -> list[Answer]:
    """Run lines in one scope, from `SEED`. The caller's random stream is left as it was."""
    stream = global_stream()
    before = stream.state.copy()
    stream.reseed(SEED)
    scope = dict(data)
    try:
        return [_answer(line, scope, package) for line in lines]
    finally:
        stream.state[:] = before


def _answer(line: Line, scope: dict[str, object], package: str) -> Answer:
    answer: Answer = {"call": line.text}
    with (
        warnings.catch_warnings(record=True, action="always") as caught,
        contextlib.redirect_stdout(io.StringIO()) as output,
        _closing_figures(),
    ):
        try:
            value = _evaluate(line.expression, scope, package)
        except Exception as error:  # any error is an answer, to be compared with R's
            answer["error"] = _failure(error)
        else:
            if line.target is not None:
                scope[line.target] = value
            elif line.prints:
                answer["printed"] = output.getvalue().removesuffix("\n").split("\n")
            else:
                answer["value"] = encode(value)
    if caught:
        answer["warnings"] = [str(warning.message) for warning in caught]
    return answer


def _evaluate(node: Expression, scope: Mapping[str, object], package: str) -> object:
    if isinstance(node, Constant):
        value = decode(node.value)
        return value[0] if isinstance(value, ExtensionArray) else value  # NA
    if isinstance(node, Variable):
        if node.name not in scope:
            raise NameError(f"{node.name!r} is neither in the data nor assigned.")
        return scope[node.name]
    function = _function(node.function, package)
    values = [_evaluate(argument, scope, package) for argument in node.arguments]
    n_positional = node.keywords.count("")
    keywords = dict(zip(node.keywords[n_positional:], values[n_positional:], strict=True))
    return function(*values[:n_positional], **keywords)


def _function(name: str, package: str) -> Callable[..., object]:
    """Look a function up. As in R, a variable of the same name does not hide it."""
    if name in VOCABULARY:
        return VOCABULARY[name]
    for module in (package, "r"):
        found: object = getattr(importlib.import_module(f"rconformal.{module}"), name, None)
        if callable(found) and not name.startswith("_"):
            return found
    raise NameError(f"rconformal.{package} has no function {name!r}.")


def _failure(error: Exception) -> Failure:
    classes = [kind.__name__ for kind in type(error).__mro__]
    return {"class": [*classes, *getattr(error, "r_class", ())], "message": str(error)}


@contextlib.contextmanager
def _closing_figures() -> Iterator[None]:
    """Close what a line draws: only the table that a plot returns is compared."""

    def open_figures() -> set[int]:
        pyplot = sys.modules.get("matplotlib.pyplot")
        return set(pyplot.get_fignums()) if pyplot else set()

    before = open_figures()
    yield
    for number in open_figures() - before:
        sys.modules["matplotlib.pyplot"].close(number)
