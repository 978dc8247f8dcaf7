"""Write a verb once, and get it both blocking and awaitable.

A verb is a generator. It yields each step that needs I/O, and is sent the result or thrown the
error. `Blocking` and `Awaiting` carry the steps out.
"""

import functools
from abc import ABC, abstractmethod
from collections.abc import Callable, Coroutine, Generator
from typing import Any, Concatenate, Generic, ParamSpec, Protocol, TypeVar, cast, overload

P = ParamSpec("P")
T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)
Step = TypeVar("Step")


class Blocking(ABC, Generic[Step]):
    """Makes a class's verbs plain methods."""

    @abstractmethod
    def _perform(self, step: Step) -> object: ...

    def _run(self, steps: Generator[Step, Any, T]) -> T:
        try:
            step = next(steps)
            while True:
                try:
                    result = self._perform(step)
                except Exception as error:
                    step = steps.throw(error)
                else:
                    step = steps.send(result)
        except StopIteration as finished:
            return cast(T, finished.value)
        finally:
            steps.close()


class Awaiting(ABC, Generic[Step]):
    """Makes a class's verbs coroutines."""

    @abstractmethod
    async def _perform(self, step: Step) -> object: ...

    async def _run(self, steps: Generator[Step, Any, T]) -> T:
        try:
            step = next(steps)
            while True:
                try:
                    result = await self._perform(step)
                except Exception as error:
                    step = steps.throw(error)
                else:
                    step = steps.send(result)
        except StopIteration as finished:
            return cast(T, finished.value)
        finally:
            steps.close()


class Verb(Protocol[P, T_co]):
    """Tells type checkers what a verb is on each kind of class."""

    @overload
    def __get__(self, instance: Blocking[Any], owner: type) -> Callable[P, T_co]: ...
    @overload
    def __get__(
        self, instance: Awaiting[Any], owner: type
    ) -> Callable[P, Coroutine[Any, Any, T_co]]: ...


def verb(steps: Callable[Concatenate[Any, P], Generator[Any, Any, T]]) -> Verb[P, T]:
    @functools.wraps(steps)
    def method(self: Blocking[Any] | Awaiting[Any], /, *args: P.args, **kwargs: P.kwargs) -> object:
        return self._run(steps(self, *args, **kwargs))

    return cast(Verb[P, T], method)
