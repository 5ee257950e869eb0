"""Check one language against the other, or one object against another."""

from rconformal.crosscheck.entry import compare, crosscheck
from rconformal.crosscheck.report import Report

__all__ = ["Report", "compare", "crosscheck"]
