"""R's values as plain JSON data, the form in which they cross, are stored and are compared."""

from typing import Any, Literal, TypedDict

# `type` is that of an R vector (double, integer, logical, character), or factor, data.frame, list,
# object, opaque or NULL. In `values`, None is NA, and "NaN", "Inf" and "-Inf" stand for the doubles
# that JSON lacks. A matrix has `dim` and is stored column by column. With `positions`, the values
# are rows counted from 1. An opaque value has a class and nothing that could be compared. Dates
# and mixtures of types, which cannot cross, are of type "other" and hold each item's `repr`.
Typed = TypedDict(
    "Typed",
    {
        "type": str,
        "values": list[Any],
        "names": list[str],
        "dim": list[int],
        "rownames": list[str],
        "colnames": list[str],
        "positions": bool,
        "levels": list[str],
        "ordered": bool,
        "nrow": int,
        "columns": dict[str, "Typed"],
        "row.names": list[str],
        "class": str,
        "props": dict[str, "Typed"],
    },
    total=False,
)

LabelKey = Literal["names", "rownames", "colnames", "row.names", "levels"]

Failure = TypedDict("Failure", {"class": list[str], "message": str}, total=False)


class Answer(TypedDict, total=False):
    """What one line gave. An assignment that succeeded has no value, printout or error."""

    call: str
    value: Typed
    printed: list[str]
    error: Failure
    warnings: list[str]


VECTOR_TYPES = ("double", "integer", "logical", "character")
