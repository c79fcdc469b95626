"""Where release 0.1.0 kept the classes that its pickles name."""
