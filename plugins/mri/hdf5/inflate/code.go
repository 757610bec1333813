package inflate

import (
	"encoding/binary"
	"math/bits"
)

const (
	endOfBlock = 256
	maxSymbols = 288
	maxLength  = 15
	tableBits  = 11
	// An entry of the table is symbol << 8 | length, and so is below literalLimit only for a literal.
	literalLimit = endOfBlock << 8
	notInTable   = maxSymbols << 8
)

// A code is a canonical Huffman code. A table decodes its short words, and counting the rest.
type code struct {
	table   [1 << tableBits]uint32
	counts  [maxLength + 1]int
	symbols [maxSymbols]uint16 // in the order of their words
}

// build makes the code with the given length for each symbol. It reports false if there are not that many words.
func (c *code) build(lengths []uint8) bool {
	clear(c.counts[:])
	for _, length := range lengths {
		c.counts[length]++
	}
	var next [maxLength + 2]int
	for length, free := 1, 1; length <= maxLength; length++ {
		if free = 2*free - c.counts[length]; free < 0 {
			return false
		}
		next[length+1] = next[length] + c.counts[length]
	}
	for symbol, length := range lengths {
		if length > 0 {
			c.symbols[next[length]] = uint16(symbol)
			next[length]++
		}
	}
	// The table doubles with each length, so that every word is entered once.
	c.table[0] = notInTable
	for length, word, i := 1, uint16(0), 0; length <= tableBits; length, word = length+1, 2*word {
		copy(c.table[1<<(length-1):], c.table[:1<<(length-1)])
		for ; i < next[length]; i, word = i+1, word+1 {
			c.table[bits.Reverse16(word)>>(16-length)] = uint32(c.symbols[i])<<8 | uint32(length)
		}
	}
	return true
}

// decode gives the symbol at the start of word, and its length in bits; 0 if there is no such word.
func (c *code) decode(word uint64) (symbol int, length uint) {
	if entry := c.table[word%(1<<tableBits)]; entry != notInTable {
		return int(entry >> 8), uint(entry & 15)
	}
	return c.count(word)
}

func (c *code) count(word uint64) (symbol int, length uint) {
	for length, rank, before := uint(1), 0, 0; length <= maxLength; length, word = length+1, word>>1 {
		if rank = 2*rank + int(word&1); rank < c.counts[length] {
			return int(c.symbols[before+rank]), length
		}
		rank, before = rank-c.counts[length], before+c.counts[length]
	}
	return 0, 0
}

// run decodes literals from bit at of in to out[n:] until it meets anything else, or comes near either end.
func (c *code) run(out []byte, n int, in []byte, at uint) (int, uint) {
	var word uint64
	literal := func() bool {
		entry := c.table[word%(1<<tableBits)]
		if entry >= literalLimit {
			return false
		}
		word >>= entry & 63
		out[n], n, at = byte(entry>>8), n+1, at+uint(uint8(entry))
		return true
	}
	for more := true; more && n+Slack <= len(out) && at/8+8 <= uint(len(in)); {
		word = binary.LittleEndian.Uint64(in[at/8:]) >> (at % 8)
		more = literal() && literal() && literal() && literal() && literal() //nolint:staticcheck // each takes the next
	}
	return n, at
}
