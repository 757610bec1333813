package hdf5

import (
	"encoding/binary"
	"errors"
)

// stripFletcher checks and removes the Fletcher-32 checksum that ends data. The sums are over big-endian words.
func stripFletcher(data []byte) ([]byte, error) {
	if len(data) < 4 {
		return nil, errors.New("its checksum is missing")
	}
	body, stored := data[:len(data)-4], uint64(binary.LittleEndian.Uint32(data[len(data)-4:]))
	const modulus, block = 65535, 1 << 20 // no sum overflows within a block
	var low, high uint64
	for rest := body; len(rest) > 0; low, high = low%modulus, high%modulus {
		part := rest[:min(len(rest), block)]
		rest = rest[len(part):]
		for ; len(part) >= 8; part = part[8:] {
			w := binary.BigEndian.Uint64(part)
			a, b, c, d := w>>48, w>>32&0xffff, w>>16&0xffff, w&0xffff
			high += 4*(low+a) + 3*b + 2*c + d
			low += a + b + c + d
		}
		for len(part) > 0 {
			var word [2]byte
			part = part[copy(word[:], part):]
			low += uint64(binary.BigEndian.Uint16(word[:]))
			high += low
		}
	}
	if stored&0xffff%modulus != low || stored>>16%modulus != high {
		return nil, errors.New("its checksum is wrong")
	}
	return body, nil
}

// expandLZF decodes h5py's LZF filter into out, and returns the part that it filled.
// A control byte below 32 starts a literal run; any other, a copy of earlier output.
func expandLZF(out, in []byte) ([]byte, error) {
	invalid := errors.New("its LZF stream is invalid")
	n := 0
	for i := 0; i < len(in); {
		control := int(in[i])
		if i++; control < 32 {
			length := control + 1
			if i+length > len(in) || n+length > len(out) {
				return nil, invalid
			}
			copy(out[n:], in[i:i+length])
			i, n = i+length, n+length
			continue
		}
		length := control>>5 + 2
		if length == 9 && i < len(in) {
			length += int(in[i])
			i++
		}
		if i == len(in) {
			return nil, invalid
		}
		from := n - control&31<<8 - int(in[i]) - 1
		if i++; from < 0 || n+length > len(out) {
			return nil, invalid
		}
		for end := n + length; n < end; {
			n += copy(out[n:end], out[from:n])
		}
	}
	return out[:n], nil
}
