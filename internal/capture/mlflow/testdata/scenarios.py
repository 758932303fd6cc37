"""What scripts ask of a tracking server, with the answers that MLflow's own store gives."""

import math
import os
import tempfile
import uuid

import mlflow
from mlflow.entities import Metric, Param, ViewType
from sklearn.linear_model import LinearRegression

client = mlflow.MlflowClient()


def same(got, want):
    assert got == want, f"got {got!r}, want {want!r}"


def refused(call, *args):
    try:
        call(*args)
    except mlflow.MlflowException:
        return
    raise AssertionError(f"{call.__name__}{args} was not refused")


def new_experiment():
    return client.create_experiment(uuid.uuid4().hex)


def new_run(experiment=None, **options):
    return client.create_run(experiment or new_experiment(), **options).info.run_id


def found(experiment, text="", **options):
    return [run.info.run_id for run in client.search_runs([experiment], text, **options)]


def history(run, key):
    return sorted((point.step, point.value) for point in client.get_metric_history(run, key))


def log_model(slope=1, **options):
    model = LinearRegression().fit([[0], [1]], [0, slope])
    return mlflow.sklearn.log_model(model, name="model", pip_requirements=[], **options).model_uri


def slope_of(uri):
    return round(mlflow.sklearn.load_model(uri).coef_[0])


def check_experiments():
    experiment = client.create_experiment("My Exp/1", tags={"a": "1"})
    run = new_run(experiment)
    refused(client.create_experiment, "My Exp/1")
    client.set_experiment_tag(experiment, "b", "2")
    client.rename_experiment(experiment, "renamed")
    same(client.get_experiment_by_name("My Exp/1"), None)
    same(client.get_experiment_by_name("renamed").tags, {"a": "1", "b": "2"})
    same([e.name for e in client.search_experiments(filter_string="name LIKE 're%' and tags.b = '2'")], ["renamed"])
    new_experiment()
    same(len(client.search_experiments(max_results=1)), 1)
    client.delete_experiment(experiment)
    same([e.name for e in client.search_experiments(ViewType.DELETED_ONLY)], ["renamed"])
    same(client.get_run(run).info.lifecycle_stage, "deleted")
    client.restore_experiment(experiment)
    same(found(experiment), [run])


def check_runs():
    experiment = new_experiment()
    run = new_run(experiment, start_time=456, tags={"mlflow.user": "u", "x": "y"}, run_name="n")
    client.update_run(run, name="new")
    client.delete_tag(run, "x")
    client.set_terminated(run, "KILLED", end_time=789)
    info = client.get_run(run).info
    same((info.start_time, info.end_time, info.user_id, info.status), (456, 789, "u", "KILLED"))
    same(client.get_run(run).data.tags, {"mlflow.user": "u", "mlflow.runName": "new"})
    client.delete_run(run)
    same((found(experiment), found(experiment, run_view_type=ViewType.DELETED_ONLY)), ([], [run]))
    refused(client.log_metric, run, "m", 1)
    client.restore_run(run)
    same(found(experiment, "attributes.status = 'KILLED'"), [run])


def check_logging():
    run = new_run()
    client.log_batch(run, [Metric("m", i, i, i) for i in range(2500)], [Param(f"p{i}", "1.0") for i in range(250)])
    client.log_metric(run, "nan", math.nan, timestamp=789, step=-3)
    refused(client.log_param, run, "p0", "1")
    client.set_terminated(run)
    same(len(history(run, "m")), 2500)
    same(list(client.get_run(run).data.params.values()), ["1.0"] * 250)
    (point,) = client.get_metric_history(run, "nan")
    same((math.isnan(point.value), point.timestamp, point.step), (True, 789, -3))


def check_files():
    experiment = new_experiment()
    run = new_run(experiment)
    client.log_dict(run, {"a": 1}, "d/x.json")
    client.log_table(run, {"a": [1]}, "t u.json")
    client.log_table(run, {"a": [2]}, "t u.json")
    same(sorted(file.path for file in client.list_artifacts(run)), ["d", "t u.json"])
    same(sorted(os.listdir(client.download_artifacts(run, "", tempfile.mkdtemp(dir=".")))), ["d", "t u.json"])
    same(mlflow.artifacts.load_dict(f"runs:/{run}/d/x.json"), {"a": 1})
    same(list(client.load_table(experiment, "t u.json", [run])["a"]), [1, 2])


def check_nesting_and_resuming():
    mlflow.set_experiment(experiment_id=new_experiment())
    with mlflow.start_run() as parent, mlflow.start_run(nested=True) as child:
        mlflow.log_metric("m", 1, step=1)
    same(mlflow.get_parent_run(child.info.run_id).info.run_id, parent.info.run_id)
    os.environ["MLFLOW_RUN_ID"] = child.info.run_id
    with mlflow.start_run():
        mlflow.log_metric("m", 2, step=2)
    same(history(child.info.run_id, "m"), [(1, 1), (2, 2)])
    same(len(mlflow.search_runs()), 2)


def check_asynchronous_logging():
    with mlflow.start_run() as run:
        for step in range(40):
            mlflow.log_metrics({"m": 40 - step}, step=step, synchronous=False)
        mlflow.flush_async_logging()
    same(history(run.info.run_id, "m"), [(step, 40 - step) for step in range(40)])


def check_models():
    experiment = new_experiment()
    mlflow.set_experiment(experiment_id=experiment)
    with mlflow.start_run():
        uris = [log_model(1, step=1), log_model(2, step=2)]
    with mlflow.start_run() as run:
        uris.append(log_model(3))
    uris.append(log_model(4))
    same([slope_of(uri) for uri in uris], [1, 2, 3, 4])
    same(slope_of(f"runs:/{run.info.run_id}/model"), 3)
    same(len(client.search_logged_models([experiment])), 4)


for name, check in list(globals().items()):
    if name.startswith("check_"):
        check()
print("all pass")
