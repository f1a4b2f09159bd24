from tests.explain.votes.conftest import forest

__all__ = ["forest"]
