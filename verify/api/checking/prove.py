"""Certificates of `verify prove`."""

from typing import cast

from verify.api.checking import Words
from verify.base.errors import require
from verify.checker.proof import check_proof
from verify.kernel.certificate import Certificate


def confirm(certificate: Certificate) -> Words:
    name, version, *parts = certificate
    require(version == 1, f"this release does not read version {version} of {name}")
    return cast(Words, check_proof(*parts))
