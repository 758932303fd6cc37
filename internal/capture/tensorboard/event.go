package tensorboard

import (
	"encoding/binary"
	"math"

	"google.golang.org/protobuf/encoding/protowire"
)

// The numbers of the fields that matter here, from TensorBoard's event.proto, summary.proto and tensor.proto.
const (
	eventWallTime    = 1
	eventStep        = 2
	eventFileVersion = 3
	eventSummary     = 5

	summaryValue = 1

	valueTag         = 1
	valueSimpleValue = 2
	valueTensor      = 8
	valueMetadata    = 9

	metadataPluginData = 1
	pluginDataName     = 1

	tensorType    = 1
	tensorShape   = 2
	tensorContent = 4

	shapeDimension = 2
)

// A numberType says how a tensor of one data type holds its number.
type numberType struct {
	field   protowire.Number // unless the number is in tensorContent
	size    int
	integer bool
}

// numberTypes has the data types DT_FLOAT, DT_DOUBLE, DT_INT32 and DT_INT64.
var numberTypes = map[uint64]numberType{
	1: {field: 5, size: 4},
	2: {field: 6, size: 8},
	3: {field: 7, size: 4, integer: true},
	9: {field: 10, size: 8, integer: true},
}

// An event is one record of an event file.
type event struct {
	time     float64
	step     int64
	isHeader bool
	scalars  []taggedValue
}

type taggedValue struct {
	tag   string
	value float64
}

// A field is one field of a message. Its value is in bytes if it is delimited by a length, and else in bits.
type field struct {
	number   protowire.Number
	wireType protowire.Type
	bytes    []byte
	bits     uint64
}

// A decoder keeps the first error in a message, however deeply it is nested.
type decoder struct {
	err error
}

// fields iterates over the fields of a message.
func (d *decoder) fields(message []byte) func(yield func(field) bool) {
	return func(yield func(field) bool) {
		for len(message) > 0 && d.err == nil {
			f, length := consumeField(message)
			if length < 0 {
				d.err = protowire.ParseError(length)
				return
			}
			message = message[length:]
			if !yield(f) {
				return
			}
		}
	}
}

// consumeField returns the first field and its length, which is negative if the field is malformed.
func consumeField(message []byte) (field, int) {
	number, wireType, tagLength := protowire.ConsumeTag(message)
	if tagLength < 0 {
		return field{}, tagLength
	}
	f := field{number: number, wireType: wireType}
	rest := message[tagLength:]
	var length int
	switch wireType {
	case protowire.VarintType:
		f.bits, length = protowire.ConsumeVarint(rest)
	case protowire.Fixed64Type:
		f.bits, length = protowire.ConsumeFixed64(rest)
	case protowire.Fixed32Type:
		var bits uint32
		bits, length = protowire.ConsumeFixed32(rest)
		f.bits = uint64(bits)
	case protowire.BytesType:
		f.bytes, length = protowire.ConsumeBytes(rest)
	default:
		length = protowire.ConsumeFieldValue(number, wireType, rest)
	}
	if length < 0 {
		return field{}, length
	}
	return f, tagLength + length
}

// last returns the last field of a number, which is the one that counts. It is the zero field if there is none.
func (d *decoder) last(message []byte, number protowire.Number) field {
	var found field
	for f := range d.fields(message) {
		if f.number == number {
			found = f
		}
	}
	return found
}

func (f field) present() bool { return f.number != 0 }

func parseEvent(message []byte) (event, error) {
	var d decoder
	var e event
	for f := range d.fields(message) {
		switch f.number {
		case eventWallTime:
			e.time = math.Float64frombits(f.bits)
		case eventStep:
			e.step = int64(f.bits)
		case eventFileVersion:
			e.isHeader = true
		case eventSummary:
			e.scalars = append(e.scalars, d.scalars(f.bytes)...)
		}
	}
	return e, d.err
}

func (d *decoder) scalars(summary []byte) []taggedValue {
	var found []taggedValue
	for f := range d.fields(summary) {
		if f.number != summaryValue {
			continue
		}
		value, isScalar := d.number(f.bytes)
		tag := d.last(f.bytes, valueTag).bytes
		if isScalar && len(tag) > 0 {
			found = append(found, taggedValue{tag: string(tag), value: value})
		}
	}
	return found
}

// number returns the number in a value of a summary, if that is a scalar.
func (d *decoder) number(value []byte) (float64, bool) {
	if simple := d.last(value, valueSimpleValue); simple.present() {
		return float64(math.Float32frombits(uint32(simple.bits))), true
	}
	pluginData := d.last(d.last(value, valueMetadata).bytes, metadataPluginData).bytes
	// Some writers name the plugin only in a tag's first value.
	plugin := string(d.last(pluginData, pluginDataName).bytes)
	if plugin != "" && plugin != "scalars" {
		return 0, false
	}
	tensor := d.last(value, valueTensor).bytes
	kind, isNumber := numberTypes[d.last(tensor, tensorType).bits]
	if !isNumber || d.last(d.last(tensor, tensorShape).bytes, shapeDimension).present() {
		return 0, false
	}
	if content := d.last(tensor, tensorContent).bytes; len(content) > 0 {
		return kind.fromBytes(content)
	}
	list := d.last(tensor, kind.field)
	if list.wireType != protowire.BytesType {
		return kind.fromBits(list.bits), true // a tensor without values is all zeros
	}
	if !kind.integer {
		return kind.fromBytes(list.bytes)
	}
	bits, length := protowire.ConsumeVarint(list.bytes)
	return kind.fromBits(bits), length == len(list.bytes)
}

func (t numberType) fromBytes(content []byte) (float64, bool) {
	var padded [8]byte
	copy(padded[:], content)
	return t.fromBits(binary.LittleEndian.Uint64(padded[:])), len(content) == t.size
}

func (t numberType) fromBits(bits uint64) float64 {
	switch {
	case t.integer && t.size == 4:
		return float64(int32(bits))
	case t.integer:
		return float64(int64(bits))
	case t.size == 4:
		return float64(math.Float32frombits(uint32(bits)))
	}
	return math.Float64frombits(bits)
}
