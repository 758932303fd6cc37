"""Takes its settings from wandb.config, logs to wandb, and prints nothing."""

import toy
import wandb

wandb.init(project="toy", config={"lr": 0.1})
losses = []
for epoch, loss in enumerate(toy.descend(wandb.config.lr)):
    wandb.log({"epoch": epoch, "val": {"loss": loss}})
    losses.append(loss)
toy.save_curve(wandb.config.lr, losses)
wandb.finish()
