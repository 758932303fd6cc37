import time

import wandb
from expect import expect

wandb.init()
wandb.define_metric("round")
wandb.define_metric("val/*", step_metric="round")
step = 0
for round in [5, 10, 15]:
    for _ in range(2):
        wandb.log({"loss": 1 / (step + 1)})
        expect("loss", step, 1 / (step + 1))
        step += 1
    wandb.log({"val/loss": 1 / round, "round": round})
    expect("val/loss", round, 1 / round)
    step += 1
    time.sleep(0.5)  # so that rows are sent ahead of the definitions
