// SPDX-License-Identifier: MIT
// A QEMU plugin that logs, for each pair of marks, a digest of the addresses of
// the instructions between them and of the memory that those access.
#include <qemu-plugin.h>

#include "../../../bench/kernel/plugin_marks.h"

QEMU_PLUGIN_EXPORT int qemu_plugin_version = QEMU_PLUGIN_VERSION;

// NULL outside the marks.
static GChecksum *digest;

static void record(uint64_t address) {
  if (digest)
    g_checksum_update(digest, (const guchar *)&address, sizeof address);
}

static void at_block(unsigned cpu, void *address) {
  record(GPOINTER_TO_SIZE(address));
}

static void at_access(unsigned cpu, qemu_plugin_meminfo_t info,
                      uint64_t address, void *unused) {
  record(address);
}

static void at_mark(unsigned cpu, void *unused) {
  if (!digest) {
    digest = g_checksum_new(G_CHECKSUM_SHA256);
    return;
  }
  qemu_plugin_outs(g_checksum_get_string(digest));
  qemu_plugin_outs("\n");
  g_checksum_free(digest);
  digest = NULL;
}

static void instrument(qemu_plugin_id_t id, struct qemu_plugin_tb *block) {
  qemu_plugin_register_vcpu_tb_exec_cb(
      block, at_block, QEMU_PLUGIN_CB_NO_REGS,
      GSIZE_TO_POINTER(qemu_plugin_tb_vaddr(block)));
  for (size_t i = 0; i < qemu_plugin_tb_n_insns(block); i++)
    qemu_plugin_register_vcpu_mem_cb(qemu_plugin_tb_get_insn(block, i),
                                     at_access, QEMU_PLUGIN_CB_NO_REGS,
                                     QEMU_PLUGIN_MEM_RW, NULL);
  call_at_marks(block, at_mark);
}

QEMU_PLUGIN_EXPORT int qemu_plugin_install(qemu_plugin_id_t id,
                                           const qemu_info_t *info, int argc,
                                           char **argv) {
  choose_mark(info);
  qemu_plugin_register_vcpu_tb_trans_cb(id, instrument);
  return 0;
}
