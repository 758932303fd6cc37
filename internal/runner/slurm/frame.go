package slurm

import (
	"bytes"
	"encoding/binary"
	"encoding/gob"
	"io"
	"os"

	"github.com/sweep/sweep/internal/record"
)

// A frame is some events, written in one piece behind their length. A reader ignores one that is not all there yet.
type frame struct {
	Events []record.Event
	Done   bool // the task ended by itself, and this is its last frame
}

// lengthBytes is the size of the length in front of a frame.
const lengthBytes = 4

func (f frame) writeTo(file io.Writer) error {
	encoded := bytes.NewBuffer(make([]byte, lengthBytes))
	if err := gob.NewEncoder(encoded).Encode(f); err != nil {
		return err
	}
	binary.LittleEndian.PutUint32(encoded.Bytes(), uint32(encoded.Len()-lengthBytes))
	_, err := file.Write(encoded.Bytes())
	return err
}

// readFrames visits the whole frames from an offset on, and returns the offset after them.
// It opens the file anew each time, which is when a network file system shows what others wrote.
func readFrames(path string, offset int64, visit func(frame)) int64 {
	file, err := os.Open(path)
	if err != nil {
		return offset
	}
	defer file.Close()
	for {
		f, next, err := readFrame(file, offset)
		if err != nil {
			return offset
		}
		visit(f)
		offset = next
	}
}

// readFrame returns the frame at an offset, and the offset of the next one.
func readFrame(file io.ReaderAt, offset int64) (frame, int64, error) {
	var header [lengthBytes]byte
	if _, err := file.ReadAt(header[:], offset); err != nil {
		return frame{}, 0, err
	}
	start := offset + lengthBytes
	length := int64(binary.LittleEndian.Uint32(header[:]))
	var f frame
	err := gob.NewDecoder(io.NewSectionReader(file, start, length)).Decode(&f)
	return f, start + length, err
}
