"""Logs to MLflow, and prints nothing."""

import mlflow
import toy

lr = toy.learning_rate()
losses = []
with mlflow.start_run():
    for epoch, loss in enumerate(toy.descend(lr)):
        mlflow.log_metric("val_loss", loss, step=epoch)
        losses.append(loss)
toy.save_curve(lr, losses)
