"""Tells a program that imports it why that fails."""

from ._internals import REASON

raise ImportError(f"{__name__} is not supported: {REASON}")
