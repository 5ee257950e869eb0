"""Write R's serialization format, after the R Internals manual."""

import struct

NULL = struct.pack(">i", 254)
ATTRIBUTES, TAG = 1 << 9, 1 << 10
UTF8, LATIN1 = 1 << 15, 1 << 14


def words(*numbers):
    return struct.pack(f">{len(numbers)}i", *numbers)


def header(encoding=b"UTF-8"):
    return b"X\n" + words(3, 0x40503, 0x30500, len(encoding)) + encoding


def string(text, mark=UTF8):
    return words(9 | mark, len(text)) + text


def symbol(name):
    return words(1) + string(name.encode())


def pairs(**values):
    return b"".join(words(2 | TAG) + symbol(k) + v for k, v in values.items()) + NULL


def s7(**properties):
    return words(25 | ATTRIBUTES) + pairs(**properties)


def compact(form, state):
    return words(238, 2) + symbol(form) + NULL + state + NULL


def doubles(*values):
    return words(14, len(values)) + struct.pack(f">{len(values)}d", *values)


def texts(*values):
    return words(16, len(values)) + b"".join(string(value.encode()) for value in values)


def vector(*items):
    return words(19, len(items)) + b"".join(items)


def environment(**variables):
    return words(4, 0, 242) + pairs(**variables) + NULL + NULL
