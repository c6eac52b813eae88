"""Certificates of `verify basin`."""

from verify.api.checking import Words
from verify.base.errors import require
from verify.checker.basin import Checked, check_basin
from verify.kernel.certificate import Certificate, mapping
from verify.kernel.dynamics.limits import Untrapped
from verify.kernel.dynamics.question import FORMAT


def verified(certificate: Certificate) -> Checked:
    name, version, *parts = certificate
    require(name == FORMAT["name"], f"it is not a certificate of the format {FORMAT['name']}")
    if version == 1:
        from verify.search.migration.basin import check_version_1

        return check_version_1(*parts)
    require(version == FORMAT["version"], f"this release does not read version {version} of {name}")
    try:
        return check_basin(*parts)
    except Untrapped as error:
        if "kind" in mapping(parts[1], "claim"):
            raise
        # It is from before claims had a kind, when the replicator's sinks had another trap.
        from verify.search.migration.basin import with_new_witness

        return with_new_witness(parts[0], parts[1], error)


def confirm(certificate: Certificate) -> Words:
    from verify.views import basin_words  # a table has its own words

    question, claim, trusted = verified(certificate)
    if "rest_points" in claim:
        from verify.views import rest_words

        outcome = rest_words.outcome(question.game["actions"], claim)
    else:
        outcome = basin_words.outcome(question.game["actions"], claim)
    return {"problem": basin_words.restatement(question.to_json()), "claim": outcome, "trusted": trusted}
