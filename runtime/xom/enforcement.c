// SPDX-License-Identifier: MIT

#include "enforcement.h"
#include "arch.h"
#include "device.h"
#include "error.h"
#include "options.h"

#include <errno.h>
#include <linux/futex.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

// From <linux/prctl.h> of Linux 6.3.
enum { GET_MDWE = 66, MDWE_REFUSE_EXEC_GAIN = 1 };

// The kernel would let a file's mapping change under this policy. That is the
// very thing that it is meant to forbid.
enum xom_status xom_check_exec_policy(void) {
  int policy = prctl(GET_MDWE, 0L, 0L, 0L, 0L);
  if (policy > 0 && (policy & MDWE_REFUSE_EXEC_GAIN))
    return xom_fail(XOM_ERR_EXEC_POLICY,
                    "PR_SET_MDWE (systemd's MemoryDenyWriteExecute) is set");
  return XOM_OK;
}

// FUTEX_WAIT loads the word with the thread's own rights, and needs no signal
// handler. It returns at once, as the word is never this value.
static bool load_faults(void *word) {
  return syscall(SYS_futex, word, FUTEX_WAIT_PRIVATE, 1, NULL) != 0 &&
         errno == EFAULT;
}

// The second load shows that a fault means something here.
static bool is_unreadable(void *pages) {
  return load_faults(pages) && !load_faults(&(int){0});
}

enum xom_status xom_make_execute_only(void *pages, size_t size,
                                      bool *readable) {
  if (mprotect(pages, size, PROT_EXEC) != 0) {
    if (errno != EPERM && errno != EACCES)
      return xom_fail_call("mprotect");
    return xom_fail(XOM_ERR_EXEC_POLICY,
                    "mprotect(PROT_EXEC) is denied, by MemoryDenyWriteExecute, "
                    "seccomp or a security module");
  }
  *readable = !is_unreadable(pages);
  return XOM_OK;
}

enum xom_status xom_check_enforced(bool readable) {
  if (readable && !xom_option(XOM_ALLOW_UNENFORCED))
    return xom_fail(XOM_ERR_UNENFORCED,
                    "%s; XOM_ALLOW_UNENFORCED accepts readable keys",
                    xom_why_unenforced());
  return XOM_OK;
}

// Mapped executable from the start, which PR_SET_MDWE allows.
enum xom_enforcement xom_probe(void) {
  void *page = mmap(NULL, 1, PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (page == MAP_FAILED)
    return XOM_UNENFORCED;
  bool enforced = is_unreadable(page);
  munmap(page, 1);
  enum xom_enforcement device;
  if (!enforced || xom_find_device(&device) != XOM_OK)
    return XOM_UNENFORCED;
  return device ? device : xom_machine.enforcement;
}

const char *xom_enforcement_name(enum xom_enforcement enforcement) {
  switch (enforcement) {
  case XOM_PROTECTION_KEYS:
    return "protection keys";
  case XOM_EPAN:
    return "EPAN";
  case XOM_PAGE_TABLES:
    return "execute-only page tables";
  case XOM_KERNEL_DRIVER:
    return "kernel driver";
  case XOM_HYPERVISOR:
    return "hypervisor";
  default:
    return "none";
  }
}
