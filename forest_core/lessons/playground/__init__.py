"""Points on a plane that the user draws, and what a tree and a forest make of them."""
