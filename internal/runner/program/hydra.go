package program

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sweep/sweep/internal/support/words"
)

var (
	hydraCall   = words.Pattern(`\b(?:hydra\.main|hydra_runner|initialize)\(([^@]*?)\)\s*(?::|\n)`)
	hydraFolder = words.Pattern(`(?:config_path\s*=\s*|^\s*|["']config_path["']:\s*)["']([^"']*)["']`)
	hydraFlag   = words.Pattern(`(?:^|\s)(?:--config-path|--config-dir|-cp|-cd)[= ]["']?([^\s"']+)`)
	hydraName   = words.Pattern(`(?:config_name\s*=\s*|--config-name[= ]|\s-cn[= ])["']?([-\w./]+)`)
)

// usualHydraFolders stand in for a config_path that is worked out when the program runs.
var usualHydraFolders = []string{"conf", "config", "configs", "../conf", "../config", "../configs"}

// hydraFiles returns the files in the config folders of a Hydra app.
func hydraFiles(folder, script, source, commandLine string) []string {
	call := hydraCall().FindStringSubmatch(source)
	if call == nil {
		return nil
	}
	own := usualHydraFolders
	if named := hydraFolder().FindStringSubmatch(call[1]); named != nil {
		own = []string{named[1]}
	} else if !strings.Contains(call[1], "config_path") {
		own = append([]string{"."}, own...)
	}
	var roots []string
	for _, name := range own {
		roots = append(roots, beside(script, name))
	}
	for _, flag := range hydraFlag().FindAllStringSubmatch(commandLine, -1) {
		roots = append(roots, beside(script, flag[1]), cleanName(flag[1]))
	}
	var files []string
	for _, root := range roots {
		if root == "." || root == path.Dir(script) {
			files = append(files, configsAmongOtherFiles(folder, root, call[1]+" "+commandLine)...)
		} else {
			files = append(files, yamlFilesIn(folder, root)...)
		}
	}
	return files
}

func beside(script, name string) string {
	if filepath.IsAbs(name) {
		return cleanName(name)
	}
	return path.Join(path.Dir(script), name)
}

// configsAmongOtherFiles returns the primary config, and the files and groups beside it that the configs name.
func configsAmongOtherFiles(folder, root, arguments string) []string {
	var files []string
	add := func(names ...string) {
		for _, name := range names {
			if len(files) < maxReached && isFile(folder, name) && !slices.Contains(files, name) {
				files = append(files, name)
			}
		}
	}
	for _, match := range hydraName().FindAllStringSubmatch(arguments, -1) {
		add(path.Join(root, strings.TrimSuffix(match[1], ".yaml")+".yaml"))
	}
	for i := 0; i < len(files); i++ {
		for _, match := range defaultsItem().FindAllStringSubmatch(readText(inFolder(folder, files[i])), -1) {
			add(path.Join(root, match[1]+".yaml"))
			add(yamlFilesIn(folder, path.Join(root, match[1]))...)
		}
	}
	return files
}

var defaultsItem = words.Pattern(`(?m)^\s*- +(?:override +|optional +)?/?(\w[-\w/]*)`)

// yamlFilesIn lists a tree, without the folders that Hydra writes.
func yamlFilesIn(folder, root string) []string {
	var files []string
	_ = fs.WalkDir(os.DirFS(inFolder(folder, root)), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || len(files) >= maxReached: // what could be listed will do
			return fs.SkipAll
		case entry.IsDir() && slices.Contains([]string{".hydra", "outputs", "multirun"}, entry.Name()):
			return fs.SkipDir
		case isYAML(name):
			files = append(files, path.Join(root, name))
		}
		return nil
	})
	return files
}
