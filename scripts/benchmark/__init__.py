"""The benchmark: python -m scripts.benchmark --help.

A case is a line of code, kept as text so that R can run the same line and the report can show it.
`targets` and `calls` hold the cases, and `definitions` the names that they use.
"""
