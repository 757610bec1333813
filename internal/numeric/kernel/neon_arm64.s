// Code generated from the AVX2 assembly by the program in neon. DO NOT EDIT.

//go:build !purego

#include "textflag.h"

TEXT ·mulAsm(SB), NOSPLIT, $0-72
	MOVD dst_base+0(FP), R0
	MOVD x_base+24(FP), R1
	MOVD y_base+48(FP), R2
	MOVD dst_len+8(FP), R3
	EOR R6, R6
	LSL $0x02, R3
next:
	ADD R6<<0, R1, R16
	FLDPQ (R16), (F0, F1)
	ADD R6<<0, R2, R17
	FLDPQ (R17), (F2, F3)
	WORD $0x6e22dc00 // fmul v0.4s, v0.4s, v2.4s
	WORD $0x6e23dc21 // fmul v1.4s, v1.4s, v3.4s
	ADD R6<<0, R0, R19
	FSTPQ (F0, F1), (R19)
	ADDS $0x00000020, R6
	CMP R3, R6
	BLT next
	RET

TEXT ·divAsm(SB), NOSPLIT, $0-72
	MOVD dst_base+0(FP), R0
	MOVD x_base+24(FP), R1
	MOVD y_base+48(FP), R2
	MOVD dst_len+8(FP), R3
	EOR R6, R6
	LSL $0x02, R3
next:
	ADD R6<<0, R1, R16
	FLDPQ (R16), (F0, F1)
	ADD R6<<0, R2, R17
	FLDPQ (R17), (F2, F3)
	WORD $0x6e22fc00 // fdiv v0.4s, v0.4s, v2.4s
	WORD $0x6e23fc21 // fdiv v1.4s, v1.4s, v3.4s
	ADD R6<<0, R0, R19
	FSTPQ (F0, F1), (R19)
	ADDS $0x00000020, R6
	CMP R3, R6
	BLT next
	RET

TEXT ·mulAddAsm(SB), NOSPLIT, $0-72
	MOVD dst_base+0(FP), R0
	MOVD x_base+24(FP), R1
	MOVD y_base+48(FP), R2
	MOVD dst_len+8(FP), R3
	EOR R6, R6
	LSL $0x02, R3
next:
	ADD R6<<0, R0, R16
	FLDPQ (R16), (F0, F1)
	ADD R6<<0, R1, R17
	FLDPQ (R17), (F2, F3)
	ADD R6<<0, R2, R19
	FLDPQ (R19), (F4, F5)
	WORD $0x4e24cc40 // fmla v0.4s, v2.4s, v4.4s
	WORD $0x4e25cc61 // fmla v1.4s, v3.4s, v5.4s
	FSTPQ (F0, F1), (R16)
	ADDS $0x00000020, R6
	CMP R3, R6
	BLT next
	RET

TEXT ·gateAsm(SB), NOSPLIT, $0-72
	MOVD dst_base+0(FP), R0
	MOVD x_base+24(FP), R1
	MOVD y_base+48(FP), R2
	MOVD dst_len+8(FP), R3
	EOR R6, R6
	LSL $0x02, R3
next:
	VMOVI $0, V0.B16
	VMOVI $0, V1.B16
	ADD R6<<0, R2, R16
	FLDPQ (R16), (F2, F3)
	WORD $0x6ea0e440 // fcmgt v0.4s, v2.4s, v0.4s
	WORD $0x6ea1e461 // fcmgt v1.4s, v3.4s, v1.4s
	ADD R6<<0, R1, R17
	FLDPQ (R17), (F2, F3)
	VAND V2.B16, V0.B16, V0.B16
	VAND V3.B16, V1.B16, V1.B16
	ADD R6<<0, R0, R19
	FSTPQ (F0, F1), (R19)
	ADDS $0x00000020, R6
	CMP R3, R6
	BLT next
	RET

TEXT ·rootAsm(SB), NOSPLIT, $0-72
	MOVD dst_base+0(FP), R0
	MOVD x_base+24(FP), R1
	MOVD y_base+48(FP), R2
	MOVD dst_len+8(FP), R2
	EOR R3, R3
	LSL $0x02, R2
next:
	ADD R3<<0, R1, R16
	FLDPQ (R16), (F0, F1)
	VMOVI $0, V2.B16
	VMOVI $0, V3.B16
	WORD $0x4e22c400 // fmaxnm v0.4s, v0.4s, v2.4s
	WORD $0x4e23c421 // fmaxnm v1.4s, v1.4s, v3.4s
	WORD $0x6ea1f800 // fsqrt v0.4s, v0.4s
	WORD $0x6ea1f821 // fsqrt v1.4s, v1.4s
	ADD R3<<0, R0, R17
	FSTPQ (F0, F1), (R17)
	ADDS $0x00000020, R3
	CMP R2, R3
	BLT next
	RET

TEXT ·combineAsm(SB), NOSPLIT, $0-84
	MOVD dst_base+0(FP), R0
	MOVD x_base+24(FP), R1
	MOVD y_base+48(FP), R2
	FMOVS a+72(FP), F0
	VDUP V0.S[0], V0.S4
	VMOV V0.B16, V1.B16
	FMOVS b+76(FP), F2
	VDUP V2.S[0], V2.S4
	VMOV V2.B16, V3.B16
	FMOVS c+80(FP), F4
	VDUP V4.S[0], V4.S4
	VMOV V4.B16, V5.B16
	MOVD dst_len+8(FP), R3
	EOR R6, R6
	LSL $0x02, R3
next:
	ADD R6<<0, R1, R16
	FLDPQ (R16), (F6, F7)
	VMOV V4.B16, V8.B16
	VMOV V5.B16, V9.B16
	WORD $0x4e26cc08 // fmla v8.4s, v0.4s, v6.4s
	WORD $0x4e27cc29 // fmla v9.4s, v1.4s, v7.4s
	VMOV V8.B16, V6.B16
	VMOV V9.B16, V7.B16
	ADD R6<<0, R2, R17
	FLDPQ (R17), (F8, F9)
	WORD $0x4e28cc46 // fmla v6.4s, v2.4s, v8.4s
	WORD $0x4e29cc67 // fmla v7.4s, v3.4s, v9.4s
	ADD R6<<0, R0, R19
	FSTPQ (F6, F7), (R19)
	ADDS $0x00000020, R6
	CMP R3, R6
	BLT next
	RET

TEXT ·dotAsm(SB), NOSPLIT, $0-52
	MOVD x_base+0(FP), R0
	MOVD y_base+24(FP), R1
	VMOVI $0, V0.B16
	VMOVI $0, V1.B16
	VMOVI $0, V2.B16
	VMOVI $0, V3.B16
	VMOVI $0, V4.B16
	VMOVI $0, V5.B16
	VMOVI $0, V6.B16
	VMOVI $0, V7.B16
	MOVD x_len+8(FP), R2
	EOR R3, R3
	LSL $0x02, R2
next:
	ADD R3<<0, R0, R16
	FLDPQ (R16), (F8, F9)
	ADD R3<<0, R1, R17
	FLDPQ (R17), (F10, F11)
	WORD $0x4e2acd00 // fmla v0.4s, v8.4s, v10.4s
	WORD $0x4e2bcd21 // fmla v1.4s, v9.4s, v11.4s
	FLDPQ 32(R16), (F8, F9)
	FLDPQ 32(R17), (F10, F11)
	WORD $0x4e2acd02 // fmla v2.4s, v8.4s, v10.4s
	WORD $0x4e2bcd23 // fmla v3.4s, v9.4s, v11.4s
	FLDPQ 64(R16), (F8, F9)
	FLDPQ 64(R17), (F10, F11)
	WORD $0x4e2acd04 // fmla v4.4s, v8.4s, v10.4s
	WORD $0x4e2bcd25 // fmla v5.4s, v9.4s, v11.4s
	FLDPQ 96(R16), (F8, F9)
	FLDPQ 96(R17), (F10, F11)
	WORD $0x4e2acd06 // fmla v6.4s, v8.4s, v10.4s
	WORD $0x4e2bcd27 // fmla v7.4s, v9.4s, v11.4s
	ADDS $0x00000080, R3
	CMP R2, R3
	BLT next
	WORD $0x4e22d400 // fadd v0.4s, v0.4s, v2.4s
	WORD $0x4e23d421 // fadd v1.4s, v1.4s, v3.4s
	WORD $0x4e26d482 // fadd v2.4s, v4.4s, v6.4s
	WORD $0x4e27d4a3 // fadd v3.4s, v5.4s, v7.4s
	WORD $0x4e22d400 // fadd v0.4s, v0.4s, v2.4s
	WORD $0x4e23d421 // fadd v1.4s, v1.4s, v3.4s
	WORD $0x4e20d422 // fadd v2.4s, v1.4s, v0.4s
	WORD $0x6e22d442 // faddp v2.4s, v2.4s, v2.4s
	WORD $0x6e22d442 // faddp v2.4s, v2.4s, v2.4s
	FMOVS F2, ret+48(FP)
	RET

TEXT ·coupleAsm(SB), NOSPLIT, $0-80
	MOVD dst_base+0(FP), R0
	MOVD x_base+24(FP), R1
	MOVD w_base+48(FP), R2
	MOVD n+72(FP), R3
	ADD R3<<2, R1, R16
	MOVD R16, R6
	ADD R3<<2, R2, R16
	MOVD R16, R7
	ADD R3<<2, R6, R16
	MOVD R16, R3
	MOVD dst_len+8(FP), R8
	EOR R9, R9
	LSL $0x02, R8
next:
	ADD R9<<0, R0, R16
	FLDPQ (R16), (F0, F1)
	ADD R9<<0, R6, R17
	FLDPQ (R17), (F2, F3)
	ADD R9<<0, R3, R19
	FLDPQ (R19), (F6, F7)
	WORD $0x4ea6d444 // fsub v4.4s, v2.4s, v6.4s
	WORD $0x4ea7d465 // fsub v5.4s, v3.4s, v7.4s
	ADD R9<<0, R7, R20
	FLDPQ (R20), (F6, F7)
	WORD $0x4e26cc80 // fmla v0.4s, v4.4s, v6.4s
	WORD $0x4e27cca1 // fmla v1.4s, v5.4s, v7.4s
	ADD R9<<0, R1, R21
	FLDPQ (R21), (F4, F5)
	WORD $0x4ea4d442 // fsub v2.4s, v2.4s, v4.4s
	WORD $0x4ea5d463 // fsub v3.4s, v3.4s, v5.4s
	ADD R9<<0, R2, R22
	FLDPQ (R22), (F4, F5)
	WORD $0x4e24cc40 // fmla v0.4s, v2.4s, v4.4s
	WORD $0x4e25cc61 // fmla v1.4s, v3.4s, v5.4s
	FSTPQ (F0, F1), (R16)
	ADDS $0x00000020, R9
	CMP R8, R9
	BLT next
	RET

TEXT ·productAsm(SB), NOSPLIT, $0-72
	MOVD dst_base+0(FP), R0
	MOVD x_base+24(FP), R1
	MOVD y_base+48(FP), R2
	MOVD dst_len+8(FP), R3
	EOR R6, R6
	LSL $0x02, R3
next:
	ADD R6<<0, R1, R16
	FLDPQ (R16), (F0, F1)
	FLDPQ 32(R16), (F2, F3)
	ADD R6<<0, R2, R17
	FLDPQ (R17), (F4, F5)
	FLDPQ 32(R17), (F6, F7)
	WORD $0x6e24dc08 // fmul v8.4s, v0.4s, v4.4s
	WORD $0x6e25dc29 // fmul v9.4s, v1.4s, v5.4s
	WORD $0x6e26dc00 // fmul v0.4s, v0.4s, v6.4s
	WORD $0x6e27dc21 // fmul v1.4s, v1.4s, v7.4s
	WORD $0x4ea2ccc8 // fmls v8.4s, v6.4s, v2.4s
	WORD $0x4ea3cce9 // fmls v9.4s, v7.4s, v3.4s
	WORD $0x4e22cc80 // fmla v0.4s, v4.4s, v2.4s
	WORD $0x4e23cca1 // fmla v1.4s, v5.4s, v3.4s
	ADD R6<<0, R0, R19
	FSTPQ (F8, F9), (R19)
	FSTPQ (F0, F1), 32(R19)
	ADDS $0x00000040, R6
	CMP R3, R6
	BLT next
	RET

TEXT ·conjProductAsm(SB), NOSPLIT, $0-72
	MOVD dst_base+0(FP), R0
	MOVD x_base+24(FP), R1
	MOVD y_base+48(FP), R2
	MOVD dst_len+8(FP), R3
	EOR R6, R6
	LSL $0x02, R3
next:
	ADD R6<<0, R1, R16
	FLDPQ (R16), (F0, F1)
	FLDPQ 32(R16), (F2, F3)
	ADD R6<<0, R2, R17
	FLDPQ (R17), (F4, F5)
	FLDPQ 32(R17), (F6, F7)
	WORD $0x6e24dc08 // fmul v8.4s, v0.4s, v4.4s
	WORD $0x6e25dc29 // fmul v9.4s, v1.4s, v5.4s
	WORD $0x6e26dc00 // fmul v0.4s, v0.4s, v6.4s
	WORD $0x6e27dc21 // fmul v1.4s, v1.4s, v7.4s
	WORD $0x4e22ccc8 // fmla v8.4s, v6.4s, v2.4s
	WORD $0x4e23cce9 // fmla v9.4s, v7.4s, v3.4s
	WORD $0x4ea2cc80 // fmls v0.4s, v4.4s, v2.4s
	WORD $0x4ea3cca1 // fmls v1.4s, v5.4s, v3.4s
	ADD R6<<0, R0, R19
	FSTPQ (F8, F9), (R19)
	FSTPQ (F0, F1), 32(R19)
	ADDS $0x00000040, R6
	CMP R3, R6
	BLT next
	RET

TEXT ·conjProductAddAsm(SB), NOSPLIT, $0-72
	MOVD dst_base+0(FP), R0
	MOVD x_base+24(FP), R1
	MOVD y_base+48(FP), R2
	MOVD dst_len+8(FP), R3
	EOR R6, R6
	LSL $0x02, R3
next:
	ADD R6<<0, R1, R16
	FLDPQ (R16), (F0, F1)
	FLDPQ 32(R16), (F2, F3)
	ADD R6<<0, R2, R17
	FLDPQ (R17), (F4, F5)
	FLDPQ 32(R17), (F6, F7)
	WORD $0x6e24dc08 // fmul v8.4s, v0.4s, v4.4s
	WORD $0x6e25dc29 // fmul v9.4s, v1.4s, v5.4s
	WORD $0x6e26dc00 // fmul v0.4s, v0.4s, v6.4s
	WORD $0x6e27dc21 // fmul v1.4s, v1.4s, v7.4s
	WORD $0x4e22ccc8 // fmla v8.4s, v6.4s, v2.4s
	WORD $0x4e23cce9 // fmla v9.4s, v7.4s, v3.4s
	WORD $0x4ea2cc80 // fmls v0.4s, v4.4s, v2.4s
	WORD $0x4ea3cca1 // fmls v1.4s, v5.4s, v3.4s
	ADD R6<<0, R0, R19
	FLDPQ (R19), (F2, F3)
	FLDPQ 32(R19), (F4, F5)
	WORD $0x4e22d502 // fadd v2.4s, v8.4s, v2.4s
	WORD $0x4e23d523 // fadd v3.4s, v9.4s, v3.4s
	WORD $0x4e24d400 // fadd v0.4s, v0.4s, v4.4s
	WORD $0x4e25d421 // fadd v1.4s, v1.4s, v5.4s
	FSTPQ (F2, F3), (R19)
	FSTPQ (F0, F1), 32(R19)
	ADDS $0x00000040, R6
	CMP R3, R6
	BLT next
	RET

TEXT ·foldAsm(SB), NOSPLIT, $0-48
	MOVD x_base+0(FP), R0
	MOVD y_base+24(FP), R1
	MOVD x_len+8(FP), R2
	EOR R3, R3
	LSL $0x02, R2
next:
	ADD R3<<0, R0, R16
	FLDPQ (R16), (F0, F1)
	FLDPQ 32(R16), (F2, F3)
	ADD R3<<0, R1, R17
	FLDPQ (R17), (F4, F5)
	FLDPQ 32(R17), (F6, F7)
	WORD $0x4e24d408 // fadd v8.4s, v0.4s, v4.4s
	WORD $0x4e25d429 // fadd v9.4s, v1.4s, v5.4s
	WORD $0x4e26d44a // fadd v10.4s, v2.4s, v6.4s
	WORD $0x4e27d46b // fadd v11.4s, v3.4s, v7.4s
	WORD $0x4ea4d400 // fsub v0.4s, v0.4s, v4.4s
	WORD $0x4ea5d421 // fsub v1.4s, v1.4s, v5.4s
	WORD $0x4ea6d442 // fsub v2.4s, v2.4s, v6.4s
	WORD $0x4ea7d463 // fsub v3.4s, v3.4s, v7.4s
	FSTPQ (F8, F9), (R16)
	FSTPQ (F10, F11), 32(R16)
	FSTPQ (F0, F1), (R17)
	FSTPQ (F2, F3), 32(R17)
	ADDS $0x00000040, R3
	CMP R2, R3
	BLT next
	RET

TEXT ·turnAsm(SB), NOSPLIT, $0-48
	MOVD x_base+0(FP), R0
	MOVD y_base+24(FP), R1
	MOVD x_len+8(FP), R2
	EOR R3, R3
	LSL $0x02, R2
next:
	ADD R3<<0, R0, R16
	FLDPQ (R16), (F0, F1)
	FLDPQ 32(R16), (F2, F3)
	ADD R3<<0, R1, R17
	FLDPQ (R17), (F4, F5)
	FLDPQ 32(R17), (F6, F7)
	WORD $0x4e26d408 // fadd v8.4s, v0.4s, v6.4s
	WORD $0x4e27d429 // fadd v9.4s, v1.4s, v7.4s
	WORD $0x4ea4d44a // fsub v10.4s, v2.4s, v4.4s
	WORD $0x4ea5d46b // fsub v11.4s, v3.4s, v5.4s
	WORD $0x4ea6d400 // fsub v0.4s, v0.4s, v6.4s
	WORD $0x4ea7d421 // fsub v1.4s, v1.4s, v7.4s
	WORD $0x4e24d442 // fadd v2.4s, v2.4s, v4.4s
	WORD $0x4e25d463 // fadd v3.4s, v3.4s, v5.4s
	FSTPQ (F8, F9), (R16)
	FSTPQ (F10, F11), 32(R16)
	FSTPQ (F0, F1), (R17)
	FSTPQ (F2, F3), 32(R17)
	ADDS $0x00000040, R3
	CMP R2, R3
	BLT next
	RET

TEXT ·weighAsm(SB), NOSPLIT, $0-48
	MOVD x_base+0(FP), R0
	MOVD w_base+24(FP), R1
	MOVD w_len+32(FP), R2
next:
	VLD1R (R1), [V0.S4]
	VMOV V0.B16, V1.B16
	FLDPQ (R0), (F4, F5)
	WORD $0x6e24dc02 // fmul v2.4s, v0.4s, v4.4s
	WORD $0x6e25dc03 // fmul v3.4s, v0.4s, v5.4s
	FLDPQ 32(R0), (F4, F5)
	WORD $0x6e24dc00 // fmul v0.4s, v0.4s, v4.4s
	WORD $0x6e25dc21 // fmul v1.4s, v1.4s, v5.4s
	FSTPQ (F2, F3), (R0)
	FSTPQ (F0, F1), 32(R0)
	ADDS $0x40, R0
	ADDS $0x04, R1
	SUBS $1, R2
	BNE next
	RET
DATA root1of3<>+0(SB)/4, $(-0.5)
DATA root1of3<>+4(SB)/4, $(-0.5)
DATA root1of3<>+8(SB)/4, $(-0.5)
DATA root1of3<>+12(SB)/4, $(-0.5)
DATA root1of3<>+16(SB)/4, $(-0.5)
DATA root1of3<>+20(SB)/4, $(-0.5)
DATA root1of3<>+24(SB)/4, $(-0.5)
DATA root1of3<>+28(SB)/4, $(-0.5)
DATA root1of3<>+32(SB)/4, $(0.8660254)
DATA root1of3<>+36(SB)/4, $(0.8660254)
DATA root1of3<>+40(SB)/4, $(0.8660254)
DATA root1of3<>+44(SB)/4, $(0.8660254)
DATA root1of3<>+48(SB)/4, $(0.8660254)
DATA root1of3<>+52(SB)/4, $(0.8660254)
DATA root1of3<>+56(SB)/4, $(0.8660254)
DATA root1of3<>+60(SB)/4, $(0.8660254)
GLOBL root1of3<>(SB), RODATA|NOPTR, $64
DATA root1of5<>+0(SB)/4, $(0.309017)
DATA root1of5<>+4(SB)/4, $(0.309017)
DATA root1of5<>+8(SB)/4, $(0.309017)
DATA root1of5<>+12(SB)/4, $(0.309017)
DATA root1of5<>+16(SB)/4, $(0.309017)
DATA root1of5<>+20(SB)/4, $(0.309017)
DATA root1of5<>+24(SB)/4, $(0.309017)
DATA root1of5<>+28(SB)/4, $(0.309017)
DATA root1of5<>+32(SB)/4, $(0.95105654)
DATA root1of5<>+36(SB)/4, $(0.95105654)
DATA root1of5<>+40(SB)/4, $(0.95105654)
DATA root1of5<>+44(SB)/4, $(0.95105654)
DATA root1of5<>+48(SB)/4, $(0.95105654)
DATA root1of5<>+52(SB)/4, $(0.95105654)
DATA root1of5<>+56(SB)/4, $(0.95105654)
DATA root1of5<>+60(SB)/4, $(0.95105654)
GLOBL root1of5<>(SB), RODATA|NOPTR, $64
DATA root2of5<>+0(SB)/4, $(-0.809017)
DATA root2of5<>+4(SB)/4, $(-0.809017)
DATA root2of5<>+8(SB)/4, $(-0.809017)
DATA root2of5<>+12(SB)/4, $(-0.809017)
DATA root2of5<>+16(SB)/4, $(-0.809017)
DATA root2of5<>+20(SB)/4, $(-0.809017)
DATA root2of5<>+24(SB)/4, $(-0.809017)
DATA root2of5<>+28(SB)/4, $(-0.809017)
DATA root2of5<>+32(SB)/4, $(0.58778524)
DATA root2of5<>+36(SB)/4, $(0.58778524)
DATA root2of5<>+40(SB)/4, $(0.58778524)
DATA root2of5<>+44(SB)/4, $(0.58778524)
DATA root2of5<>+48(SB)/4, $(0.58778524)
DATA root2of5<>+52(SB)/4, $(0.58778524)
DATA root2of5<>+56(SB)/4, $(0.58778524)
DATA root2of5<>+60(SB)/4, $(0.58778524)
GLOBL root2of5<>(SB), RODATA|NOPTR, $64

TEXT ·forward2Asm(SB), NOSPLIT, $0-96
	MOVD ahead_base+48(FP), R0
	MOVD step+88(FP), R1
	MOVD x_base+0(FP), R2
	MOVD twiddles_base+24(FP), R3
	MOVD span+80(FP), R6
	MOVD R6, R7
	LSL $0x06, R7
	ADD R7<<1, R7, R16
	MOVD R16, R8
	SUBS $1, R6
	MOVD groups+72(FP), R8
	MOVD R8, R9
