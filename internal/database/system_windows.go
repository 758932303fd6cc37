package database

import (
	"fmt"
	"os"
	"path/filepath"

	"golang.org/x/sys/windows"
)

func onNetwork(folder string) bool {
	root := windows.StringToUTF16Ptr(filepath.VolumeName(folder) + `\`)
	return windows.GetDriveType(root) == windows.DRIVE_REMOTE
}

// folderID stays the same when a folder is moved within its file system. It is "" if it cannot be told.
func folderID(folder string) string {
	file, err := os.Open(folder)
	if err != nil {
		return ""
	}
	defer file.Close()
	var info windows.ByHandleFileInformation
	if windows.GetFileInformationByHandle(windows.Handle(file.Fd()), &info) != nil {
		return ""
	}
	return fmt.Sprint(info.FileIndexHigh, " ", info.FileIndexLow, " ", info.CreationTime.Nanoseconds())
}
