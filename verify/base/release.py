"""Which code this is, for whatever is cached from one run to the next."""

from functools import cache
from hashlib import sha256
from pathlib import Path


@cache
def digest() -> str:
    """Of all the package's sources, so that it tells apart even two commits with one version number."""
    result = sha256()
    for path in sorted(Path(__file__).parent.parent.rglob("*.py")):
        result.update(path.read_bytes())
    return result.hexdigest()