group:
	MOVD R3, R8
	FLDPQ (R2), (F0, F1)
	FLDPQ 32(R2), (F2, F3)
	ADD R7<<0, R2, R16
	FLDPQ (R16), (F4, F5)
	FLDPQ 32(R16), (F6, F7)
	WORD $0x4e24d408 // fadd v8.4s, v0.4s, v4.4s
	WORD $0x4e25d429 // fadd v9.4s, v1.4s, v5.4s
	WORD $0x4e26d44a // fadd v10.4s, v2.4s, v6.4s
	WORD $0x4e27d46b // fadd v11.4s, v3.4s, v7.4s
	FSTPQ (F8, F9), (R2)
	FSTPQ (F10, F11), 32(R2)
	WORD $0x4ea4d400 // fsub v0.4s, v0.4s, v4.4s
	WORD $0x4ea5d421 // fsub v1.4s, v1.4s, v5.4s
	WORD $0x4ea6d442 // fsub v2.4s, v2.4s, v6.4s
	WORD $0x4ea7d463 // fsub v3.4s, v3.4s, v7.4s
	FSTPQ (F0, F1), (R16)
	FSTPQ (F2, F3), 32(R16)
	PRFM (R0), PLDL2KEEP
	ADDS R1, R0
	ADDS $0x40, R2
	ADDS $0x08, R8
	TST R6, R6
	BEQ done
	MOVD R6, R10
next:
	FLDPQ (R2), (F0, F1)
	FLDPQ 32(R2), (F2, F3)
	ADD R7<<0, R2, R16
	FLDPQ (R16), (F4, F5)
	FLDPQ 32(R16), (F6, F7)
	WORD $0x4e24d408 // fadd v8.4s, v0.4s, v4.4s
	WORD $0x4e25d429 // fadd v9.4s, v1.4s, v5.4s
	WORD $0x4e26d44a // fadd v10.4s, v2.4s, v6.4s
	WORD $0x4e27d46b // fadd v11.4s, v3.4s, v7.4s
	FSTPQ (F8, F9), (R2)
	FSTPQ (F10, F11), 32(R2)
	WORD $0x4ea4d400 // fsub v0.4s, v0.4s, v4.4s
	WORD $0x4ea5d421 // fsub v1.4s, v1.4s, v5.4s
	WORD $0x4ea6d442 // fsub v2.4s, v2.4s, v6.4s
	WORD $0x4ea7d463 // fsub v3.4s, v3.4s, v7.4s
	VLD1R (R8), [V4.S4]
	VMOV V4.B16, V5.B16
	ADD $4, R8, R17
	VLD1R (R17), [V6.S4]
	WORD $0x6e20dc88 // fmul v8.4s, v4.4s, v0.4s
	WORD $0x6e21dc89 // fmul v9.4s, v4.4s, v1.4s
	WORD $0x6e22dc84 // fmul v4.4s, v4.4s, v2.4s
	WORD $0x6e23dca5 // fmul v5.4s, v5.4s, v3.4s
	WORD $0x4ea6cc48 // fmls v8.4s, v2.4s, v6.4s
	WORD $0x4ea6cc69 // fmls v9.4s, v3.4s, v6.4s
	WORD $0x4e26cc04 // fmla v4.4s, v0.4s, v6.4s
	WORD $0x4e26cc25 // fmla v5.4s, v1.4s, v6.4s
	FSTPQ (F8, F9), (R16)
	FSTPQ (F4, F5), 32(R16)
	PRFM (R0), PLDL2KEEP
	ADDS R1, R0
	ADDS $0x40, R2
	ADDS $0x08, R8
	SUBS $1, R10
	BNE next
done:
	ADD R7<<0, R2, R16
	MOVD R16, R2
	SUBS $1, R9
	BNE group
	RET

TEXT ·inverse2Asm(SB), NOSPLIT, $0-96
	MOVD ahead_base+48(FP), R0
	MOVD step+88(FP), R1
	MOVD x_base+0(FP), R2
	MOVD twiddles_base+24(FP), R3
	MOVD span+80(FP), R6
	MOVD R6, R7
	LSL $0x06, R7
	ADD R7<<1, R7, R16
	MOVD R16, R8
	SUBS $1, R6
	MOVD groups+72(FP), R8
	MOVD R8, R9
group:
	MOVD R3, R8
	FLDPQ (R2), (F0, F1)
	FLDPQ 32(R2), (F2, F3)
	ADD R7<<0, R2, R16
	FLDPQ (R16), (F4, F5)
	FLDPQ 32(R16), (F6, F7)
	WORD $0x4e24d408 // fadd v8.4s, v0.4s, v4.4s
	WORD $0x4e25d429 // fadd v9.4s, v1.4s, v5.4s
	WORD $0x4e26d44a // fadd v10.4s, v2.4s, v6.4s
	WORD $0x4e27d46b // fadd v11.4s, v3.4s, v7.4s
	FSTPQ (F8, F9), (R2)
	FSTPQ (F10, F11), 32(R2)
	WORD $0x4ea4d400 // fsub v0.4s, v0.4s, v4.4s
	WORD $0x4ea5d421 // fsub v1.4s, v1.4s, v5.4s
	WORD $0x4ea6d442 // fsub v2.4s, v2.4s, v6.4s
	WORD $0x4ea7d463 // fsub v3.4s, v3.4s, v7.4s
	FSTPQ (F0, F1), (R16)
	FSTPQ (F2, F3), 32(R16)
	PRFM (R0), PLDL2KEEP
	ADDS R1, R0
	ADDS $0x40, R2
	ADDS $0x08, R8
	TST R6, R6
	BEQ done
	MOVD R6, R10
next:
	FLDPQ (R2), (F0, F1)
	FLDPQ 32(R2), (F2, F3)
	ADD R7<<0, R2, R16
	FLDPQ (R16), (F4, F5)
	FLDPQ 32(R16), (F6, F7)
	VLD1R (R8), [V8.S4]
	VMOV V8.B16, V9.B16
	ADD $4, R8, R17
	VLD1R (R17), [V10.S4]
	WORD $0x6e24dd0c // fmul v12.4s, v8.4s, v4.4s
	WORD $0x6e25dd0d // fmul v13.4s, v8.4s, v5.4s
	WORD $0x6e26dd08 // fmul v8.4s, v8.4s, v6.4s
	WORD $0x6e27dd29 // fmul v9.4s, v9.4s, v7.4s
	WORD $0x4e2acccc // fmla v12.4s, v6.4s, v10.4s
	WORD $0x4e2acced // fmla v13.4s, v7.4s, v10.4s
	WORD $0x4eaacc88 // fmls v8.4s, v4.4s, v10.4s
	WORD $0x4eaacca9 // fmls v9.4s, v5.4s, v10.4s
	WORD $0x4e2cd404 // fadd v4.4s, v0.4s, v12.4s
	WORD $0x4e2dd425 // fadd v5.4s, v1.4s, v13.4s
	WORD $0x4e28d446 // fadd v6.4s, v2.4s, v8.4s
	WORD $0x4e29d467 // fadd v7.4s, v3.4s, v9.4s
	FSTPQ (F4, F5), (R2)
	FSTPQ (F6, F7), 32(R2)
	WORD $0x4eacd400 // fsub v0.4s, v0.4s, v12.4s
	WORD $0x4eadd421 // fsub v1.4s, v1.4s, v13.4s
	WORD $0x4ea8d442 // fsub v2.4s, v2.4s, v8.4s
	WORD $0x4ea9d463 // fsub v3.4s, v3.4s, v9.4s
	FSTPQ (F0, F1), (R16)
	FSTPQ (F2, F3), 32(R16)
	PRFM (R0), PLDL2KEEP
	ADDS R1, R0
	ADDS $0x40, R2
	ADDS $0x08, R8
	SUBS $1, R10
	BNE next
done:
	ADD R7<<0, R2, R16
	MOVD R16, R2
	SUBS $1, R9
	BNE group
	RET

TEXT ·forward3Asm(SB), NOSPLIT, $0-96
	MOVD ahead_base+48(FP), R0
	MOVD step+88(FP), R1
	MOVD x_base+0(FP), R2
	MOVD twiddles_base+24(FP), R3
	MOVD span+80(FP), R6
	MOVD R6, R7
	LSL $0x06, R7
	ADD R7<<1, R7, R16
	MOVD R16, R8
	SUBS $1, R6
	MOVD groups+72(FP), R8
	MOVD R8, R9
group:
	MOVD R3, R8
	ADD R7<<0, R2, R16
	FLDPQ (R16), (F0, F1)
	FLDPQ 32(R16), (F2, F3)
	ADD R7<<1, R2, R17
	FLDPQ (R17), (F4, F5)
	FLDPQ 32(R17), (F6, F7)
	WORD $0x4e24d408 // fadd v8.4s, v0.4s, v4.4s
	WORD $0x4e25d429 // fadd v9.4s, v1.4s, v5.4s
	WORD $0x4e26d44a // fadd v10.4s, v2.4s, v6.4s
	WORD $0x4e27d46b // fadd v11.4s, v3.4s, v7.4s
	WORD $0x4ea4d400 // fsub v0.4s, v0.4s, v4.4s
	WORD $0x4ea5d421 // fsub v1.4s, v1.4s, v5.4s
	WORD $0x4ea6d442 // fsub v2.4s, v2.4s, v6.4s
	WORD $0x4ea7d463 // fsub v3.4s, v3.4s, v7.4s
	FLDPQ (R2), (F4, F5)
	FLDPQ 32(R2), (F6, F7)
	WORD $0x4e28d48c // fadd v12.4s, v4.4s, v8.4s
	WORD $0x4e29d4ad // fadd v13.4s, v5.4s, v9.4s
	WORD $0x4e2ad4ce // fadd v14.4s, v6.4s, v10.4s
	WORD $0x4e2bd4ef // fadd v15.4s, v7.4s, v11.4s
	FSTPQ (F12, F13), (R2)
	FSTPQ (F14, F15), 32(R2)
	MOVD $root1of3<>(SB), R19
	FLDPQ 0(R19), (F12, F13)
	WORD $0x4e2ccd04 // fmla v4.4s, v8.4s, v12.4s
	WORD $0x4e2dcd25 // fmla v5.4s, v9.4s, v13.4s
	FLDPQ 0(R19), (F8, F9)
	WORD $0x4e28cd46 // fmla v6.4s, v10.4s, v8.4s
	WORD $0x4e29cd67 // fmla v7.4s, v11.4s, v9.4s
	FLDPQ 32(R19), (F8, F9)
	WORD $0x6e28dc00 // fmul v0.4s, v0.4s, v8.4s
	WORD $0x6e29dc21 // fmul v1.4s, v1.4s, v9.4s
	FLDPQ 32(R19), (F8, F9)
	WORD $0x6e28dc42 // fmul v2.4s, v2.4s, v8.4s
	WORD $0x6e29dc63 // fmul v3.4s, v3.4s, v9.4s
	WORD $0x4e22d488 // fadd v8.4s, v4.4s, v2.4s
	WORD $0x4e23d4a9 // fadd v9.4s, v5.4s, v3.4s
	WORD $0x4ea0d4ca // fsub v10.4s, v6.4s, v0.4s
	WORD $0x4ea1d4eb // fsub v11.4s, v7.4s, v1.4s
	WORD $0x4ea2d482 // fsub v2.4s, v4.4s, v2.4s
	WORD $0x4ea3d4a3 // fsub v3.4s, v5.4s, v3.4s
	WORD $0x4e20d4c0 // fadd v0.4s, v6.4s, v0.4s
	WORD $0x4e21d4e1 // fadd v1.4s, v7.4s, v1.4s
	FSTPQ (F8, F9), (R16)
	FSTPQ (F10, F11), 32(R16)
	FSTPQ (F2, F3), (R17)
	FSTPQ (F0, F1), 32(R17)
	PRFM (R0), PLDL2KEEP
	ADDS R1, R0
	ADDS $0x40, R2
	ADDS $0x10, R8
	TST R6, R6
	BEQ done
	MOVD R6, R10
next:
	ADD R7<<0, R2, R16
	FLDPQ (R16), (F0, F1)
	FLDPQ 32(R16), (F2, F3)
	ADD R7<<1, R2, R17
	FLDPQ (R17), (F4, F5)
	FLDPQ 32(R17), (F6, F7)
	WORD $0x4e24d408 // fadd v8.4s, v0.4s, v4.4s
	WORD $0x4e25d429 // fadd v9.4s, v1.4s, v5.4s
	WORD $0x4e26d44a // fadd v10.4s, v2.4s, v6.4s
	WORD $0x4e27d46b // fadd v11.4s, v3.4s, v7.4s
	WORD $0x4ea4d400 // fsub v0.4s, v0.4s, v4.4s
	WORD $0x4ea5d421 // fsub v1.4s, v1.4s, v5.4s
	WORD $0x4ea6d442 // fsub v2.4s, v2.4s, v6.4s
	WORD $0x4ea7d463 // fsub v3.4s, v3.4s, v7.4s
	FLDPQ (R2), (F4, F5)
	FLDPQ 32(R2), (F6, F7)
	WORD $0x4e28d48c // fadd v12.4s, v4.4s, v8.4s
	WORD $0x4e29d4ad // fadd v13.4s, v5.4s, v9.4s
	WORD $0x4e2ad4ce // fadd v14.4s, v6.4s, v10.4s
	WORD $0x4e2bd4ef // fadd v15.4s, v7.4s, v11.4s
	FSTPQ (F12, F13), (R2)
	FSTPQ (F14, F15), 32(R2)
	MOVD $root1of3<>(SB), R19
	FLDPQ 0(R19), (F12, F13)
	WORD $0x4e2ccd04 // fmla v4.4s, v8.4s, v12.4s
	WORD $0x4e2dcd25 // fmla v5.4s, v9.4s, v13.4s
	FLDPQ 0(R19), (F8, F9)
	WORD $0x4e28cd46 // fmla v6.4s, v10.4s, v8.4s
	WORD $0x4e29cd67 // fmla v7.4s, v11.4s, v9.4s
	FLDPQ 32(R19), (F8, F9)
	WORD $0x6e28dc00 // fmul v0.4s, v0.4s, v8.4s
	WORD $0x6e29dc21 // fmul v1.4s, v1.4s, v9.4s
	FLDPQ 32(R19), (F8, F9)
	WORD $0x6e28dc42 // fmul v2.4s, v2.4s, v8.4s
	WORD $0x6e29dc63 // fmul v3.4s, v3.4s, v9.4s
	WORD $0x4e22d488 // fadd v8.4s, v4.4s, v2.4s
	WORD $0x4e23d4a9 // fadd v9.4s, v5.4s, v3.4s
	WORD $0x4ea0d4ca // fsub v10.4s, v6.4s, v0.4s
	WORD $0x4ea1d4eb // fsub v11.4s, v7.4s, v1.4s
	WORD $0x4ea2d482 // fsub v2.4s, v4.4s, v2.4s
	WORD $0x4ea3d4a3 // fsub v3.4s, v5.4s, v3.4s
	WORD $0x4e20d4c0 // fadd v0.4s, v6.4s, v0.4s
	WORD $0x4e21d4e1 // fadd v1.4s, v7.4s, v1.4s
	VLD1R (R8), [V4.S4]
	VMOV V4.B16, V5.B16
	ADD $4, R8, R20
	VLD1R (R20), [V6.S4]
	WORD $0x6e28dc8c // fmul v12.4s, v4.4s, v8.4s
	WORD $0x6e29dc8d // fmul v13.4s, v4.4s, v9.4s
	WORD $0x6e2adc84 // fmul v4.4s, v4.4s, v10.4s
	WORD $0x6e2bdca5 // fmul v5.4s, v5.4s, v11.4s
	WORD $0x4ea6cd4c // fmls v12.4s, v10.4s, v6.4s
	WORD $0x4ea6cd6d // fmls v13.4s, v11.4s, v6.4s
	WORD $0x4e26cd04 // fmla v4.4s, v8.4s, v6.4s
	WORD $0x4e26cd25 // fmla v5.4s, v9.4s, v6.4s
	FSTPQ (F12, F13), (R16)
	FSTPQ (F4, F5), 32(R16)
	ADD $8, R8, R21
	VLD1R (R21), [V4.S4]
	VMOV V4.B16, V5.B16
	ADD $12, R8, R22
	VLD1R (R22), [V6.S4]
	WORD $0x6e22dc88 // fmul v8.4s, v4.4s, v2.4s
	WORD $0x6e23dc89 // fmul v9.4s, v4.4s, v3.4s
	WORD $0x6e20dc84 // fmul v4.4s, v4.4s, v0.4s
	WORD $0x6e21dca5 // fmul v5.4s, v5.4s, v1.4s
	WORD $0x4ea6cc08 // fmls v8.4s, v0.4s, v6.4s
	WORD $0x4ea6cc29 // fmls v9.4s, v1.4s, v6.4s
	WORD $0x4e26cc44 // fmla v4.4s, v2.4s, v6.4s
	WORD $0x4e26cc65 // fmla v5.4s, v3.4s, v6.4s
	FSTPQ (F8, F9), (R17)
	FSTPQ (F4, F5), 32(R17)
	PRFM (R0), PLDL2KEEP
	ADDS R1, R0
	ADDS $0x40, R2
	ADDS $0x10, R8
	SUBS $1, R10
	BNE next
done:
	ADD R7<<1, R2, R16
	MOVD R16, R2
	SUBS $1, R9
	BNE group
	RET

TEXT ·inverse3Asm(SB), NOSPLIT, $0-96
	MOVD ahead_base+48(FP), R0
	MOVD step+88(FP), R1
	MOVD x_base+0(FP), R2
	MOVD twiddles_base+24(FP), R3
	MOVD span+80(FP), R6
	MOVD R6, R7
	LSL $0x06, R7
	ADD R7<<1, R7, R16
	MOVD R16, R8
	SUBS $1, R6
	MOVD groups+72(FP), R8
	MOVD R8, R9
group:
	MOVD R3, R8
	ADD R7<<0, R2, R16
	FLDPQ (R16), (F0, F1)
	FLDPQ 32(R16), (F2, F3)
	ADD R7<<1, R2, R17
	FLDPQ (R17), (F4, F5)
	FLDPQ 32(R17), (F6, F7)
	WORD $0x4e24d408 // fadd v8.4s, v0.4s, v4.4s
	WORD $0x4e25d429 // fadd v9.4s, v1.4s, v5.4s
	WORD $0x4e26d44a // fadd v10.4s, v2.4s, v6.4s
	WORD $0x4e27d46b // fadd v11.4s, v3.4s, v7.4s
	WORD $0x4ea4d400 // fsub v0.4s, v0.4s, v4.4s
	WORD $0x4ea5d421 // fsub v1.4s, v1.4s, v5.4s
	WORD $0x4ea6d442 // fsub v2.4s, v2.4s, v6.4s
	WORD $0x4ea7d463 // fsub v3.4s, v3.4s, v7.4s
	FLDPQ (R2), (F4, F5)
	FLDPQ 32(R2), (F6, F7)
	WORD $0x4e28d48c // fadd v12.4s, v4.4s, v8.4s
	WORD $0x4e29d4ad // fadd v13.4s, v5.4s, v9.4s
	WORD $0x4e2ad4ce // fadd v14.4s, v6.4s, v10.4s
	WORD $0x4e2bd4ef // fadd v15.4s, v7.4s, v11.4s
	FSTPQ (F12, F13), (R2)
	FSTPQ (F14, F15), 32(R2)
	MOVD $root1of3<>(SB), R19
	FLDPQ 0(R19), (F12, F13)
	WORD $0x4e2ccd04 // fmla v4.4s, v8.4s, v12.4s
	WORD $0x4e2dcd25 // fmla v5.4s, v9.4s, v13.4s
	FLDPQ 0(R19), (F8, F9)
	WORD $0x4e28cd46 // fmla v6.4s, v10.4s, v8.4s
	WORD $0x4e29cd67 // fmla v7.4s, v11.4s, v9.4s
	FLDPQ 32(R19), (F8, F9)
	WORD $0x6e28dc00 // fmul v0.4s, v0.4s, v8.4s
	WORD $0x6e29dc21 // fmul v1.4s, v1.4s, v9.4s
	FLDPQ 32(R19), (F8, F9)
	WORD $0x6e28dc42 // fmul v2.4s, v2.4s, v8.4s
	WORD $0x6e29dc63 // fmul v3.4s, v3.4s, v9.4s
	WORD $0x4e22d488 // fadd v8.4s, v4.4s, v2.4s
	WORD $0x4e23d4a9 // fadd v9.4s, v5.4s, v3.4s
	WORD $0x4ea0d4ca // fsub v10.4s, v6.4s, v0.4s
	WORD $0x4ea1d4eb // fsub v11.4s, v7.4s, v1.4s
	WORD $0x4ea2d482 // fsub v2.4s, v4.4s, v2.4s
	WORD $0x4ea3d4a3 // fsub v3.4s, v5.4s, v3.4s
	WORD $0x4e20d4c0 // fadd v0.4s, v6.4s, v0.4s
	WORD $0x4e21d4e1 // fadd v1.4s, v7.4s, v1.4s
	FSTPQ (F8, F9), (R17)
	FSTPQ (F10, F11), 32(R17)
	FSTPQ (F2, F3), (R16)
	FSTPQ (F0, F1), 32(R16)
	PRFM (R0), PLDL2KEEP
	ADDS R1, R0
	ADDS $0x40, R2
	ADDS $0x10, R8
	TST R6, R6
	BEQ done
	MOVD R6, R10
