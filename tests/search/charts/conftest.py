from tests.support.readers import reader  # noqa: F401
