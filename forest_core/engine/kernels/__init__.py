"""Compiled inner loops. They hold no GIL and allocate nothing, so plain threads can run them."""
