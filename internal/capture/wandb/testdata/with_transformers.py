import tempfile

import torch
import transformers
from expect import expect


class Model(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.layer = torch.nn.Linear(2, 1)

    def forward(self, x, labels):
        return {"loss": (self.layer(x)[:, 0] - labels).square().mean()}


torch.manual_seed(0)
data = [{"x": x, "labels": x.sum()} for x in torch.randn(16, 2)]
with tempfile.TemporaryDirectory() as folder:
    arguments = transformers.TrainingArguments(folder, report_to="wandb", num_train_epochs=2, logging_steps=2, eval_strategy="epoch", save_strategy="no")
    trainer = transformers.Trainer(Model(), arguments, train_dataset=data, eval_dataset=data)
    trainer.train()

for row in trainer.state.log_history:
    for name, value in row.items():
        if name.startswith(("train_", "total_")):
            expect(name, 0, value)
        elif name.startswith("eval_"):
            expect("eval/" + name.removeprefix("eval_"), row["step"], value)
        elif name not in ("epoch", "step"):
            expect("train/" + name, row["step"], value)
