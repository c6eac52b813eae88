"""Certificates for results about the papers. `verify check` accepts each, and the tests hold it to that."""

from pathlib import Path


def certificates() -> dict[str, Path]:
    """The certificate files, by names such as "pradelski-young/example-2"."""
    paths = sorted(Path(__file__).parent.glob("*/*.json"))
    return {f"{path.parent.name}/{path.stem}": path for path in paths}
