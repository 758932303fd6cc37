package loopback

import (
	"cmp"
	"slices"
	"strings"
)

// Getenv returns a variable of a program's environment, or "". Of several entries for a name, the last counts.
func Getenv(env []string, name string) string {
	prefix := name + "="
	for _, entry := range slices.Backward(env) {
		if value, ok := strings.CutPrefix(entry, prefix); ok {
			return value
		}
	}
	return ""
}

// BypassProxy returns what to add to an environment so that requests to a Server do not go to its proxy.
// Python would send them there, secret and all.
func BypassProxy(env []string) []string {
	isSet := func(name string) bool { return Getenv(env, name) != "" }
	if !slices.ContainsFunc([]string{"http_proxy", "HTTP_PROXY", "all_proxy", "ALL_PROXY"}, isSet) {
		return nil
	}
	var added []string
	for _, name := range []string{"no_proxy", "NO_PROXY"} {
		hosts := cmp.Or(Getenv(env, name), Getenv(env, "no_proxy"), Getenv(env, "NO_PROXY"))
		if hosts != "*" { // a star means every host only when it stands alone
			added = append(added, name+"="+strings.TrimPrefix(hosts+",127.0.0.1", ","))
		}
	}
	return added
}
