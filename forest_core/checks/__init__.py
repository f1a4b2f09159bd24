"""What in a table could mislead, and what its forest should be tested on."""
