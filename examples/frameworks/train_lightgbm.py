"""Trains with LightGBM, which prints its score on two sets of data."""

import lightgbm
import toy

lr = toy.learning_rate()
x, y = toy.data(0)
x_val, y_val = toy.data(1)
train = lightgbm.Dataset(x, y.ravel())
validation = lightgbm.Dataset(x_val, y_val.ravel())
results: dict[str, dict[str, list[float]]] = {}
callbacks = [lightgbm.log_evaluation(), lightgbm.record_evaluation(results), lightgbm.early_stopping(5)]
settings = {"learning_rate": lr, "metric": "rmse", "num_threads": 1}
lightgbm.train(settings, train, 20, valid_sets=[train, validation], callbacks=callbacks)
toy.save_curve(lr, results["valid_1"]["rmse"])
