/* SPDX-License-Identifier: MIT */
/*
 * A QEMU plugin that interrupts each run of a stub one instruction later than the last. With one
 * instruction in each block, a signal raised before an instruction arrives just after it.
 * The program has one thread.
 */
#include <qemu-plugin.h>
#include <signal.h>

QEMU_PLUGIN_EXPORT int qemu_plugin_version = QEMU_PLUGIN_VERSION;

/* The instructions of xom_try_call that enter a stub, and the one that leaves it. */
struct opcodes {
  uint32_t keep_stack, call, ret;
};
static const struct opcodes aarch64 = {0x910003fd, 0xd63f00c0, 0xd65f03c0};
static const struct opcodes riscv64 = {0x840a, 0x9802, 0x8082};

static const struct opcodes *opcodes;
static uint64_t step, calls;
/* Instructions that this run is allowed, and those that it has had. */
static uint64_t allowed, executed;
static uint32_t previous;
static bool in_stub;

static void before_instruction(unsigned cpu, void *data) {
  uint32_t opcode = (uintptr_t)data;
  if (in_stub) {
    executed++;
  } else if (opcode == opcodes->call && previous == opcodes->keep_stack) {
    in_stub = true;
    executed = 0;
  }
  previous = opcode;
  if (in_stub && opcode == opcodes->ret) {
    in_stub = false;
    /* The next call takes other instructions of those that a step skips. */
    allowed = ++calls % step;
  } else if (in_stub && executed == allowed) {
    in_stub = false;
    allowed += step;
    raise(SIGUSR2);
  }
}

static void watch_block(qemu_plugin_id_t id, struct qemu_plugin_tb *block) {
  struct qemu_plugin_insn *instruction = qemu_plugin_tb_get_insn(block, 0);
  uint32_t opcode = 0;
  qemu_plugin_insn_data(instruction, &opcode, sizeof opcode);
  qemu_plugin_register_vcpu_insn_exec_cb(instruction, before_instruction,
                                         QEMU_PLUGIN_CB_NO_REGS,
                                         (void *)(uintptr_t)opcode);
}

QEMU_PLUGIN_EXPORT int qemu_plugin_install(qemu_plugin_id_t id,
                                           const qemu_info_t *info, int argc,
                                           char **argv) {
  step = g_ascii_strtoull(g_getenv("CLEARING_STEP"), NULL, 10);
  opcodes = g_str_equal(info->target_name, "aarch64") ? &aarch64 : &riscv64;
  qemu_plugin_register_vcpu_tb_trans_cb(id, watch_block);
  return step ? 0 : -1;
}
