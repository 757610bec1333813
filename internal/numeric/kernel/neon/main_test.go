package main

import (
	"os"
	"strings"
	"testing"
)

func TestTheNEONAssemblyIsCurrent(t *testing.T) {
	avx2, err := os.ReadFile("../avx2_amd64.s")
	if err != nil {
		t.Fatal(err)
	}
	saved, err := os.ReadFile("../neon_arm64.s")
	if err != nil {
		t.Fatal(err)
	}
	neon, err := translate(string(avx2))
	if err != nil {
		t.Fatal(err)
	}
	if neon != string(saved) {
		t.Error("neon_arm64.s is stale; run go generate ./internal/numeric/kernel")
	}
}

func TestAnUnknownInstructionIsNamed(t *testing.T) {
	for _, line := range []string{"VRCPPS Y0, Y1", "VADDPS Z0, Z1, Z2", "VMOVUPS (AX), Z1", "VBLENDPD $0x05, Y0, Y1, Y2", "NEGQ AX"} {
		_, err := translate("TEXT ·f(SB), NOSPLIT, $0\n\t" + line + "\n\tRET\n")
		if err == nil || !strings.Contains(err.Error(), "line 2: "+line) {
			t.Errorf("%s: got %v", line, err)
		}
	}
}
