// A call that is direct in a plain build stays direct, and costs no cipher.
// RUN: %{riscv64} -fsanitize=regvault -O2 -S -emit-llvm %s -o - | FileCheck %s --implicit-check-not='call {{.*}}@llvm.regvault' --implicit-check-not=@never_linked
// RUN: %{aarch64} -fsanitize=regvault,regvault-fnptr-address -O2 -S -emit-llvm %s -o - | FileCheck %s --implicit-check-not='call {{.*}}@llvm.regvault' --implicit-check-not=@never_linked
// SPDX-License-Identifier: MIT
typedef int (*fn)(int);
struct ops {
  fn first, second;
};
int f(int), g(int), never_linked(int);

static const struct ops constant = {f, g}, disabled = {never_linked};
static struct ops never_written = {g, f};
static int dispatch(const struct ops *ops) { return ops->second(1); }

// CHECK-LABEL: @through_constant_table(
// CHECK: @g(
int through_constant_table(void) {
  int is_disabled = 0;
  return dispatch(is_disabled ? &disabled : &constant);
}

// CHECK-LABEL: @through_unwritten_table(
// CHECK: @g(
int through_unwritten_table(void) { return never_written.first(1); }

// CHECK-LABEL: @through_local_copy(
// CHECK: @f(
int through_local_copy(void) {
  struct ops a = {g, f}, b = a;
  return dispatch(&b);
}

// CHECK-LABEL: @through_branches(
// CHECK: select {{.*}}@{{[fg]}}, ptr @{{[fg]}}
int through_branches(int x) {
  struct ops ops = {f};
  if (x)
    ops.first = g;
  return ops.first(x);
}

// CHECK-LABEL: @unprotected_member(
// CHECK: ret i32 7
int unprotected_member(void) {
  static const struct {
    fn cb;
    int version;
  } table = {f, 7};
  const int *version = &table.version;
  return *version;
}

// CHECK-LABEL: @only_null_is_tested(
int only_null_is_tested(struct ops *ops) { return !ops->first; }
