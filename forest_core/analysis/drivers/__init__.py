"""How columns move the answers, and which rows are alike or odd."""
