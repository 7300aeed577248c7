/* SPDX-License-Identifier: MIT */
/*
 * A stub template: machine code with holes for a key, and the tables that
 * describe it.
 *
 * It is little-endian and has no relocations. An object holds its templates
 * back to back, each aligned to XOM_ALIGNMENT, in sections whose names start
 * with XOM_TEMPLATE_SECTION.
 */
#ifndef XOM_TEMPLATE_H
#define XOM_TEMPLATE_H

#include <stdint.h>

#define XOM_TEMPLATE_SECTION ".xom.template"
#define XOM_TEMPLATE_MAGIC 0x544d4f58u /* "XOMT" */
#define XOM_TEMPLATE_VERSION 1
#define XOM_MAX_CODE_SIZE 4096
#define XOM_MAX_KEY_SIZE 4096
/* The code runs at any address that is a multiple of this. */
#define XOM_ALIGNMENT 64

enum xom_arch { XOM_ARCH_X86_64 = 1, XOM_ARCH_AARCH64, XOM_ARCH_RISCV64 };

/* X(architecture, name, bit, LLVM's name): extensions of x86-64, Armv8.0 and
 * RV64GC. */
#define XOM_FEATURES(X)                                                        \
  X(X86_64, SSSE3, 0, "ssse3")                                                 \
  X(X86_64, SSE4_1, 1, "sse4.1")                                               \
  X(X86_64, AVX, 2, "avx")                                                     \
  X(X86_64, AVX2, 3, "avx2")                                                   \
  X(X86_64, AES, 4, "aes")                                                     \
  X(X86_64, PCLMUL, 5, "pclmul")                                               \
  X(X86_64, VAES, 6, "vaes")                                                   \
  X(X86_64, VPCLMULQDQ, 7, "vpclmulqdq")                                       \
  X(X86_64, SHA, 8, "sha")                                                     \
  X(X86_64, BMI, 9, "bmi")                                                     \
  X(X86_64, BMI2, 10, "bmi2")                                                  \
  X(X86_64, ADX, 11, "adx")                                                    \
  X(X86_64, MOVBE, 12, "movbe")                                                \
  X(X86_64, GFNI, 13, "gfni")                                                  \
  X(X86_64, AVX512F, 14, "avx512f")                                            \
  X(X86_64, AVX512VL, 15, "avx512vl")                                          \
  X(X86_64, AVX512BW, 16, "avx512bw")                                          \
  X(X86_64, AVX512DQ, 17, "avx512dq")                                          \
  X(X86_64, AVX512IFMA, 18, "avx512ifma")                                      \
  X(X86_64, AVX512VBMI, 19, "avx512vbmi")                                      \
  X(AARCH64, AES, 0, "aes") /* with PMULL */                                   \
  X(AARCH64, SHA2, 1, "sha2")                                                  \
  X(AARCH64, SHA3, 2, "sha3")                                                  \
  X(RISCV64, ZBA, 0, "zba")                                                    \
  X(RISCV64, ZBB, 1, "zbb")                                                    \
  X(RISCV64, ZBC, 2, "zbc")                                                    \
  X(RISCV64, ZBKB, 3, "zbkb")                                                  \
  X(RISCV64, ZBKC, 4, "zbkc")                                                  \
  X(RISCV64, ZBKX, 5, "zbkx")                                                  \
  X(RISCV64, ZKND, 6, "zknd")                                                  \
  X(RISCV64, ZKNE, 7, "zkne")                                                  \
  X(RISCV64, ZKNH, 8, "zknh")                                                  \
  X(RISCV64, ZICOND, 9, "zicond")                                              \
  X(RISCV64, V, 10, "v")                                                       \
  X(RISCV64, ZVBB, 11, "zvbb")                                                 \
  X(RISCV64, ZVBC, 12, "zvbc")                                                 \
  X(RISCV64, ZVKB, 13, "zvkb")                                                 \
  X(RISCV64, ZVKG, 14, "zvkg")                                                 \
  X(RISCV64, ZVKNED, 15, "zvkned")                                             \
  X(RISCV64, ZVKNHA, 16, "zvknha")                                             \
  X(RISCV64, ZVKNHB, 17, "zvknhb")

/* XOM_X86_64_AVX2, XOM_RISCV64_ZKNE and so on. */
#define XOM_FEATURE_MASK(arch, name, bit, llvm_name)                           \
  XOM_##arch##_##name = 1 << (bit),
enum xom_feature { XOM_FEATURES(XOM_FEATURE_MASK) };
#undef XOM_FEATURE_MASK

