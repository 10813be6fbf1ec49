"""Minari datasets, in and out."""

from .exporting import export_dataset
from .importing import import_dataset

__all__ = ["export_dataset", "import_dataset"]
