import json

import torch
from transformers import BertConfig, BertForSequenceClassification, Trainer, TrainingArguments

torch.manual_seed(0)
data = [{"input_ids": row, "labels": int(row[0] < 10)} for row in torch.randint(0, 20, (32, 6))]
config = BertConfig(vocab_size=20, hidden_size=8, num_hidden_layers=1, num_attention_heads=2, intermediate_size=8)
arguments = TrainingArguments(
    "out",
    use_cpu=True,
    learning_rate=0.01,
    num_train_epochs=3,
    logging_steps=2,
    eval_strategy="epoch",
    save_strategy="no",
    report_to="mlflow",
)
trainer = Trainer(BertForSequenceClassification(config), arguments, train_dataset=data, eval_dataset=data)
trainer.train()
rows = trainer.state.log_history
names = ("loss", "eval_loss", "train_loss")
print(json.dumps({name: [(row["step"], row[name]) for row in rows if name in row] for name in names}))
