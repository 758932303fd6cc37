package web

import (
	"crypto/rand"
	"crypto/subtle"
	"net"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"strings"
)

// A Guard keeps out other sites' pages and, on an address that others can reach, anyone without the token.
type Guard struct {
	host, port string
	loopback   bool
	token      string
}

// NewGuard returns the guard for a listener, given the host as the user wrote it and any token of theirs.
func NewGuard(host string, address *net.TCPAddr, token string) *Guard {
	g := &Guard{host: host, port: strconv.Itoa(address.Port), loopback: address.IP.IsLoopback(), token: token}
	if address.IP.IsUnspecified() {
		g.host, _ = os.Hostname()
	}
	if !g.loopback && token == "" {
		g.token = rand.Text()
	}
	return g
}

func (g *Guard) address() string { return "http://" + net.JoinHostPort(g.host, g.port) }

// Link returns the address for a browser.
func (g *Guard) Link() string {
	if g.token == "" {
		return g.address()
	}
	return g.address() + "/?token=" + url.QueryEscape(g.token)
}

// MLflowSettings returns the environment for MLflow's client.
func (g *Guard) MLflowSettings() string {
	if g.token == "" {
		return "MLFLOW_TRACKING_URI=" + g.address()
	}
	return "MLFLOW_TRACKING_URI=" + g.address() + " MLFLOW_TRACKING_TOKEN=" + g.token
}

// ownHost refuses names that someone else controls, which could be made to point here. Any port is fine, for tunnels.
func (g *Guard) ownHost(header string) bool {
	name := strings.ToLower((&url.URL{Host: header}).Hostname())
	if ip := net.ParseIP(name); ip != nil {
		return ip.IsLoopback() || !g.loopback
	}
	return name == "localhost" || name == strings.ToLower(g.host)
}

// Wrap puts the guard before a handler.
func (g *Guard) Wrap(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; frame-ancestors 'none'; form-action 'self'; base-uri 'none'")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Referrer-Policy", "same-origin")
		switch origin := r.Header.Get("Origin"); {
		case !g.ownHost(r.Host):
			http.Error(w, "This host name is not the server's own; use the address that sweep serve printed.", http.StatusForbidden)
		case origin != "" && origin != "http://"+r.Host && origin != "https://"+r.Host:
			http.Error(w, "Requests from other sites are refused.", http.StatusForbidden)
		case g.token == "" || g.admit(w, r):
			next.ServeHTTP(w, r)
		}
	})
}

// admit answers the request itself unless it carries the token. A token in the address moves to a cookie.
func (g *Guard) admit(w http.ResponseWriter, r *http.Request) bool {
	matches := func(given string) bool { return subtle.ConstantTimeCompare([]byte(given), []byte(g.token)) == 1 }
	name := "sweep-" + g.port
	if query := r.URL.Query(); matches(query.Get("token")) {
		http.SetCookie(w, &http.Cookie{Name: name, Value: url.QueryEscape(g.token), Path: "/", HttpOnly: true, SameSite: http.SameSiteLaxMode})
		query.Del("token")
		http.Redirect(w, r, (&url.URL{Path: "/" + strings.TrimLeft(r.URL.Path, `/\`), RawQuery: query.Encode()}).String(), http.StatusSeeOther)
		return false
	}
	given := strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
	if cookie, err := r.Cookie(name); err == nil && given == "" {
		given, _ = url.QueryUnescape(cookie.Value)
	}
	if !matches(given) {
		http.Error(w, "This server needs its token; open the link that sweep serve printed.", http.StatusUnauthorized)
	}
	return matches(given)
}