next:
	ADD R7<<0, R2, R16
	FLDPQ (R16), (F0, F1)
	FLDPQ 32(R16), (F2, F3)
	VLD1R (R8), [V4.S4]
	VMOV V4.B16, V5.B16
	ADD $4, R8, R17
	VLD1R (R17), [V6.S4]
	WORD $0x6e20dc88 // fmul v8.4s, v4.4s, v0.4s
	WORD $0x6e21dc89 // fmul v9.4s, v4.4s, v1.4s
	WORD $0x6e22dc84 // fmul v4.4s, v4.4s, v2.4s
	WORD $0x6e23dca5 // fmul v5.4s, v5.4s, v3.4s
	WORD $0x4e26cc48 // fmla v8.4s, v2.4s, v6.4s
	WORD $0x4e26cc69 // fmla v9.4s, v3.4s, v6.4s
	WORD $0x4ea6cc04 // fmls v4.4s, v0.4s, v6.4s
	WORD $0x4ea6cc25 // fmls v5.4s, v1.4s, v6.4s
	ADD R7<<1, R2, R19
	FLDPQ (R19), (F0, F1)
	FLDPQ 32(R19), (F2, F3)
	ADD $8, R8, R20
	VLD1R (R20), [V6.S4]
	VMOV V6.B16, V7.B16
	ADD $12, R8, R21
	VLD1R (R21), [V10.S4]
	WORD $0x6e20dccc // fmul v12.4s, v6.4s, v0.4s
	WORD $0x6e21dccd // fmul v13.4s, v6.4s, v1.4s
	WORD $0x6e22dcc6 // fmul v6.4s, v6.4s, v2.4s
	WORD $0x6e23dce7 // fmul v7.4s, v7.4s, v3.4s
	WORD $0x4e2acc4c // fmla v12.4s, v2.4s, v10.4s
	WORD $0x4e2acc6d // fmla v13.4s, v3.4s, v10.4s
	WORD $0x4eaacc06 // fmls v6.4s, v0.4s, v10.4s
	WORD $0x4eaacc27 // fmls v7.4s, v1.4s, v10.4s
	WORD $0x4e2cd500 // fadd v0.4s, v8.4s, v12.4s
	WORD $0x4e2dd521 // fadd v1.4s, v9.4s, v13.4s
	WORD $0x4e26d482 // fadd v2.4s, v4.4s, v6.4s
	WORD $0x4e27d4a3 // fadd v3.4s, v5.4s, v7.4s
	WORD $0x4eacd508 // fsub v8.4s, v8.4s, v12.4s
	WORD $0x4eadd529 // fsub v9.4s, v9.4s, v13.4s
	WORD $0x4ea6d484 // fsub v4.4s, v4.4s, v6.4s
	WORD $0x4ea7d4a5 // fsub v5.4s, v5.4s, v7.4s
	FLDPQ (R2), (F6, F7)
	FLDPQ 32(R2), (F10, F11)
	WORD $0x4e20d4cc // fadd v12.4s, v6.4s, v0.4s
	WORD $0x4e21d4ed // fadd v13.4s, v7.4s, v1.4s
	WORD $0x4e22d54e // fadd v14.4s, v10.4s, v2.4s
	WORD $0x4e23d56f // fadd v15.4s, v11.4s, v3.4s
	FSTPQ (F12, F13), (R2)
	FSTPQ (F14, F15), 32(R2)
	MOVD $root1of3<>(SB), R22
	FLDPQ 0(R22), (F12, F13)
	WORD $0x4e2ccc06 // fmla v6.4s, v0.4s, v12.4s
	WORD $0x4e2dcc27 // fmla v7.4s, v1.4s, v13.4s
	FLDPQ 0(R22), (F0, F1)
	WORD $0x4e20cc4a // fmla v10.4s, v2.4s, v0.4s
	WORD $0x4e21cc6b // fmla v11.4s, v3.4s, v1.4s
	FLDPQ 32(R22), (F2, F3)
	WORD $0x6e22dd00 // fmul v0.4s, v8.4s, v2.4s
	WORD $0x6e23dd21 // fmul v1.4s, v9.4s, v3.4s
	FLDPQ 32(R22), (F8, F9)
	WORD $0x6e28dc82 // fmul v2.4s, v4.4s, v8.4s
	WORD $0x6e29dca3 // fmul v3.4s, v5.4s, v9.4s
	WORD $0x4e22d4c4 // fadd v4.4s, v6.4s, v2.4s
	WORD $0x4e23d4e5 // fadd v5.4s, v7.4s, v3.4s
	WORD $0x4ea0d548 // fsub v8.4s, v10.4s, v0.4s
	WORD $0x4ea1d569 // fsub v9.4s, v11.4s, v1.4s
	WORD $0x4ea2d4c2 // fsub v2.4s, v6.4s, v2.4s
	WORD $0x4ea3d4e3 // fsub v3.4s, v7.4s, v3.4s
	WORD $0x4e20d540 // fadd v0.4s, v10.4s, v0.4s
	WORD $0x4e21d561 // fadd v1.4s, v11.4s, v1.4s
	FSTPQ (F4, F5), (R19)
	FSTPQ (F8, F9), 32(R19)
	FSTPQ (F2, F3), (R16)
	FSTPQ (F0, F1), 32(R16)
	PRFM (R0), PLDL2KEEP
	ADDS R1, R0
	ADDS $0x40, R2
	ADDS $0x10, R8
	SUBS $1, R10
	BNE next
done:
	ADD R7<<1, R2, R16
	MOVD R16, R2
	SUBS $1, R9
	BNE group
	RET

TEXT ·forward4Asm(SB), NOSPLIT, $0-96
	MOVD ahead_base+48(FP), R0
	MOVD step+88(FP), R1
	MOVD x_base+0(FP), R2
	MOVD twiddles_base+24(FP), R3
	MOVD span+80(FP), R6
	MOVD R6, R7
	LSL $0x06, R7
	ADD R7<<1, R7, R16
	MOVD R16, R8
	SUBS $1, R6
	MOVD groups+72(FP), R9
	MOVD R9, R10
group:
	MOVD R3, R9
	FLDPQ (R2), (F0, F1)
	FLDPQ 32(R2), (F2, F3)
	ADD R7<<1, R2, R16
	FLDPQ (R16), (F4, F5)
	FLDPQ 32(R16), (F6, F7)
	WORD $0x4e24d408 // fadd v8.4s, v0.4s, v4.4s
	WORD $0x4e25d429 // fadd v9.4s, v1.4s, v5.4s
	WORD $0x4e26d44a // fadd v10.4s, v2.4s, v6.4s
	WORD $0x4e27d46b // fadd v11.4s, v3.4s, v7.4s
	WORD $0x4ea4d400 // fsub v0.4s, v0.4s, v4.4s
	WORD $0x4ea5d421 // fsub v1.4s, v1.4s, v5.4s
	WORD $0x4ea6d442 // fsub v2.4s, v2.4s, v6.4s
	WORD $0x4ea7d463 // fsub v3.4s, v3.4s, v7.4s
	ADD R7<<0, R2, R17
	FLDPQ (R17), (F4, F5)
	FLDPQ 32(R17), (F6, F7)
	ADD R8<<0, R2, R19
	FLDPQ (R19), (F12, F13)
	FLDPQ 32(R19), (F14, F15)
	WORD $0x4e2cd490 // fadd v16.4s, v4.4s, v12.4s
	WORD $0x4e2dd4b1 // fadd v17.4s, v5.4s, v13.4s
	WORD $0x4e2ed4d2 // fadd v18.4s, v6.4s, v14.4s
	WORD $0x4e2fd4f3 // fadd v19.4s, v7.4s, v15.4s
	WORD $0x4eacd484 // fsub v4.4s, v4.4s, v12.4s
	WORD $0x4eadd4a5 // fsub v5.4s, v5.4s, v13.4s
	WORD $0x4eaed4c6 // fsub v6.4s, v6.4s, v14.4s
	WORD $0x4eafd4e7 // fsub v7.4s, v7.4s, v15.4s
	WORD $0x4e30d50c // fadd v12.4s, v8.4s, v16.4s
	WORD $0x4e31d52d // fadd v13.4s, v9.4s, v17.4s
	WORD $0x4e32d54e // fadd v14.4s, v10.4s, v18.4s
	WORD $0x4e33d56f // fadd v15.4s, v11.4s, v19.4s
	FSTPQ (F12, F13), (R2)
	FSTPQ (F14, F15), 32(R2)
	WORD $0x4eb0d508 // fsub v8.4s, v8.4s, v16.4s
	WORD $0x4eb1d529 // fsub v9.4s, v9.4s, v17.4s
	WORD $0x4eb2d54a // fsub v10.4s, v10.4s, v18.4s
	WORD $0x4eb3d56b // fsub v11.4s, v11.4s, v19.4s
	FSTPQ (F8, F9), (R16)
	FSTPQ (F10, F11), 32(R16)
	WORD $0x4e26d408 // fadd v8.4s, v0.4s, v6.4s
	WORD $0x4e27d429 // fadd v9.4s, v1.4s, v7.4s
	WORD $0x4ea4d44a // fsub v10.4s, v2.4s, v4.4s
	WORD $0x4ea5d46b // fsub v11.4s, v3.4s, v5.4s
	WORD $0x4ea6d400 // fsub v0.4s, v0.4s, v6.4s
	WORD $0x4ea7d421 // fsub v1.4s, v1.4s, v7.4s
	WORD $0x4e24d442 // fadd v2.4s, v2.4s, v4.4s
	WORD $0x4e25d463 // fadd v3.4s, v3.4s, v5.4s
	FSTPQ (F8, F9), (R17)
	FSTPQ (F10, F11), 32(R17)
	FSTPQ (F0, F1), (R19)
	FSTPQ (F2, F3), 32(R19)
	PRFM (R0), PLDL2KEEP
	ADDS R1, R0
	ADDS $0x40, R2
	ADDS $0x18, R9
	TST R6, R6
	BEQ done
	MOVD R6, R11
next:
	FLDPQ (R2), (F0, F1)
	FLDPQ 32(R2), (F2, F3)
	ADD R7<<1, R2, R16
	FLDPQ (R16), (F4, F5)
	FLDPQ 32(R16), (F6, F7)
	WORD $0x4e24d408 // fadd v8.4s, v0.4s, v4.4s
	WORD $0x4e25d429 // fadd v9.4s, v1.4s, v5.4s
	WORD $0x4e26d44a // fadd v10.4s, v2.4s, v6.4s
	WORD $0x4e27d46b // fadd v11.4s, v3.4s, v7.4s
	WORD $0x4ea4d400 // fsub v0.4s, v0.4s, v4.4s
	WORD $0x4ea5d421 // fsub v1.4s, v1.4s, v5.4s
	WORD $0x4ea6d442 // fsub v2.4s, v2.4s, v6.4s
	WORD $0x4ea7d463 // fsub v3.4s, v3.4s, v7.4s
	ADD R7<<0, R2, R17
	FLDPQ (R17), (F4, F5)
	FLDPQ 32(R17), (F6, F7)
	ADD R8<<0, R2, R19
	FLDPQ (R19), (F12, F13)
	FLDPQ 32(R19), (F14, F15)
	WORD $0x4e2cd490 // fadd v16.4s, v4.4s, v12.4s
	WORD $0x4e2dd4b1 // fadd v17.4s, v5.4s, v13.4s
	WORD $0x4e2ed4d2 // fadd v18.4s, v6.4s, v14.4s
	WORD $0x4e2fd4f3 // fadd v19.4s, v7.4s, v15.4s
	WORD $0x4eacd484 // fsub v4.4s, v4.4s, v12.4s
	WORD $0x4eadd4a5 // fsub v5.4s, v5.4s, v13.4s
	WORD $0x4eaed4c6 // fsub v6.4s, v6.4s, v14.4s
	WORD $0x4eafd4e7 // fsub v7.4s, v7.4s, v15.4s
	WORD $0x4e30d50c // fadd v12.4s, v8.4s, v16.4s
	WORD $0x4e31d52d // fadd v13.4s, v9.4s, v17.4s
	WORD $0x4e32d54e // fadd v14.4s, v10.4s, v18.4s
	WORD $0x4e33d56f // fadd v15.4s, v11.4s, v19.4s
	FSTPQ (F12, F13), (R2)
	FSTPQ (F14, F15), 32(R2)
	WORD $0x4eb0d508 // fsub v8.4s, v8.4s, v16.4s
	WORD $0x4eb1d529 // fsub v9.4s, v9.4s, v17.4s
	WORD $0x4eb2d54a // fsub v10.4s, v10.4s, v18.4s
	WORD $0x4eb3d56b // fsub v11.4s, v11.4s, v19.4s
	ADD $8, R9, R20
	VLD1R (R20), [V12.S4]
	VMOV V12.B16, V13.B16
	ADD $12, R9, R21
	VLD1R (R21), [V14.S4]
	WORD $0x6e28dd90 // fmul v16.4s, v12.4s, v8.4s
	WORD $0x6e29dd91 // fmul v17.4s, v12.4s, v9.4s
	WORD $0x6e2add8c // fmul v12.4s, v12.4s, v10.4s
	WORD $0x6e2bddad // fmul v13.4s, v13.4s, v11.4s
	WORD $0x4eaecd50 // fmls v16.4s, v10.4s, v14.4s
	WORD $0x4eaecd71 // fmls v17.4s, v11.4s, v14.4s
	WORD $0x4e2ecd0c // fmla v12.4s, v8.4s, v14.4s
	WORD $0x4e2ecd2d // fmla v13.4s, v9.4s, v14.4s
	FSTPQ (F16, F17), (R16)
	FSTPQ (F12, F13), 32(R16)
	WORD $0x4e26d408 // fadd v8.4s, v0.4s, v6.4s
	WORD $0x4e27d429 // fadd v9.4s, v1.4s, v7.4s
	WORD $0x4ea4d44a // fsub v10.4s, v2.4s, v4.4s
	WORD $0x4ea5d46b // fsub v11.4s, v3.4s, v5.4s
	WORD $0x4ea6d400 // fsub v0.4s, v0.4s, v6.4s
	WORD $0x4ea7d421 // fsub v1.4s, v1.4s, v7.4s
	WORD $0x4e24d442 // fadd v2.4s, v2.4s, v4.4s
	WORD $0x4e25d463 // fadd v3.4s, v3.4s, v5.4s
	VLD1R (R9), [V4.S4]
	VMOV V4.B16, V5.B16
	ADD $4, R9, R22
	VLD1R (R22), [V6.S4]
	WORD $0x6e28dc8c // fmul v12.4s, v4.4s, v8.4s
	WORD $0x6e29dc8d // fmul v13.4s, v4.4s, v9.4s
	WORD $0x6e2adc84 // fmul v4.4s, v4.4s, v10.4s
	WORD $0x6e2bdca5 // fmul v5.4s, v5.4s, v11.4s
	WORD $0x4ea6cd4c // fmls v12.4s, v10.4s, v6.4s
	WORD $0x4ea6cd6d // fmls v13.4s, v11.4s, v6.4s
	WORD $0x4e26cd04 // fmla v4.4s, v8.4s, v6.4s
	WORD $0x4e26cd25 // fmla v5.4s, v9.4s, v6.4s
	FSTPQ (F12, F13), (R17)
	FSTPQ (F4, F5), 32(R17)
	ADD $16, R9, R23
	VLD1R (R23), [V4.S4]
	VMOV V4.B16, V5.B16
	ADD $20, R9, R24
	VLD1R (R24), [V6.S4]
	WORD $0x6e20dc88 // fmul v8.4s, v4.4s, v0.4s
	WORD $0x6e21dc89 // fmul v9.4s, v4.4s, v1.4s
	WORD $0x6e22dc84 // fmul v4.4s, v4.4s, v2.4s
	WORD $0x6e23dca5 // fmul v5.4s, v5.4s, v3.4s
	WORD $0x4ea6cc48 // fmls v8.4s, v2.4s, v6.4s
	WORD $0x4ea6cc69 // fmls v9.4s, v3.4s, v6.4s
	WORD $0x4e26cc04 // fmla v4.4s, v0.4s, v6.4s
	WORD $0x4e26cc25 // fmla v5.4s, v1.4s, v6.4s
	ADD R8<<0, R2, R16
	FSTPQ (F8, F9), (R16)
	FSTPQ (F4, F5), 32(R16)
	PRFM (R0), PLDL2KEEP
	ADDS R1, R0
	ADDS $0x40, R2
	ADDS $0x18, R9
	SUBS $1, R11
	BNE next
done:
	ADD R8<<0, R2, R16
	MOVD R16, R2
	SUBS $1, R10
	BNE group
	RET

TEXT ·inverse4Asm(SB), NOSPLIT, $0-96
	MOVD ahead_base+48(FP), R0
	MOVD step+88(FP), R1
	MOVD x_base+0(FP), R2
	MOVD twiddles_base+24(FP), R3
	MOVD span+80(FP), R6
	MOVD R6, R7
	LSL $0x06, R7
	ADD R7<<1, R7, R16
	MOVD R16, R8
	SUBS $1, R6
	MOVD groups+72(FP), R9
	MOVD R9, R10
group:
	MOVD R3, R9
	FLDPQ (R2), (F0, F1)
	FLDPQ 32(R2), (F2, F3)
	ADD R7<<1, R2, R16
	FLDPQ (R16), (F4, F5)
	FLDPQ 32(R16), (F6, F7)
	WORD $0x4e24d408 // fadd v8.4s, v0.4s, v4.4s
	WORD $0x4e25d429 // fadd v9.4s, v1.4s, v5.4s
	WORD $0x4e26d44a // fadd v10.4s, v2.4s, v6.4s
	WORD $0x4e27d46b // fadd v11.4s, v3.4s, v7.4s
	WORD $0x4ea4d400 // fsub v0.4s, v0.4s, v4.4s
	WORD $0x4ea5d421 // fsub v1.4s, v1.4s, v5.4s
	WORD $0x4ea6d442 // fsub v2.4s, v2.4s, v6.4s
	WORD $0x4ea7d463 // fsub v3.4s, v3.4s, v7.4s
	ADD R7<<0, R2, R17
	FLDPQ (R17), (F4, F5)
	FLDPQ 32(R17), (F6, F7)
	ADD R8<<0, R2, R19
	FLDPQ (R19), (F12, F13)
	FLDPQ 32(R19), (F14, F15)
	WORD $0x4e2cd490 // fadd v16.4s, v4.4s, v12.4s
	WORD $0x4e2dd4b1 // fadd v17.4s, v5.4s, v13.4s
	WORD $0x4e2ed4d2 // fadd v18.4s, v6.4s, v14.4s
	WORD $0x4e2fd4f3 // fadd v19.4s, v7.4s, v15.4s
	WORD $0x4eacd484 // fsub v4.4s, v4.4s, v12.4s
	WORD $0x4eadd4a5 // fsub v5.4s, v5.4s, v13.4s
	WORD $0x4eaed4c6 // fsub v6.4s, v6.4s, v14.4s
	WORD $0x4eafd4e7 // fsub v7.4s, v7.4s, v15.4s
	WORD $0x4e30d50c // fadd v12.4s, v8.4s, v16.4s
	WORD $0x4e31d52d // fadd v13.4s, v9.4s, v17.4s
	WORD $0x4e32d54e // fadd v14.4s, v10.4s, v18.4s
	WORD $0x4e33d56f // fadd v15.4s, v11.4s, v19.4s
	FSTPQ (F12, F13), (R2)
	FSTPQ (F14, F15), 32(R2)
	WORD $0x4eb0d508 // fsub v8.4s, v8.4s, v16.4s
	WORD $0x4eb1d529 // fsub v9.4s, v9.4s, v17.4s
	WORD $0x4eb2d54a // fsub v10.4s, v10.4s, v18.4s
	WORD $0x4eb3d56b // fsub v11.4s, v11.4s, v19.4s
	FSTPQ (F8, F9), (R16)
	FSTPQ (F10, F11), 32(R16)
	WORD $0x4e26d408 // fadd v8.4s, v0.4s, v6.4s
	WORD $0x4e27d429 // fadd v9.4s, v1.4s, v7.4s
	WORD $0x4ea4d44a // fsub v10.4s, v2.4s, v4.4s
	WORD $0x4ea5d46b // fsub v11.4s, v3.4s, v5.4s
	WORD $0x4ea6d400 // fsub v0.4s, v0.4s, v6.4s
	WORD $0x4ea7d421 // fsub v1.4s, v1.4s, v7.4s
	WORD $0x4e24d442 // fadd v2.4s, v2.4s, v4.4s
	WORD $0x4e25d463 // fadd v3.4s, v3.4s, v5.4s
	FSTPQ (F8, F9), (R19)
	FSTPQ (F10, F11), 32(R19)
	FSTPQ (F0, F1), (R17)
	FSTPQ (F2, F3), 32(R17)
	PRFM (R0), PLDL2KEEP
	ADDS R1, R0
	ADDS $0x40, R2
	ADDS $0x18, R9
	TST R6, R6
	BEQ done
	MOVD R6, R11
next:
	FLDPQ (R2), (F0, F1)
	FLDPQ 32(R2), (F2, F3)
	ADD R7<<1, R2, R16
	FLDPQ (R16), (F4, F5)
	FLDPQ 32(R16), (F6, F7)
	ADD $8, R9, R17
	VLD1R (R17), [V8.S4]
	VMOV V8.B16, V9.B16
	ADD $12, R9, R19
	VLD1R (R19), [V10.S4]
	WORD $0x6e24dd0c // fmul v12.4s, v8.4s, v4.4s
	WORD $0x6e25dd0d // fmul v13.4s, v8.4s, v5.4s
	WORD $0x6e26dd08 // fmul v8.4s, v8.4s, v6.4s
	WORD $0x6e27dd29 // fmul v9.4s, v9.4s, v7.4s
	WORD $0x4e2acccc // fmla v12.4s, v6.4s, v10.4s
	WORD $0x4e2acced // fmla v13.4s, v7.4s, v10.4s
	WORD $0x4eaacc88 // fmls v8.4s, v4.4s, v10.4s
	WORD $0x4eaacca9 // fmls v9.4s, v5.4s, v10.4s
	WORD $0x4e2cd404 // fadd v4.4s, v0.4s, v12.4s
	WORD $0x4e2dd425 // fadd v5.4s, v1.4s, v13.4s
	WORD $0x4e28d446 // fadd v6.4s, v2.4s, v8.4s
	WORD $0x4e29d467 // fadd v7.4s, v3.4s, v9.4s
	WORD $0x4eacd400 // fsub v0.4s, v0.4s, v12.4s
	WORD $0x4eadd421 // fsub v1.4s, v1.4s, v13.4s
	WORD $0x4ea8d442 // fsub v2.4s, v2.4s, v8.4s
	WORD $0x4ea9d463 // fsub v3.4s, v3.4s, v9.4s
	ADD R7<<0, R2, R20
	FLDPQ (R20), (F8, F9)
	FLDPQ 32(R20), (F10, F11)
	VLD1R (R9), [V12.S4]
	VMOV V12.B16, V13.B16
	ADD $4, R9, R21
	VLD1R (R21), [V14.S4]
	WORD $0x6e28dd90 // fmul v16.4s, v12.4s, v8.4s
	WORD $0x6e29dd91 // fmul v17.4s, v12.4s, v9.4s
	WORD $0x6e2add8c // fmul v12.4s, v12.4s, v10.4s
	WORD $0x6e2bddad // fmul v13.4s, v13.4s, v11.4s
	WORD $0x4e2ecd50 // fmla v16.4s, v10.4s, v14.4s
	WORD $0x4e2ecd71 // fmla v17.4s, v11.4s, v14.4s
	WORD $0x4eaecd0c // fmls v12.4s, v8.4s, v14.4s
	WORD $0x4eaecd2d // fmls v13.4s, v9.4s, v14.4s
	ADD R8<<0, R2, R22
	FLDPQ (R22), (F8, F9)
	FLDPQ 32(R22), (F10, F11)
	ADD $16, R9, R23
	VLD1R (R23), [V14.S4]
	VMOV V14.B16, V15.B16
	ADD $20, R9, R24
	VLD1R (R24), [V18.S4]
	WORD $0x6e28ddd4 // fmul v20.4s, v14.4s, v8.4s
	WORD $0x6e29ddd5 // fmul v21.4s, v14.4s, v9.4s
	WORD $0x6e2addce // fmul v14.4s, v14.4s, v10.4s
	WORD $0x6e2bddef // fmul v15.4s, v15.4s, v11.4s
	WORD $0x4e32cd54 // fmla v20.4s, v10.4s, v18.4s
	WORD $0x4e32cd75 // fmla v21.4s, v11.4s, v18.4s
	WORD $0x4eb2cd0e // fmls v14.4s, v8.4s, v18.4s
	WORD $0x4eb2cd2f // fmls v15.4s, v9.4s, v18.4s
	WORD $0x4e34d608 // fadd v8.4s, v16.4s, v20.4s
	WORD $0x4e35d629 // fadd v9.4s, v17.4s, v21.4s
	WORD $0x4e2ed58a // fadd v10.4s, v12.4s, v14.4s
	WORD $0x4e2fd5ab // fadd v11.4s, v13.4s, v15.4s
	WORD $0x4eb4d610 // fsub v16.4s, v16.4s, v20.4s
	WORD $0x4eb5d631 // fsub v17.4s, v17.4s, v21.4s
	WORD $0x4eaed58c // fsub v12.4s, v12.4s, v14.4s
	WORD $0x4eafd5ad // fsub v13.4s, v13.4s, v15.4s
	WORD $0x4e28d48e // fadd v14.4s, v4.4s, v8.4s
	WORD $0x4e29d4af // fadd v15.4s, v5.4s, v9.4s
	WORD $0x4e2ad4d2 // fadd v18.4s, v6.4s, v10.4s
	WORD $0x4e2bd4f3 // fadd v19.4s, v7.4s, v11.4s
	FSTPQ (F14, F15), (R2)
	FSTPQ (F18, F19), 32(R2)
	WORD $0x4ea8d484 // fsub v4.4s, v4.4s, v8.4s
	WORD $0x4ea9d4a5 // fsub v5.4s, v5.4s, v9.4s
	WORD $0x4eaad4c6 // fsub v6.4s, v6.4s, v10.4s
	WORD $0x4eabd4e7 // fsub v7.4s, v7.4s, v11.4s
	ADD R7<<1, R2, R16
	FSTPQ (F4, F5), (R16)
	FSTPQ (F6, F7), 32(R16)
	WORD $0x4e2cd404 // fadd v4.4s, v0.4s, v12.4s
	WORD $0x4e2dd425 // fadd v5.4s, v1.4s, v13.4s
	WORD $0x4eb0d446 // fsub v6.4s, v2.4s, v16.4s
	WORD $0x4eb1d467 // fsub v7.4s, v3.4s, v17.4s
	WORD $0x4eacd400 // fsub v0.4s, v0.4s, v12.4s
	WORD $0x4eadd421 // fsub v1.4s, v1.4s, v13.4s
	WORD $0x4e30d442 // fadd v2.4s, v2.4s, v16.4s
	WORD $0x4e31d463 // fadd v3.4s, v3.4s, v17.4s
	ADD R8<<0, R2, R17
	FSTPQ (F4, F5), (R17)
	FSTPQ (F6, F7), 32(R17)
	ADD R7<<0, R2, R19
	FSTPQ (F0, F1), (R19)
	FSTPQ (F2, F3), 32(R19)
	PRFM (R0), PLDL2KEEP
	ADDS R1, R0
	ADDS $0x40, R2
	ADDS $0x18, R9
	SUBS $1, R11
	BNE next
