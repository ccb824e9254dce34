"""What results are made of: read-only views of the library's JSON."""

from __future__ import annotations

import json
import keyword
from collections.abc import Callable, Mapping
from datetime import datetime
from typing import TYPE_CHECKING, Any, ClassVar, NoReturn, TypeVar

from ._language import chosen, say

if TYPE_CHECKING:
    from typing_extensions import Self, dataclass_transform
else:

    def dataclass_transform(**_):
        return lambda decorated: decorated


Item = TypeVar("Item")
Json = dict[str, Any]


def _refuse_change(self: object, *_: object, **__: object) -> NoReturn:
    raise TypeError(say(None, "errkb's results are read-only", "errkb 的结果是只读的"))


class FrozenList(list[Item]):
    """Compares, prints and serialises as a list."""

    __slots__ = ()

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(tuple(self))

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (list(self),)

    if not TYPE_CHECKING:
        append = clear = extend = insert = pop = remove = reverse = sort = _refuse_change
        __setitem__ = __delitem__ = __iadd__ = __imul__ = _refuse_change


class FrozenDict(dict[str, Item]):
    """Compares, prints and serialises as a dict."""

    __slots__ = ()

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (dict(self),)

    if not TYPE_CHECKING:
        clear = pop = popitem = setdefault = update = _refuse_change
        __setitem__ = __delitem__ = __ior__ = _refuse_change


def frozen(value: Any) -> Any:
    if type(value) is list:
        return FrozenList(map(frozen, value))
    if type(value) is dict:
        return FrozenDict({key: frozen(item) for key, item in value.items()})
    return value


def copied(data: Mapping[str, Any]) -> Json:
    copy: Json = json.loads(json.dumps(dict(data)))
    return copy


class Field:
    """How a value that is not null is read from its JSON."""

    def __init__(self, read: Callable[[Any, Result], Any]) -> None:
        self.read = read


def converted(read: Callable[[Any, Result], Any]) -> Any:
    return Field(read)


def one(kind: type[Result]) -> Any:
    return Field(lambda data, owner: kind._view(data, owner._lang))


def each(kind: type[Result]) -> Any:
    return Field(lambda items, owner: views(kind, items, owner._lang))


def moment() -> Any:
    return Field(lambda text, _: datetime.fromisoformat(text))


def _property(key: str, field: Field | None) -> property:
    def get(self: Result) -> Any:
        value = self._data.get(key)
        if field is not None and value is not None:
            return field.read(value, self)
        return frozen(value) if type(value) in (list, dict) else value

    return property(get)


@dataclass_transform(frozen_default=True, kw_only_default=True)
class Result:
    """Each annotation of a subclass is a key of the JSON, converted when it is read.

    A key that is a Python keyword has an underscore after it.
    """

    __slots__ = ("_data", "_lang")
    _keys: ClassVar[tuple[str, ...]] = ()
    _shown: ClassVar[tuple[str, ...]] = ()
    """The attributes that repr() shows, if not all."""

    def __init__(self, data: Json, lang: str) -> None:
        self._data = data
        self._lang = lang

    def __init_subclass__(cls) -> None:
        # Before 3.10, a class without annotations shows those of its base.
        names = [name for name in cls.__annotations__ if name[0] != "_" and name not in cls._keys]
        for name in names:
            key = name[:-1] if keyword.iskeyword(name[:-1]) and name[-1] == "_" else name
            setattr(cls, name, _property(key, vars(cls).get(name)))
        cls._keys += tuple(names)

    @classmethod
    def _view(cls, data: Json, lang: str) -> Self:
        """Takes the data over."""
        make: Callable[..., Self] = cls
        return make(data, lang)

    @classmethod
    def from_dict(cls, data: Mapping[str, Any], lang: str = "en") -> Self:
        """From what `to_dict()` gave, or the command's JSON."""
        return cls._view(copied(data), chosen(lang))

    @property
    def lang(self) -> str:
        """The language of its text."""
        return self._lang

    def to_json(self) -> str:
        """As the command's `--json` has it."""
        return json.dumps(self._data, ensure_ascii=False)

    def to_dict(self) -> Json:
        """The JSON, as a copy that is yours to change."""
        return copied(self._data)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Result) and (type(self), self._data) == (type(other), other._data)

    def __hash__(self) -> int:
        return hash(frozen(self._data))

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._data, self._lang)

    def __repr__(self) -> str:
        shown = (f"{name}={getattr(self, name)!r}" for name in self._shown or self._keys)
        return f"{type(self).__name__}({', '.join(shown)})"


View = TypeVar("View", bound=Result)


def views(kind: type[View], items: list[Json], lang: str) -> FrozenList[View]:
    return FrozenList(kind._view(item, lang) for item in items)
