// SPDX-License-Identifier: MIT
// Programs from the BPF JIT give the same results on both kernels.
//
// RUN: rm -rf %t && mkdir %t
// RUN: %{cc} -O2 -static %s -o %t/bpf
// DEFINE: %{run} = --add %t/bpf -- \
// DEFINE:   sh -c 'sysctl -qw net.core.bpf_jit_enable=2 && /bpf && dmesg'
// RUN: %{boot} %{run} | FileCheck %s
// RUN: %{boot} --plain %{run} | FileCheck %s

#include <err.h>
#include <linux/bpf.h>
#include <linux/filter.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#define COUNT(array) (sizeof(array) / sizeof(*(array)))
#define INSN(code, to, from, offset, value) {code, to, from, offset, value}
#define SET(to, value) INSN(BPF_ALU64 | BPF_MOV | BPF_K, to, 0, 0, value)
#define ADD(to, value) INSN(BPF_ALU64 | BPF_ADD | BPF_K, to, 0, 0, value)
#define CALL(kind, target) INSN(BPF_JMP | BPF_CALL, 0, kind, 0, target)
#define EXIT INSN(BPF_JMP | BPF_EXIT, 0, 0, 0, 0)
#define SET_MAP(to, map)                                                       \
  INSN(BPF_LD | BPF_DW | BPF_IMM, to, BPF_PSEUDO_MAP_FD, 0, map), {0}

// Linux 6.9 added these, and the packaged headers are older.
enum { MAP_TYPE_ARENA = 33, ADDRESS_SPACE_CAST = 1 };

static int bpf(int command, union bpf_attr *attributes, const char *what) {
  int result = (int)syscall(SYS_bpf, command, attributes, sizeof(*attributes));
  if (result < 0)
    err(1, "%s", what);
  return result;
}

static int load(const char *name, const struct bpf_insn *code, size_t count) {
  union bpf_attr program = {.prog_type = BPF_PROG_TYPE_SOCKET_FILTER,
                            .insn_cnt = count,
                            .insns = (uintptr_t)code,
                            .license = (uintptr_t)"GPL"};
  return bpf(BPF_PROG_LOAD, &program, name);
}

static void run(const char *name, const struct bpf_insn *code, size_t count) {
  int program = load(name, code, count);
  struct bpf_prog_info info = {0};
  union bpf_attr query = {.info = {program, sizeof(info), (uintptr_t)&info}};
  bpf(BPF_OBJ_GET_INFO_BY_FD, &query, name);

  char packet[64] = {0};
  union bpf_attr test = {.test = {.prog_fd = program,
                                  .data_size_in = sizeof(packet),
                                  .data_in = (uintptr_t)packet}};
  bpf(BPF_PROG_TEST_RUN, &test, name);
  printf("%s: %u, %s\n", name, test.test.retval,
         info.jited_prog_len ? "compiled" : "interpreted");
}

// Keeps the first four bytes of a datagram that starts with 'y'.
static void filter_socket(void) {
  struct sock_filter code[] = {BPF_STMT(BPF_LD | BPF_B | BPF_ABS, 0),
                               BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, 'y', 0, 1),
                               BPF_STMT(BPF_RET | BPF_K, 4),
                               BPF_STMT(BPF_RET | BPF_K, 0)};
  struct sock_fprog filter = {COUNT(code), code};
  char received[16] = {0};
  int pair[2];
  if (socketpair(AF_UNIX, SOCK_DGRAM, 0, pair) ||
      setsockopt(pair[0], SOL_SOCKET, SO_ATTACH_FILTER, &filter,
                 sizeof(filter)) ||
      write(pair[1], "not this", 8) < 0 || write(pair[1], "yes, this", 9) < 0 ||
      read(pair[0], received, sizeof(received) - 1) < 0)
    err(1, "socket filter");
  printf("socket filter: %s\n", received);
}

static void call_tail(void) {
  union bpf_attr table = {.map_type = BPF_MAP_TYPE_PROG_ARRAY,
                          .key_size = 4,
                          .value_size = 4,
                          .max_entries = 1};
  int map = bpf(BPF_MAP_CREATE, &table, "program table");
  struct bpf_insn second[] = {CALL(0, BPF_FUNC_get_numa_node_id), ADD(0, 3),
                              EXIT};
  int key = 0, program = load("tail call", second, COUNT(second));
  union bpf_attr entry = {
      .map_fd = map, .key = (uintptr_t)&key, .value = (uintptr_t)&program};
  bpf(BPF_MAP_UPDATE_ELEM, &entry, "program table");

  // The helper call makes this program save its return address.
  struct bpf_insn first[] = {INSN(BPF_ALU64 | BPF_MOV | BPF_X, 6, 1, 0, 0),
                             CALL(0, BPF_FUNC_get_numa_node_id),
                             INSN(BPF_ALU64 | BPF_MOV | BPF_X, 1, 6, 0, 0),
                             SET_MAP(2, map),
                             SET(3, key),
                             CALL(0, BPF_FUNC_tail_call),
                             SET(0, 0),
                             EXIT};
  run("tail call", first, COUNT(first));
}

// A load from an arena's missing page faults, and the handler zeroes r0.
static void fault_in_arena(void) {
  union bpf_attr arena = {.map_type = MAP_TYPE_ARENA,
                          .max_entries = 1,
                          .map_flags = BPF_F_MMAPABLE,
                          .map_extra = 1UL << 32};
  struct bpf_insn code[] = {
      SET_MAP(1, bpf(BPF_MAP_CREATE, &arena, "arena")),
      SET(1, 0),
      INSN(BPF_ALU64 | BPF_MOV | BPF_X, 1, 1, ADDRESS_SPACE_CAST, 1),
      SET(0, 1000),
      INSN(BPF_LDX | BPF_MEM | BPF_DW, 0, 1, 0, 0),
      ADD(0, 4),
      EXIT};
  run("fault", code, COUNT(code));
}

int main(void) {
  // CHECK: socket filter: yes,{{$}}
  filter_socket();

  // CHECK-NEXT: helper: 1, compiled
  struct bpf_insn helper[] = {CALL(0, BPF_FUNC_get_numa_node_id), ADD(0, 1),
                              EXIT};
  run("helper", helper, COUNT(helper));

  // CHECK-NEXT: subprogram: 2, compiled
  struct bpf_insn nested[] = {
      CALL(BPF_PSEUDO_CALL, 2),           ADD(0, 1), EXIT,
      CALL(0, BPF_FUNC_get_numa_node_id), ADD(0, 1), EXIT};
  run("subprogram", nested, COUNT(nested));

  // CHECK-NEXT: tail call: 3, compiled
  call_tail();

  // CHECK-NEXT: fault: 4, compiled
  fault_in_arena();

  // The log has a line for each compiled program, the socket filter first.
  // CHECK-COUNT-8: flen={{[0-9]+}} proglen=
  return 0;
}
