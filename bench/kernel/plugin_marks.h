/* SPDX-License-Identifier: MIT */
/* How a QEMU plugin notices a guest's marks. */
#ifndef BENCH_PLUGIN_MARKS_H
#define BENCH_PLUGIN_MARKS_H

#include <qemu-plugin.h>

#include "mark.h"

static bool is_riscv;

static inline void choose_mark(const qemu_info_t *info) {
  is_riscv = g_str_has_prefix(info->target_name, "riscv");
}

static inline uint32_t encoding(const struct qemu_plugin_insn *insn) {
  uint32_t word = 0;
  qemu_plugin_insn_data(insn, &word, sizeof word);
  return word;
}

static inline void call_at_marks(const struct qemu_plugin_tb *block,
                                 qemu_plugin_vcpu_udata_cb_t at_mark) {
  for (size_t i = 0; i < qemu_plugin_tb_n_insns(block); i++) {
    struct qemu_plugin_insn *insn = qemu_plugin_tb_get_insn(block, i);
    if (encoding(insn) == (is_riscv ? MARK_RISCV : MARK_AARCH64))
      qemu_plugin_register_vcpu_insn_exec_cb(insn, at_mark,
                                             QEMU_PLUGIN_CB_NO_REGS, NULL);
  }
}

#endif
