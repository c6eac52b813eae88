import matplotlib
import pytest
from matplotlib.figure import Figure
from matplotlib.text import Text

import verify
from verify.base.remarks import Remark


def texts(figure):
    return [own.get_text() for own in figure.findobj(Text)]


def coordination(*names):
    return verify.stable(verify.Game.symmetric([[1, 0], [0, 1]], names or None), "logit")


def test_a_figure_needs_no_path_and_shows_in_a_notebook():
    figure = coordination().plot()
    assert isinstance(figure, Figure)
    assert figure._repr_png_().startswith(b"\x89PNG")


def test_users_axes_keep_their_figure_and_its_size():
    figure = Figure(figsize=(3, 2))
    left, right = figure.subplots(1, 2)
    assert coordination().plot(ax=left) is figure
    assert verify.stable("example:stag-hunt", "kmr", epsilon="1/100").plot(ax=right) is figure
    assert (tuple(figure.get_size_inches()), figure.legends) == ((3, 2), [])
    assert right.get_xscale() == "log"
    assert right.lines[-1].get_xdata()[0] == pytest.approx(0.01)
    with pytest.raises(verify.InputError, match="ax takes"):
        coordination().plot(ax=figure)


def test_one_of_the_user_s_axes_gets_a_path_over_time():
    axes = Figure().subplots()
    verify.basin({"matrix": [[1, 0, 0], [0, 1, 0], [0, 0, 1]]}, "best-response", start="1/2,1/4,1/4").plot(ax=axes)
    assert (axes.get_xlabel(), len(axes.lines), len(axes.figure.axes)) == ("time", 3, 1)


def test_a_tree_marks_every_stable_class():
    (axes,) = coordination().plot().axes
    colours = {
        matplotlib.colors.to_hex(own.get_bbox_patch().get_facecolor())
        for own in axes.texts
        if own.get_fontsize() > 8 and own.get_text()
    }
    assert colours == {"#e69f00"}


def test_long_names_come_out_whole():
    name = "hunt the stag together with the whole of the village"
    shown = "".join(texts(coordination(name, "hare").plot()))
    assert name.replace(" ", "") in "".join(shown.split())


def test_a_character_without_a_font_gets_a_message():
    with pytest.warns(Remark, match="no font"):
        coordination("\U00013000\U0002a6d6\U00011000\U00016fe0", "hare").plot()


def test_potentials_over_a_grid_are_drawn_above_their_least():
    game = verify.Game.symmetric([["a", 0], [0, 2]])
    (axes,) = verify.table("stable", game, rule="logit", vary={"a": [1, 2, 3]}).plot().axes
    assert sorted(list(line.get_ydata()) for line in axes.lines) == [[0, 0, 1], [1, 0, 0]]


def test_a_far_class_does_not_hide_a_change_of_winner():
    example, rule = "example:pradelski-young-2", {"F": "6/25 - r*u/200", "G": "9/20 - du/200"}
    grid = verify.table("stable", example, {"r": ["1/10", "1/5", "2/5"]}, **rule)
    for result in (grid, verify.stable(example, assume="0 < r < 1/2", **rule)):
        figure = result.plot()
        assert figure.axes[0].get_ylim()[1] < 0.1
        assert "D (off the scale)" in texts(figure)


@pytest.mark.parametrize(("least", "scale", "name"), [("1/50", "log", "ε"), ("1e-900", "linear", "log₁₀ ε")])
def test_the_axis_of_epsilon_is_logarithmic_or_says_what_it_is(least, scale, name):
    (axes,) = verify.table("stable", "example:assurance", {"epsilon": ["1/10", least]}, rule="logit").plot().axes
    assert (axes.get_xscale(), axes.get_xlabel()) == (scale, name)


def test_rates_are_drawn_for_large_sizes():
    game, large = {"matrix": [["a", 0], [0, 1]]}, {"rule": "kmr", "population": "N", "for_large": "N"}
    (axes,) = verify.table("stable", game, {"a": ["1/3", 3]}, **large).plot().axes
    assert sorted(list(line.get_ydata()) for line in axes.lines) == [[0, 0.5], [0.5, 0]]
    assert "Rate above the least" in texts(verify.stable(game, assume="0 < a < 3", **large).plot())


def test_rest_points_over_a_grid_show_a_pitchfork():
    table = verify.table("basin", "example:pure-coordination", {"noise": ["1/4", 1]}, dynamic="logit", rest_points=True)
    sinks, others = table.plot().axes[0].lines
    assert sorted(sinks.get_ydata()) == pytest.approx([0.021248, 0.5, 0.978752], abs=1e-5)
    assert others.get_xydata().tolist() == [[0.25, 0.5]]


def test_without_each_potential_the_outcome_is_drawn():
    game = verify.Game.symmetric([["a", 0], [0, 2]])
    figure = verify.table("stable", game, {"rule": ["logit", "trial-and-error"], "a": [1, 3, 4]}).plot()
    assert figure.axes[0].get_ylabel() == "Stable"


def test_a_limit_that_the_drawn_path_does_not_reach_is_marked(monkeypatch):
    result = verify.basin("example:golman", set={"N": "10^50"}, start="1/5,1/5,1/5,1/5,1/5")
    assert not result.plot().axes[0].collections
    monkeypatch.setattr("verify.views.plots.basins.PATH", (20.0, 30))  # too few steps for action 3 to take over
    assert result.plot().axes[0].collections[0].get_offsets()[:, 1].tolist() == [0, 0, 1, 0, 0]
