package main

import (
	"debug/buildinfo"
	"fmt"
	"regexp"
	"strings"
)

// versionOf returns the version that the Go command has stamped into a binary, as Python spells it.
func versionOf(binary string) (string, error) {
	info, err := buildinfo.ReadFile(binary)
	if err != nil {
		return "", err
	}
	return pythonVersion(info.Main.Version)
}

var (
	taggedVersion = regexp.MustCompile(`^v(\d+\.\d+\.\d+)(?:-(alpha|beta|rc)\.?(0|[1-9]\d*))?$`)
	// A commit without a tag has the coming version, its time and its hash.
	pseudoVersion = regexp.MustCompile(`^(v.+?)(?:[-.]0\.|-)(\d{14})-([0-9a-f]{12})$`)

	pythonStages = map[string]string{"alpha": "a", "beta": "b", "rc": "rc"}
)

// pythonVersion turns a module's version into the normal form of PEP 440, so that pip orders versions as Go does.
func pythonVersion(version string) (string, error) {
	if version == "(devel)" { // built outside a repository
		return "0.0.0.dev0", nil
	}
	tag, isDirty := strings.CutSuffix(version, "+dirty")
	var time string
	var local []string
	if match := pseudoVersion.FindStringSubmatch(tag); match != nil {
		tag = match[1]
		time = match[2]
		local = append(local, "g"+match[3]) // a hash of digits alone would lose its leading zeros
	}
	if isDirty {
		local = append(local, "dirty")
	}
	match := taggedVersion.FindStringSubmatch(tag)
	if match == nil {
		return "", fmt.Errorf("version %s has no form in Python; use a tag such as v1.2.3 or v1.2.3-rc.1", version)
	}
	stage := pythonStages[match[2]]
	result := match[1] + stage + match[3]
	switch {
	case time != "" && stage != "": // the commit follows that pre-release
		result += ".post" + time
	case time != "":
		result += ".dev" + time
	}
	if local != nil {
		result += "+" + strings.Join(local, ".")
	}
	return result, nil
}
