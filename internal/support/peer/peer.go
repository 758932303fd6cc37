// Package peer tells which user of this machine is at the other end of a loopback connection.
package peer

import (
	"errors"
	"net"
	"net/http"
	"net/netip"
	"os"
)

var errNoSocket = errors.New("no process of this machine holds the other end of the connection")

// UserOf returns the ID of the user whose process sent a request.
func UserOf(r *http.Request) (int, error) {
	server, ok := r.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr)
	if !ok {
		return 0, errNoSocket
	}
	client, err := netip.ParseAddrPort(r.RemoteAddr)
	if err != nil {
		return 0, err
	}
	return socketUser(client, server.AddrPort())
}

// IsSupported reports whether UserOf works on this system. It tries the lookup on a listener of the caller's.
func IsSupported(listener *net.TCPAddr) bool {
	user, err := socketUser(listener.AddrPort(), netip.AddrPort{})
	return err == nil && user == os.Geteuid()
}
