// SPDX-License-Identifier: MIT
// Writes templates by hand, so that they can break rules that xomgen never would.
// The includer defines ARCH and FEATURES.

.set GENERAL, 1
.set VECTOR, 2

.macro stub name, flags=0, entry=0, version=1
	.section .xom.template.\name, "a"
	.balign 64
\name\()_template:
0:	.long 0x544d4f58
	.short \version
	.byte ARCH, \flags
	.quad FEATURES
	.long 95f - 0b, 90f - 0b, 92f - 0b, 93f - 0b
	.short 91f - 90f, \entry, (93f - 92f) / 6, (94f - 93f) / 8, 16
	.fill 22
90:
	.subsection 1
92:
	.subsection 2
93:
	.subsection 0
.endm

.macro end
91:
	.subsection 2
94:	.balign 64, 0
95:
.endm

.macro site form, skip=0, key_offset=0
80:
	.subsection 1
	.short 80b - 90b + \skip, \key_offset, \form
	.subsection 0
.endm

.macro point kind, file, number, size, count
80:
	.subsection 2
	.short 80b - 90b
	.byte \kind, \file, \number, \count
	.short \size
	.subsection 0
.endm

.macro declassify file, number, size=8, count=1
	point 1, \file, \number, \size, \count
.endm

.macro classify file, number, size=8, count=1
	point 2, \file, \number, \size, \count
.endm

// A stub that starts with the includer's `key`, does `body`, and ends with its `finish`.
.macro keyed name, body:vararg
	stub \name
	key
	.irp line, \body
	\line
	.endr
	finish
	end
.endm
