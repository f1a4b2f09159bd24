"""The Summary's sentences and figures, which the page and the report share."""
