"""The parameter ids of Cubism 2."""

from .._constants import Parameter
from .._constants import StandardParamsV2 as StandardParams

__all__ = ["Parameter", "StandardParams"]
