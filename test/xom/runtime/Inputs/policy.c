// SPDX-License-Identifier: MIT
// Where libxom must refuse.

#include "cases.h"

#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

static void check_refusal(enum xom_status expected, const char *words) {
  struct xom_stub stub;
  size_t mapped = stub_mapping_bytes();
  check_error(try_key(&stub, 1), expected, words);
  CHECK(!stub.entry);
  CHECK_EQUAL(stub_mapping_bytes(), mapped);
}

// x86-64 loses its enforcement with its last free key.
CASE(policy, no_enforcement_means_no_stub) {
  while (pkey_alloc(0, 0) >= 0)
    continue;
  if (xom_probe() != XOM_UNENFORCED)
    skip("this machine's enforcement cannot be turned off");
  const char *cause = "is not enforced: the ";
  check_refusal(XOM_ERR_UNENFORCED, cause);
  check_error(xom_init(0), XOM_ERR_UNENFORCED, cause);
  printf("\"%s\", ", xom_strerror(XOM_ERR_UNENFORCED));

  CHECK_EQUAL(xom_init(XOM_ALLOW_UNENFORCED), XOM_OK);
  struct xom_stub stub = make_key(1);
  check_key(&stub, 1);
  CHECK(!load_faults(stub.entry));
  CHECK(!find_window());

  // The arena is still there, and is no way round the option.
  xom_init(0);
  check_refusal(XOM_ERR_UNENFORCED, cause);
}

// The test puts something else in the device's place.
CASE(false_device, a_false_device_is_refused) {
  xom_init(XOM_ALLOW_UNENFORCED);
  check_refusal(XOM_ERR_SYSTEM, "/dev/xom does not answer");
  CHECK_EQUAL(xom_probe(), XOM_UNENFORCED);
  // It has been seen, so its going changes nothing.
  CHECK_EQUAL(unlink("/dev/xom"), 0);
  check_refusal(XOM_ERR_SYSTEM, "cannot open /dev/xom");
}

CASE(device, the_lock_limit_is_no_reason_to_leave_the_device) {
  enum { LIMIT = 64 << 10 };
  CHECK_EQUAL(setrlimit(RLIMIT_MEMLOCK, &(struct rlimit){LIMIT, LIMIT}), 0);
  become_unprivileged();
  CHECK_EQUAL(xom_init(XOM_ALLOW_SWAP), XOM_OK);
  struct xom_stub stub;
  for (unsigned made = 0; try_key(&stub, made) == XOM_OK; made++)
    CHECK(made < LIMIT / key_template()->code_size);
  check_refusal(XOM_ERR_LOCK_LIMIT, "/dev/xom have reached RLIMIT_MEMLOCK");
  CHECK_EQUAL(stub_mapping_bytes(), LIMIT);
}

static void set_mdwe(void) {
  enum { SET_MDWE = 65, REFUSE_EXEC_GAIN = 1 };
  if (prctl(SET_MDWE, REFUSE_EXEC_GAIN, 0L, 0L, 0L) != 0)
    skip("the kernel has no PR_SET_MDWE");
}

CASE(policy, mdwe_from_the_start) {
  set_mdwe();
  check_error(xom_init(XOM_ALLOW_UNENFORCED), XOM_ERR_EXEC_POLICY,
              "PR_SET_MDWE");
  check_refusal(XOM_ERR_EXEC_POLICY, "MemoryDenyWriteExecute");
}

CASE(policy, mdwe_after_the_first_key) {
  xom_init(XOM_ALLOW_UNENFORCED);
  struct xom_stub stub = make_key(2);
  enum xom_enforcement enforcement = xom_probe();
  set_mdwe();
  check_refusal(XOM_ERR_EXEC_POLICY, "PR_SET_MDWE");
  CHECK_EQUAL(xom_probe(), enforcement);
  check_key(&stub, 2);
  xom_stub_destroy(&stub);
}

// How systemd imposes the policy on kernels without PR_SET_MDWE.
CASE(policy, mdwe_by_seccomp) {
  struct sock_filter filter[] = {
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_mprotect, 0, 3),
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS,
               offsetof(struct seccomp_data, args[2])),
      BPF_JUMP(BPF_JMP | BPF_JSET | BPF_K, PROT_EXEC, 0, 1),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
  };
  struct sock_fprog program = {sizeof filter / sizeof *filter, filter};
  if (prctl(PR_SET_NO_NEW_PRIVS, 1L, 0L, 0L, 0L) != 0 ||
      prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) != 0)
    skip("the kernel has no seccomp filters");
  xom_init(XOM_ALLOW_UNENFORCED);
  check_refusal(XOM_ERR_EXEC_POLICY, "MemoryDenyWriteExecute");
}
