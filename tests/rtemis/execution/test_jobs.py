import threading
from functools import partial

import joblib
import numpy as np
import pytest
from sklearn.datasets import load_diabetes

from rconformal import rtemis as rt
from rconformal.r.stream import substreams
from rconformal.rtemis.execution import configs, jobs
from rconformal.rtemis.execution.jobs import run_jobs


def first_draw(stream, execution):
    return stream.uniforms(1)[0]


def thread_of(stream, execution):
    return threading.current_thread()


def fail(reason, stream, execution):
    raise KeyError(reason)


def named(*calls):
    return {f"Fold_{i}": call for i, call in enumerate(calls, 1)}


def nested_search(execution):
    data = load_diabetes(as_frame=True).frame.iloc[:120]
    rt.set_seed(3)
    model = rt.train(
        data,
        hyperparameters=rt.setup_Ranger(num_trees=8, mtry=rt.tune_over(2, 5)),
        tuner_config=rt.setup_GridSearch(rt.setup_KFold(2)),
        outer_resampling_config=rt.setup_KFold(3),
        execution_config=execution,
        verbosity=0,
    )
    scores = [fold.tuner.validation_scores["mse"] for fold in model.models.values()]
    return np.concatenate([*scores, rt.predict(model, rt.features(data))])


@pytest.fixture
def many_cores(monkeypatch):
    monkeypatch.setattr(configs, "_default_workers", lambda: 4)


@pytest.mark.parametrize("n_workers", [1, 2, 5])
def test_each_job_gets_its_own_stream_whatever_the_workers(n_workers):
    execution = rt.setup_FutureExecution(n_workers, seed=9)
    results = run_jobs(named(*[first_draw] * 4), execution, "outer", 0)
    assert list(results.values()) == [stream.uniforms(1)[0] for stream in substreams(9, 4)]


@pytest.mark.parametrize(
    "workers",
    [{"n_workers": 3}, {"n_workers_outer": 2}, {"n_workers_tuning": 2, "n_workers_algorithm": 2}],
)
def test_parallel_training_equals_serial_training(workers):
    parallel = nested_search(rt.setup_FutureExecution(**workers, seed=5))
    assert np.array_equal(parallel, nested_search(rt.setup_SerialExecution(seed=5)))


def test_training_on_a_dask_cluster_equals_serial_training():
    from distributed import Client, LocalCluster, get_task_stream

    cluster = LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        processes=False,
        protocol="tcp://",
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
    )
    with cluster, Client(cluster) as client, joblib.parallel_config(backend="dask"):
        with get_task_stream(client) as ran:
            on_cluster = nested_search(rt.setup_FutureExecution(n_workers=2, seed=5))
        with pytest.raises(rt.RtemisRuntimeError, match=r"Fold_2 failed: KeyError: 'far away'"):
            run_jobs(
                named(first_draw, partial(fail, "far away")),
                rt.setup_FutureExecution(on_error="stop"),
                "outer",
                0,
            )
    assert ran.data
    assert np.array_equal(on_cluster, nested_search(rt.setup_SerialExecution(seed=5)))


@pytest.mark.usefixtures("many_cores")
def test_the_default_keeps_short_jobs_in_the_calling_thread(monkeypatch):
    monkeypatch.setattr(jobs, "_SHORT_JOB_SECONDS", 60)
    threads = run_jobs(named(*[thread_of] * 5), rt.setup_FutureExecution(), "outer", 0)
    assert set(list(threads.values())[1:]) == {threading.current_thread()}


@pytest.mark.usefixtures("many_cores")
def test_the_default_starts_the_other_jobs_while_a_long_first_one_runs():
    meeting = threading.Barrier(3, timeout=30)
    meet = named(*[lambda stream, execution: meeting.wait()] * 3)
    places = run_jobs(meet, rt.setup_FutureExecution(on_error="stop"), "outer", 0)
    assert sorted(places.values()) == [0, 1, 2]


@pytest.mark.usefixtures("many_cores")
@pytest.mark.parametrize("short", [0, 60])
def test_default_training_equals_serial_training(monkeypatch, short):
    monkeypatch.setattr(jobs, "_SHORT_JOB_SECONDS", short)
    default = nested_search(rt.setup_FutureExecution(seed=5))
    assert np.array_equal(default, nested_search(rt.setup_SerialExecution(seed=5)))


@pytest.mark.usefixtures("many_cores")
def test_the_default_hands_long_jobs_to_workers(monkeypatch):
    monkeypatch.setattr(jobs, "_SHORT_JOB_SECONDS", 0)
    threads = run_jobs(named(*[thread_of] * 5), rt.setup_FutureExecution(), "outer", 0)
    assert threading.current_thread() not in threads.values()


@pytest.mark.parametrize("setup", [rt.setup_SerialExecution, partial(rt.setup_FutureExecution, 2)])
@pytest.mark.parametrize(
    ("on_error", "level", "stops"),
    [
        ("continue", "outer", False),
        ("continue", "tuning", False),
        ("stop_outer", "outer", True),
        ("stop_outer", "tuning", False),
        ("stop", "outer", True),
        ("stop", "tuning", True),
    ],
)
def test_a_failed_job_is_reported_with_its_name_and_cause(setup, on_error, level, stops):
    work = named(first_draw, partial(fail, "no luck"), *[first_draw] * 20)
    run = partial(run_jobs, work, setup(on_error=on_error), level, 0)
    message = "Fold_2 failed: KeyError: 'no luck'"
    if stops:
        with pytest.raises(rt.RtemisRuntimeError, match=message) as caught:
            run()
        assert isinstance(caught.value.__cause__, KeyError)
    else:
        with pytest.warns(RuntimeWarning, match=message):
            assert list(run()) == [name for name in work if name != "Fold_2"]


def test_a_run_with_no_survivor_fails():
    with pytest.raises(rt.RtemisRuntimeError, match=r"(?s)All 5 outer folds failed.*and 2 more"):
        run_jobs(named(*[partial(fail, "x")] * 5), rt.setup_SerialExecution(), "outer", 0)


def test_verbosity_zero_is_silent(capfd):
    nested_search(rt.setup_FutureExecution(2))
    assert capfd.readouterr() == ("", "")


def test_a_device_is_refused():
    with pytest.raises(rt.RtemisUnsupportedError, match="device"):
        rt.setup_SerialExecution(device="cuda")
