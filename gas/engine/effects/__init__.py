"""Effects: applying them, and their life while they last."""
