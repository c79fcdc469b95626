"""The formula language: a checked subset of Python expressions, translated to Python source.

No text from content reaches the generated source except as a checked name or through `repr`.
"""
