"""`--set`: values for symbols."""

from collections.abc import Mapping

from verify.base.errors import InputError, at, brief
from verify.exact.expressions import TOKEN, is_symbol
from verify.exact.values import as_text, free_symbols, read_value


def substitute(text: str, values: Mapping[str, str], but: str = "") -> str:
    """`text` with each of the given symbols, `but` one, replaced by its value, in brackets."""
    return TOKEN.sub(lambda token: f"({values[token[0]]})" if but != token[0] in values else token[0], text)


class Settings(dict[str, str]):
    """The text of each symbol's value. It remembers which were asked for, so that a misspelt name is noticed."""

    context: tuple[str, ...] = ()  # formulas given beside the game, which show what names are symbols

    def __init__(self) -> None:
        self.used: set[str] = set()

    def __getitem__(self, name: str) -> str:
        self.used.add(name)
        return super().__getitem__(name)

    def apply(self, entry: object, but: str = "") -> str:
        """The entry as text, with the values put in for every symbol `but` one."""
        return substitute(as_text(entry), self, but) if self else as_text(entry)

    def refuse_unused(self) -> None:
        if unused := self.keys() - self.used:
            name = brief(min(unused))
            raise InputError(f"--set {name}: there is no symbol {name} to set. Parameters take --with.")


def read_settings(given: object) -> Settings:
    if isinstance(given, Settings):
        return given
    if not isinstance(given, Mapping | None):
        raise InputError(f'set takes a dict such as {{"a": 3}}, not {brief(repr(given))}')
    settings = Settings()
    for key, value in (given or {}).items():
        with at(f"--set {brief(key)}"):
            if not is_symbol(str(key)):
                raise InputError("this is not the name of a symbol")
            if settings.setdefault(str(key), text := as_text(value)) != text:
                raise InputError("it is given two values")
            if symbols := free_symbols([read_value(text)]):
                raise InputError(f"the value must be a number, but it has the symbol {min(symbols)}")
    return settings
