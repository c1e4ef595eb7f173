"""A result as people and tools read it: terminal, Markdown, HTML, DOCX, SARIF and CSV."""
