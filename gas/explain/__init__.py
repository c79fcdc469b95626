"""Why things are as they are: records as lines, and values traced to their causes."""

from gas.explain.records import describe, timeline

__all__ = ["describe", "timeline"]
