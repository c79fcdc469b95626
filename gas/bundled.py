"""The packs that ship with the library."""

from pathlib import Path

__all__ = ["bundled_pack"]


def bundled_pack(name: str) -> Path:
    """The folder of `arena` or `recipes`: inside a wheel, or beside the package in a checkout."""
    package = Path(__file__).parent
    installed = package / "packs"
    return (installed if installed.is_dir() else package.parent / "content") / name
