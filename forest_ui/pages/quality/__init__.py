"""The Quality page's controls and layout."""
