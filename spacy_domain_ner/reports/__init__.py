"""Results as tables, a workbook and a page."""

from .writers import write_results

__all__ = ["write_results"]
