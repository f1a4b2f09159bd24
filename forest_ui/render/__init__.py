"""Blocks on the screen and in HTML."""
