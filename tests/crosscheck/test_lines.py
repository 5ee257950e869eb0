import pytest

from rconformal.crosscheck.lines import Call, Constant, Variable, parse


@pytest.mark.parametrize(
    ("text", "kind", "value"),
    [
        ("7", "integer", 7),
        ("-7", "integer", -7),
        ("7.0", "double", 7),
        ("1e+05", "double", 100000),
        ("-Inf", "double", "-Inf"),
        ("TRUE", "logical", True),
        ("NA", "logical", None),
        ('"a # lambda"', "character", "a # lambda"),
    ],
)
def test_a_constant_has_one_type_in_both_languages(text, kind, value):
    assert parse(text)[0].expression == Constant({"type": kind, "values": [value]})


def test_indented_code_may_span_rows_and_carry_comments():
    first, second = parse("""
        # alone
        m = f(x,
              lambda=y, lambda_min=y)  # trailing
        m
    """)
    x, y = Variable("x"), Variable("y")
    assert first.expression == Call("f", ("", "lambda_", "lambda_min"), (x, y, y))
    assert (first.target, first.comment, second.comment) == ("m", "trailing", "")


@pytest.mark.parametrize(
    "code",
    [
        *("import os", "x.y", "x[1]", "[1, 2]", "1 + 1", "f(*x)", "f(**x)", "f(x)(y)", "b'x'"),
        *("a = b = 1", "TRUE = 1", "x <- f(1)", "x$y", "f(", "f(" * 300 + ")" * 300, "f(a=1, a=2)"),
    ],
)
def test_what_the_languages_do_not_share_is_refused(code):
    with pytest.raises(ValueError, match="`code` m"):
        parse(code)
