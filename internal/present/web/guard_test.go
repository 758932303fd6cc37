package web

import (
	"net"
	"net/http"
	"net/http/httptest"
	"testing"
)

func TestGuard(t *testing.T) {
	loopback := &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: 80}
	local := NewGuard("127.0.0.1", loopback, "secret")
	open := NewGuard("", &net.TCPAddr{IP: net.IPv4zero, Port: 80}, "")
	byUser := &Guard{host: "127.0.0.1", loopback: true}
	const localToken = "Bearer secret"
	openToken := "Bearer " + open.token
	for _, c := range []struct {
		guard                 *Guard
		address               string
		origin, token, cookie string
		want                  int
	}{
		{guard: local, address: "http://localhost:90/", origin: "http://localhost:90", token: localToken, want: 200},
		{guard: local, address: "http://[::1]/", token: localToken, want: 200},
		{guard: local, address: "http://localhost/", want: 401},
		{guard: local, address: "http://other.example/", token: localToken, want: 403},
		{guard: local, address: "http://localhost/", origin: "http://localhost:3000", token: localToken, want: 403},
		{guard: local, address: "http://localhost/", origin: "null", token: localToken, want: 403},
		{guard: open, address: "http://localhost/", want: 401},
		{guard: open, address: "http://localhost/?token=", token: "Bearer wrong", want: 401},
		{guard: open, address: "http://localhost/", token: openToken, want: 200},
		{guard: open, address: "http://localhost/", cookie: "sweep-80=" + open.token, want: 200},
		{guard: open, address: open.Link(), want: 303},
		{guard: open, address: "http://other.example/", token: openToken, want: 403},
		// These requests come from no socket, so their user is unknown.
		{guard: byUser, address: "http://localhost/", want: 403},
		{guard: byUser, address: "http://localhost/?token=", want: 403},
	} {
		request := httptest.NewRequest("GET", c.address, nil)
		request.Header.Set("Origin", c.origin)
		request.Header.Set("Authorization", c.token)
		request.Header.Set("Cookie", c.cookie)
		response := httptest.NewRecorder()
		c.guard.Wrap(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {})).ServeHTTP(response, request)
		if response.Code != c.want {
			t.Errorf("%+v: got %d", c, response.Code)
		}
	}
}

func TestWhereUsersCannotBeToldThereIsAToken(t *testing.T) {
	noListener := &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)}
	if guard := NewGuard("127.0.0.1", noListener, ""); guard.token == "" {
		t.Errorf("the link is %s", guard.Link())
	}
}
