"""Certificates of `verify stable`."""

from typing import TYPE_CHECKING

from verify.api.checking import Words
from verify.base.errors import require
from verify.checker.stability import Checked, check_stability
from verify.kernel.certificate import Certificate, digest
from verify.kernel.theory.problem import STABLE

if TYPE_CHECKING:
    from verify.kernel.rules.kind import Kind


def _all_checked(certificate: Certificate, own: "Kind | None") -> list[Checked]:
    name, version, problem, claim, witness = certificate
    require(version in (1, STABLE["version"]), f"this release does not read version {version} of {name}")
    parts, is_single = (problem, claim, witness), name == STABLE["name"]
    if version == 1:
        from verify.search.migration.stable import migrate, migrate_comparison

        parts = migrate(*parts, own) if is_single else migrate_comparison(*parts)
    if is_single:
        return [check_stability(*parts, own)]
    from verify.checker.comparison import check_comparison

    return check_comparison(*parts)


def checked(certificate: Certificate, own: "Kind | None") -> Checked:
    """One of `eqverify/stable`, of any version, without words."""
    require(certificate.name == STABLE["name"], "it is no certificate of one rule of `verify stable`")
    return _all_checked(certificate, own)[0]


def confirm(certificate: Certificate, rule: object) -> Words:
    from verify.views.stability_words import restatement  # a table has its own words

    own = None
    if rule is not None:
        from verify.kernel.theory.posing import find_rule

        own = find_rule(rule)
    parts = _all_checked(certificate, own)
    problem, claim = restatement(parts, digest(certificate.problem), certificate.name != STABLE["name"])
    return {"problem": problem, "claim": claim, "trusted": [*dict.fromkeys(x for part in parts for x in part.trusted)]}
