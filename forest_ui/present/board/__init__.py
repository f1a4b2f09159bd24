"""The Forest page's four panels and the story that Play tells, as data for the browser to draw."""
