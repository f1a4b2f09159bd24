from tests.explain.trees.conftest import forest

__all__ = ["forest"]
