"""What runs while the package is imported, or round its calls."""

import functools
import inspect
import sys


def first():
    package = sys.modules["depot"]
    package.started = [("first", package.opening_hour())]
    package.calls = []


def second():
    sys.modules["depot"].started.append(("second", None))


def finish(exception, call):
    if call.path == "fail" and call.arguments["status"] == 404:
        return LookupError(f"no such thing: {exception}")
    exception.seen = call.path, dict(call.arguments), call.refused
    return exception


def recorded_overloads(function):
    """Overloads have no one signature."""

    @functools.wraps(function)
    def record(*args, **kwargs):
        result = function(*args, **kwargs)
        sys.modules["depot"].calls.append((function.__qualname__, (args, kwargs), result))
        return result

    return record


def recorded(function):
    signature = inspect.signature(function)

    @functools.wraps(function)
    def record(*args, **kwargs):
        given = dict(signature.bind(*args, **kwargs).arguments)
        result = function(*args, **kwargs)
        sys.modules["depot"].calls.append((function.__qualname__, given, result))
        return result

    return record


class Sized:
    __slots__ = ()

    def __len__(self):
        return self.size

    @classmethod
    def smallest(cls):
        return cls(1)
