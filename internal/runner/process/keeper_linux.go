package process

import (
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"syscall"
)

// A Keeper runs one program at a time, through a supervisor process that it starts once.
// The supervisor adopts every orphan, and kills them all when the program ends or the Keeper's process dies.
type Keeper struct {
	// Foreground leaves programs in the terminal's process group, so that they can read from it and get its Ctrl-C.
	Foreground bool

	supervisor *exec.Cmd
	line       *net.UnixConn
	replies    *json.Decoder
}

// A request starts a program, whose streams come with it, or stops the one that runs.
type request struct {
	Command    *Command
	Foreground bool
	Stop       Stop
}

type reply struct {
	Exit       *Exit
	StartError string
}

func (k *Keeper) connect() error {
	pair, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM|syscall.SOCK_CLOEXEC, 0)
	if err != nil {
		return err
	}
	ours, theirs := os.NewFile(uintptr(pair[0]), "line"), os.NewFile(uintptr(pair[1]), "line")
	defer ours.Close()
	defer theirs.Close()
	// This path works after the binary is replaced, and keeps `pkill sweep` from killing the supervisor too.
	k.supervisor = exec.Command("/proc/self/exe", SuperviseCommand)
	k.supervisor.Stdin, k.supervisor.SysProcAttr = theirs, &syscall.SysProcAttr{Setpgid: !k.Foreground}
	if err := k.supervisor.Start(); err != nil {
		return err
	}
	line, err := net.FileConn(ours)
	if err == nil {
		k.line, k.replies = line.(*net.UnixConn), json.NewDecoder(line)
	}
	return err
}

func (k *Keeper) send(r request, files ...*os.File) error {
	text, err := json.Marshal(r)
	if err != nil {
		return err
	}
	var descriptors []int
	for _, file := range files {
		descriptors = append(descriptors, int(file.Fd()))
	}
	n, _, err := k.line.WriteMsgUnix(text, syscall.UnixRights(descriptors...), nil)
	if err == nil && n < len(text) {
		_, err = k.line.Write(text[n:])
	}
	return err
}

// Run returns when the program and all its descendants are gone. The error may be an *Exit, or wrap ErrStart.
func (k *Keeper) Run(c Command, stop <-chan Stop) error {
	if k.line == nil {
		if err := k.connect(); err != nil {
			return err
		}
	}
	var answer reply
	err := k.send(request{Command: &c, Foreground: k.Foreground}, c.Stdin, c.Stdout, c.Stderr)
	if err == nil {
		answered := make(chan error, 1)
		go func() { answered <- k.replies.Decode(&answer) }()
		for waiting := true; waiting; {
			select {
			case err = <-answered:
				waiting = false
			case how := <-stop:
				_ = k.send(request{Stop: how}) // if the supervisor is gone, the reply says so
			}
		}
	}
	switch {
	case err != nil:
		return errors.Join(fmt.Errorf("the program's supervisor was lost: %w", err), k.Close())
	case answer.StartError != "":
		return fmt.Errorf("%w %s: %s", ErrStart, c.Argv[0], answer.StartError)
	case answer.Exit != nil:
		return answer.Exit
	}
	return nil
}

// Close ends the supervisor.
func (k *Keeper) Close() error {
	if k.line == nil {
		return nil
	}
	err := k.line.Close()
	k.line = nil
	return errors.Join(err, k.supervisor.Wait())
}
