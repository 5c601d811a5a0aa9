"""The parameter ids of Cubism 3 and later."""

from .._constants import Parameter
from .._constants import StandardParamsV3 as StandardParams

__all__ = ["Parameter", "StandardParams"]
