"""The parts that follow each kind of item in the stream, and which of them are data, as tables."""

from typing import NamedTuple

import numpy as np

from rconformal.r.rds.layout import Kind

# The tasks of a scan. Byte code has a form of its own for its constants, and for calls among them.
ITEM, BYTES, CLOSE, NO_TAG, VALUE, NEXT_PAIR, POOL, CONSTANT, CELL = range(9)
# How many times a part occurs.
ONCE, IF_ATTRIBUTES, IF_TAG, IF_NO_TAG, PER_UNIT = range(5)
# The shapes within byte code. Every other shape is a kind.
BODY, CONSTANTS, PLAIN_CELL, CELL_WITH_ATTRIBUTES, PLAIN_ITEM = range(256, 261)
_N_SHAPES = PLAIN_ITEM + 1


class _Part(NamedTuple):
    task: int = ITEM
    times: int = ONCE
    is_data: bool = False
    # The rest of a chain is no deeper than its start.
    is_deeper: bool = True


_CODE, _DATA, _REST = _Part(), _Part(is_data=True), _Part(is_deeper=False)
_ATTRIBUTES, _CODE_ATTRIBUTES = _Part(ITEM, IF_ATTRIBUTES, True), _Part(ITEM, IF_ATTRIBUTES)
_TAG, _CODE_TAG = _Part(ITEM, IF_TAG, True), _Part(ITEM, IF_TAG)
_CELL = (_CODE, _Part(CELL), _Part(CELL, is_deeper=False))

_WIDTHS: dict[int, int] = {Kind.LOGICAL: 4, Kind.INTEGER: 4, Kind.DOUBLE: 8, Kind.COMPLEX: 16}
_WIDTHS |= dict.fromkeys((Kind.STRING, Kind.RAW, Kind.SPECIAL, Kind.BUILTIN), 1)
_LISTS = (Kind.CHARACTER, Kind.LIST, Kind.EXPRESSION)
_NAMED = (Kind.PERSISTENT, Kind.PACKAGE, Kind.NAMESPACE)
_OPAQUE = (Kind.BYTE_CODE, Kind.POINTER, Kind.WEAK_REFERENCE, *_NAMED)
_BARE = (
    *(Kind.NULL, Kind.UNBOUND, Kind.MISSING_ARGUMENT, Kind.BASE_NAMESPACE),
    *(Kind.BASE_ENVIRONMENT, Kind.EMPTY_ENVIRONMENT, Kind.GLOBAL_ENVIRONMENT),
)

_PARTS: dict[int, tuple[_Part, ...]] = {
    **dict.fromkeys(_WIDTHS, (_Part(BYTES, PER_UNIT, True, is_deeper=False), _ATTRIBUTES)),
    **dict.fromkeys(_LISTS, (_Part(ITEM, PER_UNIT, True), _ATTRIBUTES)),
    **dict.fromkeys(_NAMED, (_Part(ITEM, PER_UNIT),)),
    Kind.OBJECT: (_ATTRIBUTES,),
    Kind.PAIRS: (
        *(_CODE_ATTRIBUTES, _TAG, _Part(NO_TAG, IF_NO_TAG, True), _Part(VALUE, ONCE, True)),
        _Part(NEXT_PAIR, ONCE, True, is_deeper=False),
    ),
    # Of these, the data are a closure's environment, a promise's value and a call's attributes.
    Kind.CLOSURE: (_CODE_ATTRIBUTES, _TAG, _CODE, _REST),
    Kind.PROMISE: (_CODE_ATTRIBUTES, _CODE_TAG, _DATA, _REST),
    Kind.CALL: (_ATTRIBUTES, _CODE_TAG, _CODE, _REST),
    Kind.DOTS: (_CODE_ATTRIBUTES, _CODE_TAG, _CODE, _REST),
    # The parent, the variables as pairs and as a hash table, and the attributes.
    Kind.ENVIRONMENT: (_CODE, _DATA, _DATA, _CODE),
    # The form's name, its state, and the attributes.
    Kind.ALTREP: (_DATA, _DATA, _DATA),
    Kind.POINTER: (_CODE, _CODE, _CODE_ATTRIBUTES),
    Kind.WEAK_REFERENCE: (_CODE_ATTRIBUTES,),
    Kind.BYTE_CODE: (_CODE, _Part(POOL), _CODE_ATTRIBUTES),
    BODY: (_CODE, _Part(POOL)),
    CONSTANTS: (_Part(CONSTANT, PER_UNIT),),
    PLAIN_CELL: _CELL,
    CELL_WITH_ATTRIBUTES: (_CODE, *_CELL),
    PLAIN_ITEM: (_REST,),
}
MOST_PARTS = max(map(len, _PARTS.values()))

# For each shape, its parts from last to first, which is how a stack takes them.
N_PARTS = np.array([len(_PARTS.get(shape, ())) for shape in range(_N_SHAPES)])
PARTS = np.zeros((_N_SHAPES, MOST_PARTS, len(_Part._fields)), np.int64)
for _shape, _parts in _PARTS.items():
    PARTS[_shape, : len(_parts)] = _parts[::-1]

_KINDS = np.arange(256)
# The units, of bytes or of items, that each element of a vector takes; 0 for what has no length.
UNITS = np.array([_WIDTHS.get(kind, kind in (*_LISTS, *_NAMED)) for kind in range(256)], np.int64)
HOLDS_BYTES = np.isin(_KINDS, list(_WIDTHS))
IS_BARE = np.isin(_KINDS, _BARE)
IS_OPAQUE = np.isin(_KINDS, _OPAQUE)
IS_REFERABLE = np.isin(_KINDS, (Kind.ENVIRONMENT, Kind.POINTER, Kind.WEAK_REFERENCE, *_NAMED))
# A number that we do not need follows the flags of these.
HAS_PADDING = np.isin(_KINDS, (Kind.ENVIRONMENT, Kind.BYTE_CODE, *_NAMED))
