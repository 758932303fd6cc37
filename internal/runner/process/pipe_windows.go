package process

import (
	"io"
	"os"
)

// withoutWaiting is never needed here, since these pipes have no deadlines.
func withoutWaiting(pipe *os.File) io.Reader { return pipe }
