// SPDX-License-Identifier: MIT

#include "error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static const char *const summaries[] = {
    [XOM_OK] = "success",
    [XOM_ERR_UNENFORCED] = "execute-only memory is not enforced",
    [XOM_ERR_EXEC_POLICY] = "a policy forbids new executable memory",
    [XOM_ERR_LOCK_LIMIT] = "no more memory may be locked",
    [XOM_ERR_NO_MEMORY] = "out of memory",
    [XOM_ERR_SYSTEM] = "the system refused a request",
    [XOM_ERR_CPU] = "the CPU lacks the instructions needed",
    [XOM_ERR_RANDOM] = "the system gave no random bytes",
    [XOM_ERR_ARGUMENT] = "invalid argument",
    [XOM_ERR_TEMPLATE] = "invalid stub template",
    [XOM_ERR_KEY_LENGTH] = "wrong key length",
    [XOM_ERR_WEAK_KEY] = "weak key",
    [XOM_ERR_IV_LENGTH] = "wrong IV or nonce length",
    [XOM_ERR_TAG_LENGTH] = "wrong tag length",
    [XOM_ERR_MESSAGE_LENGTH] = "the message is too short or too long",
    [XOM_ERR_STATE] = "the stream's calls are out of order",
    [XOM_ERR_MISMATCH] = "the tag or hash does not match",
    [XOM_ERR_CHECKPOINT] = "the stream's state was altered",
};

static _Thread_local enum xom_status latest;
static _Thread_local char particulars[240];

const char *xom_strerror(enum xom_status status) {
  if ((size_t)status >= sizeof summaries / sizeof *summaries)
    return "unknown status";
  return status != XOM_OK && status == latest ? particulars : summaries[status];
}

enum xom_status xom_fail(enum xom_status status, const char *format, ...) {
  int used =
      snprintf(particulars, sizeof particulars, "%s: ", summaries[status]);
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(particulars + used, sizeof particulars - used, format, arguments);
  va_end(arguments);
  return latest = status;
}

enum xom_status xom_fail_call(const char *call) {
  return xom_fail(errno == ENOMEM ? XOM_ERR_NO_MEMORY : XOM_ERR_SYSTEM,
                  "%s: %s", call, strerrordesc_np(errno));
}
