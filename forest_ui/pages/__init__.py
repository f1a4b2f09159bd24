"""One package a page. None imports another."""
