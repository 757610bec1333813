//go:build !purego

package kernel

import "golang.org/x/sys/cpu"

var useAsm = cpu.X86.HasAVX2 && cpu.X86.HasFMA

var useAVX512 = useAsm && cpu.X86.HasAVX512F && cpu.X86.HasAVX512DQ
