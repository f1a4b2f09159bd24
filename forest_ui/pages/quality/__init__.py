"""The Quality page's sections."""
