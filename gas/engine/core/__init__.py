"""What every concept is built on: operations, undo, and things that run."""
