// SPDX-License-Identifier: MIT
// A stub that may be restarted cannot overwrite what it has read, however it gets the pointer.
// Nothing restarts a stub on x86-64.
//
// DEFINE: %{check} = \
// DEFINE:   %{compile} %s && \
// DEFINE:   not %{compile} %s -DDIRECT 2>&1 | FileCheck %s --check-prefix=DIRECT && \
// DEFINE:   not %{compile} %s -DHIDDEN 2>&1 | FileCheck %s --check-prefix=HIDDEN
// RUN: %{compile} %s -DDIRECT -DHIDDEN
// REDEFINE: %{arch} = aarch64
// RUN: %{check}
// REDEFINE: %{arch} = riscv64
// RUN: %{check}

#include <xom/stub.h>

struct job {
  const uint64_t *in;
  uint64_t *out;
  uint64_t *buffers[2];
  uint64_t result;
};

XOM_STUB(0) void apart(struct job *job, size_t count) {
  for (size_t i = 0; i < count; i++) {
    __builtin_prefetch(job->in + i + 8);
    xom_pin(job->out)[i] = job->in[i] + 1;
  }
  job->result = count;
}

XOM_STUB(0) void reread(const struct job *job, size_t count) {
  for (size_t i = 0; i < count; i++) {
    if (i & 4)
      job = (const struct job *)xom_pin((uintptr_t)job);
    *job->out = **(i & 1 ? &job->in : (const uint64_t **)&job->buffers[1]);
  }
}

XOM_STUB(0) uint64_t read_back(volatile uint64_t *out, size_t count) {
  const volatile uint64_t *written = xom_written((const void *)out);
  for (size_t i = 0; i < count; i++)
    out[i] = i ? written[i - 1] * 3 : 1;
  return out[0];
}

#ifdef DIRECT
XOM_STUB(0) void in_place(uint64_t *data) {
  uint64_t old = *data;
  // DIRECT: overwrites.c:[[@LINE+2]]:{{.*}} error: this may overwrite what the stub has read
  // DIRECT: overwrites.c:[[@LINE-2]]:{{.*}} error: it is read here
  *data = old + 1;
}

XOM_STUB(0) void next_turn(volatile uint64_t *data, size_t count) {
  for (uint64_t last = 0; count--; last = data[count / 2])
    // DIRECT: overwrites.c:[[@LINE+1]]:{{.*}} error: this may overwrite
    data[count] = last;
}

#ifndef __x86_64__
XOM_STUB(0) void atomic(uint64_t *counter) {
  // DIRECT: overwrites.c:[[@LINE+1]]:{{.*}} error: this may overwrite
  __atomic_fetch_add(counter, 1, __ATOMIC_RELAXED);
}
#endif

XOM_STUB(0) void same_field(struct job *job, size_t from, size_t to) {
  // DIRECT: overwrites.c:[[@LINE+1]]:{{.*}} error: this may overwrite
  *job->buffers[to & 1] = *job->buffers[from & 1] + 1;
}

XOM_STUB(0) void frame_pointer(void) {
  // DIRECT: overwrites.c:{{[0-9]+}}{{.*}} error: this changes x{{29|8}}, which a restart needs
  _Alignas(64) volatile char aligned[2];
  aligned[0] = 0;
}
#endif

#ifdef HIDDEN
XOM_STUB(0) void pinned(uint64_t *data) {
  // HIDDEN: overwrites.c:[[@LINE+1]]:{{.*}} error: this may overwrite
  *xom_pin(data) = *data + 1;
}

XOM_STUB(0) void through_an_integer(uint64_t *data, uintptr_t mask) {
  // HIDDEN: overwrites.c:[[@LINE+2]]:{{.*}} error: this may overwrite
  // HIDDEN: error: it is read here; a pointer that has been in a local array or in integer arithmetic
  *(uint64_t *)((uintptr_t)data & mask) = *data + 1;
}

XOM_STUB(0) void through_a_local(uint64_t *data) {
  uint64_t *volatile copy = data;
  // HIDDEN: overwrites.c:[[@LINE+1]]:{{.*}} error: this may overwrite
  *copy = *data + 1;
}

XOM_STUB(0) void in_assembly(uint64_t *data) {
  // HIDDEN: overwrites.c:[[@LINE+1]]:{{.*}} error: inline assembly in a stub that may be restarted cannot touch memory
  __asm__ volatile("nop" : : "r"(data) : "memory");
}
#endif
