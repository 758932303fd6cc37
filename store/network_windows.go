package store

import (
	"path/filepath"

	"golang.org/x/sys/windows"
)

func onNetwork(folder string) bool {
	abs, err := filepath.Abs(folder)
	return err == nil && windows.GetDriveType(windows.StringToUTF16Ptr(filepath.VolumeName(abs)+`\`)) == windows.DRIVE_REMOTE
}
