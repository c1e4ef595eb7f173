"""Writing an article or another templated document."""
