from verify.kernel.sheets.basin import Basin
from verify.kernel.sheets.stable import Stable


def test_an_answer_is_fully_proved_unless_its_command_says_otherwise():
    stable = Stable({})
    assert (stable.status({}), stable.is_partial({}), stable.may_lack_certificate({}, {})) == ("proved", False, False)
    assert not Basin().may_be_vacuous({})
