package database

import (
	"fmt"

	"golang.org/x/sys/unix"
)

func onNetwork(folder string) bool {
	var info unix.Statfs_t
	return unix.Statfs(folder, &info) == nil && info.Flags&unix.MNT_LOCAL == 0
}

// folderID stays the same when a folder is moved within its file system. It is "" if it cannot be told.
func folderID(folder string) string {
	var info unix.Stat_t
	if unix.Stat(folder, &info) != nil {
		return ""
	}
	return fmt.Sprint(info.Ino, " ", info.Btim.Sec, " ", info.Btim.Nsec)
}