enum xom_template_flag {
  /* The stub may be abandoned at any instruction and run again: see
     <xom/call.h>. */
  XOM_TEMPLATE_RESTARTABLE = 1,
  /* It takes no key, and its section is executable, so it can run where it is.
   */
  XOM_TEMPLATE_KEYLESS = 2,
  /* xomgen has patched a key in. The section is writable, so that a loader can
     wipe the code. */
  XOM_TEMPLATE_KEYED = 4,
};

struct xom_template {
  uint32_t magic;
  uint16_t version;
  uint8_t arch;         /* enum xom_arch */
  uint8_t flags;        /* enum xom_template_flag */
  uint64_t features;    /* enum xom_feature: the CPU needs all of them */
  uint32_t size;        /* of the whole template, a multiple of XOM_ALIGNMENT */
  uint32_t code_offset; /* this and the next two count from the start of the
                           template */
  uint32_t sites_offset;
  uint32_t points_offset;
  uint16_t code_size;
  uint16_t entry; /* the only way in; this and the tables' offsets count from
                     the code */
  uint16_t site_count;
  uint16_t point_count;
  uint16_t key_size;   /* bytes of key material */
  uint8_t result_size; /* bytes that the stub returns: 0, 4 or 8 */
  uint8_t reserved[5];
};

/* How key bytes, read as a little-endian number, become code. Unpatched
 * immediates are zero. */
enum xom_site_form {
  XOM_SITE_X86_64_IMM32 = 1, /* the immediate of mov r32, imm32 */
  XOM_SITE_X86_64_IMM64,     /* the immediate of movabs r64, imm64 */
  XOM_SITE_AARCH64_MOV32,    /* movz and movk, low half first */
  XOM_SITE_AARCH64_MOV64,    /* movz and three movk */
  XOM_SITE_RISCV64_LI32,     /* lui and addiw, not compressed */
};

struct xom_site {
  uint16_t offset;
  uint16_t key_offset;
  uint16_t form; /* enum xom_site_form */
};

enum xom_point_kind { XOM_POINT_DECLASSIFY = 1, XOM_POINT_CLASSIFY };
enum xom_register_file { XOM_REGISTER_GENERAL = 1, XOM_REGISTER_VECTOR };

/*
 * Where the author makes a register public or secret: just before the
 * instruction at `offset`, on every path to it. The table is sorted by offset,
 * and equal offsets apply in table order.
 */
struct xom_point {
  uint16_t offset;
  uint8_t kind;   /* enum xom_point_kind */
  uint8_t file;   /* enum xom_register_file */
  uint8_t number; /* as instructions encode it */
  uint8_t count;  /* registers from `number` on: more than 1 for a RISC-V vector
                     group */
  uint16_t size;  /* low bytes of the register; 0 for the elements in use of a
                     scalable vector */
};

static inline const uint8_t *
xom_template_code(const struct xom_template *stub) {
  return (const uint8_t *)stub + stub->code_offset;
}

static inline const struct xom_site *
xom_template_sites(const struct xom_template *stub) {
  return (const struct xom_site *)((const uint8_t *)stub + stub->sites_offset);
}

static inline const struct xom_point *
xom_template_points(const struct xom_template *stub) {
  return (const struct xom_point *)((const uint8_t *)stub +
                                    stub->points_offset);
}

static inline void xom_patch_field(uint8_t *instruction, uint32_t bits) {
  uint32_t word;
  __builtin_memcpy(&word, instruction, 4);
  word |= bits;
  __builtin_memcpy(instruction, &word, 4);
}

/*
 * Patches `key_size` bytes of key material into `code`, a fresh copy of the
 * template's code. It takes the same time for every key. The caller wipes both
 * buffers.
 */
static inline void xom_template_patch(const struct xom_template *stub,
                                      uint8_t *code, const uint8_t *key) {
  const struct xom_site *site = xom_template_sites(stub);
  for (const struct xom_site *end = site + stub->site_count; site != end;
       site++) {
    uint8_t *to = code + site->offset;
    const uint8_t *from = key + site->key_offset;
    if (site->form == XOM_SITE_X86_64_IMM64) {
      __builtin_memcpy(to, from, 8);
    } else if (site->form == XOM_SITE_X86_64_IMM32) {
      __builtin_memcpy(to, from, 4);
    } else if (site->form == XOM_SITE_RISCV64_LI32) {
      uint32_t value;
      __builtin_memcpy(&value, from, 4);
      /* addiw sign-extends its 12 bits, so lui rounds to make up for it. */
      xom_patch_field(to, (value + 0x800) & 0xfffff000);
      xom_patch_field(to + 4, value << 20);
    } else {
      const uint8_t *last =
          from + (site->form == XOM_SITE_AARCH64_MOV64 ? 8 : 4);
      for (; from != last; from += 2, to += 4)
        xom_patch_field(to, (uint32_t)(from[0] | from[1] << 8) << 5);
    }
  }
}

#endif
