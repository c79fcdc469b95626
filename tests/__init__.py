"""A regular package, so that it wins over the stray `tests` package that Evennia installs."""
