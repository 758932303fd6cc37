package peer

import (
	"errors"
	"net"
	"os"
	"testing"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// connect returns the client's end of a new connection to a listener on the host.
func connect(t *testing.T, host string) *net.TCPConn {
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.ParseIP(host)})
	if err != nil {
		t.Skip("this machine lacks the address:", err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	address := listener.Addr().(*net.TCPAddr)
	if !IsSupported(address) {
		t.Fatal("the listener was not found")
	}
	client, err := net.DialTCP("tcp", nil, address)
	check(t, err)
	return client
}

func userOfClient(client *net.TCPConn) (int, error) {
	return socketUser(client.LocalAddr().(*net.TCPAddr).AddrPort(), client.RemoteAddr().(*net.TCPAddr).AddrPort())
}

func TestASocketHasAUserUntilItIsClosed(t *testing.T) {
	for _, host := range []string{"127.0.0.1", "::1"} {
		t.Run(host, func(t *testing.T) {
			client := connect(t, host)
			check(t, client.CloseWrite()) // it still waits for its answer
			user, err := userOfClient(client)
			if user != os.Geteuid() || err != nil {
				t.Errorf("got user %d and %v", user, err)
			}
			check(t, client.Close())
			if _, err := userOfClient(client); !errors.Is(err, errNoSocket) {
				t.Errorf("after closing: %v", err)
			}
		})
	}
}

func TestAListenerIsNotTakenForAConnectionThatIsGone(t *testing.T) {
	client := connect(t, "127.0.0.1")
	check(t, client.SetLinger(0)) // so that nothing is left of it
	check(t, client.Close())
	listener, err := net.Listen("tcp", client.LocalAddr().String())
	check(t, err)
	defer listener.Close()
	if _, err := userOfClient(client); !errors.Is(err, errNoSocket) {
		t.Errorf("got %v", err)
	}
}
