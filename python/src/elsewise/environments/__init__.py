"""What is known of public environments: the names and words of their parts, and how to make one for a saved model."""

from .making import fit, make
from .naming import names_of
from .vocabulary import Names

__all__ = ["Names", "fit", "make", "names_of"]
