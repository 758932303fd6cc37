import json

import lightning
import torch
from lightning.pytorch.loggers import MLFlowLogger

truth = {"train_loss": [], "val_loss": []}


class Model(lightning.LightningModule):
    def __init__(self, lr=0.1):
        super().__init__()
        self.save_hyperparameters()
        self.layer = torch.nn.Linear(2, 1)

    def training_step(self, batch):
        loss = self.layer(batch).square().mean()
        self.log("train_loss", loss)
        truth["train_loss"].append((self.global_step, loss.item()))
        return loss

    def validation_step(self, batch):
        self.log("val_loss", self.layer(batch).square().mean())

    def on_train_epoch_end(self):
        truth["val_loss"].append((self.global_step - 1, self.trainer.callback_metrics["val_loss"].item()))

    def configure_optimizers(self):
        return torch.optim.SGD(self.parameters(), self.hparams.lr)


torch.manual_seed(0)
data = torch.utils.data.DataLoader(torch.randn(8, 2), batch_size=4)
trainer = lightning.Trainer(max_epochs=3, logger=MLFlowLogger(), log_every_n_steps=1, enable_progress_bar=False, enable_checkpointing=False)
trainer.fit(Model(), data, data)
print(json.dumps(truth))
