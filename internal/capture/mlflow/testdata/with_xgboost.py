import json

import mlflow
import xgboost
from sklearn.datasets import load_breast_cancer

x, y = load_breast_cancer(return_X_y=True)
mlflow.xgboost.autolog(log_models=False, log_datasets=False)
history = {}
with mlflow.start_run():
    booster = xgboost.train(
        {"objective": "binary:logistic", "nthread": 1},
        xgboost.DMatrix(x[::2], y[::2]),
        6,
        evals=[(xgboost.DMatrix(x[1::2], y[1::2]), "val")],
        evals_result=history,
        verbose_eval=False,
    )
    mlflow.xgboost.log_model(booster, name="model", pip_requirements=[])
print(json.dumps({"val-logloss": list(enumerate(history["val"]["logloss"]))}))
