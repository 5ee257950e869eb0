import inspect

import pytest

from rconformal._errors import RtemisUnsupportedError, RtemisValueError
from rconformal.rtemis.hyperparameters.ranger import setup_Ranger

PORTED = {"num_trees", "mtry", "min_node_size", "min_bucket", "max_depth", "replace"}
PORTED |= {"sample_fraction", "quantreg", "seed", "ifw"}
PARAMETERS = inspect.signature(setup_Ranger).parameters


@pytest.mark.parametrize("name", sorted(PARAMETERS.keys() - PORTED))
def test_an_option_that_is_not_ported_is_never_ignored(name):
    default = PARAMETERS[name].default
    assert setup_Ranger(**{name: default})[name] == default
    with pytest.raises(RtemisUnsupportedError, match=name):
        setup_Ranger(**{name: not default if isinstance(default, bool) else 0.3})


def test_seed_zero_is_refused():
    with pytest.raises(RtemisValueError, match="`seed` must not be 0"):
        setup_Ranger(seed=0)