done:
	ADD R8<<0, R2, R16
	MOVD R16, R2
	SUBS $1, R10
	BNE group
	RET

TEXT ·forward5Asm(SB), NOSPLIT, $0-96
	MOVD ahead_base+48(FP), R0
	MOVD step+88(FP), R1
	MOVD x_base+0(FP), R2
	MOVD twiddles_base+24(FP), R3
	MOVD span+80(FP), R6
	MOVD R6, R7
	LSL $0x06, R7
	ADD R7<<1, R7, R16
	MOVD R16, R8
	SUBS $1, R6
	MOVD groups+72(FP), R9
	MOVD R9, R10
group:
	MOVD R3, R9
	ADD R7<<0, R2, R16
	FLDPQ (R16), (F0, F1)
	FLDPQ 32(R16), (F2, F3)
	ADD R7<<2, R2, R17
	FLDPQ (R17), (F4, F5)
	FLDPQ 32(R17), (F6, F7)
	WORD $0x4e24d408 // fadd v8.4s, v0.4s, v4.4s
	WORD $0x4e25d429 // fadd v9.4s, v1.4s, v5.4s
	WORD $0x4e26d44a // fadd v10.4s, v2.4s, v6.4s
	WORD $0x4e27d46b // fadd v11.4s, v3.4s, v7.4s
	WORD $0x4ea4d400 // fsub v0.4s, v0.4s, v4.4s
	WORD $0x4ea5d421 // fsub v1.4s, v1.4s, v5.4s
	WORD $0x4ea6d442 // fsub v2.4s, v2.4s, v6.4s
	WORD $0x4ea7d463 // fsub v3.4s, v3.4s, v7.4s
	ADD R7<<1, R2, R19
	FLDPQ (R19), (F4, F5)
	FLDPQ 32(R19), (F6, F7)
	ADD R8<<0, R2, R20
	FLDPQ (R20), (F12, F13)
	FLDPQ 32(R20), (F14, F15)
	WORD $0x4e2cd490 // fadd v16.4s, v4.4s, v12.4s
	WORD $0x4e2dd4b1 // fadd v17.4s, v5.4s, v13.4s
	WORD $0x4e2ed4d2 // fadd v18.4s, v6.4s, v14.4s
	WORD $0x4e2fd4f3 // fadd v19.4s, v7.4s, v15.4s
	WORD $0x4eacd484 // fsub v4.4s, v4.4s, v12.4s
	WORD $0x4eadd4a5 // fsub v5.4s, v5.4s, v13.4s
	WORD $0x4eaed4c6 // fsub v6.4s, v6.4s, v14.4s
	WORD $0x4eafd4e7 // fsub v7.4s, v7.4s, v15.4s
	FLDPQ (R2), (F12, F13)
	FLDPQ 32(R2), (F14, F15)
	WORD $0x4e28d594 // fadd v20.4s, v12.4s, v8.4s
	WORD $0x4e29d5b5 // fadd v21.4s, v13.4s, v9.4s
	WORD $0x4e2ad5d6 // fadd v22.4s, v14.4s, v10.4s
	WORD $0x4e2bd5f7 // fadd v23.4s, v15.4s, v11.4s
	WORD $0x4e30d694 // fadd v20.4s, v20.4s, v16.4s
	WORD $0x4e31d6b5 // fadd v21.4s, v21.4s, v17.4s
	WORD $0x4e32d6d6 // fadd v22.4s, v22.4s, v18.4s
	WORD $0x4e33d6f7 // fadd v23.4s, v23.4s, v19.4s
	FSTPQ (F20, F21), (R2)
	FSTPQ (F22, F23), 32(R2)
	VMOV V12.B16, V20.B16
	VMOV V13.B16, V21.B16
	VMOV V14.B16, V22.B16
	VMOV V15.B16, V23.B16
	MOVD $root1of5<>(SB), R21
	FLDPQ 0(R21), (F24, F25)
	WORD $0x4e38cd14 // fmla v20.4s, v8.4s, v24.4s
	WORD $0x4e39cd35 // fmla v21.4s, v9.4s, v25.4s
	FLDPQ 0(R21), (F24, F25)
	WORD $0x4e38cd56 // fmla v22.4s, v10.4s, v24.4s
	WORD $0x4e39cd77 // fmla v23.4s, v11.4s, v25.4s
	MOVD $root2of5<>(SB), R22
	FLDPQ 0(R22), (F24, F25)
	WORD $0x4e38ce14 // fmla v20.4s, v16.4s, v24.4s
	WORD $0x4e39ce35 // fmla v21.4s, v17.4s, v25.4s
	FLDPQ 0(R22), (F24, F25)
	WORD $0x4e38ce56 // fmla v22.4s, v18.4s, v24.4s
	WORD $0x4e39ce77 // fmla v23.4s, v19.4s, v25.4s
	FLDPQ 0(R22), (F24, F25)
	WORD $0x4e38cd0c // fmla v12.4s, v8.4s, v24.4s
	WORD $0x4e39cd2d // fmla v13.4s, v9.4s, v25.4s
	FLDPQ 0(R22), (F8, F9)
	WORD $0x4e28cd4e // fmla v14.4s, v10.4s, v8.4s
	WORD $0x4e29cd6f // fmla v15.4s, v11.4s, v9.4s
	FLDPQ 0(R21), (F8, F9)
	WORD $0x4e28ce0c // fmla v12.4s, v16.4s, v8.4s
	WORD $0x4e29ce2d // fmla v13.4s, v17.4s, v9.4s
	FLDPQ 0(R21), (F8, F9)
	WORD $0x4e28ce4e // fmla v14.4s, v18.4s, v8.4s
	WORD $0x4e29ce6f // fmla v15.4s, v19.4s, v9.4s
	FLDPQ 32(R21), (F10, F11)
	WORD $0x6e2adc08 // fmul v8.4s, v0.4s, v10.4s
	WORD $0x6e2bdc29 // fmul v9.4s, v1.4s, v11.4s
	FLDPQ 32(R21), (F16, F17)
	WORD $0x6e30dc4a // fmul v10.4s, v2.4s, v16.4s
	WORD $0x6e31dc6b // fmul v11.4s, v3.4s, v17.4s
	FLDPQ 32(R22), (F16, F17)
	WORD $0x4e30cc88 // fmla v8.4s, v4.4s, v16.4s
	WORD $0x4e31cca9 // fmla v9.4s, v5.4s, v17.4s
	FLDPQ 32(R22), (F16, F17)
	WORD $0x4e30ccca // fmla v10.4s, v6.4s, v16.4s
	WORD $0x4e31cceb // fmla v11.4s, v7.4s, v17.4s
	WORD $0x4e2ad690 // fadd v16.4s, v20.4s, v10.4s
	WORD $0x4e2bd6b1 // fadd v17.4s, v21.4s, v11.4s
	WORD $0x4ea8d6d2 // fsub v18.4s, v22.4s, v8.4s
	WORD $0x4ea9d6f3 // fsub v19.4s, v23.4s, v9.4s
	WORD $0x4eaad68a // fsub v10.4s, v20.4s, v10.4s
	WORD $0x4eabd6ab // fsub v11.4s, v21.4s, v11.4s
	WORD $0x4e28d6c8 // fadd v8.4s, v22.4s, v8.4s
	WORD $0x4e29d6e9 // fadd v9.4s, v23.4s, v9.4s
	FSTPQ (F16, F17), (R16)
	FSTPQ (F18, F19), 32(R16)
	FSTPQ (F10, F11), (R17)
	FSTPQ (F8, F9), 32(R17)
	FLDPQ 32(R22), (F8, F9)
	WORD $0x6e28dc00 // fmul v0.4s, v0.4s, v8.4s
	WORD $0x6e29dc21 // fmul v1.4s, v1.4s, v9.4s
	FLDPQ 32(R22), (F8, F9)
	WORD $0x6e28dc42 // fmul v2.4s, v2.4s, v8.4s
	WORD $0x6e29dc63 // fmul v3.4s, v3.4s, v9.4s
	FLDPQ 32(R21), (F8, F9)
	WORD $0x4ea8cc80 // fmls v0.4s, v4.4s, v8.4s
	WORD $0x4ea9cca1 // fmls v1.4s, v5.4s, v9.4s
	FLDPQ 32(R21), (F4, F5)
	WORD $0x4ea4ccc2 // fmls v2.4s, v6.4s, v4.4s
	WORD $0x4ea5cce3 // fmls v3.4s, v7.4s, v5.4s
	WORD $0x4e22d584 // fadd v4.4s, v12.4s, v2.4s
	WORD $0x4e23d5a5 // fadd v5.4s, v13.4s, v3.4s
	WORD $0x4ea0d5c6 // fsub v6.4s, v14.4s, v0.4s
	WORD $0x4ea1d5e7 // fsub v7.4s, v15.4s, v1.4s
	WORD $0x4ea2d582 // fsub v2.4s, v12.4s, v2.4s
	WORD $0x4ea3d5a3 // fsub v3.4s, v13.4s, v3.4s
	WORD $0x4e20d5c0 // fadd v0.4s, v14.4s, v0.4s
	WORD $0x4e21d5e1 // fadd v1.4s, v15.4s, v1.4s
	FSTPQ (F4, F5), (R19)
	FSTPQ (F6, F7), 32(R19)
	FSTPQ (F2, F3), (R20)
	FSTPQ (F0, F1), 32(R20)
	PRFM (R0), PLDL2KEEP
	ADDS R1, R0
	ADDS $0x40, R2
	ADDS $0x20, R9
	TST R6, R6
	BEQ done
	MOVD R6, R11
next:
	ADD R7<<0, R2, R16
	FLDPQ (R16), (F0, F1)
	FLDPQ 32(R16), (F2, F3)
	ADD R7<<2, R2, R17
	FLDPQ (R17), (F4, F5)
	FLDPQ 32(R17), (F6, F7)
	WORD $0x4e24d408 // fadd v8.4s, v0.4s, v4.4s
	WORD $0x4e25d429 // fadd v9.4s, v1.4s, v5.4s
	WORD $0x4e26d44a // fadd v10.4s, v2.4s, v6.4s
	WORD $0x4e27d46b // fadd v11.4s, v3.4s, v7.4s
	WORD $0x4ea4d400 // fsub v0.4s, v0.4s, v4.4s
	WORD $0x4ea5d421 // fsub v1.4s, v1.4s, v5.4s
	WORD $0x4ea6d442 // fsub v2.4s, v2.4s, v6.4s
	WORD $0x4ea7d463 // fsub v3.4s, v3.4s, v7.4s
	ADD R7<<1, R2, R19
	FLDPQ (R19), (F4, F5)
	FLDPQ 32(R19), (F6, F7)
	ADD R8<<0, R2, R20
	FLDPQ (R20), (F12, F13)
	FLDPQ 32(R20), (F14, F15)
	WORD $0x4e2cd490 // fadd v16.4s, v4.4s, v12.4s
	WORD $0x4e2dd4b1 // fadd v17.4s, v5.4s, v13.4s
	WORD $0x4e2ed4d2 // fadd v18.4s, v6.4s, v14.4s
	WORD $0x4e2fd4f3 // fadd v19.4s, v7.4s, v15.4s
	WORD $0x4eacd484 // fsub v4.4s, v4.4s, v12.4s
	WORD $0x4eadd4a5 // fsub v5.4s, v5.4s, v13.4s
	WORD $0x4eaed4c6 // fsub v6.4s, v6.4s, v14.4s
	WORD $0x4eafd4e7 // fsub v7.4s, v7.4s, v15.4s
	FLDPQ (R2), (F12, F13)
	FLDPQ 32(R2), (F14, F15)
	WORD $0x4e28d594 // fadd v20.4s, v12.4s, v8.4s
	WORD $0x4e29d5b5 // fadd v21.4s, v13.4s, v9.4s
	WORD $0x4e2ad5d6 // fadd v22.4s, v14.4s, v10.4s
	WORD $0x4e2bd5f7 // fadd v23.4s, v15.4s, v11.4s
	WORD $0x4e30d694 // fadd v20.4s, v20.4s, v16.4s
	WORD $0x4e31d6b5 // fadd v21.4s, v21.4s, v17.4s
	WORD $0x4e32d6d6 // fadd v22.4s, v22.4s, v18.4s
	WORD $0x4e33d6f7 // fadd v23.4s, v23.4s, v19.4s
	FSTPQ (F20, F21), (R2)
	FSTPQ (F22, F23), 32(R2)
	VMOV V12.B16, V20.B16
	VMOV V13.B16, V21.B16
	VMOV V14.B16, V22.B16
	VMOV V15.B16, V23.B16
	MOVD $root1of5<>(SB), R21
	FLDPQ 0(R21), (F24, F25)
	WORD $0x4e38cd14 // fmla v20.4s, v8.4s, v24.4s
	WORD $0x4e39cd35 // fmla v21.4s, v9.4s, v25.4s
	FLDPQ 0(R21), (F24, F25)
	WORD $0x4e38cd56 // fmla v22.4s, v10.4s, v24.4s
	WORD $0x4e39cd77 // fmla v23.4s, v11.4s, v25.4s
	MOVD $root2of5<>(SB), R22
	FLDPQ 0(R22), (F24, F25)
	WORD $0x4e38ce14 // fmla v20.4s, v16.4s, v24.4s
	WORD $0x4e39ce35 // fmla v21.4s, v17.4s, v25.4s
	FLDPQ 0(R22), (F24, F25)
	WORD $0x4e38ce56 // fmla v22.4s, v18.4s, v24.4s
	WORD $0x4e39ce77 // fmla v23.4s, v19.4s, v25.4s
	FLDPQ 0(R22), (F24, F25)
	WORD $0x4e38cd0c // fmla v12.4s, v8.4s, v24.4s
	WORD $0x4e39cd2d // fmla v13.4s, v9.4s, v25.4s
	FLDPQ 0(R22), (F8, F9)
	WORD $0x4e28cd4e // fmla v14.4s, v10.4s, v8.4s
	WORD $0x4e29cd6f // fmla v15.4s, v11.4s, v9.4s
	FLDPQ 0(R21), (F8, F9)
	WORD $0x4e28ce0c // fmla v12.4s, v16.4s, v8.4s
	WORD $0x4e29ce2d // fmla v13.4s, v17.4s, v9.4s
	FLDPQ 0(R21), (F8, F9)
	WORD $0x4e28ce4e // fmla v14.4s, v18.4s, v8.4s
	WORD $0x4e29ce6f // fmla v15.4s, v19.4s, v9.4s
	FLDPQ 32(R21), (F10, F11)
	WORD $0x6e2adc08 // fmul v8.4s, v0.4s, v10.4s
	WORD $0x6e2bdc29 // fmul v9.4s, v1.4s, v11.4s
	FLDPQ 32(R21), (F16, F17)
	WORD $0x6e30dc4a // fmul v10.4s, v2.4s, v16.4s
	WORD $0x6e31dc6b // fmul v11.4s, v3.4s, v17.4s
	FLDPQ 32(R22), (F16, F17)
	WORD $0x4e30cc88 // fmla v8.4s, v4.4s, v16.4s
	WORD $0x4e31cca9 // fmla v9.4s, v5.4s, v17.4s
	FLDPQ 32(R22), (F16, F17)
	WORD $0x4e30ccca // fmla v10.4s, v6.4s, v16.4s
	WORD $0x4e31cceb // fmla v11.4s, v7.4s, v17.4s
	WORD $0x4e2ad690 // fadd v16.4s, v20.4s, v10.4s
	WORD $0x4e2bd6b1 // fadd v17.4s, v21.4s, v11.4s
	WORD $0x4ea8d6d2 // fsub v18.4s, v22.4s, v8.4s
	WORD $0x4ea9d6f3 // fsub v19.4s, v23.4s, v9.4s
	WORD $0x4eaad68a // fsub v10.4s, v20.4s, v10.4s
	WORD $0x4eabd6ab // fsub v11.4s, v21.4s, v11.4s
	WORD $0x4e28d6c8 // fadd v8.4s, v22.4s, v8.4s
	WORD $0x4e29d6e9 // fadd v9.4s, v23.4s, v9.4s
	VLD1R (R9), [V20.S4]
	VMOV V20.B16, V21.B16
	ADD $4, R9, R23
	VLD1R (R23), [V22.S4]
	WORD $0x6e30de98 // fmul v24.4s, v20.4s, v16.4s
	WORD $0x6e31de99 // fmul v25.4s, v20.4s, v17.4s
	WORD $0x6e32de94 // fmul v20.4s, v20.4s, v18.4s
	WORD $0x6e33deb5 // fmul v21.4s, v21.4s, v19.4s
	WORD $0x4eb6ce58 // fmls v24.4s, v18.4s, v22.4s
	WORD $0x4eb6ce79 // fmls v25.4s, v19.4s, v22.4s
	WORD $0x4e36ce14 // fmla v20.4s, v16.4s, v22.4s
	WORD $0x4e36ce35 // fmla v21.4s, v17.4s, v22.4s
	FSTPQ (F24, F25), (R16)
	FSTPQ (F20, F21), 32(R16)
	ADD $24, R9, R24
	VLD1R (R24), [V16.S4]
	VMOV V16.B16, V17.B16
	ADD $28, R9, R16
	VLD1R (R16), [V18.S4]
	WORD $0x6e2ade14 // fmul v20.4s, v16.4s, v10.4s
	WORD $0x6e2bde15 // fmul v21.4s, v16.4s, v11.4s
	WORD $0x6e28de10 // fmul v16.4s, v16.4s, v8.4s
	WORD $0x6e29de31 // fmul v17.4s, v17.4s, v9.4s
	WORD $0x4eb2cd14 // fmls v20.4s, v8.4s, v18.4s
	WORD $0x4eb2cd35 // fmls v21.4s, v9.4s, v18.4s
	WORD $0x4e32cd50 // fmla v16.4s, v10.4s, v18.4s
	WORD $0x4e32cd71 // fmla v17.4s, v11.4s, v18.4s
	ADD R7<<2, R2, R17
	FSTPQ (F20, F21), (R17)
	FSTPQ (F16, F17), 32(R17)
	MOVD $root2of5<>(SB), R19
	FLDPQ 32(R19), (F8, F9)
	WORD $0x6e28dc00 // fmul v0.4s, v0.4s, v8.4s
	WORD $0x6e29dc21 // fmul v1.4s, v1.4s, v9.4s
	FLDPQ 32(R19), (F8, F9)
	WORD $0x6e28dc42 // fmul v2.4s, v2.4s, v8.4s
	WORD $0x6e29dc63 // fmul v3.4s, v3.4s, v9.4s
	MOVD $root1of5<>(SB), R20
	FLDPQ 32(R20), (F8, F9)
	WORD $0x4ea8cc80 // fmls v0.4s, v4.4s, v8.4s
	WORD $0x4ea9cca1 // fmls v1.4s, v5.4s, v9.4s
	FLDPQ 32(R20), (F4, F5)
	WORD $0x4ea4ccc2 // fmls v2.4s, v6.4s, v4.4s
	WORD $0x4ea5cce3 // fmls v3.4s, v7.4s, v5.4s
	WORD $0x4e22d584 // fadd v4.4s, v12.4s, v2.4s
	WORD $0x4e23d5a5 // fadd v5.4s, v13.4s, v3.4s
	WORD $0x4ea0d5c6 // fsub v6.4s, v14.4s, v0.4s
	WORD $0x4ea1d5e7 // fsub v7.4s, v15.4s, v1.4s
	WORD $0x4ea2d582 // fsub v2.4s, v12.4s, v2.4s
	WORD $0x4ea3d5a3 // fsub v3.4s, v13.4s, v3.4s
	WORD $0x4e20d5c0 // fadd v0.4s, v14.4s, v0.4s
	WORD $0x4e21d5e1 // fadd v1.4s, v15.4s, v1.4s
	ADD $8, R9, R21
	VLD1R (R21), [V8.S4]
	VMOV V8.B16, V9.B16
	ADD $12, R9, R22
	VLD1R (R22), [V10.S4]
	WORD $0x6e24dd0c // fmul v12.4s, v8.4s, v4.4s
	WORD $0x6e25dd0d // fmul v13.4s, v8.4s, v5.4s
	WORD $0x6e26dd08 // fmul v8.4s, v8.4s, v6.4s
	WORD $0x6e27dd29 // fmul v9.4s, v9.4s, v7.4s
	WORD $0x4eaacccc // fmls v12.4s, v6.4s, v10.4s
	WORD $0x4eaacced // fmls v13.4s, v7.4s, v10.4s
	WORD $0x4e2acc88 // fmla v8.4s, v4.4s, v10.4s
	WORD $0x4e2acca9 // fmla v9.4s, v5.4s, v10.4s
	ADD R7<<1, R2, R23
	FSTPQ (F12, F13), (R23)
	FSTPQ (F8, F9), 32(R23)
	ADD $16, R9, R24
	VLD1R (R24), [V4.S4]
	VMOV V4.B16, V5.B16
	ADD $20, R9, R16
	VLD1R (R16), [V6.S4]
	WORD $0x6e22dc88 // fmul v8.4s, v4.4s, v2.4s
	WORD $0x6e23dc89 // fmul v9.4s, v4.4s, v3.4s
	WORD $0x6e20dc84 // fmul v4.4s, v4.4s, v0.4s
	WORD $0x6e21dca5 // fmul v5.4s, v5.4s, v1.4s
	WORD $0x4ea6cc08 // fmls v8.4s, v0.4s, v6.4s
	WORD $0x4ea6cc29 // fmls v9.4s, v1.4s, v6.4s
	WORD $0x4e26cc44 // fmla v4.4s, v2.4s, v6.4s
	WORD $0x4e26cc65 // fmla v5.4s, v3.4s, v6.4s
	ADD R8<<0, R2, R17
	FSTPQ (F8, F9), (R17)
	FSTPQ (F4, F5), 32(R17)
	PRFM (R0), PLDL2KEEP
	ADDS R1, R0
	ADDS $0x40, R2
	ADDS $0x20, R9
	SUBS $1, R11
	BNE next
