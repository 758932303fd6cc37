"""A script says with expect() which points it has logged. They are printed at its end, for the test to compare."""

import atexit
import json

points = {}


def expect(name, step, value):
    points.setdefault(name, []).append(f"{step} {float(value)!r}")


atexit.register(lambda: print(json.dumps(points), flush=True))
