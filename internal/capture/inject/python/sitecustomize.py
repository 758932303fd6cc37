"""Installs sweep's hooks, and then steps aside for the program's own sitecustomize.

Every Python that a run starts reads this file, so it must parse in all of them, Python 2 included.
"""

import os
import sys

try:
    if sys.version_info[:2] >= (3, 8):  # noqa: UP036
        import _sweep_copies
        import _sweep_lightning
        import _sweep_mlflow
        import _sweep_tensorboard
        import _sweep_wandb

        _sweep_tensorboard.install()
        _sweep_lightning.install()
        _sweep_mlflow.install()
        _sweep_wandb.install()
        _sweep_copies.install()
except Exception:
    pass  # The program runs as it would without us.

here = os.path.dirname(os.path.abspath(__file__))
sys.path[:] = [folder for folder in sys.path if os.path.abspath(folder) != here]

# Python 2 empties a module that nothing refers to.
this_module = sys.modules.pop("sitecustomize")
# If there is no other, Python ignores the ImportError, as it always does.
__import__("sitecustomize")
