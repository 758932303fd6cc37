"""Trains for three epochs, with a child that would never end. It waits in the second while the file `hold` exists."""

import argparse
import os
import subprocess
import sys
import time
from pathlib import Path

parser = argparse.ArgumentParser()
parser.add_argument("--lr", type=float)
parser.add_argument("--tag")
args = parser.parse_args()

# The child keeps a file among the outputs open, and Windows cannot move it until the child is gone.
child = "import time; file = open('model.log', 'w'); print(flush=True); time.sleep(9999)"
loader = subprocess.Popen([sys.executable, "-c", child, args.tag], stdout=subprocess.PIPE)
assert loader.stdout and loader.stdout.readline()

checkpoint = Path(os.environ["SWEEP_RUN_DIR"], "epoch")
first = int(checkpoint.read_text()) if checkpoint.exists() else 0
print("✓ from epoch number", "abc"[first])
for epoch in range(first, 3):
    while epoch == 1 and os.path.exists("hold"):
        Path("waiting").write_text("yes")
        time.sleep(0.1)
    print(f"epoch {epoch} val_loss={args.lr + 3 - epoch}")
    checkpoint.write_text(str(epoch + 1))
