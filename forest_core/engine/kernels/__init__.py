"""Compiled inner loops. They hold no GIL, so plain threads can run them."""
