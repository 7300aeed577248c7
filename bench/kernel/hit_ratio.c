/* SPDX-License-Identifier: MIT */
/*
 * A QEMU plugin that runs one CPU's cipher instructions through lookaside
 * buffers of several sizes. One mark starts a measurement with empty buffers;
 * the next logs "ENTRIES LOOKUPS HITS STALE" for each size.
 *
 * It knows one key bank, so only the kernel or only a program may be hardened.
 */
#include <qemu-plugin.h>
#include <regvault/isa.h>

#include "lookaside.h"
#include "plugin_marks.h"

QEMU_PLUGIN_EXPORT int qemu_plugin_version = QEMU_PLUGIN_VERSION;

/* QEMU lists the integer registers first, by number, with AArch64's sp last. */
enum { REGISTERS = 32, AARCH64_SP = 31, ZERO = REGISTERS, SIZES = 4 };

struct cipher_instruction {
  unsigned key, data, tweak, result, first_byte, last_byte;
  bool decrypt;
};

static bool measuring;
static struct lookaside buffers[SIZES];
static GArray *registers;
static GByteArray *bytes;

/* The instruction whose operands are known, and whose result is not yet. */
static struct cipher_instruction pending;
static uint64_t pending_data, pending_tweak;
static qemu_plugin_u64 is_pending;

static bool decode(uint32_t word, struct cipher_instruction *to) {
  if (is_riscv) {
    *to = (struct cipher_instruction){
        .key = REGVAULT_RISCV_FIELD(word, KEY),
        .data = REGVAULT_RISCV_FIELD(word, DATA),
        .tweak = REGVAULT_RISCV_FIELD(word, TWEAK),
        .result = REGVAULT_RISCV_FIELD(word, RD),
        .first_byte = REGVAULT_RISCV_FIELD(word, START),
        .last_byte = REGVAULT_RISCV_FIELD(word, END),
        .decrypt = REGVAULT_RISCV_FIELD(word, DECRYPT)};
    if (to->result == 0)
      to->result = ZERO;
    return (word & REGVAULT_RISCV_MASK) == REGVAULT_RISCV_MATCH;
  }
  unsigned data = REGVAULT_AARCH64_FIELD(word, DATA);
  unsigned extent = REGVAULT_AARCH64_FIELD(word, LENGTH_MINUS_ONE);
  bool from_top = REGVAULT_AARCH64_FIELD(word, FROM_TOP);
  *to = (struct cipher_instruction){
      .key = REGVAULT_AARCH64_FIELD(word, KEY),
      .data = data == AARCH64_SP ? ZERO : data,
      .tweak = REGVAULT_AARCH64_FIELD(word, TWEAK),
      .result = data == AARCH64_SP ? ZERO : data,
      .first_byte = from_top ? 7 - extent : 0,
      .last_byte = from_top ? 7 : extent,
      .decrypt = REGVAULT_AARCH64_FIELD(word, DECRYPT)};
  return (word & REGVAULT_AARCH64_MASK) == REGVAULT_AARCH64_MATCH;
}

/* The kernel key that this instruction replaces, or -1. */
static int written_key(uint32_t word) {
#define HIGH_HALF(name, number, key, half)                                     \
  if ((half) && target == (number))                                            \
    return key;
  if (is_riscv && (word & 0x307f) == 0x1073) { /* csrrw and csrrwi */
    unsigned target = word >> 20;
    REGVAULT_RISCV_KERNEL_REGISTERS(HIGH_HALF)
  } else if (!is_riscv && (word & 0xfff00000) == 0xd5100000) { /* msr */
    unsigned target = word >> 5 & 0xffff;
    REGVAULT_AARCH64_KERNEL_REGISTERS(HIGH_HALF)
  }
  return -1;
}

static uint64_t read_register(unsigned number) {
  uint64_t value = 0;
  if (number != ZERO) {
    g_byte_array_set_size(bytes, 0);
    const qemu_plugin_reg_descriptor *descriptors =
        (const qemu_plugin_reg_descriptor *)registers->data;
    qemu_plugin_read_register(descriptors[number].handle, bytes);
    memcpy(&value, bytes->data, sizeof value);
  }
  return value;
}

