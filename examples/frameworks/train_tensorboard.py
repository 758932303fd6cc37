"""Logs to TensorBoard in a folder that all runs share, and prints nothing."""

import toy
from torch.utils.tensorboard import SummaryWriter

lr = toy.learning_rate()
losses = []
with SummaryWriter("logs") as writer:
    for epoch, loss in enumerate(toy.descend(lr)):
        writer.add_scalar("Loss/val", loss, epoch)
        losses.append(loss)
toy.save_curve(lr, losses)
