/* SPDX-License-Identifier: MIT */
/* A QEMU plugin that prints "instructions N" to the plugin log at exit. */
#include <qemu-plugin.h>

QEMU_PLUGIN_EXPORT int qemu_plugin_version = QEMU_PLUGIN_VERSION;

static qemu_plugin_u64 executed;

/* Whole blocks are counted: only a fault leaves one early. */
static void count_block(qemu_plugin_id_t id, struct qemu_plugin_tb *block) {
  qemu_plugin_register_vcpu_tb_exec_inline_per_vcpu(
      block, QEMU_PLUGIN_INLINE_ADD_U64, executed,
      qemu_plugin_tb_n_insns(block));
}

static void print_total(qemu_plugin_id_t id, void *unused) {
  g_autofree char *line = g_strdup_printf("instructions %" PRIu64 "\n",
                                          qemu_plugin_u64_sum(executed));
  qemu_plugin_outs(line);
}

QEMU_PLUGIN_EXPORT int qemu_plugin_install(qemu_plugin_id_t id,
                                           const qemu_info_t *info, int argc,
                                           char **argv) {
  executed =
      qemu_plugin_scoreboard_u64(qemu_plugin_scoreboard_new(sizeof(uint64_t)));
  qemu_plugin_register_vcpu_tb_trans_cb(id, count_block);
  qemu_plugin_register_atexit_cb(id, print_total, NULL);
  return 0;
}
