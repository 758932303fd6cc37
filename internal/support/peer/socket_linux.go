package peer

import (
	"encoding/binary"
	"math"
	"net/netip"
	"os"

	"golang.org/x/sys/unix"
)

// The kernel is asked through sock_diag(7), which finds one socket at once. /proc/net/tcp lists them all, and may skip
// some while others come and go.

// A socketID is the kernel's inet_diag_sockid. Ports and addresses are big-endian.
type socketID struct {
	LocalPort     [2]byte
	RemotePort    [2]byte
	LocalAddress  [16]byte
	RemoteAddress [16]byte
	Interface     uint32
	Cookie        uint64
}

// A query is the kernel's inet_diag_req_v2, behind its header.
type query struct {
	Header   unix.NlMsghdr
	Family   uint8
	Protocol uint8
	_        [2]byte
	States   uint32
	ID       socketID
}

// An answer is the kernel's inet_diag_msg, behind its header.
type answer struct {
	Header unix.NlMsghdr
	_      [4]byte // family, state, timer and retransmissions
	ID     socketID
	_      [3]uint32 // the timer's end, and the lengths of the queues
	User   uint32
	Inode  uint32
}

const (
	anyState  = math.MaxUint32
	anyCookie = math.MaxUint64
)

// socketUser returns the user of the TCP socket with these two ends. A listener has no remote one.
func socketUser(local, remote netip.AddrPort) (int, error) {
	q := queryFor(local, remote)
	found, err := ask(q)
	if err != nil {
		return 0, err
	}
	// Where the connection is gone, the kernel answers with a listener on its port.
	isOtherSocket := found.ID.RemotePort != q.ID.RemotePort
	// A socket that its process has closed lingers without an inode, and may then show as root's.
	isClosed := found.Inode == 0
	if isOtherSocket || isClosed {
		return 0, errNoSocket
	}
	return int(found.User), nil
}

func queryFor(local, remote netip.AddrPort) query {
	q := query{Family: unix.AF_INET6, Protocol: unix.IPPROTO_TCP, States: anyState, ID: socketID{Cookie: anyCookie}}
	q.Header = unix.NlMsghdr{Len: uint32(binary.Size(q)), Type: unix.SOCK_DIAG_BY_FAMILY, Flags: unix.NLM_F_REQUEST}
	if local.Addr().Unmap().Is4() {
		q.Family = unix.AF_INET
	}
	binary.BigEndian.PutUint16(q.ID.LocalPort[:], local.Port())
	binary.BigEndian.PutUint16(q.ID.RemotePort[:], remote.Port())
	copy(q.ID.LocalAddress[:], local.Addr().Unmap().AsSlice())
	copy(q.ID.RemoteAddress[:], remote.Addr().Unmap().AsSlice())
	return q
}

func ask(q query) (answer, error) {
	descriptor, err := unix.Socket(unix.AF_NETLINK, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, unix.NETLINK_SOCK_DIAG)
	if err != nil {
		return answer{}, err
	}
	kernel := os.NewFile(uintptr(descriptor), "sock_diag")
	defer kernel.Close()
	if err := binary.Write(kernel, binary.NativeEndian, q); err != nil {
		return answer{}, err
	}
	var found answer
	message := make([]byte, binary.Size(found)) // what follows in a longer one is dropped
	if _, err := kernel.Read(message); err != nil {
		return answer{}, err
	}
	if _, err := binary.Decode(message, binary.NativeEndian, &found); err != nil {
		return answer{}, err
	}
	if found.Header.Type != unix.SOCK_DIAG_BY_FAMILY {
		return answer{}, errNoSocket
	}
	return found, nil
}
