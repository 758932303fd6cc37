import math
import os

import numpy
import wandb
from expect import expect

defaults = {"lr": 0.1, "epochs": 3, "opt": {"name": "sgd", "decay": 0.5}, "layers": [8, 4], "unset": None}
run = wandb.init(project="p", name="first try", notes="a note", tags=["a", "b"], config=defaults)
wandb.config.update({"later": True})
wandb.define_metric("acc", summary="max")
for epoch in range(wandb.config.epochs):
    loss = wandb.config.lr / (epoch + 3)
    wandb.log({"loss": loss, "word": "NaN at best"}, commit=False)
    wandb.log({"epoch": epoch, "val": {"loss": numpy.float32(loss), "f1": -epoch}})
    expect("loss", epoch, loss)
    expect("val.loss", epoch, numpy.float32(loss))
    expect("val.f1", epoch, -epoch)
for step, value in [(10, math.nan), (20, math.inf), (30, -math.inf)]:
    wandb.log({"odd": value}, step=step)
    expect("odd", step, value)
wandb.log({"diverging": numpy.float32(1), "seldom": None}, step=40)
wandb.log({"diverging": numpy.float32(2), "seldom": 0.5}, step=41)
wandb.log({"diverging": numpy.float32("nan"), "seldom": None}, step=42)
expect("diverging", 40, 1)
expect("diverging", 41, 2)
expect("diverging", 42, math.nan)
expect("seldom", 41, 0.5)

for step, value in [(50, 0.75), (51, 0.5)]:
    wandb.log({"acc": value}, step=step)
    expect("acc", step, value)
expect("acc.max", 0, 0.75)

run.summary["test_acc"] = 0.875
expect("test_acc", 0, 0.875)
run.summary["loss"] = 0.25
expect("loss.summary", 0, 0.25)

picture = numpy.zeros((4, 4, 3), dtype=numpy.uint8)
wandb.log({"picture": wandb.Image(picture), "spread": wandb.Histogram([1, 2, 3])})
wandb.log({"table": wandb.Table(columns=["x", "picture"], data=[[1, wandb.Image(picture)]])})
with open("saved.txt", "w") as file:
    file.write("saved")
wandb.save("saved.txt", policy="now")
with open(os.path.join(run.dir, "inside.txt"), "w") as file:
    file.write("inside")
for version in range(2):
    model = wandb.Artifact("model", type="model")
    with model.new_file("sub/weights 1.txt") as file:
        file.write(f"weights {version}")
    assert run.log_artifact(model).wait().version == f"v{version}"
run.alert("done", "all is well")
wandb.finish()
os.remove("saved.txt")
