"""Tooltips: the `display.text` of an ability or effect, filled in with its numbers."""
