package program

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/sweep/sweep/internal/sweepfile"
)

const visibleDevices = "CUDA_VISIBLE_DEVICES"

// devicesOf returns the file's gpus as the machine names them. Where this process may use only some devices, gpus
// counts those from 0, as CUDA does, or else names some of them.
func devicesOf(spec *sweepfile.Spec) ([]string, error) {
	mask, isMasked := os.LookupEnv(visibleDevices)
	if !isMasked {
		return spec.GPUs, nil
	}
	allowed := strings.Fields(strings.ReplaceAll(mask, ",", " "))
	var counted, named []string
	for _, gpu := range spec.GPUs {
		if index, err := strconv.Atoi(gpu); err == nil && index >= 0 && index < len(allowed) {
			counted = append(counted, allowed[index])
		}
		if slices.Contains(allowed, gpu) {
			named = append(named, gpu)
		}
	}
	switch len(spec.GPUs) {
	case len(counted):
		return counted, nil
	case len(named):
		return named, nil
	}
	err := fmt.Errorf("gpus asks for a device outside %s=%s; it counts those from 0", visibleDevices, mask)
	return nil, spec.Blame(err, "gpus")
}
