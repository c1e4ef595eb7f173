"""What `moot runs`, `moot diff` and `moot trace` print."""