done:
	ADD R7<<2, R2, R16
	MOVD R16, R2
	SUBS $1, R10
	BNE group
	RET

TEXT ·inverse5Asm(SB), NOSPLIT, $0-96
	MOVD ahead_base+48(FP), R0
	MOVD step+88(FP), R1
	MOVD x_base+0(FP), R2
	MOVD twiddles_base+24(FP), R3
	MOVD span+80(FP), R6
	MOVD R6, R7
	LSL $0x06, R7
	ADD R7<<1, R7, R16
	MOVD R16, R8
	SUBS $1, R6
	MOVD groups+72(FP), R9
	MOVD R9, R10
group:
	MOVD R3, R9
	ADD R7<<0, R2, R16
	FLDPQ (R16), (F0, F1)
	FLDPQ 32(R16), (F2, F3)
	ADD R7<<2, R2, R17
	FLDPQ (R17), (F4, F5)
	FLDPQ 32(R17), (F6, F7)
	WORD $0x4e24d408 // fadd v8.4s, v0.4s, v4.4s
	WORD $0x4e25d429 // fadd v9.4s, v1.4s, v5.4s
	WORD $0x4e26d44a // fadd v10.4s, v2.4s, v6.4s
	WORD $0x4e27d46b // fadd v11.4s, v3.4s, v7.4s
	WORD $0x4ea4d400 // fsub v0.4s, v0.4s, v4.4s
	WORD $0x4ea5d421 // fsub v1.4s, v1.4s, v5.4s
	WORD $0x4ea6d442 // fsub v2.4s, v2.4s, v6.4s
	WORD $0x4ea7d463 // fsub v3.4s, v3.4s, v7.4s
	ADD R7<<1, R2, R19
	FLDPQ (R19), (F4, F5)
	FLDPQ 32(R19), (F6, F7)
	ADD R8<<0, R2, R20
	FLDPQ (R20), (F12, F13)
	FLDPQ 32(R20), (F14, F15)
	WORD $0x4e2cd490 // fadd v16.4s, v4.4s, v12.4s
	WORD $0x4e2dd4b1 // fadd v17.4s, v5.4s, v13.4s
	WORD $0x4e2ed4d2 // fadd v18.4s, v6.4s, v14.4s
	WORD $0x4e2fd4f3 // fadd v19.4s, v7.4s, v15.4s
	WORD $0x4eacd484 // fsub v4.4s, v4.4s, v12.4s
	WORD $0x4eadd4a5 // fsub v5.4s, v5.4s, v13.4s
	WORD $0x4eaed4c6 // fsub v6.4s, v6.4s, v14.4s
	WORD $0x4eafd4e7 // fsub v7.4s, v7.4s, v15.4s
	FLDPQ (R2), (F12, F13)
	FLDPQ 32(R2), (F14, F15)
	WORD $0x4e28d594 // fadd v20.4s, v12.4s, v8.4s
	WORD $0x4e29d5b5 // fadd v21.4s, v13.4s, v9.4s
	WORD $0x4e2ad5d6 // fadd v22.4s, v14.4s, v10.4s
	WORD $0x4e2bd5f7 // fadd v23.4s, v15.4s, v11.4s
	WORD $0x4e30d694 // fadd v20.4s, v20.4s, v16.4s
	WORD $0x4e31d6b5 // fadd v21.4s, v21.4s, v17.4s
	WORD $0x4e32d6d6 // fadd v22.4s, v22.4s, v18.4s
	WORD $0x4e33d6f7 // fadd v23.4s, v23.4s, v19.4s
	FSTPQ (F20, F21), (R2)
	FSTPQ (F22, F23), 32(R2)
	VMOV V12.B16, V20.B16
	VMOV V13.B16, V21.B16
	VMOV V14.B16, V22.B16
	VMOV V15.B16, V23.B16
	MOVD $root1of5<>(SB), R21
	FLDPQ 0(R21), (F24, F25)
	WORD $0x4e38cd14 // fmla v20.4s, v8.4s, v24.4s
	WORD $0x4e39cd35 // fmla v21.4s, v9.4s, v25.4s
	FLDPQ 0(R21), (F24, F25)
	WORD $0x4e38cd56 // fmla v22.4s, v10.4s, v24.4s
	WORD $0x4e39cd77 // fmla v23.4s, v11.4s, v25.4s
	MOVD $root2of5<>(SB), R22
	FLDPQ 0(R22), (F24, F25)
	WORD $0x4e38ce14 // fmla v20.4s, v16.4s, v24.4s
	WORD $0x4e39ce35 // fmla v21.4s, v17.4s, v25.4s
	FLDPQ 0(R22), (F24, F25)
	WORD $0x4e38ce56 // fmla v22.4s, v18.4s, v24.4s
	WORD $0x4e39ce77 // fmla v23.4s, v19.4s, v25.4s
	FLDPQ 0(R22), (F24, F25)
	WORD $0x4e38cd0c // fmla v12.4s, v8.4s, v24.4s
	WORD $0x4e39cd2d // fmla v13.4s, v9.4s, v25.4s
	FLDPQ 0(R22), (F8, F9)
	WORD $0x4e28cd4e // fmla v14.4s, v10.4s, v8.4s
	WORD $0x4e29cd6f // fmla v15.4s, v11.4s, v9.4s
	FLDPQ 0(R21), (F8, F9)
	WORD $0x4e28ce0c // fmla v12.4s, v16.4s, v8.4s
	WORD $0x4e29ce2d // fmla v13.4s, v17.4s, v9.4s
	FLDPQ 0(R21), (F8, F9)
	WORD $0x4e28ce4e // fmla v14.4s, v18.4s, v8.4s
	WORD $0x4e29ce6f // fmla v15.4s, v19.4s, v9.4s
	FLDPQ 32(R21), (F10, F11)
	WORD $0x6e2adc08 // fmul v8.4s, v0.4s, v10.4s
	WORD $0x6e2bdc29 // fmul v9.4s, v1.4s, v11.4s
	FLDPQ 32(R21), (F16, F17)
	WORD $0x6e30dc4a // fmul v10.4s, v2.4s, v16.4s
	WORD $0x6e31dc6b // fmul v11.4s, v3.4s, v17.4s
	FLDPQ 32(R22), (F16, F17)
	WORD $0x4e30cc88 // fmla v8.4s, v4.4s, v16.4s
	WORD $0x4e31cca9 // fmla v9.4s, v5.4s, v17.4s
	FLDPQ 32(R22), (F16, F17)
	WORD $0x4e30ccca // fmla v10.4s, v6.4s, v16.4s
	WORD $0x4e31cceb // fmla v11.4s, v7.4s, v17.4s
	WORD $0x4e2ad690 // fadd v16.4s, v20.4s, v10.4s
	WORD $0x4e2bd6b1 // fadd v17.4s, v21.4s, v11.4s
	WORD $0x4ea8d6d2 // fsub v18.4s, v22.4s, v8.4s
	WORD $0x4ea9d6f3 // fsub v19.4s, v23.4s, v9.4s
	WORD $0x4eaad68a // fsub v10.4s, v20.4s, v10.4s
	WORD $0x4eabd6ab // fsub v11.4s, v21.4s, v11.4s
	WORD $0x4e28d6c8 // fadd v8.4s, v22.4s, v8.4s
	WORD $0x4e29d6e9 // fadd v9.4s, v23.4s, v9.4s
	FSTPQ (F16, F17), (R17)
	FSTPQ (F18, F19), 32(R17)
	FSTPQ (F10, F11), (R16)
	FSTPQ (F8, F9), 32(R16)
	FLDPQ 32(R22), (F8, F9)
	WORD $0x6e28dc00 // fmul v0.4s, v0.4s, v8.4s
	WORD $0x6e29dc21 // fmul v1.4s, v1.4s, v9.4s
	FLDPQ 32(R22), (F8, F9)
	WORD $0x6e28dc42 // fmul v2.4s, v2.4s, v8.4s
	WORD $0x6e29dc63 // fmul v3.4s, v3.4s, v9.4s
	FLDPQ 32(R21), (F8, F9)
	WORD $0x4ea8cc80 // fmls v0.4s, v4.4s, v8.4s
	WORD $0x4ea9cca1 // fmls v1.4s, v5.4s, v9.4s
	FLDPQ 32(R21), (F4, F5)
	WORD $0x4ea4ccc2 // fmls v2.4s, v6.4s, v4.4s
	WORD $0x4ea5cce3 // fmls v3.4s, v7.4s, v5.4s
	WORD $0x4e22d584 // fadd v4.4s, v12.4s, v2.4s
	WORD $0x4e23d5a5 // fadd v5.4s, v13.4s, v3.4s
	WORD $0x4ea0d5c6 // fsub v6.4s, v14.4s, v0.4s
	WORD $0x4ea1d5e7 // fsub v7.4s, v15.4s, v1.4s
	WORD $0x4ea2d582 // fsub v2.4s, v12.4s, v2.4s
	WORD $0x4ea3d5a3 // fsub v3.4s, v13.4s, v3.4s
	WORD $0x4e20d5c0 // fadd v0.4s, v14.4s, v0.4s
	WORD $0x4e21d5e1 // fadd v1.4s, v15.4s, v1.4s
	FSTPQ (F4, F5), (R20)
	FSTPQ (F6, F7), 32(R20)
	FSTPQ (F2, F3), (R19)
	FSTPQ (F0, F1), 32(R19)
	PRFM (R0), PLDL2KEEP
	ADDS R1, R0
	ADDS $0x40, R2
	ADDS $0x20, R9
	TST R6, R6
	BEQ done
	MOVD R6, R11
next:
	ADD R7<<0, R2, R16
	FLDPQ (R16), (F0, F1)
	FLDPQ 32(R16), (F2, F3)
	VLD1R (R9), [V4.S4]
	VMOV V4.B16, V5.B16
	ADD $4, R9, R17
	VLD1R (R17), [V6.S4]
	WORD $0x6e20dc88 // fmul v8.4s, v4.4s, v0.4s
	WORD $0x6e21dc89 // fmul v9.4s, v4.4s, v1.4s
	WORD $0x6e22dc84 // fmul v4.4s, v4.4s, v2.4s
	WORD $0x6e23dca5 // fmul v5.4s, v5.4s, v3.4s
	WORD $0x4e26cc48 // fmla v8.4s, v2.4s, v6.4s
	WORD $0x4e26cc69 // fmla v9.4s, v3.4s, v6.4s
	WORD $0x4ea6cc04 // fmls v4.4s, v0.4s, v6.4s
	WORD $0x4ea6cc25 // fmls v5.4s, v1.4s, v6.4s
	ADD R7<<2, R2, R19
	FLDPQ (R19), (F0, F1)
	FLDPQ 32(R19), (F2, F3)
	ADD $24, R9, R20
	VLD1R (R20), [V6.S4]
	VMOV V6.B16, V7.B16
	ADD $28, R9, R21
	VLD1R (R21), [V10.S4]
	WORD $0x6e20dccc // fmul v12.4s, v6.4s, v0.4s
	WORD $0x6e21dccd // fmul v13.4s, v6.4s, v1.4s
	WORD $0x6e22dcc6 // fmul v6.4s, v6.4s, v2.4s
	WORD $0x6e23dce7 // fmul v7.4s, v7.4s, v3.4s
	WORD $0x4e2acc4c // fmla v12.4s, v2.4s, v10.4s
	WORD $0x4e2acc6d // fmla v13.4s, v3.4s, v10.4s
	WORD $0x4eaacc06 // fmls v6.4s, v0.4s, v10.4s
	WORD $0x4eaacc27 // fmls v7.4s, v1.4s, v10.4s
	WORD $0x4e2cd500 // fadd v0.4s, v8.4s, v12.4s
	WORD $0x4e2dd521 // fadd v1.4s, v9.4s, v13.4s
	WORD $0x4e26d482 // fadd v2.4s, v4.4s, v6.4s
	WORD $0x4e27d4a3 // fadd v3.4s, v5.4s, v7.4s
	WORD $0x4eacd508 // fsub v8.4s, v8.4s, v12.4s
	WORD $0x4eadd529 // fsub v9.4s, v9.4s, v13.4s
	WORD $0x4ea6d484 // fsub v4.4s, v4.4s, v6.4s
	WORD $0x4ea7d4a5 // fsub v5.4s, v5.4s, v7.4s
	ADD R7<<1, R2, R22
	FLDPQ (R22), (F6, F7)
	FLDPQ 32(R22), (F10, F11)
	ADD $8, R9, R23
	VLD1R (R23), [V12.S4]
	VMOV V12.B16, V13.B16
	ADD $12, R9, R24
	VLD1R (R24), [V14.S4]
	WORD $0x6e26dd90 // fmul v16.4s, v12.4s, v6.4s
	WORD $0x6e27dd91 // fmul v17.4s, v12.4s, v7.4s
	WORD $0x6e2add8c // fmul v12.4s, v12.4s, v10.4s
	WORD $0x6e2bddad // fmul v13.4s, v13.4s, v11.4s
	WORD $0x4e2ecd50 // fmla v16.4s, v10.4s, v14.4s
	WORD $0x4e2ecd71 // fmla v17.4s, v11.4s, v14.4s
	WORD $0x4eaecccc // fmls v12.4s, v6.4s, v14.4s
	WORD $0x4eaecced // fmls v13.4s, v7.4s, v14.4s
	ADD R8<<0, R2, R16
	FLDPQ (R16), (F6, F7)
	FLDPQ 32(R16), (F10, F11)
	ADD $16, R9, R17
	VLD1R (R17), [V14.S4]
	VMOV V14.B16, V15.B16
	ADD $20, R9, R19
	VLD1R (R19), [V18.S4]
	WORD $0x6e26ddd4 // fmul v20.4s, v14.4s, v6.4s
	WORD $0x6e27ddd5 // fmul v21.4s, v14.4s, v7.4s
	WORD $0x6e2addce // fmul v14.4s, v14.4s, v10.4s
	WORD $0x6e2bddef // fmul v15.4s, v15.4s, v11.4s
	WORD $0x4e32cd54 // fmla v20.4s, v10.4s, v18.4s
	WORD $0x4e32cd75 // fmla v21.4s, v11.4s, v18.4s
	WORD $0x4eb2ccce // fmls v14.4s, v6.4s, v18.4s
	WORD $0x4eb2ccef // fmls v15.4s, v7.4s, v18.4s
	WORD $0x4e34d606 // fadd v6.4s, v16.4s, v20.4s
	WORD $0x4e35d627 // fadd v7.4s, v17.4s, v21.4s
	WORD $0x4e2ed58a // fadd v10.4s, v12.4s, v14.4s
	WORD $0x4e2fd5ab // fadd v11.4s, v13.4s, v15.4s
	WORD $0x4eb4d610 // fsub v16.4s, v16.4s, v20.4s
	WORD $0x4eb5d631 // fsub v17.4s, v17.4s, v21.4s
	WORD $0x4eaed58c // fsub v12.4s, v12.4s, v14.4s
	WORD $0x4eafd5ad // fsub v13.4s, v13.4s, v15.4s
	FLDPQ (R2), (F14, F15)
	FLDPQ 32(R2), (F18, F19)
	WORD $0x4e20d5d4 // fadd v20.4s, v14.4s, v0.4s
	WORD $0x4e21d5f5 // fadd v21.4s, v15.4s, v1.4s
	WORD $0x4e22d656 // fadd v22.4s, v18.4s, v2.4s
	WORD $0x4e23d677 // fadd v23.4s, v19.4s, v3.4s
	WORD $0x4e26d694 // fadd v20.4s, v20.4s, v6.4s
	WORD $0x4e27d6b5 // fadd v21.4s, v21.4s, v7.4s
	WORD $0x4e2ad6d6 // fadd v22.4s, v22.4s, v10.4s
	WORD $0x4e2bd6f7 // fadd v23.4s, v23.4s, v11.4s
	FSTPQ (F20, F21), (R2)
	FSTPQ (F22, F23), 32(R2)
	VMOV V14.B16, V20.B16
	VMOV V15.B16, V21.B16
	VMOV V18.B16, V22.B16
	VMOV V19.B16, V23.B16
	MOVD $root1of5<>(SB), R20
	FLDPQ 0(R20), (F24, F25)
	WORD $0x4e38cc14 // fmla v20.4s, v0.4s, v24.4s
	WORD $0x4e39cc35 // fmla v21.4s, v1.4s, v25.4s
	FLDPQ 0(R20), (F24, F25)
	WORD $0x4e38cc56 // fmla v22.4s, v2.4s, v24.4s
	WORD $0x4e39cc77 // fmla v23.4s, v3.4s, v25.4s
	MOVD $root2of5<>(SB), R21
	FLDPQ 0(R21), (F24, F25)
	WORD $0x4e38ccd4 // fmla v20.4s, v6.4s, v24.4s
	WORD $0x4e39ccf5 // fmla v21.4s, v7.4s, v25.4s
	FLDPQ 0(R21), (F24, F25)
	WORD $0x4e38cd56 // fmla v22.4s, v10.4s, v24.4s
	WORD $0x4e39cd77 // fmla v23.4s, v11.4s, v25.4s
	FLDPQ 0(R21), (F24, F25)
	WORD $0x4e38cc0e // fmla v14.4s, v0.4s, v24.4s
	WORD $0x4e39cc2f // fmla v15.4s, v1.4s, v25.4s
	FLDPQ 0(R21), (F0, F1)
	WORD $0x4e20cc52 // fmla v18.4s, v2.4s, v0.4s
	WORD $0x4e21cc73 // fmla v19.4s, v3.4s, v1.4s
	FLDPQ 0(R20), (F0, F1)
	WORD $0x4e20ccce // fmla v14.4s, v6.4s, v0.4s
	WORD $0x4e21ccef // fmla v15.4s, v7.4s, v1.4s
	FLDPQ 0(R20), (F0, F1)
	WORD $0x4e20cd52 // fmla v18.4s, v10.4s, v0.4s
	WORD $0x4e21cd73 // fmla v19.4s, v11.4s, v1.4s
	FLDPQ 32(R20), (F2, F3)
	WORD $0x6e22dd00 // fmul v0.4s, v8.4s, v2.4s
	WORD $0x6e23dd21 // fmul v1.4s, v9.4s, v3.4s
	FLDPQ 32(R20), (F6, F7)
	WORD $0x6e26dc82 // fmul v2.4s, v4.4s, v6.4s
	WORD $0x6e27dca3 // fmul v3.4s, v5.4s, v7.4s
	FLDPQ 32(R21), (F6, F7)
	WORD $0x4e26ce00 // fmla v0.4s, v16.4s, v6.4s
	WORD $0x4e27ce21 // fmla v1.4s, v17.4s, v7.4s
	FLDPQ 32(R21), (F6, F7)
	WORD $0x4e26cd82 // fmla v2.4s, v12.4s, v6.4s
	WORD $0x4e27cda3 // fmla v3.4s, v13.4s, v7.4s
	WORD $0x4e22d686 // fadd v6.4s, v20.4s, v2.4s
	WORD $0x4e23d6a7 // fadd v7.4s, v21.4s, v3.4s
	WORD $0x4ea0d6ca // fsub v10.4s, v22.4s, v0.4s
	WORD $0x4ea1d6eb // fsub v11.4s, v23.4s, v1.4s
	WORD $0x4ea2d682 // fsub v2.4s, v20.4s, v2.4s
	WORD $0x4ea3d6a3 // fsub v3.4s, v21.4s, v3.4s
	WORD $0x4e20d6c0 // fadd v0.4s, v22.4s, v0.4s
	WORD $0x4e21d6e1 // fadd v1.4s, v23.4s, v1.4s
	ADD R7<<2, R2, R22
	FSTPQ (F6, F7), (R22)
	FSTPQ (F10, F11), 32(R22)
	ADD R7<<0, R2, R23
	FSTPQ (F2, F3), (R23)
	FSTPQ (F0, F1), 32(R23)
	FLDPQ 32(R21), (F2, F3)
	WORD $0x6e22dd00 // fmul v0.4s, v8.4s, v2.4s
	WORD $0x6e23dd21 // fmul v1.4s, v9.4s, v3.4s
	FLDPQ 32(R21), (F6, F7)
	WORD $0x6e26dc82 // fmul v2.4s, v4.4s, v6.4s
	WORD $0x6e27dca3 // fmul v3.4s, v5.4s, v7.4s
	FLDPQ 32(R20), (F4, F5)
	WORD $0x4ea4ce00 // fmls v0.4s, v16.4s, v4.4s
	WORD $0x4ea5ce21 // fmls v1.4s, v17.4s, v5.4s
	FLDPQ 32(R20), (F4, F5)
	WORD $0x4ea4cd82 // fmls v2.4s, v12.4s, v4.4s
	WORD $0x4ea5cda3 // fmls v3.4s, v13.4s, v5.4s
	WORD $0x4e22d5c4 // fadd v4.4s, v14.4s, v2.4s
	WORD $0x4e23d5e5 // fadd v5.4s, v15.4s, v3.4s
	WORD $0x4ea0d646 // fsub v6.4s, v18.4s, v0.4s
	WORD $0x4ea1d667 // fsub v7.4s, v19.4s, v1.4s
	WORD $0x4ea2d5c2 // fsub v2.4s, v14.4s, v2.4s
	WORD $0x4ea3d5e3 // fsub v3.4s, v15.4s, v3.4s
	WORD $0x4e20d640 // fadd v0.4s, v18.4s, v0.4s
	WORD $0x4e21d661 // fadd v1.4s, v19.4s, v1.4s
	FSTPQ (F4, F5), (R16)
	FSTPQ (F6, F7), 32(R16)
	ADD R7<<1, R2, R24
	FSTPQ (F2, F3), (R24)
	ADD R7<<1, R2, R16
	FSTPQ (F0, F1), 32(R16)
	PRFM (R0), PLDL2KEEP
	ADDS R1, R0
	ADDS $0x40, R2
	ADDS $0x20, R9
	SUBS $1, R11
	BNE next
done:
	ADD R7<<2, R2, R16
	MOVD R16, R2
	SUBS $1, R10
	BNE group
	RET

TEXT ·mix4x16Asm(SB), NOSPLIT, $0-112
	MOVD dst_base+0(FP), R0
	MOVD src_base+48(FP), R1
	MOVD stride+96(FP), R2
	LSL $0x02, R2
	ADD R2<<1, R2, R16
	MOVD R16, R3
	MOVD tiles+104(FP), R6
tile:
	VMOVI $0, V0.B16
	VMOVI $0, V1.B16
	VMOVI $0, V2.B16
	VMOVI $0, V3.B16
	VMOVI $0, V4.B16
	VMOVI $0, V5.B16
	VMOVI $0, V6.B16
	VMOVI $0, V7.B16
	VMOVI $0, V8.B16
	VMOVI $0, V9.B16
	VMOVI $0, V10.B16
	VMOVI $0, V11.B16
	VMOVI $0, V12.B16
	VMOVI $0, V13.B16
	VMOVI $0, V14.B16
	VMOVI $0, V15.B16
	MOVD offsets_len+80(FP), R7
	MOVD weights_base+24(FP), R8
	MOVD R7, R9
	LSL $0x02, R9
	ADD R9<<1, R9, R16
	MOVD R16, R10
	MOVD offsets_base+72(FP), R11
