"""Trains with Hugging Face's Trainer, and then evaluates on test data twice: with that Trainer, and with a new one."""

from typing import Any

import torch
import toy
from transformers import HfArgumentParser, Trainer, TrainingArguments, set_seed


class Model(torch.nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.layer = torch.nn.Linear(4, 1)

    def forward(self, x: Any, labels: Any) -> dict[str, Any]:
        return {"loss": torch.nn.functional.mse_loss(self.layer(x), labels)}


def rows(seed: int) -> list[dict[str, Any]]:
    inputs, targets = toy.data(seed)
    return [{"x": x, "labels": y} for x, y in zip(inputs, targets, strict=True)]


parser = HfArgumentParser(TrainingArguments)
parser.set_defaults(output_dir="out", use_cpu=True, num_train_epochs=toy.EPOCHS, eval_strategy="epoch", save_strategy="no")
(args,) = parser.parse_args_into_dataclasses()
set_seed(0)
model = Model()
trainer = Trainer(model, args, train_dataset=rows(0), eval_dataset=rows(1))
trainer.train()
losses = [entry["eval_loss"] for entry in trainer.state.log_history if "eval_loss" in entry]
trainer.evaluate(rows(2))
Trainer(model, args, eval_dataset=rows(3)).evaluate()
toy.save_curve(args.learning_rate, losses)
