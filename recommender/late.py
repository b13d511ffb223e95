"""The one seam for scikit-learn: it takes a second to import, and scoring without a text needs none of it."""

from types import ModuleType


def sklearn() -> ModuleType:
    """The package, which itself imports each of its modules at first use."""
    import sklearn

    return sklearn