static void before_cipher(unsigned cpu, void *word) {
  if (!measuring)
    return;
  decode(GPOINTER_TO_UINT(word), &pending);
  pending_data = read_register(pending.data);
  pending_tweak = read_register(pending.tweak);
  qemu_plugin_u64_set(is_pending, cpu, true);
}

static void after_cipher(unsigned cpu, void *unused) {
  qemu_plugin_u64_set(is_pending, cpu, false);
  /* A decryption that discards its result only checks it, here against zero. */
  uint64_t result = read_register(pending.result);
  uint64_t range = (UINT64_MAX << 8 * pending.first_byte) &
                   (UINT64_MAX >> 8 * (7 - pending.last_byte));
  struct block_pair pair = {
      .key = pending.key,
      .tweak = pending_tweak,
      .plaintext = pending.decrypt ? result : pending_data & range,
      .ciphertext = pending.decrypt ? pending_data : result};
  for (unsigned i = 0; i < SIZES; i++)
    lookaside_use(&buffers[i], pair, pending.decrypt);
}

static void at_key_write(unsigned cpu, void *key) {
  for (unsigned i = 0; i < SIZES; i++)
    lookaside_forget_key(&buffers[i], GPOINTER_TO_UINT(key));
}

static void at_mark(unsigned cpu, void *unused) {
  for (unsigned i = 0; i < SIZES; i++) {
    struct lookaside *buffer = &buffers[i];
    g_autofree char *line = g_strdup_printf(
        "%u %" PRIu64 " %" PRIu64 " %" PRIu64 "\n", buffer->size,
        buffer->lookups, buffer->hits, buffer->stale);
    if (measuring)
      qemu_plugin_outs(line);
    *buffer = (struct lookaside){.size = MOST_ENTRIES >> (SIZES - 1 - i)};
  }
  measuring = !measuring;
}

static void instrument(qemu_plugin_id_t id, struct qemu_plugin_tb *block) {
  /* The block before may have ended in a cipher instruction. */
  bool may_follow_cipher = true;
  for (size_t i = 0; i < qemu_plugin_tb_n_insns(block); i++) {
    struct qemu_plugin_insn *insn = qemu_plugin_tb_get_insn(block, i);
    if (may_follow_cipher)
      qemu_plugin_register_vcpu_insn_exec_cond_cb(
          insn, after_cipher, QEMU_PLUGIN_CB_R_REGS, QEMU_PLUGIN_COND_NE,
          is_pending, false, NULL);

    uint32_t word = encoding(insn);
    struct cipher_instruction decoded;
    may_follow_cipher = decode(word, &decoded);
    int key = written_key(word);
    if (may_follow_cipher)
      qemu_plugin_register_vcpu_insn_exec_cb(
          insn, before_cipher, QEMU_PLUGIN_CB_R_REGS, GUINT_TO_POINTER(word));
    else if (key >= 0)
      qemu_plugin_register_vcpu_insn_exec_cb(
          insn, at_key_write, QEMU_PLUGIN_CB_NO_REGS, GUINT_TO_POINTER(key));
  }
  call_at_marks(block, at_mark);
}

static void start_cpu(qemu_plugin_id_t id, unsigned cpu) {
  if (cpu != 0)
    g_error("the hit-ratio plugin follows one CPU only");
  registers = qemu_plugin_get_registers();
}

QEMU_PLUGIN_EXPORT int qemu_plugin_install(qemu_plugin_id_t id,
                                           const qemu_info_t *info, int argc,
                                           char **argv) {
  choose_mark(info);
  bytes = g_byte_array_new();
  is_pending =
      qemu_plugin_scoreboard_u64(qemu_plugin_scoreboard_new(sizeof(uint64_t)));
  qemu_plugin_register_vcpu_init_cb(id, start_cpu);
  qemu_plugin_register_vcpu_tb_trans_cb(id, instrument);
  return 0;
}
