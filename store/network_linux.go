package store

import "golang.org/x/sys/unix"

// networkTypes holds the statfs numbers of file systems that other machines may share.
var networkTypes = map[uint32]string{
	unix.NFS_SUPER_MAGIC: "NFS", unix.CIFS_SUPER_MAGIC: "CIFS", unix.SMB_SUPER_MAGIC: "SMB", unix.SMB2_SUPER_MAGIC: "SMB2",
	unix.CEPH_SUPER_MAGIC: "Ceph", unix.AFS_SUPER_MAGIC: "AFS", unix.AFS_FS_MAGIC: "kAFS", unix.OCFS2_SUPER_MAGIC: "OCFS2",
	unix.V9FS_MAGIC: "9P", unix.FUSE_SUPER_MAGIC: "FUSE, as in sshfs and GlusterFS",
	0x0bd00bd0: "Lustre", 0x47504653: "GPFS", 0x19830326: "BeeGFS", 0xaad7aaea: "PanFS", 0x01161970: "GFS2", 0x18031977: "WekaFS",
}

func onNetwork(folder string) bool {
	var info unix.Statfs_t
	return unix.Statfs(folder, &info) == nil && networkTypes[uint32(info.Type)] != ""
}
