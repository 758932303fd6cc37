// Package loopback lets running programs reach us over HTTP, and stores the files that they send.
package loopback

import (
	"crypto/rand"
	"fmt"
	"net"
	"net/http"
	"strings"
	"sync"
	"time"
)

// A Server gives each attached run an address of its own on 127.0.0.1. The address holds a secret, which keeps out
// other runs and other users of the machine. The zero value is ready, and starts to listen when it is first needed.
type Server struct {
	mutex  sync.Mutex
	server *http.Server
	origin string
	routes map[string]*route // by secret
}

type route struct {
	handler  http.Handler
	requests sync.WaitGroup
}

// Attach returns an address, with no slash at its end, whose requests go to the handler. The handler sees only the
// path below that address. Detach refuses further requests, and waits for those under way.
func (s *Server) Attach(handler http.Handler) (address string, detach func(), err error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.server == nil {
		if err := s.listen(); err != nil {
			return "", nil, err
		}
	}
	secret := rand.Text()
	attached := &route{handler: http.StripPrefix("/"+secret, handler)}
	s.routes[secret] = attached
	detach = func() {
		s.mutex.Lock()
		delete(s.routes, secret)
		s.mutex.Unlock()
		attached.requests.Wait()
	}
	return s.origin + "/" + secret, detach, nil
}

func (s *Server) listen() error {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return fmt.Errorf("cannot listen for what programs log: %w", err)
	}
	server := &http.Server{Handler: http.HandlerFunc(s.serve), ReadHeaderTimeout: time.Minute}
	go func() { _ = server.Serve(listener) }() // it ends with Close
	s.server = server
	s.origin = "http://" + listener.Addr().String()
	s.routes = map[string]*route{}
	return nil
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	secret, _, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
	attached := s.admit(secret)
	if attached == nil {
		http.Error(w, "no running program has this address", http.StatusNotFound)
		return
	}
	defer attached.requests.Done()
	attached.handler.ServeHTTP(w, r)
}

// admit returns the secret's route, or nil, and counts a request as under way on it.
func (s *Server) admit(secret string) *route {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	attached := s.routes[secret]
	if attached != nil {
		attached.requests.Add(1)
	}
	return attached
}

// Close stops listening, and breaks off the requests under way.
func (s *Server) Close() error {
	s.mutex.Lock()
	server := s.server
	s.server = nil
	s.mutex.Unlock()
	if server == nil {
		return nil
	}
	return server.Close()
}
