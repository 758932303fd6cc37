import lightning
import torch
from expect import expect
from lightning.pytorch.loggers import WandbLogger


class Witness(lightning.pytorch.loggers.logger.DummyLogger):
    def log_metrics(self, metrics, step):
        for name, value in metrics.items():
            if name != "epoch":
                expect(name, step, value)


class Model(lightning.LightningModule):
    def __init__(self, width=2):
        super().__init__()
        self.save_hyperparameters()
        self.layer = torch.nn.Linear(width, 1)

    def training_step(self, batch, _):
        loss = self.layer(batch).square().mean()
        self.log("train_loss", loss)
        return loss

    def validation_step(self, batch, _):
        self.log("val_loss", self.layer(batch).square().mean())

    def configure_optimizers(self):
        return torch.optim.SGD(self.parameters(), lr=0.1)


torch.manual_seed(0)
data = torch.utils.data.DataLoader(torch.randn(16, 2), batch_size=4)
trainer = lightning.Trainer(
    max_epochs=3,
    log_every_n_steps=2,
    logger=[WandbLogger(), Witness()],
    enable_checkpointing=False,
    enable_progress_bar=False,
    enable_model_summary=False,
)
trainer.fit(Model(), data, data)
