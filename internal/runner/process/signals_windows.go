package process

import "os"

// Signals is empty, since Ctrl-C reaches all programs of a console, and nothing else can be passed on.
var Signals []os.Signal
