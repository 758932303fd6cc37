"""A scikit-learn script that already logs with MLflow. It needs no change."""

import argparse

import mlflow
from sklearn.datasets import load_wine
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler

parser = argparse.ArgumentParser()
parser.add_argument("--C", type=float, default=1.0)
args = parser.parse_args()

x, x_val, y, y_val = train_test_split(*load_wine(return_X_y=True), random_state=0)
scaler = StandardScaler().fit(x)

mlflow.set_experiment("wine")
mlflow.sklearn.autolog()
with mlflow.start_run():
    model = LogisticRegression(C=args.C).fit(scaler.transform(x), y)
    mlflow.log_metric("val_loss", log_loss(y_val, model.predict_proba(scaler.transform(x_val))))
