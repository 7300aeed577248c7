# SPDX-License-Identifier: MIT
# The OpenSSL providers for each architecture, in build/lib/ARCH/ossl-modules. The host's are also
# in build/lib/ossl-modules, each with a configuration file that loads it.

# A provider needs only OpenSSL's headers, and what it uses of them is the same on all three.
file(COPY /usr/include/openssl "/usr/include/${CMAKE_LIBRARY_ARCHITECTURE}/openssl"
     DESTINATION include)

file(GLOB shared_sources CONFIGURE_DEPENDS *.c)
add_custom_target(providers)
file(CREATE_LINK ${CMAKE_SYSTEM_PROCESSOR}/ossl-modules "${CMAKE_BINARY_DIR}/lib/ossl-modules"
     SYMBOLIC)

# The back end in the folder NAME, over the library target NAME-ARCH.
function(add_provider name arch)
  set(target provider-${name}-${arch})
  set(folder "${CMAKE_BINARY_DIR}/lib/${arch}/ossl-modules")
  file(GLOB sources CONFIGURE_DEPENDS ${name}/*.c)
  add_library(${target} MODULE ${shared_sources} ${sources})
  set_target_properties(${target} PROPERTIES PREFIX "" OUTPUT_NAME ${name}
                        LIBRARY_OUTPUT_DIRECTORY "${folder}")
  target_compile_definitions(${target} PRIVATE _GNU_SOURCE PROVIDER_VERSION="${PROJECT_VERSION}")
  target_compile_options(${target} PRIVATE --target=${arch}-linux-gnu -O2 -g -fvisibility=hidden
                         -Wall -Wextra -Werror -Wno-unused-parameter)
  target_include_directories(${target} SYSTEM PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/include")
  target_link_libraries(${target} PRIVATE ${name}-${arch})
  target_link_options(${target} PRIVATE --target=${arch}-linux-gnu -fuse-ld=lld
                      "LINKER:-z,now,-z,nodelete,-z,defs,--exclude-libs,ALL")
  add_dependencies(providers ${target})

  string(REGEX REPLACE "[\\\"]" "\\\\\\0" MODULE "${folder}/${name}.so")
  configure_file(${name}/openssl.cnf.in "${folder}/${name}.cnf" @ONLY)
endfunction()

foreach(arch IN ITEMS x86_64 aarch64 riscv64)
  add_provider(xom ${arch})
endforeach()
