import pickle

import pytest

from rconformal import rtemis as rt


def test_an_error_is_each_of_r_s_classes_and_survives_a_process_pool():
    with pytest.raises(ValueError, match="alpha") as caught:
        rt.setup_CQR(2)
    error = pickle.loads(pickle.dumps(caught.value))
    assert all(isinstance(error, each) for each in (rt.RtemisValueError, rt.RtemisInputError))
    assert not isinstance(error, rt.RtemisDataError)
    assert error.r_class[:3] == ("rtemis_value_error", "rtemis_input_error", "rtemis_error")
