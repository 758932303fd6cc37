"""Trains with Lightning in the way that its argument names. The last line printed holds the values that Lightning gave."""

import importlib.metadata
import json
import sys

scenario, package, learning_rate = sys.argv[1], sys.argv[2], float(sys.argv[3])

# The remaining arguments name packages that are to seem not installed.
find_distribution = importlib.metadata.distribution
importlib.metadata.distribution = lambda name: find_distribution("hidden" if name in sys.argv[4:] else name)
sys.modules.update(dict.fromkeys(sys.argv[4:]))

import torch  # noqa: E402

pl = importlib.import_module(package)
truth = {}


def note(name, step, value):
    curve = truth.setdefault(name, {"Steps": [], "Values": []})
    curve["Steps"].append(step)
    curve["Values"].append(float(value))


def batches(seed):
    inputs = torch.randn(16, 4, generator=torch.Generator().manual_seed(seed))
    return torch.utils.data.DataLoader(torch.utils.data.TensorDataset(inputs, inputs.sum(1, keepdim=True)), 4)


class Model(pl.LightningModule):
    def __init__(self):
        super().__init__()
        self.lr = learning_rate
        self.layer = torch.nn.Linear(4, 1)

    def loss(self, batch):
        return torch.nn.functional.mse_loss(self.layer(batch[0]), batch[1])

    def training_step(self, batch, index):
        loss = self.loss(batch)
        self.log("batch_loss", loss)
        self.log("train_loss", loss, on_step=True, on_epoch=True, sync_dist=True)
        return loss

    def validation_step(self, batch, index, dataloader_idx=0):
        self.log("val_loss", self.loss(batch), sync_dist=True)
        self.log("val_root", self.loss(batch).sqrt(), logger=False)

    def test_step(self, batch, index):
        self.log("val_loss", self.loss(batch))
        self.log("test_loss", self.loss(batch))

    def on_train_epoch_end(self):
        self.log("norm", self.layer.weight.norm())

    def configure_optimizers(self):
        return torch.optim.SGD(self.parameters(), lr=self.lr)


class Witness(pl.callbacks.Checkpoint):
    """Notes the values that a checkpoint callback would see."""

    def __init__(self, first_step=0, by_steps=False, pause=False):
        self.first_step, self.by_steps, self.pause = first_step, by_steps, pause

    def note(self, trainer, wanted):
        step = trainer.global_step if self.by_steps else trainer.current_epoch
        for name, value in trainer.callback_metrics.items():
            if wanted(name):
                note(name, self.first_step + step, value)

    def on_validation_end(self, trainer, model):
        if trainer.state.fn == "fit" and not trainer.sanity_checking:
            self.note(trainer, lambda name: name.startswith("val"))
            if self.pause:
                self.pause = False
                print("paused", file=sys.__stdout__)
                sys.stdin.read()

    def on_train_batch_end(self, trainer, *args):
        if self.by_steps and trainer.global_step % 2 == 0:
            self.note(trainer, lambda name: name in ("batch_loss", "train_loss_step"))

    def on_train_epoch_end(self, trainer, model):
        if self.by_steps:
            self.note(trainer, lambda name: name in ("train_loss", "train_loss_epoch", "norm"))
        else:
            self.note(trainer, lambda name: not name.startswith("val"))


def defaults(model):
    trainer = pl.Trainer(max_epochs=3, callbacks=[Witness(pause=True)])
    trainer.fit(model, batches(0), batches(1))
    return trainer


def phases(model):
    trainer = pl.Trainer(max_epochs=2, logger=False, callbacks=[Witness()])
    note("validate/val_loss", 0, trainer.validate(model, batches(1))[0]["val_loss"])
    note("validate/val_root", 0, trainer.callback_metrics["val_root"])
    pl.tuner.Tuner(trainer).lr_find(model, batches(0), num_training=8, update_attr=False)
    trainer = pl.Trainer(max_epochs=2, logger=False, callbacks=[Witness()])
    trainer.fit(model, batches(0), batches(1))
    trainer.fit_loop.max_epochs = 3
    trainer.fit(model, batches(0), batches(1))
    trainer = pl.Trainer(max_epochs=4, check_val_every_n_epoch=2, logger=False, callbacks=[Witness(first_step=3)])
    trainer.fit(model, batches(0), batches(1))
    note("validate/val_loss", 1, trainer.validate(model, batches(2))[0]["val_loss"])
    note("validate/val_root", 1, trainer.callback_metrics["val_root"])
    tested = trainer.test(model, batches(3))[0]
    note("test/val_loss", 0, tested["val_loss"])
    note("test_loss", 0, tested["test_loss"])
    return trainer


def steps(model):
    trainer = pl.Trainer(max_epochs=2, val_check_interval=2, log_every_n_steps=2, callbacks=[Witness(by_steps=True)])
    trainer.fit(model, batches(0), [batches(1), batches(2)])
    return trainer


def ranks(model):
    trainer = pl.Trainer(max_epochs=2, accelerator="cpu", devices=2, strategy="ddp_fork", enable_progress_bar=False, callbacks=[Printer()])
    trainer.fit(model, batches(0), batches(1))
    sys.exit()


class Printer(Witness):
    def on_train_end(self, trainer, model):
        if trainer.is_global_zero:
            print("\n" + json.dumps({"Curves": truth}))


pl.seed_everything(0)
trainer = globals()[scenario](Model())
setup = [type(part).__name__ for part in trainer.callbacks + trainer.loggers]
print("\n" + json.dumps({"Curves": truth, "Setup": setup}))
