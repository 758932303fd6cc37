package process

import (
	"encoding/json"
	"net"
	"os"
	"syscall"
)

// A Keeper and its supervisor speak JSON over a Unix socket, which can also carry open files.

// A request starts a program, whose streams come with it, or else stops the one that runs.
type request struct {
	Command    *Command
	Foreground bool
	Stop       Stop
}

// A reply follows each request that has a Command, once the program is gone. It is empty after a success.
type reply struct {
	Exit       *Exit
	StartError string
	TimedOut   bool
	Leftovers  Leftovers
}

// streamCount is the number of files that come with a Command: its standard input, output and error.
const streamCount = 3

// socketPair returns the two ends of a new connection.
func socketPair() (*os.File, *os.File, error) {
	pair, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM|syscall.SOCK_CLOEXEC, 0)
	if err != nil {
		return nil, nil, err
	}
	return os.NewFile(uintptr(pair[0]), "socket"), os.NewFile(uintptr(pair[1]), "socket"), nil
}

// socketOf returns a connection that stays open when the file is closed.
func socketOf(file *os.File) (*net.UnixConn, error) {
	conn, err := net.FileConn(file)
	if err != nil {
		return nil, err
	}
	return conn.(*net.UnixConn), nil
}

func sendRequest(socket *net.UnixConn, r request, files ...*os.File) error {
	text, err := json.Marshal(r)
	if err != nil {
		return err
	}
	var descriptors []int
	for _, file := range files {
		descriptors = append(descriptors, int(file.Fd()))
	}
	sent, _, err := socket.WriteMsgUnix(text, syscall.UnixRights(descriptors...), nil)
	if err != nil || sent == len(text) {
		return err
	}
	_, err = socket.Write(text[sent:])
	return err
}

// A requestReader reads the requests' text, and keeps the files that come with it.
type requestReader struct {
	socket *net.UnixConn
	files  []*os.File
}

func (r *requestReader) Read(text []byte) (int, error) {
	const descriptorBytes = 4
	control := make([]byte, syscall.CmsgSpace(streamCount*descriptorBytes))
	length, controlLength, _, _, err := r.socket.ReadMsgUnix(text, control)
	// Files that cannot be parsed are missed when the program is to start.
	messages, _ := syscall.ParseSocketControlMessage(control[:controlLength])
	for _, message := range messages {
		descriptors, _ := syscall.ParseUnixRights(&message)
		for _, descriptor := range descriptors {
			r.files = append(r.files, os.NewFile(uintptr(descriptor), "stream"))
		}
	}
	return max(length, 0), err // the length is -1 after some errors
}

// takeFiles returns the files that came since the last call. The caller must close them.
func (r *requestReader) takeFiles() []*os.File {
	files := r.files
	r.files = nil
	return files
}
