package main

import (
	"encoding/binary"
	"errors"
	"math"

	"google.golang.org/protobuf/encoding/protowire"
)

// The numbers of the fields that are read, from onnx.proto.
const (
	modelGraph       = 7
	graphNode        = 1
	graphInitializer = 5
	nodeInput        = 1
	nodeOutput       = 2
	nodeOperator     = 4
	nodeAttribute    = 5
	attributeTensor  = 5
	tensorType       = 2
	tensorName       = 8
	tensorData       = 9

	typeInt64 = 7
)

// A message holds the encoded values of each field of a protocol buffer.
type message map[protowire.Number][][]byte

func parseMessage(data []byte) message {
	m := message{}
	for len(data) > 0 {
		number, kind, size := protowire.ConsumeField(data)
		if size < 0 {
			return nil
		}
		value := data[protowire.SizeTag(number):size]
		if kind == protowire.BytesType {
			value, _ = protowire.ConsumeBytes(value)
		}
		m[number] = append(m[number], value)
		data = data[size:]
	}
	return m
}

func (m message) first(number protowire.Number) []byte {
	if len(m[number]) == 0 {
		return nil
	}
	return m[number][0]
}

// numbers returns a tensor's values in a row.
func (m message) numbers() []float32 {
	kind, _ := protowire.ConsumeVarint(m.first(tensorType))
	var values []float32
	for data := m.first(tensorData); len(data) > 0; {
		if kind == typeInt64 {
			values = append(values, float32(int64(binary.LittleEndian.Uint64(data))))
			data = data[8:]
		} else {
			values = append(values, math.Float32frombits(binary.LittleEndian.Uint32(data)))
			data = data[4:]
		}
	}
	return values
}

func parseNetwork(data []byte) (*network, error) {
	graph := parseMessage(parseMessage(data).first(modelGraph))
	n := &network{values: map[string][]float32{}}
	for _, encoded := range graph[graphInitializer] {
		tensor := parseMessage(encoded)
		n.values[string(tensor.first(tensorName))] = tensor.numbers()
	}
	for _, encoded := range graph[graphNode] {
		m := parseMessage(encoded)
		next := node{operator: string(m.first(nodeOperator)), output: string(m.first(nodeOutput))}
		if next.operator == "Constant" {
			attribute := parseMessage(m.first(nodeAttribute))
			n.values[next.output] = parseMessage(attribute.first(attributeTensor)).numbers()
			continue
		}
		if operators[next.operator] == nil {
			return nil, errors.New("the model has the unknown operator " + next.operator)
		}
		for _, input := range m[nodeInput] {
			next.inputs = append(next.inputs, string(input))
		}
		n.nodes = append(n.nodes, next)
	}
	if len(n.nodes) == 0 {
		return nil, errors.New("the model is no ONNX file")
	}
	return n, nil
}
