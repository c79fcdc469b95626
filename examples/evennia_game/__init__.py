"""Combat for an Evennia game. The manual's page on engines says how to install it."""
