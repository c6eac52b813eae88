"""Certificates of `verify stable`."""

from typing import cast

from verify.api.checking import Words
from verify.base.errors import require
from verify.checker.stability import check_comparison, check_stability
from verify.kernel.certificate import COMPARISON, Certificate
from verify.kernel.rules.catalogue import ALL, find_rule


def confirm(certificate: Certificate, rule: object) -> Words:
    name, version, *parts = certificate
    require(version == 1, f"this release does not read version {version} of {name}")
    if name == COMPARISON["name"]:
        return cast(Words, check_comparison(*parts))
    return cast(Words, check_stability(*parts, None if rule in (None, ALL) else find_rule(rule)))  # type: ignore[call-arg]
