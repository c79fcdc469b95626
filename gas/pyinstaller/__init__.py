"""Tells PyInstaller, through an entry point, what a frozen game needs of the library."""

from pathlib import Path


def hook_folders() -> list[str]:
    return [str(Path(__file__).parent)]
