"""Trains with XGBoost until it has overfitted. It only prints."""

import toy
import xgboost

lr = toy.learning_rate()
train = xgboost.DMatrix(*toy.data(0))
validation = xgboost.DMatrix(*toy.data(1))
results: dict[str, dict[str, list[float]]] = {}
evals = [(train, "train"), (validation, "eval")]
xgboost.train({"eta": lr, "nthread": 1}, train, 50, evals=evals, evals_result=results, early_stopping_rounds=5)
toy.save_curve(lr, results["eval"]["rmse"])
