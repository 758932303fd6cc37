package eventfiles

import (
	"os"
	"path/filepath"

	"go.yaml.in/yaml/v3"

	"github.com/sweep/sweep/internal/support/scalar"
	"github.com/sweep/sweep/param"
)

// savedParams returns the plain values of the hparams.yaml that Lightning writes beside its event files.
// That file may hold any Python object, so what cannot be read is left out.
func savedParams(folder string) param.Values {
	path := filepath.Join(folder, "hparams.yaml")
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	text, err := os.ReadFile(path)
	var document yaml.Node
	if err != nil || yaml.Unmarshal(text, &document) != nil || len(document.Content) == 0 {
		return nil
	}
	params := param.Values{}
	addParams(params, "", document.Content[0])
	return params
}

func addParams(params param.Values, prefix string, table *yaml.Node) {
	if table.ShortTag() != "!!map" {
		return
	}
	for i := 0; i+1 < len(table.Content); i += 2 {
		name := prefix + table.Content[i].Value
		value := table.Content[i+1]
		switch value.ShortTag() {
		case "!!str":
			params[name] = value.Value
		case "!!int", "!!float", "!!bool":
			params[name] = scalar.FromText(value.Value)
		}
		addParams(params, name+".", value)
	}
}
