package process

import (
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os/exec"
	"syscall"
)

// A Keeper runs one program at a time, through a supervisor process that it starts once.
// The supervisor adopts every orphan, and kills them all when the program ends or the Keeper's process dies.
type Keeper struct {
	// Foreground leaves programs in the terminal's process group, so that they can read from it and get its Ctrl-C.
	Foreground bool

	supervisor *exec.Cmd
	socket     *net.UnixConn // nil while there is no supervisor
	replies    *json.Decoder
}

// Run returns when the program and all its descendants are gone. The error may be an *Exit or ErrTimeout,
// or wrap ErrStart.
func (k *Keeper) Run(c Command, stop <-chan Stop) error {
	if k.socket == nil {
		if err := k.startSupervisor(); err != nil {
			return err
		}
	}
	answer, err := k.runInSupervisor(c, stop)
	if c.Leftovers != nil {
		*c.Leftovers = answer.Leftovers
	}
	switch {
	case err != nil:
		return errors.Join(fmt.Errorf("the program's supervisor was lost: %w", err), k.Close())
	case answer.StartError != "":
		return fmt.Errorf("%w %s: %s", ErrStart, c.Argv[0], answer.StartError)
	case answer.TimedOut:
		return ErrTimeout
	case answer.Exit != nil:
		return answer.Exit
	default:
		return nil
	}
}

func (k *Keeper) startSupervisor() error {
	ours, theirs, err := socketPair()
	if err != nil {
		return err
	}
	defer ours.Close()
	defer theirs.Close()

	// This path works after the binary is replaced, and keeps `pkill sweep` from killing the supervisor too.
	k.supervisor = exec.Command("/proc/self/exe", SuperviseCommand)
	k.supervisor.Stdin = theirs
	k.supervisor.SysProcAttr = &syscall.SysProcAttr{Setpgid: !k.Foreground}
	if err := k.supervisor.Start(); err != nil {
		return err
	}
	socket, err := socketOf(ours)
	if err != nil {
		return err
	}
	k.socket = socket
	k.replies = json.NewDecoder(socket)
	return nil
}

// runInSupervisor has the program started, and passes on each Stop until the reply comes.
func (k *Keeper) runInSupervisor(c Command, stop <-chan Stop) (reply, error) {
	start := request{Command: &c, Foreground: k.Foreground}
	if err := sendRequest(k.socket, start, c.Stdin, c.Stdout, c.Stderr); err != nil {
		return reply{}, err
	}
	var answer reply
	answered := make(chan error, 1)
	go func() { answered <- k.replies.Decode(&answer) }()
	for {
		select {
		case err := <-answered:
			return answer, err
		case how := <-stop:
			_ = sendRequest(k.socket, request{Stop: how}) // if the supervisor is gone, reading the reply fails too
		}
	}
}

// Close ends the supervisor. A later Run starts another.
func (k *Keeper) Close() error {
	if k.socket == nil {
		return nil
	}
	err := k.socket.Close()
	k.socket = nil
	return errors.Join(err, k.supervisor.Wait())
}
