package wandb

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/sweep/sweep/internal/capture"
	"github.com/sweep/sweep/internal/capture/loopback"
	"github.com/sweep/sweep/internal/support/scalar"
	"github.com/sweep/sweep/param"
)

// fixedSettings are the same for every run. A variable outranks wandb's settings files. Private settings have two
// underscores.
var fixedSettings = []string{
	"WANDB_MODE=online",
	"WANDB_API_KEY=" + strings.Repeat("0", 40), // the client checks the length; the secret is in the address

	// Send points each second. A fraction would mean the default of 15.
	"WANDB__FILE_STREAM_TRANSMIT_INTERVAL=1",

	// Reach no other host.
	"WANDB_ERROR_REPORTING=false",
	"WANDB__DISABLE_UPDATE_CHECK=true",

	// Print no banner or summary, which could be read as a report. WANDB_SILENT would hide warnings too.
	"WANDB_QUIET=true",
	"WANDB_SHOW_INFO=false",

	// Collect nothing but what the script logs.
	"WANDB_CONSOLE=off",
	"WANDB_DISABLE_GIT=true",
	"WANDB_DISABLE_JOB_CREATION=true",
	"WANDB__DISABLE_META=true",
	"WANDB__DISABLE_STATS=true",
	"WANDB__DISABLE_MACHINE_INFO=true",
	"WANDB__SAVE_REQUIREMENTS=false",
}

// neutralValues undo variables of the user's shell that would lead the client past us.
var neutralValues = map[string]string{
	"WANDB_DISABLED":            "false",
	"WANDB_IDENTITY_TOKEN_FILE": "",
	"WANDB_SERVICE":             "",
	"WANDB__PROXIES":            "{}",
}

func (p *program) environment(files clientFiles) []string {
	folder := p.cacheFolder()
	env := slices.Concat(fixedSettings, loopback.BypassProxy(p.run.Env), []string{
		"WANDB_BASE_URL=" + p.address,
		"WANDB_HTTP_PROXY=" + p.address, // this setting cannot be emptied, so we are our own proxy
		"WANDB_HOST=" + p.host,
		"WANDB_DIR=" + p.run.Folder,
		"WANDB_CONFIG_DIR=" + filepath.Dir(files.netrc), // old clients need one that exists
		"WANDB_CACHE_DIR=" + folder,
		"WANDB_DATA_DIR=" + folder,
		"NETRC=" + files.netrc, // wandb.login(key=...) writes to it
	})
	if len(p.run.Params) > 0 {
		env = append(env, "WANDB_SWEEP_PARAM_PATH="+files.params)
	}
	for name, value := range neutralValues {
		if loopback.Getenv(p.run.Env, name) != "" {
			env = append(env, name+"="+value)
		}
	}
	return env
}

// clientFiles holds the paths of the files that one program's clients read. Neither is written if it would be empty.
type clientFiles struct {
	params string
	netrc  string
}

func (f clientFiles) write(run capture.Run) error {
	if len(run.Params) > 0 {
		flat := strings.Split(loopback.Getenv(run.Env, flatVariable), ",")
		if err := os.WriteFile(f.params, paramsFile(run.Params, flat), 0o600); err != nil {
			return err
		}
	}
	// The program may need the user's logins to other hosts.
	_, others := splitNetrc(run.Env)
	if others == "" {
		return nil
	}
	return os.WriteFile(f.netrc, []byte(others), 0o600)
}

func (f clientFiles) remove() {
	// Whatever stays goes with the scratch folder.
	_ = os.Remove(f.params)
	_ = os.Remove(f.netrc)
}

// flatVariable lists, with commas, the dotted names that are one key of wandb.config.
const flatVariable = "SWEEP_WANDB_FLAT"

// paramsFile writes parameters as the YAML that W&B's sweep agent hands to a run.
func paramsFile(params param.Values, flat []string) []byte {
	text := []byte("wandb_version: 1\n")
	nested := nest(params, flat)
	for _, name := range slices.Sorted(maps.Keys(nested)) {
		text = fmt.Appendf(text, "%s: {value: %s}\n", toYAML(name), toYAML(nested[name]))
	}
	return text
}

// nest turns dotted names into objects. Where a part of a name is a parameter itself, the rest keeps its dots.
func nest(params param.Values, flat []string) object {
	root := object{}
	for _, name := range params.Names() { // a name comes before those that extend it
		parent := root
		parts := strings.Split(name, ".")
		if slices.Contains(flat, name) {
			parts = []string{name}
		}
		for len(parts) > 1 {
			if _, ok := parent[parts[0]]; !ok {
				parent[parts[0]] = object{}
			}
			child, ok := parent[parts[0]].(object)
			if !ok {
				break
			}
			parent = child
			parts = parts[1:]
		}
		parent[strings.Join(parts, ".")] = params[name]
	}
	return root
}

func toYAML(value any) string {
	if value == scalar.Null {
		return scalar.Null
	}
	switch value := value.(type) {
	case string:
		return strconv.QuoteToASCII(value) // YAML has all of Go's escapes
	case object:
		var fields []string
		for _, name := range slices.Sorted(maps.Keys(value)) {
			fields = append(fields, toYAML(name)+": "+toYAML(value[name]))
		}
		return "{" + strings.Join(fields, ", ") + "}"
	case float64:
		if literal := scalar.Literal(value); strings.Contains(literal, "e") {
			return "!!float " + literal // a bare 1e-05 is text to PyYAML
		}
	}
	return scalar.Literal(value)
}
