"""rtemis's condition classes, as exceptions.

R's classes are no tree: a value error belongs to the input family or to the data family, and an
unsupported error to the input family or to none. The last classes here are those combinations.
Code raises them; users catch the classes that they combine.
"""

import re
from collections.abc import Sequence

_MOST_LISTED = 8


def listed(items: Sequence[object]) -> str:
    """Quote the first few items for a message, so that stray spaces show.

    >>> listed(["a", "b "])
    "'a', 'b '"
    """
    more = len(items) - _MOST_LISTED
    return ", ".join(map(repr, items[:_MOST_LISTED])) + (f" and {more} more" if more > 0 else "")


class RtemisError(Exception):
    """The base of every error that mirrors an rtemis condition (``rtemis_error``).

    Examples
    --------
    >>> RtemisDimError("3 values for 4 cases").r_class
    ('rtemis_dim_error', 'rtemis_data_error', 'rtemis_error', 'error', 'condition')
    """

    @property
    def r_class(self) -> tuple[str, ...]:
        """What R's ``class()`` gives for the same condition."""
        names = (kind.__name__ for kind in type(self).__mro__)
        own = (re.sub("(?<=.)([A-Z])", r"_\1", name).lower() for name in names)
        return (*(name for name in own if name.startswith("rtemis_")), "error", "condition")


class RtemisInputError(RtemisError):
    """An argument is wrong (``rtemis_input_error``)."""


class RtemisDataError(RtemisError, ValueError):
    """The data cannot be used (``rtemis_data_error``)."""


class RtemisIoError(RtemisError):
    """A file cannot be read or written (``rtemis_io_error``)."""


class RtemisUnsupportedError(RtemisError, ValueError):
    """The model or this port does not offer what was asked (``rtemis_unsupported_error``)."""


class RtemisRuntimeError(RtemisError, RuntimeError):
    """A computation failed (``rtemis_runtime_error``)."""


class RtemisValueError(RtemisError, ValueError):
    """An argument or the data hold a value that is not allowed (``rtemis_value_error``)."""


class RtemisTypeError(RtemisInputError, TypeError):
    """An argument is of the wrong type (``rtemis_type_error``)."""


class RtemisLengthError(RtemisInputError, ValueError):
    """An argument is of the wrong length (``rtemis_length_error``)."""


class RtemisRangeError(RtemisInputError, ValueError):
    """An argument is out of range (``rtemis_range_error``)."""


class RtemisNullInput(RtemisInputError, ValueError):
    """Something that is needed was not given (``rtemis_null_input``)."""


class RtemisNaInput(RtemisInputError, ValueError):
    """An argument holds a missing value (``rtemis_na_input``)."""


class RtemisDimError(RtemisDataError):
    """The data have the wrong rows or columns (``rtemis_dim_error``)."""


class RtemisLevelMismatch(RtemisDataError):
    """A factor has levels that training did not see (``rtemis_level_mismatch``)."""


class RtemisMissingData(RtemisDataError):
    """The data have missing values where none can be used (``rtemis_missing_data``)."""


class RtemisOutcomeError(RtemisDataError):
    """The outcome is of the wrong kind (``rtemis_outcome_error``)."""


class RtemisFileNotFound(RtemisIoError, FileNotFoundError):
    """A file does not exist (``rtemis_file_not_found``)."""


class RtemisFileExists(RtemisIoError, FileExistsError):
    """A file exists already (``rtemis_file_exists``)."""


class InputValueError(RtemisValueError, RtemisInputError):
    """An argument has a value that is not allowed."""


class DataValueError(RtemisValueError, RtemisDataError):
    """The data hold a value that is not allowed."""


class UnsupportedInputError(RtemisUnsupportedError, RtemisInputError):
    """The arguments are valid one by one, but do not go together."""


class InputDataError(RtemisDataError, RtemisInputError):
    """The data given to `train` have a column of a type that it does not take."""
