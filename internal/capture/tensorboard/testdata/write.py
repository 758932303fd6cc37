"""Writes event files under logs/ with the library that its argument names. The second argument scales the values.

The last line printed holds their scalars as TensorBoard reads them.
"""

import glob
import json
import os
import socket
import sys

library, scale = sys.argv[1], float(sys.argv[2])


def pause():
    print("paused")
    sys.stdin.read()


def summary_writer(writer, **new_style):
    writer.add_scalar("Loss/val", scale / 3, 10)
    pause()
    writer.add_scalar("Loss/val", scale / 7, 20)
    writer.add_text("notes", "no scalar", 20)
    for epoch in range(3):
        writer.add_scalar("epoch", epoch, epoch)
        writer.add_scalar("tensor", scale / (epoch + 3), epoch, **new_style)
        writer.add_scalars("accuracy", {"train": scale * epoch / 3, "val": scale * epoch / 7}, epoch)
    writer.close()


def pytorch():
    import torch
    from torch.utils.tensorboard import SummaryWriter

    writer = SummaryWriter("logs")
    writer.add_histogram("weights", torch.arange(5), 0)
    writer.add_scalar("double", scale / 3, 0, new_style=True, double_precision=True)
    summary_writer(writer, new_style=True)


def tensorboardx():
    from tensorboardX import SummaryWriter

    summary_writer(SummaryWriter("logs"))


def keras():
    import keras
    import numpy

    inputs = numpy.random.default_rng(0).normal(size=(8, 2))
    model = keras.Sequential([keras.Input((2,)), keras.layers.Dense(1)])
    model.compile(keras.optimizers.SGD(scale / 8), "mse")
    waiting = keras.callbacks.LambdaCallback(on_epoch_end=lambda *_: pause())
    callbacks = [keras.callbacks.TensorBoard("logs/20270104-120000", write_graph=False), waiting]
    model.fit(inputs, inputs.sum(1), epochs=3, validation_split=0.5, callbacks=callbacks, verbose=0)


def lightning():
    import lightning
    import torch

    class Model(lightning.LightningModule):
        def __init__(self):
            super().__init__()
            self.weight = torch.nn.Parameter(torch.tensor(scale))

        def training_step(self, batch, index):
            return self.weight**2

        def validation_step(self, batch, index):
            self.log("val_loss", self.weight**2)

        def configure_optimizers(self):
            return torch.optim.SGD(self.parameters(), lr=0.1)

    batches = torch.utils.data.DataLoader(torch.zeros(4), 2)
    trainer = lightning.Trainer(max_epochs=3, default_root_dir="logs", enable_checkpointing=False)
    trainer.fit(Model(), batches, batches)
    pause()


def transformers():
    import torch
    from transformers import Trainer, TrainingArguments

    class Model(torch.nn.Linear):
        def forward(self, x, labels):
            return {"loss": ((super().forward(x) - labels) ** 2).mean()}

    def rows(label):
        return [{"x": torch.tensor([float(i)]), "labels": torch.tensor([label])} for i in range(4)]

    arguments = TrainingArguments("logs", report_to="tensorboard", eval_strategy="epoch", logging_steps=1, save_strategy="no", learning_rate=0.1, use_cpu=True)
    trainer = Trainer(Model(1, 1), arguments, train_dataset=rows(scale), eval_dataset=rows(scale + 1))
    trainer.train()
    trainer.evaluate(rows(scale + 2))
    pause()


def read():
    """Returns the scalars by FOLDER:TAG."""
    from tensorboard.backend.event_processing.event_file_loader import EventFileLoader
    from tensorboard.util.tensor_util import make_ndarray

    curves = {}
    for path in sorted(glob.glob("logs/**/*tfevents*", recursive=True)):
        if library == "pytorch" and f".{os.getpid()}." not in path:  # another run's
            continue
        for event in EventFileLoader(path).Load():
            for value in event.summary.value:
                number = make_ndarray(value.tensor)
                if number.shape == () and number.dtype.kind == "f":
                    folder = os.path.basename(os.path.dirname(path))
                    name = folder.replace("_" + socket.gethostname(), "") + ":" + value.tag
                    curve = curves.setdefault(name, {"Steps": [], "Values": []})
                    curve["Steps"].append(event.step)
                    curve["Values"].append(float(number))
    return curves


globals()[library]()
print("\n" + json.dumps(read()))
