import pytest
from matplotlib.colors import to_hex
from matplotlib.figure import Figure

from rconformal.r.graphics import MOST_PANELS, Style, palette


@pytest.mark.parametrize(
    ("graphics", "error"),
    [
        ({"main": 1}, TypeError),
        ({"xlim": 1}, ValueError),
        ({"xlim": ("0", "1")}, ValueError),
        ({"ylim": (0, float("inf"))}, ValueError),
        ({"ax": Figure()}, TypeError),
        ({"ax": Figure().subplots()}, ValueError),
    ],
)
def test_a_bad_option_is_named(graphics, error):
    with pytest.raises(error, match=f"`{next(iter(graphics))}`"):
        Style.of(graphics).panels(2)


def test_a_grid_of_axes_is_used_row_by_row_and_may_have_spare_cells():
    grid = Figure().subplots(2, 2)
    assert Style.of({"ax": grid}).panels(3) == [grid[0, 0], grid[0, 1], grid[1, 0]]


def test_too_many_panels_are_refused():
    with pytest.raises(ValueError, match=f"at most {MOST_PANELS}"):
        Style.of({}).panels(MOST_PANELS, 2)


def test_the_palette_is_r_s():
    # hcl.colors(7, "Dark 3")
    expected = "#E16A86 #C18500 #799D00 #00AB6E #00A9BE #6C8EE6 #D169D0"
    assert " ".join(to_hex(colour).upper() for colour in palette(7)) == expected
