"""A reader of the files that R's ``saveRDS`` writes.

It is written by hand because the ``rdata`` package cannot parse rtemis's files, which are full of
closures, promises and byte code. Nothing in a file is evaluated. The format is that of
"Serialization Formats" in the R Internals manual.
"""
