"""A turn-based card battler. Every rule is in `pack/`."""
