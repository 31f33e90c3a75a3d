from tests.served_project import data, server

__all__ = ["data", "server"]
