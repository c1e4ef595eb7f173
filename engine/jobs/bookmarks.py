from engine.jobs.run_index import RunIndex as Bookmarks

__all__ = ["Bookmarks"]
