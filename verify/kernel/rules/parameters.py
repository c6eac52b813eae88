"""A rule's parameters, read by the type of their defaults."""

from abc import abstractmethod
from collections.abc import Mapping
from fractions import Fraction
from typing import TYPE_CHECKING

from verify.base.errors import InputError, at, brief
from verify.exact.values import as_text, read_value, symbols_named
from verify.games.normal_form import NormalForm
from verify.kernel.certificate import mapping, same

if TYPE_CHECKING:
    from verify.exact.settings import Settings

# An int is a count from 1, a Fraction any number or formula, a tuple a choice of words, and a str any text.
Defaults = Mapping[str, int | Fraction | tuple[str, ...] | str]
Parameters = Mapping[str, object]


def read_count(given: object, settings: "Settings | None") -> int:
    text = (settings.apply(given) if settings else as_text(given)).strip()
    if type(count := read_value(text)) is not Fraction or count.denominator != 1 or not 1 <= count <= 10**18:
        hint = "; a symbol needs --set or --for-large" if getattr(count, "symbols", ()) else ""
        raise InputError(f"expected a whole number from 1, but found {brief(text)}{hint}")
    return int(count)


def _read(default: object, given: object, settings: "Settings | None") -> int | str:
    if isinstance(default, tuple):
        if (word := str(given).strip().lower()) not in default:
            raise InputError(f"expected {' or '.join(default)}, but found {brief(given)!r}")
        return word
    if isinstance(default, str):
        return as_text(given)
    if isinstance(default, Fraction):
        symbols_named(text := (settings.apply(given) if settings else as_text(given)).strip())
        return text
    return read_count(given, settings)


def read_parameters(rule: str, defaults: Defaults, given: Parameters, settings: "Settings | None") -> dict[str, object]:
    """As answers and certificates hold them."""
    if unknown := given.keys() - defaults.keys():
        raise InputError(f"unknown parameter {brief(min(unknown))}; {rule} takes {', '.join(defaults) or 'none'}")
    result: dict[str, object] = {}
    for name, default in defaults.items():
        usual = default[0] if isinstance(default, tuple) else default
        with at(name):
            result[name] = _read(default, usual if given.get(name) is None else given[name], settings)
    return result


def as_stated(parameters: dict[str, object], stated: Parameters, place: str) -> dict[str, object]:
    """What was read from a certificate, which spells each as an answer does, or leaves it at its default."""
    same(stated, {name: parameters[name] for name in stated if name in parameters}, place)
    return parameters


def symbols_of(defaults: Defaults, parameters: Parameters) -> set[str]:
    texts = (str(parameters[name]) for name, default in defaults.items() if isinstance(default, Fraction))
    return set().union(*map(symbols_named, texts))


class Typed:
    """What makes the class of a rule a `kind.Kind`, given its `defaults`."""

    name: str

    @classmethod
    @abstractmethod
    def defaults(cls, game: NormalForm) -> Defaults: ...

    @classmethod
    def read(cls, game: NormalForm, given: Parameters, settings: "Settings | None") -> dict[str, object]:
        return read_parameters(cls.name, cls.defaults(game), given, settings)

    @classmethod
    def stated(cls, game: NormalForm, given: object, place: str) -> dict[str, object]:
        return as_stated(cls.read(game, stated := mapping(given, place), None), stated, place)

    @classmethod
    def symbols(cls, game: NormalForm, parameters: Parameters) -> set[str]:
        return symbols_of(cls.defaults(game), parameters)

    @classmethod
    def need_two_players(cls, game: NormalForm) -> None:
        if game.players < 2:
            raise InputError(f"{cls.name} needs at least two players")
