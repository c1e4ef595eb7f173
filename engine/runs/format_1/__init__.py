"""Reads run folders of format 1 as if they were of today's. The files themselves are left as they are."""
