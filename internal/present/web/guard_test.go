package web

import (
	"net"
	"net/http"
	"net/http/httptest"
	"testing"
)

func TestGuard(t *testing.T) {
	local := NewGuard("127.0.0.1", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: 80}, "")
	open := NewGuard("", &net.TCPAddr{IP: net.IPv4zero, Port: 80}, "")
	for _, c := range []struct {
		guard   *Guard
		address string
		header  [2]string
		want    int
	}{
		{local, "http://localhost:9000/", [2]string{"Origin", "http://localhost:9000"}, 200},
		{local, "http://[::1]/", [2]string{}, 200},
		{local, "http://other.example/", [2]string{}, 403},
		{local, "http://localhost/", [2]string{"Origin", "http://localhost:3000"}, 403},
		{local, "http://localhost/", [2]string{"Origin", "null"}, 403},
		{open, "http://localhost/", [2]string{}, 401},
		{open, "http://localhost/?token=", [2]string{"Authorization", "Bearer wrong"}, 401},
		{open, "http://localhost/", [2]string{"Authorization", "Bearer " + open.token}, 200},
		{open, "http://localhost/", [2]string{"Cookie", "sweep-80=" + open.token}, 200},
		{open, open.Link(), [2]string{}, 303},
		{open, "http://other.example/", [2]string{"Authorization", "Bearer " + open.token}, 403},
	} {
		request := httptest.NewRequest("GET", c.address, nil)
		request.Header.Set(c.header[0], c.header[1])
		response := httptest.NewRecorder()
		c.guard.Wrap(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {})).ServeHTTP(response, request)
		if response.Code != c.want {
			t.Errorf("%s with %v: %d, want %d", c.address, c.header, response.Code, c.want)
		}
	}
}
