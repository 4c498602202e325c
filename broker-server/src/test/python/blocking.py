"""Lets one test drive the synchronous and the asynchronous SDK alike."""

import inspect
from collections.abc import AsyncIterator


class Blocking:
    """An object of the asynchronous SDK whose calls run to their end on the given loop."""

    def __init__(self, target, loop):
        self._target = target
        self._loop = loop

    def __getattr__(self, name):
        value = getattr(self._target, name)
        if not inspect.ismethod(value):
            return self._wrap(value)
        return lambda *args, **kwargs: self._wrap(self._loop.run_until_complete(_call(value, args, kwargs)))

    def __enter__(self):
        self._loop.run_until_complete(self._target.__aenter__())
        return self

    def __exit__(self, *failure):
        self._loop.run_until_complete(self._target.__aexit__(*failure))

    def __iter__(self):
        iterator = aiter(self._target)
        while True:
            try:
                yield self._loop.run_until_complete(anext(iterator))
            except StopAsyncIteration:
                return

    def _wrap(self, value):
        is_asynchronous = ".aio." in type(value).__module__ or isinstance(value, AsyncIterator)
        return Blocking(value, self._loop) if is_asynchronous else value


async def _call(method, args, kwargs):
    result = method(*args, **kwargs)
    return await result if inspect.isawaitable(result) else result
