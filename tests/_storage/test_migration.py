import runpy
from pathlib import Path

import pytest

EXAMPLE = Path(__file__).parents[2] / "docs" / "examples" / "migration.py"


@pytest.mark.needs_r
def test_the_migration_from_r_serves_r_s_sets():
    scope = runpy.run_path(str(EXAMPLE))
    assert scope["report"].ok
    assert scope["served"] == scope["sets_from_r"].sets
    assert len({tuple(labels) for labels in scope["served"]}) >= 3
