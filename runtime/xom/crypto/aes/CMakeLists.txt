# SPDX-License-Identifier: MIT
# AES for XOM_ARCH: each mode, compiled for each key size and variant. variants.c lists the same.

set(variants_x86_64 vaes512 vaes256 aesni)
set(variants_aarch64 armv8)
set(variants_riscv64 zvkned)
set(features_aesni aes pclmul sse4.1)
set(features_vaes256 ${features_aesni} vaes vpclmulqdq avx2 bmi bmi2)
set(features_vaes512 ${features_vaes256} avx512f avx512vl avx512bw avx512dq)
set(features_armv8 aes)
set(features_zvkned v zvkned zvkg zvkb zba zbb)

xom_add_part(aes variants.c)
foreach(variant IN LISTS variants_${XOM_ARCH})
  foreach(bits IN ITEMS 128 256)
    foreach(mode IN ITEMS ctr gcm xts)
      xom_add_stubs(${XOM_PART} NAME ${mode}${bits}_${variant} SOURCE ${mode}.c ARCH ${XOM_ARCH}
                    FEATURES ${features_${variant}} DEFINES AES_BITS=${bits}
                    SUFFIX _${bits}_${variant})
    endforeach()
  endforeach()
endforeach()

list(GET variants_${XOM_ARCH} -1 narrowest)
xom_add_stubs(${XOM_PART} NAME expand SOURCE expand.c ARCH ${XOM_ARCH}
              FEATURES ${features_${narrowest}})
