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

	"github.com/sweep/sweep/internal/support/peer"
)

// A Guard keeps out other sites' pages, and other people. It admits those who have its token or, if it has none, the
// processes of the user who started it.
type Guard struct {
	host     string
	port     string
	loopback bool
	token    string
}

// NewGuard returns the guard for a listener, given the host as the user wrote it and any token of theirs.
func NewGuard(host string, address *net.TCPAddr, token string) *Guard {
	g := &Guard{host: host, port: strconv.Itoa(address.Port), loopback: address.IP.IsLoopback(), token: token}
	if address.IP.IsUnspecified() {
		g.host, _ = os.Hostname()
	}
	canTellUsers := g.loopback && peer.IsSupported(address)
	if token == "" && !canTellUsers {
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

// contentPolicy lets a page load only this server's files, and keeps it out of other sites' frames.
const contentPolicy = "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; " +
	"frame-ancestors 'none'; form-action 'self'; base-uri 'none'"

// The reasons for a refusal.
const (
	wrongHost   = "This host name is not the server's own; use the address that sweep serve printed."
	wrongOrigin = "Requests from other sites are refused."
	wrongToken  = "This server needs its token; open the link that sweep serve printed."
	wrongUser   = "This server answers only the user who started it. To let others in, start it with SWEEP_TOKEN set."
)

// Wrap puts the guard before a handler.
func (g *Guard) Wrap(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", contentPolicy)
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Cross-Origin-Resource-Policy", "same-origin")
		w.Header().Set("Referrer-Policy", "same-origin")
		switch {
		case !g.ownHost(r.Host):
			http.Error(w, wrongHost, http.StatusForbidden)
		case !sameOrigin(r):
			http.Error(w, wrongOrigin, http.StatusForbidden)
		case g.token == "" && isFromOwner(r):
			next.ServeHTTP(w, r)
		case g.token == "":
			http.Error(w, wrongUser, http.StatusForbidden)
		case g.isToken(r.URL.Query().Get("token")):
			g.moveTokenToCookie(w, r)
		case g.isToken(g.tokenOf(r)):
			next.ServeHTTP(w, r)
		default:
			http.Error(w, wrongToken, http.StatusUnauthorized)
		}
	})
}

// isFromOwner makes no exception for root, whose proxies may carry anyone's requests.
func isFromOwner(r *http.Request) bool {
	user, err := peer.UserOf(r)
	return err == nil && user == os.Geteuid()
}

func sameOrigin(r *http.Request) bool {
	origin := r.Header.Get("Origin")
	return origin == "" || origin == "http://"+r.Host || origin == "https://"+r.Host
}

func (g *Guard) isToken(given string) bool {
	return subtle.ConstantTimeCompare([]byte(given), []byte(g.token)) == 1
}

// cookieName holds the port, since a browser shares cookies between all ports of a host.
func (g *Guard) cookieName() string { return "sweep-" + g.port }

// tokenOf returns the token in a request's header, or else that in its cookie.
func (g *Guard) tokenOf(r *http.Request) string {
	if token := strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "); token != "" {
		return token
	}
	cookie, err := r.Cookie(g.cookieName())
	if err != nil {
		return ""
	}
	token, _ := url.QueryUnescape(cookie.Value) // a broken one is empty, so it is refused
	return token
}

// moveTokenToCookie redirects to the same page without the token in its address.
func (g *Guard) moveTokenToCookie(w http.ResponseWriter, r *http.Request) {
	http.SetCookie(w, &http.Cookie{
		Name:     g.cookieName(),
		Value:    url.QueryEscape(g.token),
		Path:     "/",
		HttpOnly: true,
		SameSite: http.SameSiteLaxMode,
	})
	query := r.URL.Query()
	query.Del("token")
	// To a browser, a path that starts with two slashes names another host.
	target := url.URL{Path: "/" + strings.TrimLeft(r.URL.Path, `/\`), RawQuery: query.Encode()}
	http.Redirect(w, r, target.String(), http.StatusSeeOther)
}
