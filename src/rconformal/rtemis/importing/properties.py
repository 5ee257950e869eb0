"""The classes and plain properties of rtemis's objects. R leaves out a property that is NULL."""

from collections.abc import Iterable
from typing import Any

from rconformal._errors import RtemisUnsupportedError
from rconformal.r.rds.layout import Kind
from rconformal.r.rds.nodes import Node

_PREFIX = "rtemis::"
# What S7 and rtemis keep about an object, beside its properties.
_BOOKKEEPING = ("class", "S7_class", "rtemis_origins")


def classes_of(node: Node) -> list[str]:
    """Return the object's rtemis classes, nearest first."""
    return [name.removeprefix(_PREFIX) for name in node.classes if name.startswith(_PREFIX)]


def class_name(node: Node, family: str | None = None) -> str:
    """Return the object's own class, which must descend from ``family`` if that is given."""
    classes = classes_of(node)
    if node.kind != Kind.OBJECT or not classes:
        raise node.unexpected("an rtemis object")
    if family is not None and family not in classes:
        raise not_ported(f"rtemis's class {classes[0]}")
    return classes[0]


def not_ported(what: str, way_out: str = "") -> RtemisUnsupportedError:
    """Make the error that refuses a learner, a step or an option by its name."""
    return RtemisUnsupportedError(f"It needs {what}, which is not ported. {way_out}".strip())


def property_names(node: Node, known: Iterable[str]) -> list[str]:
    """Return the names of the properties that are set, and refuse any that is not ``known``."""
    names = [name for name in node.names if name not in _BOOKKEEPING and node[name]]
    if unknown := sorted(set(names).difference(known)):
        raise not_ported(f"the setting `{unknown[0]}` of {class_name(node)}")
    return names


def setting(node: Node) -> Any:
    """Return None, one value, or a tuple or dict of those."""
    if node.kind != Kind.LIST:
        return _vector(node)
    if node.names:
        return {name: _vector(each) for name, each in node.items().items()}
    return tuple(map(_vector, node.elements()))


def _vector(node: Node) -> Any:
    values = node.values()
    return None if not node else values[0] if len(values) == 1 else tuple(values)
