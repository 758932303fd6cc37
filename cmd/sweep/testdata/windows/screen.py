"""Runs a command on this console, and keeps what the screen shows in the file `screen`."""

import ctypes
import msvcrt
import subprocess
import sys
import time
from ctypes import wintypes

CELLS = 2000

handle = wintypes.HANDLE(msvcrt.get_osfhandle(sys.stdout.fileno()))
command = subprocess.Popen(sys.argv[1:])
has_ended = False
with open("screen", "w", encoding="utf-8") as screens:
    while not has_ended:
        time.sleep(0.1)
        has_ended = command.poll() is not None
        cells = ctypes.create_unicode_buffer(CELLS + 1)
        ctypes.windll.kernel32.ReadConsoleOutputCharacterW(handle, cells, CELLS, 0, ctypes.byref(wintypes.DWORD()))
        print(" ".join(cells.value.split()), file=screens, flush=True)
sys.exit(command.returncode)
