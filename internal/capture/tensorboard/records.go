package tensorboard

import (
	"bufio"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"math/bits"
	"slices"
)

// An event file is a row of records: a length, its checksum, that many bytes, and their checksum.
const (
	lengthSize   = 8
	checksumSize = 4
	headerSize   = lengthSize + checksumSize

	// maxRecordSize bounds memory. Larger records are graphs, images and the like, and are passed over.
	maxRecordSize = 16 << 20
)

var errChecksum = errors.New("a checksum is wrong")

// checksum is the masked CRC-32C of the TFRecord format.
func checksum(data []byte) uint32 {
	const rotation, mask = -15, 0xa282ead8
	return bits.RotateLeft32(crc32.Checksum(data, crc32.MakeTable(crc32.Castagnoli)), rotation) + mask
}

// checked returns data without the checksum that it ends in.
func checked(data []byte) ([]byte, error) {
	end := len(data) - checksumSize
	if checksum(data[:end]) != binary.LittleEndian.Uint32(data[end:]) {
		return nil, errChecksum
	}
	return data[:end], nil
}

// readEvents visits the whole records in the next size bytes, and returns how many bytes they take.
// A last record that is only half written is left for the next call.
func readEvents(from io.Reader, size int64, visit func(event) error) (int64, error) {
	reader := bufio.NewReader(from)
	var done int64
	var buffer []byte
	var header [headerSize]byte
	for size-done >= headerSize+checksumSize {
		if _, err := io.ReadFull(reader, header[:]); err != nil {
			return done, err
		}
		lengthBytes, err := checked(header[:])
		if err != nil {
			return done, err
		}
		length := binary.LittleEndian.Uint64(lengthBytes)
		if length > uint64(size-done-headerSize-checksumSize) {
			break
		}
		bodySize := int(length) + checksumSize
		if length > maxRecordSize {
			_, err = reader.Discard(bodySize)
		} else {
			buffer = slices.Grow(buffer[:0], bodySize)[:bodySize]
			err = readEvent(reader, buffer, visit)
		}
		if err != nil {
			return done, err
		}
		done += int64(headerSize + bodySize)
	}
	return done, nil
}

// readEvent reads the body of a record, which fills the buffer.
func readEvent(from io.Reader, buffer []byte, visit func(event) error) error {
	if _, err := io.ReadFull(from, buffer); err != nil {
		return err
	}
	message, err := checked(buffer)
	if err != nil {
		return err
	}
	e, err := parseEvent(message)
	if err != nil {
		return err
	}
	return visit(e)
}
