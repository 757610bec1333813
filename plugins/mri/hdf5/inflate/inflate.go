// Package inflate decodes a zlib stream (RFC 1950 and 1951) from one slice into another.
//
// Compressed k-space is nearly all literals. Streaming decoders take those a byte of input at a time, and are slower on
// them than the C zlib that h5py uses. With all input and output at hand, five literals come from one load.
// BenchmarkKSpace compares it with klauspost/compress, which takes about half as long again.
package inflate

import (
	"encoding/binary"
	"errors"
	"hash/adler32"
)

// Slack is how many bytes of room [Decoder.Decode] needs beyond its output.
const Slack = 8

// ErrInvalid says that a stream is damaged, cut short or longer than the room for it.
var ErrInvalid = errors.New("its compressed stream is invalid")

// A Decoder holds tables that are worth reusing. The zero Decoder is ready.
type Decoder struct {
	in                  []byte
	at                  uint // in bits
	literals, distances code
}

// Decode decodes in into out, and returns the part that it filled.
func (d *Decoder) Decode(out, in []byte) ([]byte, error) {
	const deflate, presetDictionary = 8, 0x20
	if len(in) < 8 || in[0]&15 != deflate || in[1]&presetDictionary != 0 || binary.BigEndian.Uint16(in)%31 != 0 {
		return nil, ErrInvalid
	}
	d.in, d.at = in, 16
	n := 0
	for last := false; !last; {
		last = d.take(1) == 1
		switch kind := d.take(2); {
		case kind == 0:
			n = d.stored(out, n)
		case kind == 1 && d.fixedCodes(), kind == 2 && d.readCodes():
			n = d.block(out, n)
		default:
			n = -1
		}
		if n < 0 || d.at > 8*uint(len(in)-4) {
			return nil, ErrInvalid
		}
	}
	if adler32.Checksum(out[:n]) != binary.BigEndian.Uint32(in[(d.at+7)/8:]) {
		return nil, ErrInvalid
	}
	return out[:n], nil
}

// peek gives at least 57 bits from a position on, with zeros beyond the end.
func peek(in []byte, at uint) uint64 {
	start := min(at/8, uint(len(in))-8) // no stream is shorter
	return binary.LittleEndian.Uint64(in[start:]) >> (at - 8*start)
}

func (d *Decoder) take(bits uint) int {
	d.at += bits
	return int(peek(d.in, d.at-bits) & (1<<bits - 1))
}

// stored copies an uncompressed block to out[n:], and returns the new n, or -1.
func (d *Decoder) stored(out []byte, n int) int {
	d.at = (d.at + 7) &^ 7
	length, inverse := d.take(16), d.take(16)
	from := int(d.at / 8)
	if length != inverse^0xffff || from+length > len(d.in) || n+length > len(out) {
		return -1
	}
	d.at += 8 * uint(length)
	return n + copy(out[n:], d.in[from:from+length])
}

// block decodes a compressed block to out[n:], and returns the new n, or -1.
func (d *Decoder) block(out []byte, n int) int {
	for {
		if n, d.at = d.literals.run(out, n, d.in, d.at); n+Slack > len(out) || d.at/8 >= uint(len(d.in)) {
			return -1
		}
		word := peek(d.in, d.at)
		symbol, used := d.literals.decode(word)
		switch {
		case used == 0 || symbol > 285:
			return -1
		case symbol < endOfBlock:
			out[n], d.at = byte(symbol), d.at+used
			n++
			continue
		case symbol == endOfBlock:
			d.at += used
			return n
		}
		length, extra := 255, uint(0)
		if symbol < 285 {
			length, extra = expand(symbol-257, 2, word>>used)
		}
		used += extra
		symbol, more := d.distances.decode(word >> used)
		distance, extra := expand(symbol, 1, word>>(used+more))
		from, end := n-distance-1, n+length+3
		if d.at += used + more + extra; more == 0 || symbol > 29 || from < 0 || end+Slack > len(out) {
			return -1
		}
		if distance >= 7 && length <= 5 { // most matches: one word, of which the slack takes the rest
			*(*[8]byte)(out[n:]), n = *(*[8]byte)(out[from:]), end
		}
		for n < end {
			n += copy(out[n:end], out[from:n])
		}
	}
}

// expand gives the value of a length or distance symbol, counted from the least, and how many extra bits it took.
// The symbols are like floating-point numbers with a mantissa of the given number of bits.
func expand(symbol int, mantissa uint, word uint64) (value int, extra uint) {
	if symbol>>mantissa == 0 {
		return symbol, 0
	}
	extra = uint(symbol>>mantissa) - 1
	return (1<<mantissa|symbol&(1<<mantissa-1))<<extra | int(word&(1<<extra-1)), extra
}

func (d *Decoder) fixedCodes() bool {
	var lengths [maxSymbols + 32]uint8
	from := 0
	for _, run := range [][2]int{{144, 8}, {256, 9}, {280, 7}, {maxSymbols, 8}, {len(lengths), 5}} {
		for ; from < run[0]; from++ {
			lengths[from] = uint8(run[1])
		}
	}
	return d.literals.build(lengths[:maxSymbols]) && d.distances.build(lengths[maxSymbols:])
}

// readCodes reads the lengths of a block's own codes, which are themselves coded.
func (d *Decoder) readCodes() bool {
	literals, distances, given := 257+d.take(5), 1+d.take(5), 4+d.take(4)
	var lengths [maxSymbols + 32]uint8
	for _, symbol := range []int{16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15}[:given] {
		lengths[symbol] = uint8(d.take(3))
	}
	if !d.distances.build(lengths[:19]) {
		return false
	}
	for i := 0; i < literals+distances; {
		symbol, used := d.distances.decode(peek(d.in, d.at))
		d.at += used
		length, repeats := uint8(0), 1
		switch {
		case used == 0 || symbol == 16 && i == 0:
			return false
		case symbol < 16:
			length = uint8(symbol)
		case symbol == 16:
			length, repeats = lengths[i-1], 3+d.take(2)
		case symbol == 17:
			repeats = 3 + d.take(3)
		default:
			repeats = 11 + d.take(7)
		}
		if i+repeats > literals+distances {
			return false
		}
		for end := i + repeats; i < end; i++ {
			lengths[i] = length
		}
	}
	return d.literals.build(lengths[:literals]) && d.distances.build(lengths[literals:literals+distances])
}
