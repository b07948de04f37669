"""Everything that a student's functions can reach, and a way to put it all back."""

import random
import sys
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from copy import copy
from dataclasses import dataclass
from functools import partial
from numbers import Real
from types import FunctionType, MethodType, ModuleType, SimpleNamespace
from typing import Any

import numpy as np

from bpcore.checking.their_code import functions_reached, is_theirs, names_in, owner
from bpcore.core import Array
from bpcore.network import Network


@dataclass(eq=False)
class Place:
    """A way to a value. It is walked anew each time, since a step may replace whole arrays."""

    name: str
    holder: Any  # an object, or the Place that holds one
    key: Any
    is_attribute: bool = False

    def get(self) -> Any:
        holder = self.holder.get() if isinstance(self.holder, Place) else self.holder
        return getattr(holder, self.key) if self.is_attribute else holder[self.key]

    def set(self, value: Any) -> None:
        holder = self.holder.get() if isinstance(self.holder, Place) else self.holder
        if self.is_attribute:
            setattr(holder, self.key, value)
        elif isinstance(holder, tuple):
            items = [*holder[: self.key], value, *holder[self.key + 1 :]]
            self.holder.set(getattr(holder, "_make", tuple)(items))
        else:
            holder[self.key] = value

    def read(self) -> Array:
        return np.array(self.get(), dtype=float).ravel()

    def write(self, numbers: Array) -> None:
        """In place where possible, so that all names for the same array see it."""
        value = self.get()
        if isinstance(value, np.ndarray) and value.dtype == float:
            value[...] = numbers.reshape(value.shape)
        elif isinstance(value, list):
            value[:] = numbers.tolist()
        else:
            self.set(shaped_like(value, iter(numbers.tolist())))


def is_number(value: Any) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)


def shaped_like(example: Any, numbers: Iterator[float]) -> Any:
    """Other numbers in the same nesting of lists, tuples and arrays."""
    if isinstance(example, list | tuple):
        items = [shaped_like(item, numbers) for item in example]
        return items if isinstance(example, list) else tuple(items)
    if np.ndim(example) == 0:
        return next(numbers)
    array = np.fromiter(numbers, float, np.size(example)).reshape(np.shape(example))
    return array.view(type(example)) if isinstance(example, np.ndarray) else array


def holds_numbers(value: Any) -> bool:
    if isinstance(value, np.ndarray):
        return value.dtype.kind in "fi" and value.size > 0 and value.flags.writeable
    if isinstance(value, list | tuple):
        return bool(value) and all(map(is_number, value))
    return is_number(value)


class Memory:
    def __init__(self, *callables: Callable[..., Any]) -> None:
        self.places: list[Place] = []  # each holds a number, a flat list of them, or an array
        self.undo: list[Callable[[], Any]] = [
            partial(random.setstate, random.getstate()),
            partial(np.random.set_state, np.random.get_state()),  # noqa: NPY002 (theirs may use it)
        ]
        self.functions: list[FunctionType] = []
        self.variables: set[tuple[int, str]] = set()
        visited: set[int] = set()
        waiting = deque(place for thing in callables for place in self.roots(thing))
        while waiting:  # breadth first, so that each value gets its shortest name
            place = waiting.popleft()
            value = place.get()
            if not is_number(value):
                if id(value) in visited:
                    continue
                visited.add(id(value))
            self.remember(value)
            if holds_numbers(value):
                self.places.append(place)
            else:
                waiting.extend(self.inside(place, value))

    def restore(self) -> None:
        for undo in self.undo:
            undo()

    def kept(self, place: Place) -> Iterator[Place]:
        """A variable that its holder's copy does not cover. It may not exist yet."""
        identity = id(place.holder), place.key
        if identity in self.variables:
            return
        self.variables.add(identity)
        try:
            self.undo.append(partial(place.set, place.get()))
            yield place
        except KeyError:
            self.undo.append(partial(place.holder.pop, place.key, None))
        except (AttributeError, ValueError):  # an empty slot or cell
            pass

    def roots(self, thing: Any) -> Iterator[Place]:
        if isinstance(thing, partial):
            yield from self.roots(thing.func)
            yield Place("args", [(*thing.args, thing.keywords)], 0)
        elif isinstance(thing, MethodType):
            yield Place("self", [thing.__self__], 0)
        elif is_theirs(type(thing)):  # an object that can be called
            yield Place("self", [thing], 0)
        for function in functions_reached(thing):
            if function in self.functions:
                continue
            self.functions.append(function)
            code = function.__code__
            for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
                yield from self.kept(Place(name, cell, "cell_contents", is_attribute=True))
            for name in names_in(code):
                yield from self.kept(Place(name, function.__globals__, name))
            name = f"{function.__name__}.__defaults__"
            yield from self.kept(Place(name, function, "__defaults__", is_attribute=True))

    def remember(self, value: Any) -> None:
        if isinstance(value, np.ndarray) and value.flags.writeable:
            self.undo.append(partial(np.copyto, value, value.copy()))
        elif isinstance(value, list | deque | dict | set):
            self.undo.append(partial(refill, value, copy(value)))
        elif isinstance(value, np.random.Generator):
            generator = value.bit_generator
            self.undo.append(partial(setattr, generator, "state", generator.state))
        elif isinstance(value, np.random.RandomState):
            self.undo.append(partial(value.set_state, value.get_state()))
        elif isinstance(value, random.Random):
            self.undo.append(partial(value.setstate, value.getstate()))

    def inside(self, place: Place, value: Any) -> Iterator[Place]:
        is_array_of_arrays = isinstance(value, np.ndarray) and value.dtype == object and value.ndim
        if isinstance(value, dict):
            yield from (Place(f"{place.name}[{key!r}]", place, key) for key in value)
        elif isinstance(value, list | tuple) or is_array_of_arrays:
            yield from (Place(f"{place.name}[{i}]", place, i) for i in range(len(value)))
        elif isinstance(value, type):
            yield from self.roots(value)
            names = list(vars(value)) if is_theirs(value) else []
            for name in names:
                if not name.startswith("_") and not hasattr(vars(value)[name], "__get__"):
                    yield from self.kept(Place(f"{value.__name__}.{name}", value, name, True))
        elif isinstance(value, MethodType | partial) or is_theirs(value):
            yield from self.roots(value)
        elif is_their_object(value):
            yield Place(type(value).__name__, [type(value)], 0)
            self.remember(getattr(value, "__dict__", None))
            for name in getattr(value, "__slots__", ()):
                with suppress(AttributeError):
                    self.undo.append(partial(setattr, value, name, getattr(value, name)))
            for name in [*getattr(value, "__dict__", ()), *getattr(value, "__slots__", ())]:
                if hasattr(value, name) and not name.startswith("__"):
                    yield Place(f"{place.name}.{name}", place, name, is_attribute=True)


def is_their_object(value: Any) -> bool:
    """The insides of a library's objects are none of our business."""
    module = value if isinstance(value, ModuleType) else sys.modules.get(type(value).__module__)
    if isinstance(value, SimpleNamespace | Network) or module is None:
        return True
    is_notebook = module.__name__ == "__main__" and module is not value
    return (
        is_notebook
        or owner(getattr(module, "__file__", None) or "<frozen>") == "student"
        or is_theirs(type(value))
    )


def refill(container: Any, contents: Any) -> None:
    container.clear()
    if isinstance(container, dict | set):
        container.update(contents)
    else:
        container.extend(contents)
