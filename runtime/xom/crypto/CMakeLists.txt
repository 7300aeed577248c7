# SPDX-License-Identifier: MIT
# The algorithms of libxom, for XOM_ARCH.

xom_add_part(crypto aead.c algorithm.c cipher.c hmac.c serial.c stream.c
             chacha/variants.c password/password.c sha256/variants.c)
target_include_directories(${XOM_PART} PRIVATE .)

# Compiles SOURCE once for each variant, given as SUFFIX or SUFFIX=FEATURE,FEATURE...
function(add_variants name source)
  foreach(variant IN LISTS ARGN)
    string(REGEX REPLACE "[=,]" ";" features "${variant}")
    list(POP_FRONT features suffix)
    xom_add_stubs(${XOM_PART} NAME ${name}_${suffix} SOURCE ${source} ARCH ${XOM_ARCH}
                  FEATURES ${features} SUFFIX _${suffix})
  endforeach()
endfunction()

set(chacha_x86_64 avx512=avx512f,avx512vl,avx512bw,avx512dq,bmi,bmi2 avx2=avx2,bmi,bmi2 ssse3=ssse3)
set(chacha_aarch64 neon)
set(chacha_riscv64 zvkb=v,zvkb,zbb rvv=v)
add_variants(chacha chacha/stub.c ${chacha_${XOM_ARCH}})

set(hmac_x86_64 native=sha,sse4.1 plain=sse4.1)
set(hmac_aarch64 native=sha2 plain)
set(hmac_riscv64 vector=v,zvknha,zvkb,zbb native=zknh,zbb plain)
add_variants(hmac sha256/stubs.c ${hmac_${XOM_ARCH}})

xom_add_stubs(${XOM_PART} NAME password_stub SOURCE password/stub.c ARCH ${XOM_ARCH})

add_subdirectory(aes)
