import os

os.environ["KERAS_BACKEND"] = "torch"

import keras
import numpy
import wandb
from expect import expect
from wandb.integration.keras import WandbMetricsLogger

wandb.init()
x = numpy.arange(16.0).reshape(8, 2) / 16
model = keras.Sequential([keras.Input((2,)), keras.layers.Dense(1)])
model.compile(keras.optimizers.SGD(0.125), "mse")
fitted = model.fit(x, x[:, 0], epochs=3, validation_split=0.25, verbose=0, callbacks=[WandbMetricsLogger()])
for name, values in {**fitted.history, "learning_rate": [0.125] * 3}.items():
    for epoch, value in enumerate(values):
        expect("epoch/" + name, epoch, value)
