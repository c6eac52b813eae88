"""Choosing a backend. numba is loaded only if it is chosen."""

from verify.search.graphs.backend import Backend


def backend(compiled: bool) -> Backend:
    if not compiled:
        return Backend()
    from verify.search.graphs.compiled import Compiled

    return Compiled()
