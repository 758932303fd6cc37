import mlflow

mlflow.set_tracking_uri("file:./mlruns")
mlflow.log_metric("val_loss", 1)
