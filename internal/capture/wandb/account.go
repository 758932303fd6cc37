package wandb

import (
	"cmp"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"github.com/sweep/sweep/internal/capture/loopback"
)

// LoggedIn reports whether wandb would find an account in this environment, when started in the current folder.
func LoggedIn(env []string) bool {
	if setting(env, "api_key") != "" || setting(env, "identity_token_file") != "" {
		return true
	}
	hasAccount, _ := splitNetrc(env)
	return hasAccount
}

// setting looks a setting up as wandb does: in the environment, the current folder's file, and the user's file.
func setting(env []string, name string) string {
	userFolder := cmp.Or(loopback.Getenv(env, "WANDB_CONFIG_DIR"), "~/.config/wandb")
	return cmp.Or(
		loopback.Getenv(env, "WANDB_"+strings.ToUpper(name)),
		settingInFile(env, "wandb/settings", name),
		settingInFile(env, userFolder+"/settings", name),
	)
}

func settingInFile(env []string, path, name string) string {
	for line := range strings.Lines(readUserFile(env, path)) {
		end := strings.IndexAny(line, "=:")
		if end >= 0 && strings.TrimSpace(line[:end]) == name {
			return strings.TrimSpace(line[end+1:])
		}
	}
	return ""
}

// readUserFile returns the text of a file whose path may start with a tilde, or "" if it cannot be read.
func readUserFile(env []string, path string) string {
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		home := cmp.Or(loopback.Getenv(env, "HOME"), loopback.Getenv(env, "USERPROFILE"))
		if home == "" {
			return ""
		}
		path = filepath.Join(home, rest)
	}
	content, _ := os.ReadFile(path)
	return string(content)
}

// netrcEntry matches the start of an entry, and its host. It is compiled on first use, as most users have no netrc.
var netrcEntry = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^[ \t]*(?:machine\s+(\S+)|default\b)`)
})

// splitNetrc reports whether the user's netrc file has a key for wandb's server, and returns its other entries.
func splitNetrc(env []string) (hasAccount bool, others string) {
	text := readNetrc(env)
	if text == "" {
		return false, ""
	}
	server := serverHost(env)
	starts := netrcEntry().FindAllStringSubmatchIndex(text, -1)
	var kept strings.Builder
	for i, start := range starts {
		end := len(text)
		if i+1 < len(starts) {
			end = starts[i+1][0]
		}
		host := ""
		if start[2] >= 0 {
			host = strings.Trim(text[start[2]:start[3]], `'"`)
		}
		if host == server {
			hasAccount = true
		} else if host != publicServer {
			kept.WriteString(text[start[0]:end])
		}
	}
	return hasAccount, kept.String()
}

func readNetrc(env []string) string {
	if path := loopback.Getenv(env, "NETRC"); path != "" {
		return readUserFile(env, path)
	}
	return cmp.Or(readUserFile(env, "~/.netrc"), readUserFile(env, "~/_netrc"))
}

const publicServer = "api.wandb.ai"

func serverHost(env []string) string {
	address, err := url.Parse(setting(env, "base_url"))
	if err != nil {
		return publicServer
	}
	return cmp.Or(address.Host, publicServer)
}
