/* SPDX-License-Identifier: MIT */
/*
 * A QEMU plugin that counts one CPU's instructions between two marks. The
 * second logs "ADDRESS INSTRUCTIONS" for each block that ran, then "end".
 */
#include <qemu-plugin.h>

#include "plugin_marks.h"

QEMU_PLUGIN_EXPORT int qemu_plugin_version = QEMU_PLUGIN_VERSION;

static bool measuring;
/* From a block's address to its count. */
static GHashTable *counts;

struct block {
  uint64_t *count;
  size_t length;
};

static void run_block(unsigned cpu, void *data) {
  const struct block *block = data;
  *block->count += block->length;
}

static void take_count(void *address, void *data, void *unused) {
  uint64_t *count = data;
  if (measuring && *count) {
    g_autofree char *line =
        g_strdup_printf("%p %" PRIu64 "\n", address, *count);
    qemu_plugin_outs(line);
  }
  *count = 0;
}

static void at_mark(unsigned cpu, void *unused) {
  g_hash_table_foreach(counts, take_count, NULL);
  if (measuring)
    qemu_plugin_outs("end\n");
  measuring = !measuring;
}

static void instrument(qemu_plugin_id_t id, struct qemu_plugin_tb *tb) {
  void *address = GSIZE_TO_POINTER(qemu_plugin_tb_vaddr(tb));
  if (!g_hash_table_contains(counts, address))
    g_hash_table_insert(counts, address, g_new0(uint64_t, 1));
  struct block *block = g_new(struct block, 1);
  *block = (struct block){g_hash_table_lookup(counts, address),
                          qemu_plugin_tb_n_insns(tb)};
  qemu_plugin_register_vcpu_tb_exec_cb(tb, run_block, QEMU_PLUGIN_CB_NO_REGS,
                                       block);
  call_at_marks(tb, at_mark);
}

QEMU_PLUGIN_EXPORT int qemu_plugin_install(qemu_plugin_id_t id,
                                           const qemu_info_t *info, int argc,
                                           char **argv) {
  choose_mark(info);
  counts = g_hash_table_new(NULL, NULL);
  qemu_plugin_register_vcpu_tb_trans_cb(id, instrument);
  return 0;
}
