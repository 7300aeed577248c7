/*
 * SPDX-License-Identifier: BSD-2-Clause
 *
 * The RegVault master key: drawn once at cold boot, loaded on every hart.
 * If it cannot be drawn or kept secret, it stays unset, and a kernel that
 * needs it refuses to run.
 */

#include <regvault/isa.h>
#include <sbi/riscv_asm.h>
#include <sbi/riscv_encoding.h>
#include <sbi/sbi_console.h>
#include <sbi/sbi_hart.h>
#include <sbi/sbi_regvault.h>

#define CSR_ENTROPY_SEED	0x015
#define SEED_STATE(seed)	(((seed) >> 30) & 3)
#define SEED_STATE_READY	2
#define SEED_STATE_DEAD		3
#define SEED_BITS		16
#define SEED_MAX_POLLS		1000000

/* Zkr promises one bit of entropy in two raw bits. Take twice that many. */
#define RAW_WORDS_PER_HALF	4

#define REG_A0			10
#define REG_ZERO		0

/* In firmware data, which PMP closes to S-mode and U-mode. */
static u64 master_low, master_high;
static bool have_master_key;

static bool read_raw_word(u64 *word)
{
	unsigned int bits = 0;

	*word = 0;
	for (long polls = 0; polls < SEED_MAX_POLLS && bits < 64; polls++) {
		unsigned long seed = csr_swap(CSR_ENTROPY_SEED, 0);

		if (SEED_STATE(seed) == SEED_STATE_DEAD)
			break;
		if (SEED_STATE(seed) == SEED_STATE_READY) {
			*word = *word << SEED_BITS | (u16)seed;
			bits += SEED_BITS;
		}
	}
	return bits == 64;
}

static void write_master_key(u64 low, u64 high)
{
	csr_write(REGVAULT_RISCV_CSR_MCRMKEYL, low);
	csr_write(REGVAULT_RISCV_CSR_MCRMKEYH, high);
}

/* cremk a0, a0, zero, 0, 7, spelled so that any compiler can build it. */
static u64 encrypt_block(u64 block)
{
	register u64 a0 asm("a0") = block;

	asm volatile(".4byte %1"
		     : "+r"(a0)
		     : "i"(REGVAULT_RISCV_ENCODE(7UL, 0, 0, REG_ZERO, REG_A0,
						 REGVAULT_KEY_M, REG_A0)));
	return a0;
}

/* Raw Zkr output may be biased, so condense it with a CBC-MAC. */
static bool draw_key_half(u64 *half)
{
	u64 raw;

	*half = 0;
	for (int i = 0; i < RAW_WORDS_PER_HALF; i++) {
		if (!read_raw_word(&raw))
			return false;
		*half = encrypt_block(*half ^ raw);
	}
	return true;
}

static bool draw_master_key(void)
{
	u64 mac_low, mac_high;

	if (!read_raw_word(&mac_low) || !read_raw_word(&mac_high))
		return false;
	write_master_key(mac_low, mac_high);
	return draw_key_half(&master_low) && draw_key_half(&master_high);
}

/* Returns why there is no key, or NULL. */
static const char *create_master_key(struct sbi_scratch *scratch)
{
	if (!sbi_hart_has_extension(scratch, SBI_HART_EXT_XREGVAULT))
		return "the CPU lacks Xregvault";
	if (!sbi_hart_has_extension(scratch, SBI_HART_EXT_ZKR))
		return "the CPU has no entropy source (Zkr)";
	if (!sbi_hart_pmp_count(scratch))
		return "the CPU has no PMP to hide it behind";
	if (!draw_master_key())
		return "the entropy source failed";
	return NULL;
}

void sbi_regvault_init(struct sbi_scratch *scratch)
{
	const char *obstacle = create_master_key(scratch);

	have_master_key = !obstacle;
	sbi_regvault_hart_init(scratch);
	if (obstacle)
		sbi_printf("RegVault master key       : none, %s\n", obstacle);
	else
		sbi_printf("RegVault master key       : drawn from Zkr\n");
}

void sbi_regvault_hart_init(struct sbi_scratch *scratch)
{
	if (!sbi_hart_has_extension(scratch, SBI_HART_EXT_XREGVAULT))
		return;

	/* A hart starts with no other key, whether or not it lost power. */
	csr_write(REGVAULT_RISCV_CSR_SCRSTATUS, 0);
	if (have_master_key)
		write_master_key(master_low, master_high);
	if (misa_extension('S'))
		csr_set(CSR_MEDELEG, 1UL << REGVAULT_RISCV_CAUSE_INTEGRITY);
}
