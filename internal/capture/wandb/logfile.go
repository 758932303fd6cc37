package wandb

import (
	"bufio"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"iter"
	"os"

	"google.golang.org/protobuf/encoding/protowire"
)

// The client writes all that a run does to a .wandb file. That is a LevelDB log with a header and another checksum:
// blocks hold chunks, and one or more chunks make a protobuf message.
const (
	fileHeaderBytes  = 7
	blockBytes       = 32 << 10
	chunkHeaderBytes = 7 // checksum (4), length (2), kind (1)

	wholeChunk = 1
	lastChunk  = 4
)

var errDamaged = errors.New("a checksum is wrong")

// readMessages yields the messages of a log. A log that was cut short ends with its last whole message.
func readMessages(path string) iter.Seq2[message, error] {
	return func(yield func(message, error) bool) {
		file, err := os.Open(path)
		if err != nil {
			yield(nil, err)
			return
		}
		defer file.Close()
		log := logReader{reader: bufio.NewReader(file)}
		_, err = log.take(fileHeaderBytes)
		for err == nil {
			var content []byte
			content, err = log.next()
			if err == nil && !yield(parseMessage(content), nil) {
				return
			}
		}
		if !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
			yield(nil, err)
		}
	}
}

type logReader struct {
	reader   *bufio.Reader
	position int // within the block
}

func (l *logReader) take(count int) ([]byte, error) {
	content := make([]byte, count)
	_, err := io.ReadFull(l.reader, content)
	l.position = (l.position + count) % blockBytes
	return content, err
}

func (l *logReader) next() ([]byte, error) {
	var content []byte
	for {
		if padding := blockBytes - l.position; padding < chunkHeaderBytes {
			if _, err := l.take(padding); err != nil {
				return nil, err
			}
		}
		header, err := l.take(chunkHeaderBytes)
		if err != nil {
			return nil, err
		}
		payload, err := l.take(int(binary.LittleEndian.Uint16(header[4:])))
		if err != nil {
			return nil, err
		}
		kind := header[6:]
		if crc32.Update(crc32.ChecksumIEEE(kind), crc32.IEEETable, payload) != binary.LittleEndian.Uint32(header) {
			return nil, errDamaged
		}
		content = append(content, payload...)
		if kind[0] == wholeChunk || kind[0] == lastChunk {
			return content, nil
		}
	}
}

// A message holds the texts and the inner messages of a protobuf message, by field number.
type message map[protowire.Number][][]byte

func parseMessage(content []byte) message {
	fields := message{}
	for len(content) > 0 {
		number, kind, length := protowire.ConsumeField(content)
		if length < 0 {
			break
		}
		if kind == protowire.BytesType {
			value, _ := protowire.ConsumeBytes(content[protowire.SizeTag(number):])
			fields[number] = append(fields[number], value)
		}
		content = content[length:]
	}
	return fields
}

func (m message) texts(number protowire.Number) []string {
	var texts []string
	for _, value := range m[number] {
		texts = append(texts, string(value))
	}
	return texts
}

func (m message) text(number protowire.Number) string {
	if len(m[number]) == 0 {
		return ""
	}
	return string(m[number][0])
}

// inner returns the message in a field, or nil.
func (m message) inner(number protowire.Number) message {
	if len(m[number]) == 0 {
		return nil
	}
	return parseMessage(m[number][0])
}
