"""Read lines that are valid in both R and Python. Both runners work from the tree made here."""

import ast
import io
import tokenize
from collections.abc import Iterator
from dataclasses import dataclass

from rconformal.crosscheck.encoding import encode
from rconformal.crosscheck.typed import Typed

# Both runners start from this seed.
SEED = 1

_CONSTANTS: dict[str, Typed] = {
    "TRUE": encode(True),
    "FALSE": encode(False),
    "NULL": encode(None),
    "NA": {"type": "logical", "values": [None]},
    "NaN": {"type": "double", "values": ["NaN"]},
    "Inf": encode(float("inf")),
}


@dataclass(frozen=True)
class Constant:
    """A number, a string, or one of R's named constants."""

    value: Typed


@dataclass(frozen=True)
class Variable:
    """A name from the data or from an earlier assignment."""

    name: str


@dataclass(frozen=True)
class Call:
    """A call. Each argument comes with its keyword, which is empty for a positional one."""

    function: str
    keywords: tuple[str, ...]
    arguments: tuple["Constant | Variable | Call", ...]


Expression = Constant | Variable | Call


@dataclass(frozen=True)
class Line:
    """One statement. With ``aside``, R forgets its assignment and the numbers that it drew."""

    text: str
    target: str | None
    expression: Expression
    comment: str = ""
    aside: bool = False

    @property
    def prints(self) -> bool:
        """Whether the answer is the printout, not the value."""
        return isinstance(self.expression, Call) and self.expression.function == "print"

    @property
    def variables(self) -> list[str]:
        """The names that the line reads."""
        return [node.name for node in walk(self.expression) if isinstance(node, Variable)]


def walk(node: Expression) -> Iterator[Expression]:
    """Visit an expression and all that it holds."""
    yield node
    for argument in node.arguments if isinstance(node, Call) else ():
        yield from walk(argument)


def parse(code: str) -> list[Line]:
    """Split code into its statements, each with the comment that ends it.

    >>> [line.target for line in parse("x = runif(2); print(x)")]
    ['x', None]
    """
    rows = [row.strip() for row in code.split("\n")]
    comments = {}
    try:
        tokens = list(tokenize.generate_tokens(io.StringIO("\n".join(rows)).readline))
        for token in reversed(tokens):
            row, column = token.end
            if token.type == tokenize.COMMENT:
                comments[row] = token.string.lstrip("# ")
            elif token.string == "lambda":
                rows[row - 1] = f"{rows[row - 1][:column]}_{rows[row - 1][column:]}"
        source = "\n".join(rows)
        statements = ast.parse(source).body
    except (SyntaxError, tokenize.TokenError) as error:
        raise ValueError(
            f"`code` must be valid in both R and Python, but is not valid Python: {error}."
        ) from None
    return [_line(each, source, comments.get(each.end_lineno or 0, "")) for each in statements]


def _line(statement: ast.stmt, source: str, comment: str) -> Line:
    text = (ast.get_source_segment(source, statement) or "").replace("\n", " ")
    match statement:
        case ast.Assign(targets=[ast.Name(id=target)], value=value) if target not in _CONSTANTS:
            return Line(text, target, _expression(value), comment)
        case ast.Expr(value=value):
            return Line(text, None, _expression(value), comment)
    raise _refusal(statement)


def _expression(node: ast.expr) -> Expression:
    match node:
        case ast.Name(id=name):
            return Constant(_CONSTANTS[name]) if name in _CONSTANTS else Variable(name)
        case ast.Constant(value=bool() | int() | float() | str() | None as value):
            return Constant(encode(value))
        case ast.UnaryOp(op=ast.USub(), operand=ast.Constant(value=int() | float() as number)):
            return Constant(encode(-number))
        case ast.UnaryOp(op=ast.USub(), operand=ast.Name(id="Inf")):
            return Constant(encode(float("-inf")))
        case ast.Call(func=ast.Name(id=function)) if all(each.arg for each in node.keywords):
            keywords = [""] * len(node.args) + [each.arg or "" for each in node.keywords]
            arguments = [*node.args, *(each.value for each in node.keywords)]
            if len(set(keywords) - {""}) == len(node.keywords):
                return Call(function, tuple(keywords), tuple(map(_expression, arguments)))
    raise _refusal(node)


def _refusal(node: ast.AST) -> ValueError:
    return ValueError(
        "`code` may hold names, strings, numbers, TRUE, FALSE, NULL, NA, calls and "
        f"`name = call(...)`, but holds `{ast.unparse(node)}`. Pass other values in `data`, "
        'and write prop(x, "name") for a property.'
    )
