"""The small experiments behind the Learn page."""
