"""Objects that R saved, as this package's own: `read_rds`."""