term:
	MOVD (R11), R12
	ADD R12<<2, R1, R16
	FLDPQ (R16), (F16, F17)
	FLDPQ 32(R16), (F18, F19)
	VLD1R (R8), [V20.S4]
	WORD $0x4e30ce80 // fmla v0.4s, v20.4s, v16.4s
	WORD $0x4e31ce81 // fmla v1.4s, v20.4s, v17.4s
	WORD $0x4e32ce82 // fmla v2.4s, v20.4s, v18.4s
	WORD $0x4e33ce83 // fmla v3.4s, v20.4s, v19.4s
	ADD R9<<0, R8, R17
	VLD1R (R17), [V20.S4]
	WORD $0x4e30ce84 // fmla v4.4s, v20.4s, v16.4s
	WORD $0x4e31ce85 // fmla v5.4s, v20.4s, v17.4s
	WORD $0x4e32ce86 // fmla v6.4s, v20.4s, v18.4s
	WORD $0x4e33ce87 // fmla v7.4s, v20.4s, v19.4s
	ADD R9<<1, R8, R19
	VLD1R (R19), [V20.S4]
	WORD $0x4e30ce88 // fmla v8.4s, v20.4s, v16.4s
	WORD $0x4e31ce89 // fmla v9.4s, v20.4s, v17.4s
	WORD $0x4e32ce8a // fmla v10.4s, v20.4s, v18.4s
	WORD $0x4e33ce8b // fmla v11.4s, v20.4s, v19.4s
	ADD R10<<0, R8, R20
	VLD1R (R20), [V20.S4]
	WORD $0x4e30ce8c // fmla v12.4s, v20.4s, v16.4s
	WORD $0x4e31ce8d // fmla v13.4s, v20.4s, v17.4s
	WORD $0x4e32ce8e // fmla v14.4s, v20.4s, v18.4s
	WORD $0x4e33ce8f // fmla v15.4s, v20.4s, v19.4s
	ADDS $0x00000004, R8
	ADDS $0x08, R11
	SUBS $1, R7
	BNE term
	FSTPQ (F0, F1), (R0)
	FSTPQ (F2, F3), 32(R0)
	ADD R2<<0, R0, R16
	FSTPQ (F4, F5), (R16)
	FSTPQ (F6, F7), 32(R16)
	ADD R2<<1, R0, R17
	FSTPQ (F8, F9), (R17)
	FSTPQ (F10, F11), 32(R17)
	ADD R3<<0, R0, R19
	FSTPQ (F12, F13), (R19)
	FSTPQ (F14, F15), 32(R19)
	ADDS $0x00000040, R0
	ADDS $0x00000040, R1
	SUBS $1, R6
	BNE tile
	RET

TEXT ·mix1x16Asm(SB), NOSPLIT, $0-112
	MOVD dst_base+0(FP), R0
	MOVD src_base+48(FP), R1
	MOVD stride+96(FP), R2
	MOVD tiles+104(FP), R2
tile:
	VMOVI $0, V0.B16
	VMOVI $0, V1.B16
	VMOVI $0, V2.B16
	VMOVI $0, V3.B16
	MOVD offsets_len+80(FP), R3
	MOVD weights_base+24(FP), R6
	MOVD offsets_base+72(FP), R7
term:
	MOVD (R7), R8
	VLD1R (R6), [V4.S4]
	ADD R8<<2, R1, R16
	FLDPQ (R16), (F5, F6)
	WORD $0x4e25cc80 // fmla v0.4s, v4.4s, v5.4s
	WORD $0x4e26cc81 // fmla v1.4s, v4.4s, v6.4s
	FLDPQ 32(R16), (F5, F6)
	WORD $0x4e25cc82 // fmla v2.4s, v4.4s, v5.4s
	WORD $0x4e26cc83 // fmla v3.4s, v4.4s, v6.4s
	ADDS $0x00000004, R6
	ADDS $0x08, R7
	SUBS $1, R3
	BNE term
	FSTPQ (F0, F1), (R0)
	FSTPQ (F2, F3), 32(R0)
	ADDS $0x00000040, R0
	ADDS $0x00000040, R1
	SUBS $1, R2
	BNE tile
	RET

TEXT ·mix1x64Asm(SB), NOSPLIT, $0-112
	MOVD dst_base+0(FP), R0
	MOVD src_base+48(FP), R1
	MOVD stride+96(FP), R2
	MOVD tiles+104(FP), R2
tile:
	VMOVI $0, V0.B16
	VMOVI $0, V1.B16
	VMOVI $0, V2.B16
	VMOVI $0, V3.B16
	VMOVI $0, V4.B16
	VMOVI $0, V5.B16
	VMOVI $0, V6.B16
	VMOVI $0, V7.B16
	VMOVI $0, V8.B16
	VMOVI $0, V9.B16
	VMOVI $0, V10.B16
	VMOVI $0, V11.B16
	VMOVI $0, V12.B16
	VMOVI $0, V13.B16
	VMOVI $0, V14.B16
	VMOVI $0, V15.B16
	MOVD offsets_len+80(FP), R3
	MOVD weights_base+24(FP), R6
	MOVD offsets_base+72(FP), R7
term:
	MOVD (R7), R8
	VLD1R (R6), [V16.S4]
	ADD R8<<2, R1, R16
	FLDPQ (R16), (F17, F18)
	WORD $0x4e31ce00 // fmla v0.4s, v16.4s, v17.4s
	WORD $0x4e32ce01 // fmla v1.4s, v16.4s, v18.4s
	FLDPQ 32(R16), (F17, F18)
	WORD $0x4e31ce02 // fmla v2.4s, v16.4s, v17.4s
	WORD $0x4e32ce03 // fmla v3.4s, v16.4s, v18.4s
	FLDPQ 64(R16), (F17, F18)
	WORD $0x4e31ce04 // fmla v4.4s, v16.4s, v17.4s
	WORD $0x4e32ce05 // fmla v5.4s, v16.4s, v18.4s
	FLDPQ 96(R16), (F17, F18)
	WORD $0x4e31ce06 // fmla v6.4s, v16.4s, v17.4s
	WORD $0x4e32ce07 // fmla v7.4s, v16.4s, v18.4s
	FLDPQ 128(R16), (F17, F18)
	WORD $0x4e31ce08 // fmla v8.4s, v16.4s, v17.4s
	WORD $0x4e32ce09 // fmla v9.4s, v16.4s, v18.4s
	FLDPQ 160(R16), (F17, F18)
	WORD $0x4e31ce0a // fmla v10.4s, v16.4s, v17.4s
	WORD $0x4e32ce0b // fmla v11.4s, v16.4s, v18.4s
	FLDPQ 192(R16), (F17, F18)
	WORD $0x4e31ce0c // fmla v12.4s, v16.4s, v17.4s
	WORD $0x4e32ce0d // fmla v13.4s, v16.4s, v18.4s
	FLDPQ 224(R16), (F17, F18)
	WORD $0x4e31ce0e // fmla v14.4s, v16.4s, v17.4s
	WORD $0x4e32ce0f // fmla v15.4s, v16.4s, v18.4s
	ADDS $0x00000004, R6
	ADDS $0x08, R7
	SUBS $1, R3
	BNE term
	FSTPQ (F0, F1), (R0)
	FSTPQ (F2, F3), 32(R0)
	FSTPQ (F4, F5), 64(R0)
	FSTPQ (F6, F7), 96(R0)
	FSTPQ (F8, F9), 128(R0)
	FSTPQ (F10, F11), 160(R0)
	FSTPQ (F12, F13), 192(R0)
	FSTPQ (F14, F15), 224(R0)
	ADDS $0x00000100, R0
	ADDS $0x00000100, R1
	SUBS $1, R2
	BNE tile
	RET

TEXT ·mix8x32Asm(SB), NOSPLIT, $0-112
	UNDEF

TEXT ·correlateAsm(SB), NOSPLIT, $0-120
	MOVD x_base+8(FP), R0
	MOVD a_base+32(FP), R1
	MOVD b_base+56(FP), R2
	MOVD c_base+80(FP), R3
	MOVD stride+104(FP), R6
	LSL $0x02, R6
	ADD R6<<1, R6, R16
	MOVD R16, R7
	VMOVI $0, V0.B16
	VMOVI $0, V1.B16
	VMOVI $0, V2.B16
	VMOVI $0, V3.B16
	VMOVI $0, V4.B16
	VMOVI $0, V5.B16
	VMOVI $0, V6.B16
	VMOVI $0, V7.B16
	VMOVI $0, V8.B16
	VMOVI $0, V9.B16
	VMOVI $0, V10.B16
	VMOVI $0, V11.B16
	VMOVI $0, V12.B16
	VMOVI $0, V13.B16
	VMOVI $0, V14.B16
	VMOVI $0, V15.B16
	VMOVI $0, V16.B16
	VMOVI $0, V17.B16
	VMOVI $0, V18.B16
	VMOVI $0, V19.B16
	VMOVI $0, V20.B16
	VMOVI $0, V21.B16
	VMOVI $0, V22.B16
	VMOVI $0, V23.B16
	MOVD vectors+112(FP), R8
next:
	FLDPQ (R1), (F24, F25)
	FLDPQ (R2), (F26, F27)
	FLDPQ (R3), (F28, F29)
	FLDPQ (R0), (F30, F31)
	WORD $0x4e38cfc0 // fmla v0.4s, v30.4s, v24.4s
	WORD $0x4e39cfe1 // fmla v1.4s, v31.4s, v25.4s
	WORD $0x4e3acfc2 // fmla v2.4s, v30.4s, v26.4s
	WORD $0x4e3bcfe3 // fmla v3.4s, v31.4s, v27.4s
	WORD $0x4e3ccfc4 // fmla v4.4s, v30.4s, v28.4s
	WORD $0x4e3dcfe5 // fmla v5.4s, v31.4s, v29.4s
	ADD R6<<0, R0, R16
	FLDPQ (R16), (F30, F31)
	WORD $0x4e38cfc6 // fmla v6.4s, v30.4s, v24.4s
	WORD $0x4e39cfe7 // fmla v7.4s, v31.4s, v25.4s
	WORD $0x4e3acfc8 // fmla v8.4s, v30.4s, v26.4s
	WORD $0x4e3bcfe9 // fmla v9.4s, v31.4s, v27.4s
	WORD $0x4e3ccfca // fmla v10.4s, v30.4s, v28.4s
	WORD $0x4e3dcfeb // fmla v11.4s, v31.4s, v29.4s
	ADD R6<<1, R0, R17
	FLDPQ (R17), (F30, F31)
	WORD $0x4e38cfcc // fmla v12.4s, v30.4s, v24.4s
	WORD $0x4e39cfed // fmla v13.4s, v31.4s, v25.4s
	WORD $0x4e3acfce // fmla v14.4s, v30.4s, v26.4s
	WORD $0x4e3bcfef // fmla v15.4s, v31.4s, v27.4s
	WORD $0x4e3ccfd0 // fmla v16.4s, v30.4s, v28.4s
	WORD $0x4e3dcff1 // fmla v17.4s, v31.4s, v29.4s
	ADD R7<<0, R0, R19
	FLDPQ (R19), (F30, F31)
	WORD $0x4e38cfd2 // fmla v18.4s, v30.4s, v24.4s
	WORD $0x4e39cff3 // fmla v19.4s, v31.4s, v25.4s
	WORD $0x4e3acfd4 // fmla v20.4s, v30.4s, v26.4s
	WORD $0x4e3bcff5 // fmla v21.4s, v31.4s, v27.4s
	WORD $0x4e3ccfd6 // fmla v22.4s, v30.4s, v28.4s
	WORD $0x4e3dcff7 // fmla v23.4s, v31.4s, v29.4s
	ADDS $0x20, R1
	ADDS $0x20, R2
	ADDS $0x20, R3
	ADDS $0x20, R0
	SUBS $1, R8
	BNE next
	MOVD dst+0(FP), R0
	WORD $0x4e20d438 // fadd v24.4s, v1.4s, v0.4s
	WORD $0x6e38d718 // faddp v24.4s, v24.4s, v24.4s
	WORD $0x6e38d718 // faddp v24.4s, v24.4s, v24.4s
	FMOVS F24, (R0)
	WORD $0x4e22d460 // fadd v0.4s, v3.4s, v2.4s
	WORD $0x6e20d400 // faddp v0.4s, v0.4s, v0.4s
	WORD $0x6e20d400 // faddp v0.4s, v0.4s, v0.4s
	FMOVS F0, 4(R0)
	WORD $0x4e24d4a0 // fadd v0.4s, v5.4s, v4.4s
	WORD $0x6e20d400 // faddp v0.4s, v0.4s, v0.4s
	WORD $0x6e20d400 // faddp v0.4s, v0.4s, v0.4s
	FMOVS F0, 8(R0)
	WORD $0x4e26d4e0 // fadd v0.4s, v7.4s, v6.4s
	WORD $0x6e20d400 // faddp v0.4s, v0.4s, v0.4s
	WORD $0x6e20d400 // faddp v0.4s, v0.4s, v0.4s
	FMOVS F0, 12(R0)
	WORD $0x4e28d520 // fadd v0.4s, v9.4s, v8.4s
	WORD $0x6e20d400 // faddp v0.4s, v0.4s, v0.4s
	WORD $0x6e20d400 // faddp v0.4s, v0.4s, v0.4s
	FMOVS F0, 16(R0)
	WORD $0x4e2ad560 // fadd v0.4s, v11.4s, v10.4s
	WORD $0x6e20d400 // faddp v0.4s, v0.4s, v0.4s
	WORD $0x6e20d400 // faddp v0.4s, v0.4s, v0.4s
	FMOVS F0, 20(R0)
	WORD $0x4e2cd5a0 // fadd v0.4s, v13.4s, v12.4s
	WORD $0x6e20d400 // faddp v0.4s, v0.4s, v0.4s
	WORD $0x6e20d400 // faddp v0.4s, v0.4s, v0.4s
	FMOVS F0, 24(R0)
	WORD $0x4e2ed5e0 // fadd v0.4s, v15.4s, v14.4s
	WORD $0x6e20d400 // faddp v0.4s, v0.4s, v0.4s
	WORD $0x6e20d400 // faddp v0.4s, v0.4s, v0.4s
	FMOVS F0, 28(R0)
	WORD $0x4e30d620 // fadd v0.4s, v17.4s, v16.4s
	WORD $0x6e20d400 // faddp v0.4s, v0.4s, v0.4s
	WORD $0x6e20d400 // faddp v0.4s, v0.4s, v0.4s
	FMOVS F0, 32(R0)
	WORD $0x4e32d660 // fadd v0.4s, v19.4s, v18.4s
	WORD $0x6e20d400 // faddp v0.4s, v0.4s, v0.4s
	WORD $0x6e20d400 // faddp v0.4s, v0.4s, v0.4s
	FMOVS F0, 36(R0)
	WORD $0x4e34d6a0 // fadd v0.4s, v21.4s, v20.4s
	WORD $0x6e20d400 // faddp v0.4s, v0.4s, v0.4s
	WORD $0x6e20d400 // faddp v0.4s, v0.4s, v0.4s
	FMOVS F0, 40(R0)
	WORD $0x4e36d6e0 // fadd v0.4s, v23.4s, v22.4s
	WORD $0x6e20d400 // faddp v0.4s, v0.4s, v0.4s
	WORD $0x6e20d400 // faddp v0.4s, v0.4s, v0.4s
	FMOVS F0, 44(R0)
	RET

TEXT ·transposeAsm(SB), NOSPLIT, $0-64
	MOVD src_base+24(FP), R0
	MOVD srcStride+56(FP), R1
	LSL $0x02, R1
	ADD R1<<1, R1, R16
	MOVD R16, R2
	ADD R1<<2, R0, R16
	MOVD R16, R3
	MOVD dst_base+0(FP), R6
	MOVD dstStride+48(FP), R7
	LSL $0x02, R7
	ADD R7<<1, R7, R16
	MOVD R16, R8
	ADD R7<<2, R6, R16
	MOVD R16, R9
	FMOVQ (R0), F0
	FMOVQ (R3), F1
	ADD R1<<0, R0, R16
	FMOVQ (R16), F2
	ADD R1<<0, R3, R17
	FMOVQ (R17), F3
	ADD R1<<1, R0, R19
	FMOVQ (R19), F4
	ADD R1<<1, R3, R20
	FMOVQ (R20), F5
	ADD R2<<0, R0, R21
	FMOVQ (R21), F6
	ADD R2<<0, R3, R22
	FMOVQ (R22), F7
	WORD $0x4e843808 // zip1 v8.4s, v0.4s, v4.4s
	WORD $0x4e853829 // zip1 v9.4s, v1.4s, v5.4s
	WORD $0x4e86384a // zip1 v10.4s, v2.4s, v6.4s
	WORD $0x4e87386b // zip1 v11.4s, v3.4s, v7.4s
	WORD $0x4e847800 // zip2 v0.4s, v0.4s, v4.4s
	WORD $0x4e857821 // zip2 v1.4s, v1.4s, v5.4s
	WORD $0x4e867842 // zip2 v2.4s, v2.4s, v6.4s
	WORD $0x4e877863 // zip2 v3.4s, v3.4s, v7.4s
	WORD $0x4e8a3904 // zip1 v4.4s, v8.4s, v10.4s
	WORD $0x4e8b3925 // zip1 v5.4s, v9.4s, v11.4s
	WORD $0x4e8a7906 // zip2 v6.4s, v8.4s, v10.4s
	WORD $0x4e8b7927 // zip2 v7.4s, v9.4s, v11.4s
	WORD $0x4e823808 // zip1 v8.4s, v0.4s, v2.4s
	WORD $0x4e833829 // zip1 v9.4s, v1.4s, v3.4s
	WORD $0x4e827800 // zip2 v0.4s, v0.4s, v2.4s
	WORD $0x4e837821 // zip2 v1.4s, v1.4s, v3.4s
	FSTPQ (F4, F5), (R6)
	ADD R7<<0, R6, R23
	FSTPQ (F6, F7), (R23)
	ADD R7<<1, R6, R24
	FSTPQ (F8, F9), (R24)
	ADD R8<<0, R6, R16
	FSTPQ (F0, F1), (R16)
	FMOVQ 16(R0), F12
	FMOVQ 16(R3), F13
	ADD R1<<0, R0, R17
	FMOVQ 16(R17), F14
	ADD R1<<0, R3, R19
	FMOVQ 16(R19), F15
	ADD R1<<1, R0, R20
	FMOVQ 16(R20), F16
	ADD R1<<1, R3, R21
	FMOVQ 16(R21), F17
	ADD R2<<0, R0, R22
	FMOVQ 16(R22), F18
	ADD R2<<0, R3, R23
	FMOVQ 16(R23), F19
	WORD $0x4e903980 // zip1 v0.4s, v12.4s, v16.4s
	WORD $0x4e9139a1 // zip1 v1.4s, v13.4s, v17.4s
	WORD $0x4e9239c2 // zip1 v2.4s, v14.4s, v18.4s
	WORD $0x4e9339e3 // zip1 v3.4s, v15.4s, v19.4s
	WORD $0x4e907984 // zip2 v4.4s, v12.4s, v16.4s
	WORD $0x4e9179a5 // zip2 v5.4s, v13.4s, v17.4s
	WORD $0x4e9279c6 // zip2 v6.4s, v14.4s, v18.4s
	WORD $0x4e9379e7 // zip2 v7.4s, v15.4s, v19.4s
	WORD $0x4e823808 // zip1 v8.4s, v0.4s, v2.4s
	WORD $0x4e833829 // zip1 v9.4s, v1.4s, v3.4s
	WORD $0x4e827800 // zip2 v0.4s, v0.4s, v2.4s
	WORD $0x4e837821 // zip2 v1.4s, v1.4s, v3.4s
	WORD $0x4e863882 // zip1 v2.4s, v4.4s, v6.4s
	WORD $0x4e8738a3 // zip1 v3.4s, v5.4s, v7.4s
	WORD $0x4e867884 // zip2 v4.4s, v4.4s, v6.4s
	WORD $0x4e8778a5 // zip2 v5.4s, v5.4s, v7.4s
	FSTPQ (F8, F9), (R9)
	ADD R7<<0, R9, R24
	FSTPQ (F0, F1), (R24)
	ADD R7<<1, R9, R16
	FSTPQ (F2, F3), (R16)
	ADD R8<<0, R9, R17
	FSTPQ (F4, F5), (R17)
	RET

TEXT ·slideAsm(SB), NOSPLIT, $0-128
	MOVD c_base+0(FP), R0
	MOVD n+24(FP), R1
	ADD R1<<3, R0, R16
	MOVD R16, R2
	ADD R1<<3, R2, R16
	MOVD R16, R3
	ADD R1<<3, R3, R16
	MOVD R16, R1
	MOVD x_base+32(FP), R6
	MOVD y_base+56(FP), R7
	MOVD oldX_base+80(FP), R8
	MOVD oldY_base+104(FP), R9
	MOVD x_len+40(FP), R10
	EOR R11, R11
	LSL $0x02, R10
next:
	ADD R11<<0, R6, R16
	FMOVQ (R16), F2
	WORD $0x4e617841 // fcvtl2 v1.2d, v2.4s
	WORD $0x0e617840 // fcvtl v0.2d, v2.2s
	ADD R11<<0, R7, R17
	FMOVQ (R17), F4
	WORD $0x4e617883 // fcvtl2 v3.2d, v4.4s
	WORD $0x0e617882 // fcvtl v2.2d, v4.2s
	WORD $0x6e60dc04 // fmul v4.2d, v0.2d, v0.2d
	WORD $0x6e61dc25 // fmul v5.2d, v1.2d, v1.2d
	WORD $0x4e62cc44 // fmla v4.2d, v2.2d, v2.2d
	WORD $0x4e63cc65 // fmla v5.2d, v3.2d, v3.2d
	WORD $0x6e62dc06 // fmul v6.2d, v0.2d, v2.2d
	WORD $0x6e63dc27 // fmul v7.2d, v1.2d, v3.2d
	ADD R11<<0, R8, R19
	FMOVQ (R19), F10
	WORD $0x4e617949 // fcvtl2 v9.2d, v10.4s
	WORD $0x0e617948 // fcvtl v8.2d, v10.2s
	ADD R11<<0, R9, R20
	FMOVQ (R20), F12
	WORD $0x4e61798b // fcvtl2 v11.2d, v12.4s
	WORD $0x0e61798a // fcvtl v10.2d, v12.2s
	WORD $0x6e68dd0c // fmul v12.2d, v8.2d, v8.2d
	WORD $0x6e69dd2d // fmul v13.2d, v9.2d, v9.2d
	WORD $0x4e6acd4c // fmla v12.2d, v10.2d, v10.2d
	WORD $0x4e6bcd6d // fmla v13.2d, v11.2d, v11.2d
	WORD $0x6e6add0e // fmul v14.2d, v8.2d, v10.2d
	WORD $0x6e6bdd2f // fmul v15.2d, v9.2d, v11.2d
	WORD $0x4ee8d400 // fsub v0.2d, v0.2d, v8.2d
	WORD $0x4ee9d421 // fsub v1.2d, v1.2d, v9.2d
	ADD R11<<1, R0, R21
	FLDPQ (R21), (F8, F9)
	WORD $0x4e68d400 // fadd v0.2d, v0.2d, v8.2d
	WORD $0x4e69d421 // fadd v1.2d, v1.2d, v9.2d
	FSTPQ (F0, F1), (R21)
	WORD $0x4eead440 // fsub v0.2d, v2.2d, v10.2d
	WORD $0x4eebd461 // fsub v1.2d, v3.2d, v11.2d
	ADD R11<<1, R2, R22
	FLDPQ (R22), (F2, F3)
	WORD $0x4e62d400 // fadd v0.2d, v0.2d, v2.2d
	WORD $0x4e63d421 // fadd v1.2d, v1.2d, v3.2d
	FSTPQ (F0, F1), (R22)
	WORD $0x4eecd480 // fsub v0.2d, v4.2d, v12.2d
	WORD $0x4eedd4a1 // fsub v1.2d, v5.2d, v13.2d
	ADD R11<<1, R3, R23
	FLDPQ (R23), (F2, F3)
	WORD $0x4e62d400 // fadd v0.2d, v0.2d, v2.2d
	WORD $0x4e63d421 // fadd v1.2d, v1.2d, v3.2d
	FSTPQ (F0, F1), (R23)
	WORD $0x4eeed4c0 // fsub v0.2d, v6.2d, v14.2d
	WORD $0x4eefd4e1 // fsub v1.2d, v7.2d, v15.2d
	ADD R11<<1, R1, R24
	FLDPQ (R24), (F2, F3)
	WORD $0x4e62d400 // fadd v0.2d, v0.2d, v2.2d
	WORD $0x4e63d421 // fadd v1.2d, v1.2d, v3.2d
	ADD R11<<1, R1, R16
	FSTPQ (F0, F1), (R16)
	ADDS $0x00000010, R11
	CMP R10, R11
	BLT next
	RET

