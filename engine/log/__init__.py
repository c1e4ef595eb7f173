"""The repository's decision records: read, file, supersede and check them."""
