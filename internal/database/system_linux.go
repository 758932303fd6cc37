package database

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"golang.org/x/sys/unix"
)

// networkTypes holds the statfs numbers of file systems that other machines may share.
var networkTypes = map[uint32]string{
	unix.NFS_SUPER_MAGIC:   "NFS",
	unix.CIFS_SUPER_MAGIC:  "CIFS",
	unix.SMB_SUPER_MAGIC:   "SMB",
	unix.SMB2_SUPER_MAGIC:  "SMB2",
	unix.CEPH_SUPER_MAGIC:  "Ceph",
	unix.AFS_SUPER_MAGIC:   "AFS",
	unix.AFS_FS_MAGIC:      "kAFS",
	unix.OCFS2_SUPER_MAGIC: "OCFS2",
	unix.V9FS_MAGIC:        "9P",
	unix.FUSE_SUPER_MAGIC:  "FUSE, as in sshfs and GlusterFS",
	0x0bd00bd0:             "Lustre",
	0x47504653:             "GPFS",
	0x19830326:             "BeeGFS",
	0xaad7aaea:             "PanFS",
	0x01161970:             "GFS2",
	0x18031977:             "WekaFS",
}

func onNetwork(folder string) bool {
	var info unix.Statfs_t
	return unix.Statfs(folder, &info) == nil && networkTypes[uint32(info.Type)] != ""
}

// folderID stays the same when a folder is moved within its file system. It is "" if it cannot be told.
// The time of birth is part of it, since a new folder may get the inode of a deleted one.
func folderID(folder string) string {
	var info unix.Statx_t
	if unix.Statx(unix.AT_FDCWD, folder, 0, unix.STATX_INO|unix.STATX_BTIME, &info) != nil {
		return ""
	}
	return fmt.Sprint(info.Ino, " ", info.Btime.Sec, " ", info.Btime.Nsec)
}

// holdLock creates a file and locks it until it is closed. It takes an fcntl lock, since GPFS keeps flock to one node,
// of the kind that belongs to the open file, since a process would lose the other kind by testing it.
func holdLock(path string) (*os.File, error) {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o644)
	if err != nil {
		return nil, err
	}
	_ = file.Chmod(0o644) // whatever the umask is, so that all who can read the database can test the lock
	if err := unix.FcntlFlock(file.Fd(), unix.F_OFD_SETLK, &unix.Flock_t{Type: unix.F_WRLCK}); err != nil {
		return nil, errors.Join(fmt.Errorf("cannot lock %s: %w", path, err), file.Close(), os.Remove(path))
	}
	return file, nil
}

// isUnlocked is false if that cannot be told.
func isUnlocked(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return errors.Is(err, fs.ErrNotExist)
	}
	defer file.Close()
	lock := unix.Flock_t{Type: unix.F_RDLCK}
	return unix.FcntlFlock(file.Fd(), unix.F_OFD_GETLK, &lock) == nil && lock.Type == unix.F_UNLCK
}

// startSync sets the disk to work on the log, so that the next checkpoint has less to wait for.
func (db *DB) startSync() {
	_ = db.withLog(func(log *os.File) error { // it only affects the speed
		return unix.SyncFileRange(int(log.Fd()), 0, 0, unix.SYNC_FILE_RANGE_WRITE)
	})
}
