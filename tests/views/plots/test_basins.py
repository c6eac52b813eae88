import numpy as np
import pytest

import verify
from verify.exact.settings import Settings
from verify.kernel.dynamics.problem import pose
from verify.views.plots import basins
from verify.views.plots.traces import traces

# Row 3 is the best against anything, and then row 2. Column 1 is better than column 2.
RANKED = {"payoffs": [[[0, 0], [1, 1], [2, 2]], [[1, 0], [1, 0], [1, 0]]]}


def limits_drawn(question, face, monkeypatch):
    monkeypatch.setattr(basins, "COARSE", 8)
    monkeypatch.setattr(basins, "HALVINGS", 0)
    picture = basins.Picture(question, None, face)
    return basins.draw_basins(picture.canvas.panels(1, size=(4, 4))[0], question, picture.plane)


@pytest.mark.parametrize(
    ("dynamic", "end"), [("imitate-best", [0.5, 0.5, 0, 1, 0]), ("straightforward", [0, 1, 0, 1, 0])]
)
def test_imitators_never_take_up_an_action_off_the_face(dynamic, end, monkeypatch):
    question = pose(verify.load(RANKED), {}, Settings(), dynamic=dynamic, start="1/2,1/2,0;1/2,1/2")
    (path,) = traces(question, [question.start], *basins.PATH)
    assert path.shares[-1] == pytest.approx(end, abs=0.01)
    assert not any(2 in limit.support for limit in limits_drawn(question, "1,2;1,2", monkeypatch))


@pytest.mark.parametrize(("rate", "enters"), [("Max(x_j*(pi_j - pi_i), 0)", False), ("Max(pi_j - pi_i, 0)", True)])
def test_an_action_enters_a_face_only_if_the_protocol_brings_it_in(rate, enters, monkeypatch):
    game = verify.load({"matrix": [[0] * 4, [1] * 4, [2] * 4, [9] * 4]})
    question = pose(game, {"rate": rate}, Settings(), dynamic="protocol")
    assert any(3 in limit.support for limit in limits_drawn(question, "1,2,3", monkeypatch)) == enters


def test_a_start_on_a_face_is_grey_where_solutions_are_not_unique(monkeypatch):
    """Without action 4, actions 1 and 5 catch up at once with the slide between 2 and 3."""
    matrix = [[1, 1, -1, 0, 0], [1, -1, 1, 0, 0], [1, 0, -1, 1, 1], [-1, 0, 0, 0, 1], [1, 0, 1, 0, -1]]
    question = pose(verify.load({"matrix": matrix}), {}, Settings(), dynamic="best-response")
    found, refined = [], basins._refined

    def at_two_places(outcomes, is_flat):
        found.extend(outcomes(np.array([0.6, 0.45]), np.array([0.2, 0.5]) * 0.75**0.5))
        return refined(outcomes, is_flat)

    monkeypatch.setattr(basins, "_refined", at_two_places)
    limits_drawn(question, "5,1,3", monkeypatch)
    assert [own >= 0 for own in found] == [False, True]


@pytest.mark.parametrize(("rival", "is_coloured"), [("x1^2 - x4", False), ("x1^2 - x4 - 1/10", True)])
def test_an_action_off_the_face_does_not_choose_between_two_that_tie_on_it(rival, is_coloured, monkeypatch):
    """Without action 4, the population may take up action 1 or 2 in any proportion."""
    question = pose(verify.load({"fitness": ["x1^2", rival, "-1", "-2"]}), {}, Settings(), dynamic="best-response")
    assert bool(limits_drawn(question, "1,2,3", monkeypatch)) == is_coloured


def test_two_subpopulations_on_a_line_have_arrows_away_from_the_mixed_equilibrium():
    question = pose(verify.load({"matrix": [[4, 0], [3, 2]]}), {}, Settings(), dynamic="two-subpopulations")
    picture = basins.Picture(question, None, None)
    (axes,) = picture.canvas.panels(1, size=(4, 4))
    basins.draw_flow(axes, question, picture.plane)
    assert [arrow.xy[0] > arrow.xyann[0] for arrow in axes.texts] == [False] * 8 + [True] * 4
