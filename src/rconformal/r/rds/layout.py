"""The format's type codes, this reader's limits, and the records in which a scan lists objects."""

from enum import IntEnum

MOST_BYTES = 4 * 10**9
# A file that holds no S7 object is read only to say what it does hold.
MOST_PLAIN_BYTES = 10**8
# How much is unpacked between two looks for a decompression bomb.
STRETCH_BYTES = 2**27
MOST_VECTOR_BYTES = 2**30
MOST_OBJECTS = 2**26
MOST_REFERENCES = 2**22
MOST_DEPTH = 2000
# What may be decoded: this many times the data in the file, and that many bytes besides.
MOST_READINGS, MOST_EXPANDED_BYTES = 4, 2**28
# R's own limit.
LONGEST_SYMBOL = 10_000


class RdsError(ValueError):
    """The file is foreign, damaged or past a limit. The message continues "The file ..."."""


class Kind(IntEnum):
    """The low byte of an item's flags. `CODE` is ours, for whatever the scan passes over."""

    CODE = 0
    SYMBOL = 1
    PAIRS = 2
    CLOSURE = 3
    ENVIRONMENT = 4
    PROMISE = 5
    CALL = 6
    SPECIAL = 7
    BUILTIN = 8
    STRING = 9
    LOGICAL = 10
    INTEGER = 13
    DOUBLE = 14
    COMPLEX = 15
    CHARACTER = 16
    DOTS = 17
    LIST = 19
    EXPRESSION = 20
    BYTE_CODE = 21
    POINTER = 22
    WEAK_REFERENCE = 23
    RAW = 24
    OBJECT = 25
    ALTREP = 238
    PAIRS_WITH_ATTRIBUTES = 239
    CALL_WITH_ATTRIBUTES = 240
    BASE_ENVIRONMENT = 241
    EMPTY_ENVIRONMENT = 242
    SHARED_USE = 243
    SHARED_DEFINITION = 244
    PERSISTENT = 247
    PACKAGE = 248
    NAMESPACE = 249
    BASE_NAMESPACE = 250
    MISSING_ARGUMENT = 251
    UNBOUND = 252
    GLOBAL_ENVIRONMENT = 253
    NULL = 254
    REFERENCE = 255


HAS_ATTRIBUTES = 1 << 9
HAS_TAG = 1 << 10
IS_LATIN1 = 1 << 14
IS_UTF8 = 1 << 15
IS_MISSING = 1 << 31

# A record is four unsigned 32-bit numbers. It follows the records of the object's parts, of which
# the attributes come last, and SPAN counts them all, with itself. OFFSET points into the kept
# bytes; a reference has its number there instead.
FLAGS, LENGTH, OFFSET, SPAN = range(4)
