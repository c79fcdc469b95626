"""Telling the game what happened: records, listeners, traces and cues."""
