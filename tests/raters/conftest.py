from tests.queue.conftest import acting, ann, bob, boss  # noqa: F401
