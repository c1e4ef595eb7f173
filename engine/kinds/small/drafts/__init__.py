"""PRDs, documents, revisions and reviews on a small model: code selects, and the model writes a little."""
