"""Appends to one file from several threads, as sweep's hooks do, and reports how many lines arrived."""

import sys
import threading

append = sys.modules["_sweep_hooks"].append


def write_lines() -> None:
    for _ in range(200):
        append("journal", "line\n")


threads = [threading.Thread(target=write_lines) for _ in range(4)]
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()
print("lines =", len(open("journal").readlines()))
