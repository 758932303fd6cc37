import json
import time

import mlflow
from sklearn.linear_model import LinearRegression

values = [0.9, 0.5, 0.1]
model = LinearRegression().fit([[0], [1]], [0, 1])
with mlflow.start_run():
    for epoch, value in enumerate(values):
        mlflow.log_metric("val_loss", value, step=epoch)
        mlflow.log_metric("stepless", value)
        time.sleep(0.002)
    mlflow.sklearn.log_model(model, name="model", pip_requirements=[])
    mlflow.sklearn.log_model(model, name="model", pip_requirements=[], step=1)
print(json.dumps({name: list(enumerate(values)) for name in ("val_loss", "stepless")}))
