"""Reading a paper's header and references off its PDF."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ontodoc.extraction.extract import extract_pdf

__all__ = ["extract_pdf"]


def __getattr__(name: str) -> Any:
    """Loaded on first use, so that the parts that need no model do not wait for NumPy."""
    if name != "extract_pdf":
        raise AttributeError(f"module '{__name__}' has no attribute '{name}'")
    from ontodoc.extraction.extract import extract_pdf

    return extract_pdf
