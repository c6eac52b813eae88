import pytest

import verify
from tests.checker.test_at_epsilon import LEAKY, certificate
from tests.forgery import changed
from tests.stationary import WELLS, reason


@pytest.mark.parametrize("part", ["limit", "epsilon", "mass"])
def test_each_option_needs_its_part(part):
    assert "lacks" in reason(changed(certificate("all"), ("witness", "stationary", part), ...))


@pytest.mark.parametrize(("options", "key"), [({"epsilon": "1e-30"}, "mass"), ({"limit": True}, "limit")])
def test_each_state_may_have_only_a_mass_or_only_a_limit(options, key):
    good = verify.stable(LEAKY, states=True, **options).certificate
    rows = good["claim"]["state_masses"]
    assert rows[0].keys() == {"name", key}
    assert key == "limit" or rows[1]["mass"]["high"] == "1"
    assert verify.check(good).valid
    assert "state_masses" in reason(changed(good, ("claim", "state_masses", 0, "name"), "c"))


def test_all_options_go_together():
    assert verify.check(certificate("all")).valid
    assert verify.check(certificate("mass")).valid


def test_each_tie_needs_its_witness():
    good = verify.stable(WELLS, limit=True).certificate
    assert verify.check(good).valid
    assert "list of 1" in reason(changed(good, ("witness", "stationary", "limit"), []))
