"""The ledger as `verify check` needs it: to tell the paper's claims from others, without building the arguments."""

import json
from pathlib import Path

from proofs.golman import stability
from verify.kernel.logic.claims import Claim
from verify.kernel.logic.ledger import claim_from

PATH = Path(__file__).with_name("hints") / "claims.json"  # written by `proofs.hints`


def claims() -> list[Claim]:
    return [*map(claim_from, json.loads(PATH.read_text(encoding="utf-8"))), *stability.claims()]
