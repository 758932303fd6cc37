"""Trains with Keras in two phases, and then evaluates on test data. It only prints."""

import keras
import toy

lr = toy.learning_rate()
keras.utils.set_random_seed(0)
model = keras.Sequential([keras.Input((4,)), keras.layers.Dense(1)])
losses = []
for phase_lr in (lr, lr / 10):
    model.compile(keras.optimizers.SGD(phase_lr), "mse")
    history = model.fit(*toy.data(0), validation_data=toy.data(1), epochs=toy.EPOCHS // 2)
    losses += history.history["val_loss"]
model.evaluate(*toy.data(2))
toy.save_curve(lr, losses)
