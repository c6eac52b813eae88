"""Which code this is, for whatever is cached from one run to the next."""

import time
from functools import cache
from hashlib import sha256
from pathlib import Path

from verify import _IMPORTED_AT


@cache
def digest() -> str:
    """Of all the package's sources, so that it tells apart even two commits with one version number."""
    result, package = sha256(), Path(__file__).parent.parent
    for path in (paths := sorted(package.rglob("*.py"))):
        result.update(path.read_bytes())
    # After an upgrade under an open notebook, the code in memory is not that of the files, and shares nothing cached.
    if any(_IMPORTED_AT < path.stat().st_mtime <= time.time() for path in (package, *paths)):
        result.update(str(_IMPORTED_AT).encode())
    return result.hexdigest()
