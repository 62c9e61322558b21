"""Reading tables, the two data sets, a reader's own table, writing, and report.toml."""