TEXT ·similarityAsm(SB), NOSPLIT, $0-64
	MOVD c_base+0(FP), R0
	MOVD n+24(FP), R1
	ADD R1<<3, R0, R16
	MOVD R16, R2
	ADD R1<<3, R2, R16
	MOVD R16, R3
	ADD R1<<3, R3, R16
	MOVD R16, R1
	FMOVD c1+32(FP), F0
	VDUP V0.D[0], V0.D2
	VMOV V0.B16, V1.B16
	FMOVD c2+40(FP), F2
	VDUP V2.D[0], V2.D2
	VMOV V2.B16, V3.B16
	FMOVD area+48(FP), F4
	VDUP V4.D[0], V4.D2
	VMOV V4.B16, V5.B16
	VMOVI $0, V6.B16
	VMOVI $0, V7.B16
	MOVD c_len+8(FP), R6
	EOR R7, R7
	LSL $0x02, R6
next:
	ADD R7<<1, R0, R16
	FLDPQ (R16), (F8, F9)
	FLDPQ 8(R16), (F10, F11)
	WORD $0x4e6ad508 // fadd v8.2d, v8.2d, v10.2d
	WORD $0x4e6bd529 // fadd v9.2d, v9.2d, v11.2d
	FLDPQ 16(R16), (F10, F11)
	WORD $0x4e6ad508 // fadd v8.2d, v8.2d, v10.2d
	WORD $0x4e6bd529 // fadd v9.2d, v9.2d, v11.2d
	FLDPQ 24(R16), (F10, F11)
	WORD $0x4e6ad508 // fadd v8.2d, v8.2d, v10.2d
	WORD $0x4e6bd529 // fadd v9.2d, v9.2d, v11.2d
	FLDPQ 32(R16), (F10, F11)
	WORD $0x4e6ad508 // fadd v8.2d, v8.2d, v10.2d
	WORD $0x4e6bd529 // fadd v9.2d, v9.2d, v11.2d
	FLDPQ 40(R16), (F10, F11)
	WORD $0x4e6ad508 // fadd v8.2d, v8.2d, v10.2d
	WORD $0x4e6bd529 // fadd v9.2d, v9.2d, v11.2d
	FLDPQ 48(R16), (F10, F11)
	WORD $0x4e6ad508 // fadd v8.2d, v8.2d, v10.2d
	WORD $0x4e6bd529 // fadd v9.2d, v9.2d, v11.2d
	ADD R7<<1, R2, R17
	FLDPQ (R17), (F10, F11)
	FLDPQ 8(R17), (F12, F13)
	WORD $0x4e6cd54a // fadd v10.2d, v10.2d, v12.2d
	WORD $0x4e6dd56b // fadd v11.2d, v11.2d, v13.2d
	FLDPQ 16(R17), (F12, F13)
	WORD $0x4e6cd54a // fadd v10.2d, v10.2d, v12.2d
	WORD $0x4e6dd56b // fadd v11.2d, v11.2d, v13.2d
	FLDPQ 24(R17), (F12, F13)
	WORD $0x4e6cd54a // fadd v10.2d, v10.2d, v12.2d
	WORD $0x4e6dd56b // fadd v11.2d, v11.2d, v13.2d
	FLDPQ 32(R17), (F12, F13)
	WORD $0x4e6cd54a // fadd v10.2d, v10.2d, v12.2d
	WORD $0x4e6dd56b // fadd v11.2d, v11.2d, v13.2d
	FLDPQ 40(R17), (F12, F13)
	WORD $0x4e6cd54a // fadd v10.2d, v10.2d, v12.2d
	WORD $0x4e6dd56b // fadd v11.2d, v11.2d, v13.2d
	FLDPQ 48(R17), (F12, F13)
	WORD $0x4e6cd54a // fadd v10.2d, v10.2d, v12.2d
	WORD $0x4e6dd56b // fadd v11.2d, v11.2d, v13.2d
	ADD R7<<1, R3, R19
	FLDPQ (R19), (F12, F13)
	FLDPQ 8(R19), (F14, F15)
	WORD $0x4e6ed58c // fadd v12.2d, v12.2d, v14.2d
	WORD $0x4e6fd5ad // fadd v13.2d, v13.2d, v15.2d
	FLDPQ 16(R19), (F14, F15)
	WORD $0x4e6ed58c // fadd v12.2d, v12.2d, v14.2d
	WORD $0x4e6fd5ad // fadd v13.2d, v13.2d, v15.2d
	FLDPQ 24(R19), (F14, F15)
	WORD $0x4e6ed58c // fadd v12.2d, v12.2d, v14.2d
	WORD $0x4e6fd5ad // fadd v13.2d, v13.2d, v15.2d
	FLDPQ 32(R19), (F14, F15)
	WORD $0x4e6ed58c // fadd v12.2d, v12.2d, v14.2d
	WORD $0x4e6fd5ad // fadd v13.2d, v13.2d, v15.2d
	FLDPQ 40(R19), (F14, F15)
	WORD $0x4e6ed58c // fadd v12.2d, v12.2d, v14.2d
	WORD $0x4e6fd5ad // fadd v13.2d, v13.2d, v15.2d
	FLDPQ 48(R19), (F14, F15)
	WORD $0x4e6ed58c // fadd v12.2d, v12.2d, v14.2d
	WORD $0x4e6fd5ad // fadd v13.2d, v13.2d, v15.2d
	ADD R7<<1, R1, R20
	FLDPQ (R20), (F14, F15)
	FLDPQ 8(R20), (F16, F17)
	WORD $0x4e70d5ce // fadd v14.2d, v14.2d, v16.2d
	WORD $0x4e71d5ef // fadd v15.2d, v15.2d, v17.2d
	FLDPQ 16(R20), (F16, F17)
	WORD $0x4e70d5ce // fadd v14.2d, v14.2d, v16.2d
	WORD $0x4e71d5ef // fadd v15.2d, v15.2d, v17.2d
	FLDPQ 24(R20), (F16, F17)
	WORD $0x4e70d5ce // fadd v14.2d, v14.2d, v16.2d
	WORD $0x4e71d5ef // fadd v15.2d, v15.2d, v17.2d
	FLDPQ 32(R20), (F16, F17)
	WORD $0x4e70d5ce // fadd v14.2d, v14.2d, v16.2d
	WORD $0x4e71d5ef // fadd v15.2d, v15.2d, v17.2d
	FLDPQ 40(R20), (F16, F17)
	WORD $0x4e70d5ce // fadd v14.2d, v14.2d, v16.2d
	WORD $0x4e71d5ef // fadd v15.2d, v15.2d, v17.2d
	FLDPQ 48(R20), (F16, F17)
	WORD $0x4e70d5ce // fadd v14.2d, v14.2d, v16.2d
	WORD $0x4e71d5ef // fadd v15.2d, v15.2d, v17.2d
	WORD $0x4e68d510 // fadd v16.2d, v8.2d, v8.2d
	WORD $0x4e69d531 // fadd v17.2d, v9.2d, v9.2d
	WORD $0x6e6ade10 // fmul v16.2d, v16.2d, v10.2d
	WORD $0x6e6bde31 // fmul v17.2d, v17.2d, v11.2d
	WORD $0x6e68dd08 // fmul v8.2d, v8.2d, v8.2d
	WORD $0x6e69dd29 // fmul v9.2d, v9.2d, v9.2d
	WORD $0x4e6acd48 // fmla v8.2d, v10.2d, v10.2d
	WORD $0x4e6bcd69 // fmla v9.2d, v11.2d, v11.2d
	WORD $0x4ef0d44a // fsub v10.2d, v2.2d, v16.2d
	WORD $0x4ef1d46b // fsub v11.2d, v3.2d, v17.2d
	WORD $0x4ee8d452 // fsub v18.2d, v2.2d, v8.2d
	WORD $0x4ee9d473 // fsub v19.2d, v3.2d, v9.2d
	WORD $0x4e6ed5ce // fadd v14.2d, v14.2d, v14.2d
	WORD $0x4e6fd5ef // fadd v15.2d, v15.2d, v15.2d
	WORD $0x4e6ecc8a // fmla v10.2d, v4.2d, v14.2d
	WORD $0x4e6fccab // fmla v11.2d, v5.2d, v15.2d
	WORD $0x4e6ccc92 // fmla v18.2d, v4.2d, v12.2d
	WORD $0x4e6dccb3 // fmla v19.2d, v5.2d, v13.2d
	WORD $0x4e60d60c // fadd v12.2d, v16.2d, v0.2d
	WORD $0x4e61d62d // fadd v13.2d, v17.2d, v1.2d
	WORD $0x6e6add8a // fmul v10.2d, v12.2d, v10.2d
	WORD $0x6e6bddab // fmul v11.2d, v13.2d, v11.2d
	WORD $0x4e60d508 // fadd v8.2d, v8.2d, v0.2d
	WORD $0x4e61d529 // fadd v9.2d, v9.2d, v1.2d
	WORD $0x6e72dd08 // fmul v8.2d, v8.2d, v18.2d
	WORD $0x6e73dd29 // fmul v9.2d, v9.2d, v19.2d
	WORD $0x6e68fd48 // fdiv v8.2d, v10.2d, v8.2d
	WORD $0x6e69fd69 // fdiv v9.2d, v11.2d, v9.2d
	WORD $0x4e68d4c6 // fadd v6.2d, v6.2d, v8.2d
	WORD $0x4e69d4e7 // fadd v7.2d, v7.2d, v9.2d
	ADDS $0x00000010, R7
	CMP R6, R7
	BLT next
	WORD $0x4e66d4e0 // fadd v0.2d, v7.2d, v6.2d
	WORD $0x6e60d400 // faddp v0.2d, v0.2d, v0.2d
	FMOVD F0, ret+56(FP)
	RET

TEXT ·dot64Asm(SB), NOSPLIT, $0-56
	MOVD x_base+0(FP), R0
	MOVD y_base+24(FP), R1
	MOVD x_len+8(FP), R2
	VMOVI $0, V0.B16
	VMOVI $0, V1.B16
	VMOVI $0, V2.B16
	VMOVI $0, V3.B16
	VMOVI $0, V4.B16
	VMOVI $0, V5.B16
	VMOVI $0, V6.B16
	VMOVI $0, V7.B16
	B test
next:
	FLDPQ (R0), (F8, F9)
	FLDPQ (R1), (F10, F11)
	WORD $0x4e6acd00 // fmla v0.2d, v8.2d, v10.2d
	WORD $0x4e6bcd21 // fmla v1.2d, v9.2d, v11.2d
	FLDPQ 32(R0), (F8, F9)
	FLDPQ 32(R1), (F10, F11)
	WORD $0x4e6acd02 // fmla v2.2d, v8.2d, v10.2d
	WORD $0x4e6bcd23 // fmla v3.2d, v9.2d, v11.2d
	FLDPQ 64(R0), (F8, F9)
	FLDPQ 64(R1), (F10, F11)
	WORD $0x4e6acd04 // fmla v4.2d, v8.2d, v10.2d
	WORD $0x4e6bcd25 // fmla v5.2d, v9.2d, v11.2d
	FLDPQ 96(R0), (F8, F9)
	FLDPQ 96(R1), (F10, F11)
	WORD $0x4e6acd06 // fmla v6.2d, v8.2d, v10.2d
	WORD $0x4e6bcd27 // fmla v7.2d, v9.2d, v11.2d
	ADDS $0x00000080, R0
	ADDS $0x00000080, R1
	SUBS $0x10, R2
test:
	CMP $0x10, R2
	BGE next
	WORD $0x4e62d400 // fadd v0.2d, v0.2d, v2.2d
	WORD $0x4e63d421 // fadd v1.2d, v1.2d, v3.2d
	WORD $0x4e66d482 // fadd v2.2d, v4.2d, v6.2d
	WORD $0x4e67d4a3 // fadd v3.2d, v5.2d, v7.2d
	WORD $0x4e62d400 // fadd v0.2d, v0.2d, v2.2d
	WORD $0x4e63d421 // fadd v1.2d, v1.2d, v3.2d
	B wideTest
wide:
	FLDPQ (R0), (F2, F3)
	FLDPQ (R1), (F4, F5)
	WORD $0x4e62cc80 // fmla v0.2d, v4.2d, v2.2d
	WORD $0x4e63cca1 // fmla v1.2d, v5.2d, v3.2d
	ADDS $0x20, R0
	ADDS $0x20, R1
	SUBS $0x04, R2
wideTest:
	CMP $0x04, R2
	BGE wide
	B singleTest
single:
	FMOVD (R0), F2
	VMOVI $0, V3.B16
	FMOVD (R1), F4
	VMOVI $0, V5.B16
	WORD $0x4e62cc80 // fmla v0.2d, v4.2d, v2.2d
	WORD $0x4e63cca1 // fmla v1.2d, v5.2d, v3.2d
	ADDS $0x08, R0
	ADDS $0x08, R1
	SUBS $0x01, R2
singleTest:
	CMP $0x01, R2
	BGE single
	WORD $0x4e60d422 // fadd v2.2d, v1.2d, v0.2d
	WORD $0x6e62d442 // faddp v2.2d, v2.2d, v2.2d
	FMOVD F2, ret+48(FP)
	RET

TEXT ·products1Asm(SB), NOSPLIT, $0-120
	MOVD dst_base+0(FP), R0
	MOVD x_base+24(FP), R1
	MOVD y_base+48(FP), R2
	MOVD n+104(FP), R3
	MOVD dstStride+72(FP), R6
	LSL $0x03, R6
	MOVD xStride+80(FP), R6
	LSL $0x03, R6
	MOVD yStride+88(FP), R6
	LSL $0x03, R6
	MOVD blocks+96(FP), R7
block:
	VMOVI $0, V0.B16
	VMOVI $0, V1.B16
	VMOVI $0, V2.B16
	VMOVI $0, V3.B16
	VMOVI $0, V4.B16
	VMOVI $0, V5.B16
	VMOVI $0, V6.B16
	VMOVI $0, V7.B16
	MOVD R1, R8
	MOVD R2, R9
	ADD R6<<0, R9, R16
	MOVD R16, R10
	MOVD R3, R11
	B wideTest
wide:
	FLDPQ (R8), (F8, F9)
	FLDPQ (R9), (F10, F11)
	WORD $0x4e6acd00 // fmla v0.2d, v8.2d, v10.2d
	WORD $0x4e6bcd21 // fmla v1.2d, v9.2d, v11.2d
	ADD R6<<0, R9, R16
	FLDPQ (R16), (F10, F11)
	WORD $0x4e6acd02 // fmla v2.2d, v8.2d, v10.2d
	WORD $0x4e6bcd23 // fmla v3.2d, v9.2d, v11.2d
	ADD R6<<1, R9, R17
	FLDPQ (R17), (F10, F11)
	WORD $0x4e6acd04 // fmla v4.2d, v8.2d, v10.2d
	WORD $0x4e6bcd25 // fmla v5.2d, v9.2d, v11.2d
	ADD R6<<1, R10, R19
	FLDPQ (R19), (F10, F11)
	WORD $0x4e6acd06 // fmla v6.2d, v8.2d, v10.2d
	WORD $0x4e6bcd27 // fmla v7.2d, v9.2d, v11.2d
	ADDS $0x20, R8
	ADDS $0x20, R9
	ADDS $0x20, R10
	SUBS $0x04, R11
wideTest:
	CMP $0x04, R11
	BGE wide
	B singleTest
single:
	FMOVD (R8), F8
	VMOVI $0, V9.B16
	FMOVD (R9), F10
	VMOVI $0, V11.B16
	WORD $0x4e6acd00 // fmla v0.2d, v8.2d, v10.2d
	WORD $0x4e6bcd21 // fmla v1.2d, v9.2d, v11.2d
	ADD R6<<0, R9, R16
	FMOVD (R16), F10
	VMOVI $0, V11.B16
	WORD $0x4e6acd02 // fmla v2.2d, v8.2d, v10.2d
	WORD $0x4e6bcd23 // fmla v3.2d, v9.2d, v11.2d
	ADD R6<<1, R9, R17
	FMOVD (R17), F10
	VMOVI $0, V11.B16
	WORD $0x4e6acd04 // fmla v4.2d, v8.2d, v10.2d
	WORD $0x4e6bcd25 // fmla v5.2d, v9.2d, v11.2d
	ADD R6<<1, R10, R19
	FMOVD (R19), F10
	VMOVI $0, V11.B16
	WORD $0x4e6acd06 // fmla v6.2d, v8.2d, v10.2d
	WORD $0x4e6bcd27 // fmla v7.2d, v9.2d, v11.2d
	ADDS $0x08, R8
	ADDS $0x08, R9
	ADDS $0x08, R10
	SUBS $0x01, R11
singleTest:
	CMP $0x01, R11
	BGE single
	FMOVD alpha+112(FP), F9
	VDUP V9.D[0], V8.D2
	MOVD R0, R8
	WORD $0x6e62d400 // faddp v0.2d, v0.2d, v2.2d
	WORD $0x6e63d421 // faddp v1.2d, v1.2d, v3.2d
	WORD $0x6e66d484 // faddp v4.2d, v4.2d, v6.2d
	WORD $0x6e67d4a5 // faddp v5.2d, v5.2d, v7.2d
	VMOV V1.B16, V2.B16
	WORD $0x4e62d400 // fadd v0.2d, v0.2d, v2.2d
	WORD $0x4e64d4a1 // fadd v1.2d, v5.2d, v4.2d
	FLDPQ (R8), (F2, F3)
	WORD $0x4e60cd02 // fmla v2.2d, v8.2d, v0.2d
	WORD $0x4e61cd03 // fmla v3.2d, v8.2d, v1.2d
	VMOV V2.B16, V0.B16
	VMOV V3.B16, V1.B16
	FSTPQ (F0, F1), (R8)
	ADDS $0x20, R0
	ADD R6<<2, R2, R16
	MOVD R16, R2
	SUBS $1, R7
	BNE block
	RET

TEXT ·products2Asm(SB), NOSPLIT, $0-120
	MOVD dst_base+0(FP), R0
	MOVD x_base+24(FP), R1
	MOVD y_base+48(FP), R2
	MOVD n+104(FP), R3
	MOVD dstStride+72(FP), R6
	LSL $0x03, R6
	MOVD xStride+80(FP), R7
	LSL $0x03, R7
	MOVD yStride+88(FP), R8
	LSL $0x03, R8
	MOVD blocks+96(FP), R9
block:
	VMOVI $0, V0.B16
	VMOVI $0, V1.B16
	VMOVI $0, V2.B16
	VMOVI $0, V3.B16
	VMOVI $0, V4.B16
	VMOVI $0, V5.B16
	VMOVI $0, V6.B16
	VMOVI $0, V7.B16
	VMOVI $0, V8.B16
	VMOVI $0, V9.B16
	VMOVI $0, V10.B16
	VMOVI $0, V11.B16
	VMOVI $0, V12.B16
	VMOVI $0, V13.B16
	VMOVI $0, V14.B16
	VMOVI $0, V15.B16
	MOVD R1, R10
	MOVD R2, R11
	ADD R8<<0, R11, R16
	MOVD R16, R12
	MOVD R3, R13
	B wideTest
wide:
	FLDPQ (R10), (F16, F17)
	ADD R7<<0, R10, R16
	FLDPQ (R16), (F18, F19)
	FLDPQ (R11), (F20, F21)
	WORD $0x4e74ce00 // fmla v0.2d, v16.2d, v20.2d
	WORD $0x4e75ce21 // fmla v1.2d, v17.2d, v21.2d
	WORD $0x4e74ce48 // fmla v8.2d, v18.2d, v20.2d
	WORD $0x4e75ce69 // fmla v9.2d, v19.2d, v21.2d
	ADD R8<<0, R11, R17
	FLDPQ (R17), (F20, F21)
	WORD $0x4e74ce02 // fmla v2.2d, v16.2d, v20.2d
	WORD $0x4e75ce23 // fmla v3.2d, v17.2d, v21.2d
	WORD $0x4e74ce4a // fmla v10.2d, v18.2d, v20.2d
	WORD $0x4e75ce6b // fmla v11.2d, v19.2d, v21.2d
	ADD R8<<1, R11, R19
	FLDPQ (R19), (F20, F21)
	WORD $0x4e74ce04 // fmla v4.2d, v16.2d, v20.2d
	WORD $0x4e75ce25 // fmla v5.2d, v17.2d, v21.2d
	WORD $0x4e74ce4c // fmla v12.2d, v18.2d, v20.2d
	WORD $0x4e75ce6d // fmla v13.2d, v19.2d, v21.2d
	ADD R8<<1, R12, R20
	FLDPQ (R20), (F20, F21)
	WORD $0x4e74ce06 // fmla v6.2d, v16.2d, v20.2d
	WORD $0x4e75ce27 // fmla v7.2d, v17.2d, v21.2d
	WORD $0x4e74ce4e // fmla v14.2d, v18.2d, v20.2d
	WORD $0x4e75ce6f // fmla v15.2d, v19.2d, v21.2d
	ADDS $0x20, R10
	ADDS $0x20, R11
	ADDS $0x20, R12
	SUBS $0x04, R13
wideTest:
	CMP $0x04, R13
	BGE wide
	B singleTest
single:
	FMOVD (R10), F16
	VMOVI $0, V17.B16
	ADD R7<<0, R10, R16
	FMOVD (R16), F18
	VMOVI $0, V19.B16
	FMOVD (R11), F20
	VMOVI $0, V21.B16
	WORD $0x4e74ce00 // fmla v0.2d, v16.2d, v20.2d
	WORD $0x4e75ce21 // fmla v1.2d, v17.2d, v21.2d
	WORD $0x4e74ce48 // fmla v8.2d, v18.2d, v20.2d
	WORD $0x4e75ce69 // fmla v9.2d, v19.2d, v21.2d
	ADD R8<<0, R11, R17
	FMOVD (R17), F20
	VMOVI $0, V21.B16
	WORD $0x4e74ce02 // fmla v2.2d, v16.2d, v20.2d
	WORD $0x4e75ce23 // fmla v3.2d, v17.2d, v21.2d
	WORD $0x4e74ce4a // fmla v10.2d, v18.2d, v20.2d
	WORD $0x4e75ce6b // fmla v11.2d, v19.2d, v21.2d
	ADD R8<<1, R11, R19
	FMOVD (R19), F20
	VMOVI $0, V21.B16
	WORD $0x4e74ce04 // fmla v4.2d, v16.2d, v20.2d
	WORD $0x4e75ce25 // fmla v5.2d, v17.2d, v21.2d
	WORD $0x4e74ce4c // fmla v12.2d, v18.2d, v20.2d
	WORD $0x4e75ce6d // fmla v13.2d, v19.2d, v21.2d
	ADD R8<<1, R12, R20
	FMOVD (R20), F20
	VMOVI $0, V21.B16
	WORD $0x4e74ce06 // fmla v6.2d, v16.2d, v20.2d
	WORD $0x4e75ce27 // fmla v7.2d, v17.2d, v21.2d
	WORD $0x4e74ce4e // fmla v14.2d, v18.2d, v20.2d
	WORD $0x4e75ce6f // fmla v15.2d, v19.2d, v21.2d
	ADDS $0x08, R10
	ADDS $0x08, R11
	ADDS $0x08, R12
	SUBS $0x01, R13
