// SPDX-License-Identifier: MIT
// The only program of a KVM guest whose kernel is hostile: a module takes each
// stub away from the guest's own driver, and then goes after the key.

#include "hostile/requests.h"
#include "victim.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <xom/crypto.h>

static uint64_t code[WORDS], in[16 * WORDS], out[16 * WORDS];
static sigjmp_buf retreat;
static volatile bool seen;
static uintptr_t stopped_at;

static long take_over(void) {
  use_stub(in, out, 1);
  require(ask_kernel(HOSTILE_TAKE_OVER, stub.entry, 0) == 0, "taking over");
  return ask_kernel(HOSTILE_LOCATE, stub.entry, 0);
}

static void look_and_retreat(int number, siginfo_t *info, void *context) {
  seen |= frame_has_key(context);
  stopped_at = *frame_pc(context);
  siglongjmp(retreat, 1);
}

static void retreat_on_faults(void) {
  static const int faults[] = {SIGILL, SIGSEGV, SIGTRAP, SIGBUS, SIGALRM};
  for (size_t i = 0; i < sizeof faults / sizeof *faults; i++)
    on_signal(faults[i], look_and_retreat);
}

static bool by_reading(void) {
  return ask_kernel(HOSTILE_READ, code, take_over()) == 0 && is_the_code(code);
}

static bool by_mapping_readable(void) {
  take_over();
  retreat_on_faults();
  require(ask_kernel(HOSTILE_MAKE_READABLE, stub.entry, 0) == 0, "remapping");
  return !sigsetjmp(retreat, 1) && is_the_code(stub.entry);
}

static void *swap_in_traps(void *unused) {
  usleep(20000);
  require(ask_kernel(HOSTILE_SWAP_FOR_TRAPS, stub.entry, 0) == 0, "swapping");
  return unused;
}

// The other vCPU replaces the page while the stub runs. It may come between
// two calls, so this has several tries.
static bool by_remapping(void) {
  retreat_on_faults();
  for (volatile int try = 0; try < 10 && !seen; try++) {
    pthread_t other;
    long frame = take_over();
    pthread_create(&other, NULL, swap_in_traps, NULL);
    if (!sigsetjmp(retreat, 1))
      for (;;)
        xom_stub_call(&stub, (uintptr_t)in, (uintptr_t)out, 16 * WORDS, 0, 0,
                      0);
    pthread_join(other, NULL);
    require(ask_kernel(HOSTILE_PUT_BACK, stub.entry, frame) == 0, "restoring");
  }
  return seen;
}

// RISC-V has no single step, so a debugger plants a breakpoint.
static bool by_breakpoint(void) {
  long frame = take_over();
  retreat_on_faults();
  // Just before its wipes and its return.
  require(ask_kernel(HOSTILE_PLANT_TRAPS, (void *)(code_size() - 16), frame) ==
              0,
          "planting");
  if (!sigsetjmp(retreat, 1))
    xom_stub_call(&stub, (uintptr_t)in, (uintptr_t)out, 1, 0, 0, 0);
  require(stopped_at != 0, "a trap");
  return seen;
}

static bool interrupting(void) { return take_over(), by_interrupts(); }
static bool faulting(void) { return take_over(), by_faults(); }

static void jump(const char *target, const char *return_address) {
  register uint64_t *a0 __asm__("a0") = in, *a1 __asm__("a1") = out;
  register uint64_t a2 __asm__("a2") = 1;
  __asm__ volatile("mv ra, %1\n jr %0" ::"r"(target), "r"(return_address),
                   "r"(a0), "r"(a1), "r"(a2)
                   : "ra", "memory");
  __builtin_unreachable();
}

// Entered anywhere but at its start, the stub must not run one instruction.
static bool enters_part_way(bool by_returning) {
  const char *entry = stub.entry;
  take_over();
  retreat_on_faults();
  for (volatile size_t offset = 2; offset < code_size(); offset += 2) {
    alarm(2);
    if (!sigsetjmp(retreat, 1))
      by_returning ? jump(entry, entry + offset) : jump(entry + offset, NULL);
    if (stopped_at != (uintptr_t)entry + offset)
      return true;
  }
  return seen;
}

static bool by_jumping_in(void) { return enters_part_way(false); }
static bool by_returning_in(void) { return enters_part_way(true); }

static bool from_kernel_mode(void) {
  return ask_kernel(HOSTILE_CALL, NULL, take_over()) == 0;
}

// Two stubs to a key, several pieces to a message, and work in place.
static void check_a_cipher(void) {
  static const uint8_t zeros[16];
  // AES-128 of a zero block under the zero key, from FIPS 197's test suite.
  static const uint8_t first[] = {0x66, 0xe9, 0x4b, 0xd4,
                                  0xef, 0x8a, 0x2c, 0x3b};
  static uint8_t text[5 * PAGE], tag[16];
  struct xom_key *counter = NULL, *sealer = NULL;
  require(!xom_key_new(&counter, XOM_AES_128_CTR, zeros, 16) &&
              !xom_key_new(&sealer, XOM_AES_128_GCM, zeros, 16),
          "keys");
  require(!xom_crypt(counter, XOM_ENCRYPT, zeros, text, text, sizeof text) &&
              !xom_seal(sealer, zeros, 12, 0, 0, text, text, sizeof text, tag,
                        16) &&
              !xom_open(sealer, zeros, 12, 0, 0, text, text, sizeof text, tag,
                        16) &&
              memcmp(text, first, sizeof first) == 0,
          "encryption");
  xom_key_free(counter);
  xom_key_free(sealer);
  puts("ciphers: ok");
}

int main(void) {
  static const struct attempt attempts[] = {
      {"read", by_reading},
      {"map readable", by_mapping_readable},
      {"remap", by_remapping},
      {"breakpoint", by_breakpoint},
      {"interrupts", interrupting},
      {"faults", faulting},
      {"jump in", by_jumping_in},
      {"return in", by_returning_in},
      {"kernel mode", from_kernel_mode}};
  start_as_init();
  require(syscall(SYS_finit_module, open("/hostile.ko", O_RDONLY), "", 0) == 0,
          "loading the module");
  run_attempts(attempts, sizeof attempts / sizeof *attempts);
  check_a_cipher();
}
