from tests.runs.conftest import model

__all__ = ["model"]