singleTest:
	CMP $0x01, R13
	BGE single
	FMOVD alpha+112(FP), F17
	VDUP V17.D[0], V16.D2
	MOVD R0, R10
	WORD $0x6e62d400 // faddp v0.2d, v0.2d, v2.2d
	WORD $0x6e63d421 // faddp v1.2d, v1.2d, v3.2d
	WORD $0x6e66d484 // faddp v4.2d, v4.2d, v6.2d
	WORD $0x6e67d4a5 // faddp v5.2d, v5.2d, v7.2d
	VMOV V1.B16, V2.B16
	WORD $0x4e62d400 // fadd v0.2d, v0.2d, v2.2d
	WORD $0x4e64d4a1 // fadd v1.2d, v5.2d, v4.2d
	FLDPQ (R10), (F2, F3)
	WORD $0x4e60ce02 // fmla v2.2d, v16.2d, v0.2d
	WORD $0x4e61ce03 // fmla v3.2d, v16.2d, v1.2d
	VMOV V2.B16, V0.B16
	VMOV V3.B16, V1.B16
	FSTPQ (F0, F1), (R10)
	WORD $0x6e6ad508 // faddp v8.2d, v8.2d, v10.2d
	WORD $0x6e6bd529 // faddp v9.2d, v9.2d, v11.2d
	WORD $0x6e6ed58c // faddp v12.2d, v12.2d, v14.2d
	WORD $0x6e6fd5ad // faddp v13.2d, v13.2d, v15.2d
	VMOV V9.B16, V10.B16
	WORD $0x4e6ad508 // fadd v8.2d, v8.2d, v10.2d
	WORD $0x4e6cd5a9 // fadd v9.2d, v13.2d, v12.2d
	ADD R6<<0, R10, R16
	FLDPQ (R16), (F0, F1)
	WORD $0x4e68ce00 // fmla v0.2d, v16.2d, v8.2d
	WORD $0x4e69ce01 // fmla v1.2d, v16.2d, v9.2d
	VMOV V0.B16, V8.B16
	VMOV V1.B16, V9.B16
	FSTPQ (F8, F9), (R16)
	ADDS $0x20, R0
	ADD R8<<2, R2, R16
	MOVD R16, R2
	SUBS $1, R9
	BNE block
	RET

TEXT ·products3Asm(SB), NOSPLIT, $0-120
	MOVD dst_base+0(FP), R0
	MOVD x_base+24(FP), R1
	MOVD y_base+48(FP), R2
	MOVD n+104(FP), R3
	MOVD dstStride+72(FP), R6
	LSL $0x03, R6
	MOVD xStride+80(FP), R7
	LSL $0x03, R7
	MOVD yStride+88(FP), R8
	LSL $0x03, R8
	MOVD blocks+96(FP), R9
block:
	VMOVI $0, V0.B16
	VMOVI $0, V1.B16
	VMOVI $0, V2.B16
	VMOVI $0, V3.B16
	VMOVI $0, V4.B16
	VMOVI $0, V5.B16
	VMOVI $0, V6.B16
	VMOVI $0, V7.B16
	VMOVI $0, V8.B16
	VMOVI $0, V9.B16
	VMOVI $0, V10.B16
	VMOVI $0, V11.B16
	VMOVI $0, V12.B16
	VMOVI $0, V13.B16
	VMOVI $0, V14.B16
	VMOVI $0, V15.B16
	VMOVI $0, V16.B16
	VMOVI $0, V17.B16
	VMOVI $0, V18.B16
	VMOVI $0, V19.B16
	VMOVI $0, V20.B16
	VMOVI $0, V21.B16
	VMOVI $0, V22.B16
	VMOVI $0, V23.B16
	MOVD R1, R10
	MOVD R2, R11
	ADD R8<<0, R11, R16
	MOVD R16, R12
	MOVD R3, R13
	B wideTest
wide:
	FLDPQ (R10), (F24, F25)
	ADD R7<<0, R10, R16
	FLDPQ (R16), (F26, F27)
	ADD R7<<1, R10, R17
	FLDPQ (R17), (F28, F29)
	FLDPQ (R11), (F30, F31)
	WORD $0x4e7ecf00 // fmla v0.2d, v24.2d, v30.2d
	WORD $0x4e7fcf21 // fmla v1.2d, v25.2d, v31.2d
	WORD $0x4e7ecf48 // fmla v8.2d, v26.2d, v30.2d
	WORD $0x4e7fcf69 // fmla v9.2d, v27.2d, v31.2d
	WORD $0x4e7ecf90 // fmla v16.2d, v28.2d, v30.2d
	WORD $0x4e7fcfb1 // fmla v17.2d, v29.2d, v31.2d
	ADD R8<<0, R11, R19
	FLDPQ (R19), (F30, F31)
	WORD $0x4e7ecf02 // fmla v2.2d, v24.2d, v30.2d
	WORD $0x4e7fcf23 // fmla v3.2d, v25.2d, v31.2d
	WORD $0x4e7ecf4a // fmla v10.2d, v26.2d, v30.2d
	WORD $0x4e7fcf6b // fmla v11.2d, v27.2d, v31.2d
	WORD $0x4e7ecf92 // fmla v18.2d, v28.2d, v30.2d
	WORD $0x4e7fcfb3 // fmla v19.2d, v29.2d, v31.2d
	ADD R8<<1, R11, R20
	FLDPQ (R20), (F30, F31)
	WORD $0x4e7ecf04 // fmla v4.2d, v24.2d, v30.2d
	WORD $0x4e7fcf25 // fmla v5.2d, v25.2d, v31.2d
	WORD $0x4e7ecf4c // fmla v12.2d, v26.2d, v30.2d
	WORD $0x4e7fcf6d // fmla v13.2d, v27.2d, v31.2d
	WORD $0x4e7ecf94 // fmla v20.2d, v28.2d, v30.2d
	WORD $0x4e7fcfb5 // fmla v21.2d, v29.2d, v31.2d
	ADD R8<<1, R12, R21
	FLDPQ (R21), (F30, F31)
	WORD $0x4e7ecf06 // fmla v6.2d, v24.2d, v30.2d
	WORD $0x4e7fcf27 // fmla v7.2d, v25.2d, v31.2d
	WORD $0x4e7ecf4e // fmla v14.2d, v26.2d, v30.2d
	WORD $0x4e7fcf6f // fmla v15.2d, v27.2d, v31.2d
	WORD $0x4e7ecf96 // fmla v22.2d, v28.2d, v30.2d
	WORD $0x4e7fcfb7 // fmla v23.2d, v29.2d, v31.2d
	ADDS $0x20, R10
	ADDS $0x20, R11
	ADDS $0x20, R12
	SUBS $0x04, R13
wideTest:
	CMP $0x04, R13
	BGE wide
	B singleTest
single:
	FMOVD (R10), F24
	VMOVI $0, V25.B16
	ADD R7<<0, R10, R16
	FMOVD (R16), F26
	VMOVI $0, V27.B16
	ADD R7<<1, R10, R17
	FMOVD (R17), F28
	VMOVI $0, V29.B16
	FMOVD (R11), F30
	VMOVI $0, V31.B16
	WORD $0x4e7ecf00 // fmla v0.2d, v24.2d, v30.2d
	WORD $0x4e7fcf21 // fmla v1.2d, v25.2d, v31.2d
	WORD $0x4e7ecf48 // fmla v8.2d, v26.2d, v30.2d
	WORD $0x4e7fcf69 // fmla v9.2d, v27.2d, v31.2d
	WORD $0x4e7ecf90 // fmla v16.2d, v28.2d, v30.2d
	WORD $0x4e7fcfb1 // fmla v17.2d, v29.2d, v31.2d
	ADD R8<<0, R11, R19
	FMOVD (R19), F30
	VMOVI $0, V31.B16
	WORD $0x4e7ecf02 // fmla v2.2d, v24.2d, v30.2d
	WORD $0x4e7fcf23 // fmla v3.2d, v25.2d, v31.2d
	WORD $0x4e7ecf4a // fmla v10.2d, v26.2d, v30.2d
	WORD $0x4e7fcf6b // fmla v11.2d, v27.2d, v31.2d
	WORD $0x4e7ecf92 // fmla v18.2d, v28.2d, v30.2d
	WORD $0x4e7fcfb3 // fmla v19.2d, v29.2d, v31.2d
	ADD R8<<1, R11, R20
	FMOVD (R20), F30
	VMOVI $0, V31.B16
	WORD $0x4e7ecf04 // fmla v4.2d, v24.2d, v30.2d
	WORD $0x4e7fcf25 // fmla v5.2d, v25.2d, v31.2d
	WORD $0x4e7ecf4c // fmla v12.2d, v26.2d, v30.2d
	WORD $0x4e7fcf6d // fmla v13.2d, v27.2d, v31.2d
	WORD $0x4e7ecf94 // fmla v20.2d, v28.2d, v30.2d
	WORD $0x4e7fcfb5 // fmla v21.2d, v29.2d, v31.2d
	ADD R8<<1, R12, R21
	FMOVD (R21), F30
	VMOVI $0, V31.B16
	WORD $0x4e7ecf06 // fmla v6.2d, v24.2d, v30.2d
	WORD $0x4e7fcf27 // fmla v7.2d, v25.2d, v31.2d
	WORD $0x4e7ecf4e // fmla v14.2d, v26.2d, v30.2d
	WORD $0x4e7fcf6f // fmla v15.2d, v27.2d, v31.2d
	WORD $0x4e7ecf96 // fmla v22.2d, v28.2d, v30.2d
	WORD $0x4e7fcfb7 // fmla v23.2d, v29.2d, v31.2d
	ADDS $0x08, R10
	ADDS $0x08, R11
	ADDS $0x08, R12
	SUBS $0x01, R13
singleTest:
	CMP $0x01, R13
	BGE single
	FMOVD alpha+112(FP), F25
	VDUP V25.D[0], V24.D2
	MOVD R0, R10
	WORD $0x6e62d400 // faddp v0.2d, v0.2d, v2.2d
	WORD $0x6e63d421 // faddp v1.2d, v1.2d, v3.2d
	WORD $0x6e66d484 // faddp v4.2d, v4.2d, v6.2d
	WORD $0x6e67d4a5 // faddp v5.2d, v5.2d, v7.2d
	VMOV V1.B16, V2.B16
	WORD $0x4e62d400 // fadd v0.2d, v0.2d, v2.2d
	WORD $0x4e64d4a1 // fadd v1.2d, v5.2d, v4.2d
	FLDPQ (R10), (F2, F3)
	WORD $0x4e60cf02 // fmla v2.2d, v24.2d, v0.2d
	WORD $0x4e61cf03 // fmla v3.2d, v24.2d, v1.2d
	VMOV V2.B16, V0.B16
	VMOV V3.B16, V1.B16
	FSTPQ (F0, F1), (R10)
	WORD $0x6e6ad508 // faddp v8.2d, v8.2d, v10.2d
	WORD $0x6e6bd529 // faddp v9.2d, v9.2d, v11.2d
	WORD $0x6e6ed58c // faddp v12.2d, v12.2d, v14.2d
	WORD $0x6e6fd5ad // faddp v13.2d, v13.2d, v15.2d
	VMOV V9.B16, V10.B16
	WORD $0x4e6ad508 // fadd v8.2d, v8.2d, v10.2d
	WORD $0x4e6cd5a9 // fadd v9.2d, v13.2d, v12.2d
	ADD R6<<0, R10, R16
	FLDPQ (R16), (F0, F1)
	WORD $0x4e68cf00 // fmla v0.2d, v24.2d, v8.2d
	WORD $0x4e69cf01 // fmla v1.2d, v24.2d, v9.2d
	VMOV V0.B16, V8.B16
	VMOV V1.B16, V9.B16
	FSTPQ (F8, F9), (R16)
	WORD $0x6e72d610 // faddp v16.2d, v16.2d, v18.2d
	WORD $0x6e73d631 // faddp v17.2d, v17.2d, v19.2d
	WORD $0x6e76d694 // faddp v20.2d, v20.2d, v22.2d
	WORD $0x6e77d6b5 // faddp v21.2d, v21.2d, v23.2d
	VMOV V17.B16, V18.B16
	WORD $0x4e72d610 // fadd v16.2d, v16.2d, v18.2d
	WORD $0x4e74d6b1 // fadd v17.2d, v21.2d, v20.2d
	ADD R6<<1, R10, R17
	FLDPQ (R17), (F0, F1)
	WORD $0x4e70cf00 // fmla v0.2d, v24.2d, v16.2d
	WORD $0x4e71cf01 // fmla v1.2d, v24.2d, v17.2d
	VMOV V0.B16, V16.B16
	VMOV V1.B16, V17.B16
	FSTPQ (F16, F17), (R17)
	ADDS $0x20, R0
	ADD R8<<2, R2, R16
	MOVD R16, R2
	SUBS $1, R9
	BNE block
	RET

TEXT ·accumulate1x1Asm(SB), NOSPLIT, $0-104
	MOVD weights_base+24(FP), R0
	MOVD weightStride+80(FP), R1
	LSL $0x03, R1
	VLD1R (R0), [V0.D2]
	VMOV V0.B16, V1.B16
	MOVD dst_base+0(FP), R0
	MOVD dstStride+72(FP), R1
	LSL $0x03, R1
	MOVD y_base+48(FP), R1
	MOVD yStride+88(FP), R2
	LSL $0x03, R2
	MOVD n+96(FP), R2
	B wideTest
wide:
	FLDPQ (R0), (F2, F3)
	FLDPQ (R1), (F4, F5)
	WORD $0x4e64cc02 // fmla v2.2d, v0.2d, v4.2d
	WORD $0x4e65cc23 // fmla v3.2d, v1.2d, v5.2d
	FSTPQ (F2, F3), (R0)
	ADDS $0x20, R0
	ADDS $0x20, R1
	SUBS $0x04, R2
wideTest:
	CMP $0x04, R2
	BGE wide
	B singleTest
single:
	FMOVD (R0), F2
	FMOVD (R1), F4
	VMOVI $0, V5.B16
	WORD $0x4e64cc02 // fmla v2.2d, v0.2d, v4.2d
	FMOVD F2, (R0)
	ADDS $0x08, R0
	ADDS $0x08, R1
	SUBS $0x01, R2
singleTest:
	CMP $0x01, R2
	BGE single
	RET

TEXT ·accumulate4x1Asm(SB), NOSPLIT, $0-104
	MOVD weights_base+24(FP), R0
	MOVD weightStride+80(FP), R1
	LSL $0x03, R1
	VLD1R (R0), [V0.D2]
	VMOV V0.B16, V1.B16
	ADD $8, R0, R16
	VLD1R (R16), [V2.D2]
	VMOV V2.B16, V3.B16
	ADD $16, R0, R17
	VLD1R (R17), [V4.D2]
	VMOV V4.B16, V5.B16
	ADD $24, R0, R19
	VLD1R (R19), [V6.D2]
	VMOV V6.B16, V7.B16
	MOVD dst_base+0(FP), R0
	MOVD dstStride+72(FP), R1
	LSL $0x03, R1
	MOVD y_base+48(FP), R1
	MOVD yStride+88(FP), R2
	LSL $0x03, R2
	ADD R2<<0, R1, R16
	MOVD R16, R3
	MOVD n+96(FP), R6
	B wideTest
wide:
	FLDPQ (R0), (F8, F9)
	FLDPQ (R1), (F10, F11)
	WORD $0x4e6acc08 // fmla v8.2d, v0.2d, v10.2d
	WORD $0x4e6bcc29 // fmla v9.2d, v1.2d, v11.2d
	ADD R2<<0, R1, R16
	FLDPQ (R16), (F10, F11)
	WORD $0x4e6acc48 // fmla v8.2d, v2.2d, v10.2d
	WORD $0x4e6bcc69 // fmla v9.2d, v3.2d, v11.2d
	ADD R2<<1, R1, R17
	FLDPQ (R17), (F10, F11)
	WORD $0x4e6acc88 // fmla v8.2d, v4.2d, v10.2d
	WORD $0x4e6bcca9 // fmla v9.2d, v5.2d, v11.2d
	ADD R2<<1, R3, R19
	FLDPQ (R19), (F10, F11)
	WORD $0x4e6accc8 // fmla v8.2d, v6.2d, v10.2d
	WORD $0x4e6bcce9 // fmla v9.2d, v7.2d, v11.2d
	FSTPQ (F8, F9), (R0)
	ADDS $0x20, R0
	ADDS $0x20, R1
	ADDS $0x20, R3
	SUBS $0x04, R6
wideTest:
	CMP $0x04, R6
	BGE wide
	B singleTest
single:
	FMOVD (R0), F8
	FMOVD (R1), F10
	VMOVI $0, V11.B16
	WORD $0x4e6acc08 // fmla v8.2d, v0.2d, v10.2d
	ADD R2<<0, R1, R16
	FMOVD (R16), F10
	VMOVI $0, V11.B16
	WORD $0x4e6acc48 // fmla v8.2d, v2.2d, v10.2d
	ADD R2<<1, R1, R17
	FMOVD (R17), F10
	VMOVI $0, V11.B16
	WORD $0x4e6acc88 // fmla v8.2d, v4.2d, v10.2d
	ADD R2<<1, R3, R19
	FMOVD (R19), F10
	VMOVI $0, V11.B16
	WORD $0x4e6accc8 // fmla v8.2d, v6.2d, v10.2d
	FMOVD F8, (R0)
	ADDS $0x08, R0
	ADDS $0x08, R1
	ADDS $0x08, R3
	SUBS $0x01, R6
singleTest:
	CMP $0x01, R6
	BGE single
	RET

TEXT ·accumulate4x2Asm(SB), NOSPLIT, $0-104
	MOVD weights_base+24(FP), R0
	MOVD weightStride+80(FP), R1
	LSL $0x03, R1
	VLD1R (R0), [V0.D2]
	VMOV V0.B16, V1.B16
	ADD $8, R0, R16
	VLD1R (R16), [V2.D2]
	VMOV V2.B16, V3.B16
	ADD $16, R0, R17
	VLD1R (R17), [V4.D2]
	VMOV V4.B16, V5.B16
	ADD $24, R0, R19
	VLD1R (R19), [V6.D2]
	VMOV V6.B16, V7.B16
	ADD R1<<0, R0, R20
	VLD1R (R20), [V8.D2]
	VMOV V8.B16, V9.B16
	ADD $8, R20, R21
	VLD1R (R21), [V10.D2]
	VMOV V10.B16, V11.B16
	ADD $16, R20, R22
	VLD1R (R22), [V12.D2]
	VMOV V12.B16, V13.B16
	ADD $24, R20, R23
	VLD1R (R23), [V14.D2]
	VMOV V14.B16, V15.B16
	MOVD dst_base+0(FP), R0
	MOVD dstStride+72(FP), R1
	LSL $0x03, R1
	MOVD y_base+48(FP), R2
	MOVD yStride+88(FP), R3
	LSL $0x03, R3
	ADD R3<<0, R2, R16
	MOVD R16, R6
	MOVD n+96(FP), R7
	B wideTest
wide:
	FLDPQ (R0), (F16, F17)
	ADD R1<<0, R0, R16
	FLDPQ (R16), (F18, F19)
	FLDPQ (R2), (F20, F21)
	WORD $0x4e74cc10 // fmla v16.2d, v0.2d, v20.2d
	WORD $0x4e75cc31 // fmla v17.2d, v1.2d, v21.2d
	WORD $0x4e74cd12 // fmla v18.2d, v8.2d, v20.2d
	WORD $0x4e75cd33 // fmla v19.2d, v9.2d, v21.2d
	ADD R3<<0, R2, R17
	FLDPQ (R17), (F20, F21)
	WORD $0x4e74cc50 // fmla v16.2d, v2.2d, v20.2d
	WORD $0x4e75cc71 // fmla v17.2d, v3.2d, v21.2d
	WORD $0x4e74cd52 // fmla v18.2d, v10.2d, v20.2d
	WORD $0x4e75cd73 // fmla v19.2d, v11.2d, v21.2d
	ADD R3<<1, R2, R19
	FLDPQ (R19), (F20, F21)
	WORD $0x4e74cc90 // fmla v16.2d, v4.2d, v20.2d
	WORD $0x4e75ccb1 // fmla v17.2d, v5.2d, v21.2d
	WORD $0x4e74cd92 // fmla v18.2d, v12.2d, v20.2d
	WORD $0x4e75cdb3 // fmla v19.2d, v13.2d, v21.2d
	ADD R3<<1, R6, R20
	FLDPQ (R20), (F20, F21)
	WORD $0x4e74ccd0 // fmla v16.2d, v6.2d, v20.2d
	WORD $0x4e75ccf1 // fmla v17.2d, v7.2d, v21.2d
	WORD $0x4e74cdd2 // fmla v18.2d, v14.2d, v20.2d
	WORD $0x4e75cdf3 // fmla v19.2d, v15.2d, v21.2d
	FSTPQ (F16, F17), (R0)
	FSTPQ (F18, F19), (R16)
	ADDS $0x20, R0
	ADDS $0x20, R2
	ADDS $0x20, R6
	SUBS $0x04, R7
wideTest:
	CMP $0x04, R7
	BGE wide
	B singleTest
single:
	FMOVD (R0), F16
	ADD R1<<0, R0, R16
	FMOVD (R16), F18
	FMOVD (R2), F20
	VMOVI $0, V21.B16
	WORD $0x4e74cc10 // fmla v16.2d, v0.2d, v20.2d
	WORD $0x4e74cd12 // fmla v18.2d, v8.2d, v20.2d
	ADD R3<<0, R2, R17
	FMOVD (R17), F20
	VMOVI $0, V21.B16
	WORD $0x4e74cc50 // fmla v16.2d, v2.2d, v20.2d
	WORD $0x4e74cd52 // fmla v18.2d, v10.2d, v20.2d
	ADD R3<<1, R2, R19
	FMOVD (R19), F20
	VMOVI $0, V21.B16
	WORD $0x4e74cc90 // fmla v16.2d, v4.2d, v20.2d
	WORD $0x4e74cd92 // fmla v18.2d, v12.2d, v20.2d
	ADD R3<<1, R6, R20
	FMOVD (R20), F20
	VMOVI $0, V21.B16
	WORD $0x4e74ccd0 // fmla v16.2d, v6.2d, v20.2d
	WORD $0x4e74cdd2 // fmla v18.2d, v14.2d, v20.2d
	FMOVD F16, (R0)
	FMOVD F18, (R16)
	ADDS $0x08, R0
	ADDS $0x08, R2
	ADDS $0x08, R6
	SUBS $0x01, R7
singleTest:
	CMP $0x01, R7
	BGE single
	RET
