"""The working memory through which managers talk."""

from typing import Any


class Memory:
    """Elements, usually dataclasses, found by their class or a base class, oldest first."""

    def __init__(self) -> None:
        # Tuples, so that a loop over all() may add and remove elements.
        self._elements: dict[type, tuple[Any, ...]] = {}

    def add(self, element: object) -> None:
        for kind in type(element).__mro__:
            self._elements[kind] = (*self.all(kind), element)

    def remove(self, element: object) -> None:
        """Remove this very element, if it is present; equal ones stay."""
        for kind in type(element).__mro__:
            present = self._elements.get(kind, ())
            self._elements[kind] = tuple(old for old in present if old is not element)

    def replace(self, element: object) -> None:
        """Make this the only element of its class."""
        for old in self._elements.get(type(element), ()):
            self.remove(old)
        self.add(element)

    def all[Element](self, kind: type[Element]) -> tuple[Element, ...]:
        return self._elements.get(kind, ())

    def first[Element](self, kind: type[Element]) -> Element | None:
        elements = self._elements.get(kind)
        return elements[0] if elements else None

    def has(self, kind: type) -> bool:
        return bool(self._elements.get(kind))
