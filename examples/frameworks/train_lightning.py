"""Trains with Lightning's default logger and progress bar. The validation loss is not on the bar."""

from typing import Any

import lightning
import torch
import toy
from torch.utils.data import DataLoader, TensorDataset

lr = toy.learning_rate()
losses = []


class Model(lightning.LightningModule):
    def __init__(self) -> None:
        super().__init__()
        self.layer = torch.nn.Linear(4, 1)

    def training_step(self, batch: Any) -> Any:
        return torch.nn.functional.mse_loss(self.layer(batch[0]), batch[1])

    def validation_step(self, batch: Any) -> None:
        self.log("val_loss", self.training_step(batch))

    def on_train_epoch_end(self) -> None:
        losses.append(self.trainer.callback_metrics["val_loss"].item())

    def configure_optimizers(self) -> Any:
        return torch.optim.SGD(self.parameters(), lr=lr)


def loader(seed: int) -> Any:
    return DataLoader(TensorDataset(*map(torch.from_numpy, toy.data(seed))), batch_size=48)


lightning.seed_everything(0)
model = Model()
trainer = lightning.Trainer(max_epochs=toy.EPOCHS, enable_checkpointing=False)
trainer.fit(model, loader(0), loader(1))
trainer.validate(model, loader(2))
toy.save_curve(lr, losses)
