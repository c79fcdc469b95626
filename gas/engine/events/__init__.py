"""Events: raising one, and running the triggers that answer it."""
