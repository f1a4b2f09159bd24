"""Questions put to a grown forest. What several topics build on lies beside their packages."""
