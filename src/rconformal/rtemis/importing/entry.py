"""`read_rds`: open what R saved."""

import os
from typing import Any

from rconformal._errors import (
    RtemisError,
    RtemisFileNotFound,
    RtemisIoError,
    RtemisTypeError,
    RtemisUnsupportedError,
    RtemisValueError,
)
from rconformal.r.rds.layout import RdsError


class UnreadableFileError(RtemisIoError, RtemisValueError):
    """A file is foreign, damaged or past a limit."""


def read_rds(path: str | os.PathLike[str]) -> Any:
    """Open an rtemis model, config, resampler or region that R saved. R is not needed.

    The file comes from ``saveRDS`` (gzip, bzip2, xz or uncompressed) or ``train(outdir=)``. Nothing
    in it is evaluated, and the random stream does not move.

    Parameters
    ----------
    path
        The ``.rds`` file.

    Returns
    -------
    object
        What the same calls make here. A model gives R's numbers in `predict` and `conformal`. Only
        the file knows its class, so tell a type checker with an annotation, such as ``model:
        Regression``.

    Raises
    ------
    RtemisUnsupportedError
        For a learner, step or class that is not ported, which the message names.
    RtemisIoError
        For a file that is absent, foreign or damaged, unpacks to more than 4 GB or like a
        decompression bomb, holds a vector of more than 1 GiB, or nests more than 2,000 levels deep.

    Notes
    -----
    Of a GLMNET without a preprocessor, R saves neither a factor's first level nor an ordered
    factor's levels. Give such a predictor as a Categorical with all its training levels in their
    training order.

    Examples
    --------
    >>> model = read_rds("train_Ranger.rds")  # doctest: +SKIP
    >>> conformal(model, new, calibration)  # doctest: +SKIP
    """
    from rconformal.r.rds.reading import top_object
    from rconformal.rtemis.importing.objects import read_object

    if not isinstance(path, str | os.PathLike):
        raise RtemisTypeError(f"`path` must be a file's path; got {type(path).__name__}.")
    subject = f"The file {os.fspath(path)!r}"
    try:
        with open(os.path.expanduser(path), "rb") as file, top_object(file) as node:
            return read_object(node)
    except FileNotFoundError:
        raise RtemisFileNotFound(f"{subject} does not exist.") from None
    except IsADirectoryError:
        raise UnreadableFileError(f"{subject} is a folder. Name the .rds file in it.") from None
    except OSError as error:
        raise UnreadableFileError(f"{subject} cannot be read: {error}.") from error
    except MemoryError:
        raise UnreadableFileError(f"{subject} holds more than fits in memory.") from None
    except RdsError as error:
        raise UnreadableFileError(f"{subject} {error}.") from None
    except RtemisUnsupportedError as error:
        raise RtemisUnsupportedError(f"{subject} cannot be imported. {error}") from None
    except (RtemisError, ValueError) as error:
        # Our classes check what they are built from.
        raise UnreadableFileError(f"{subject} is damaged. {error}") from error
