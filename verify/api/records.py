"""The objects inside a result."""

from typing import Any


# Any stands only where users read JSON through attributes or keys, whose types vary with the question.
class Record(dict[str, Any]):
    """A JSON object whose keys are attributes too. `from`, a Python keyword, is `from_`."""

    def __getattr__(self, name: str) -> Any:
        try:
            return self["from" if name == "from_" else name]
        except KeyError:
            raise AttributeError(name) from None
