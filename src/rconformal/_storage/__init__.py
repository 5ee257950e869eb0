"""`save` and `load`: one file of JSON and arrays, from which no code can run."""
