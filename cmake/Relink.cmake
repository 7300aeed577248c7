# SPDX-License-Identifier: MIT
# Recompiles what the fork changes, and links it ahead of the packaged static libraries.

set(TABLE_DIR "${CMAKE_CURRENT_BINARY_DIR}/include")
file(MAKE_DIRECTORY "${TABLE_DIR}/llvm/TargetParser")

# The first line repeats the packages' build, where it affects layouts. -O1 builds much faster.
set(compile_options -DNDEBUG -D_GNU_SOURCE -fno-exceptions -fno-strict-aliasing
    -std=c++17 -O1 -fno-pie -ffunction-sections -fdata-sections)
foreach(folder IN ITEMS "${TABLE_DIR}" "${LLVM_SOURCE_DIR}/llvm/include"
                        "${LLVM_SOURCE_DIR}/clang/include" "${LLVM_SOURCE_DIR}/lld/include"
                        "${REGVAULT_LLVM_PREFIX}/include")
  list(APPEND compile_options "-isystem${folder}")
endforeach()

function(regvault_tablegen output definitions)
  cmake_path(GET definitions PARENT_PATH folder)
  set(table "${TABLE_DIR}/${output}")
  add_custom_command(OUTPUT "${table}" DEPFILE "${table}.d" COMMENT "Generating ${output}" VERBATIM
    COMMAND "${REGVAULT_LLVM_PREFIX}/bin/llvm-tblgen" ${ARGN} "${definitions}" --write-if-changed
            -I "${folder}" -I "${LLVM_SOURCE_DIR}/llvm/include" -I "${LLVM_SOURCE_DIR}/llvm/lib/Target"
            -o "${table}" -d "${table}.d"
    DEPENDS "${definitions}")
  set(TABLES ${TABLES} "${table}" PARENT_SCOPE)
endfunction()

regvault_execute(${REGVAULT_RUN_MODULE} regvault.relink.plan "${REGVAULT_LLVM_PREFIX}"
                 "${CMAKE_CURRENT_BINARY_DIR}")
include("${CMAKE_CURRENT_BINARY_DIR}/plan.cmake")
add_custom_target(llvm-tables DEPENDS ${TABLES})

add_library(llvm-headers INTERFACE)
target_compile_options(llvm-headers INTERFACE ${compile_options})
add_dependencies(llvm-headers llvm-tables)

# Gives the listed sources the precompiled header of PROJECT, llvm or clang.
function(use_precompiled_header project)
  set(pch "${CMAKE_CURRENT_BINARY_DIR}/${project}.pch")
  set_property(SOURCE ${ARGN} APPEND PROPERTY COMPILE_OPTIONS -Xclang -include-pch -Xclang "${pch}")
  set_property(SOURCE ${ARGN} APPEND PROPERTY OBJECT_DEPENDS "${pch}")
endfunction()

foreach(project IN ITEMS llvm clang)
  set(header "${CMAKE_CURRENT_LIST_DIR}/precompiled-${project}.h")
  set(compile "${CMAKE_CXX_COMPILER}" ${compile_options} -x c++-header "${header}")
  add_custom_command(OUTPUT ${project}.pch DEPFILE ${project}.pch.d DEPENDS "${header}" VERBATIM
    COMMENT "Precompiling the ${project} headers"
    COMMAND ${compile} -fpch-instantiate-templates -o ${project}.pch
            -MD -MF ${project}.pch.d -MT "${CMAKE_CURRENT_BINARY_DIR}/${project}.pch"
    COMMAND ${compile} -E -P -dD -o ${project}.pch.sum.in
    COMMAND sha256sum ${project}.pch.sum.in > ${project}.pch.sum)
  add_custom_target(${project}-pch DEPENDS ${project}.pch)
  add_dependencies(${project}-pch llvm-tables)

  set(sources "")
  foreach(name IN LISTS STALE_SOURCES ADDED_SOURCES)
    if(name MATCHES "^clang/")
      set(owner clang)
    else()
      set(owner llvm)
    endif()
    if(NOT owner STREQUAL project)
      continue()
    endif()
    set(source "${LLVM_SOURCE_DIR}/${name}")
    list(APPEND sources "${source}")
    # A library's private headers are in its top folder.
    string(REGEX MATCH "^(llvm/lib/Target/[^/]+|[^/]+/lib/[^/]+|[^/]+/[^/]+)" library "${name}")
    if(name IN_LIST ADDED_SOURCES)
      set(warnings -Wall -Wextra -Werror -Wno-unused-parameter)
    else()
      set(warnings -w)
    endif()
    set_property(SOURCE "${source}" PROPERTY COMPILE_OPTIONS ${warnings}
                 "-isystem${LLVM_SOURCE_DIR}/${library}")
    if(NOT name MATCHES "^clang/lib/(Basic|Driver|Lex)/|/TargetParser/")
      use_precompiled_header(${project} "${source}")
    endif()
  endforeach()
  add_library(${project}-fork STATIC ${sources})
  target_link_libraries(${project}-fork PUBLIC llvm-headers)
  add_dependencies(${project}-fork ${project}-pch)
endforeach()

# Makes the program TARGET use the fork of LLVM; with CLANG, of Clang too.
function(regvault_link_llvm target)
  set(fork_dir "${CMAKE_BINARY_DIR}/llvm-project-fork")
  set(extracted "${CMAKE_CURRENT_BINARY_DIR}/${target}.extracted")
  if(CLANG IN_LIST ARGN)
    target_link_libraries(${target} PRIVATE clang-fork)
  endif()
  # lld takes each symbol from the first archive that has it, whatever the order of references.
  target_link_libraries(${target} PRIVATE llvm-fork llvm-packaged)
  target_link_options(${target} PRIVATE -fuse-ld=lld -no-pie -Wl,--gc-sections,--as-needed
                      "LINKER:--why-extract=${extracted}")
  set_property(TARGET ${target} APPEND PROPERTY LINK_DEPENDS "${fork_dir}/stale-members.txt")
  add_custom_command(TARGET ${target} POST_BUILD VERBATIM
    COMMAND ${REGVAULT_RUN_MODULE} regvault.relink.verify "$<TARGET_FILE:${target}>"
            "${extracted}" "${fork_dir}/stale-members.txt")
endfunction()

add_library(llvm-packaged INTERFACE)
target_link_libraries(llvm-packaged INTERFACE ${PACKAGED_ARCHIVES}
  "${REGVAULT_LLVM_PREFIX}/lib/libPolly.a" "${REGVAULT_LLVM_PREFIX}/lib/libPollyISL.a"
  z zstd xml2 z3 -l:libcurl.so.4)

# One of upstream's programs. DRIVER: its main() comes from upstream's template.
# OPTIONS: its command-line tables.
function(regvault_upstream_tool TOOL)
  cmake_parse_arguments(PARSE_ARGV 1 arg "CLANG;DRIVER" FOLDER "SOURCES;OPTIONS")
  set(folder "${LLVM_SOURCE_DIR}/${arg_FOLDER}")
  if(NOT arg_SOURCES)
    file(GLOB arg_SOURCES RELATIVE "${folder}" "${folder}/*.cpp")
  endif()
  list(TRANSFORM arg_SOURCES PREPEND "${folder}/")
  if(arg_DRIVER)
    string(REPLACE "-" "_" TOOL_NAME "${TOOL}")
    configure_file("${LLVM_SOURCE_DIR}/llvm/cmake/modules/llvm-driver-template.cpp.in"
                   ${TOOL}-main.cpp @ONLY)
    list(APPEND arg_SOURCES "${CMAKE_CURRENT_BINARY_DIR}/${TOOL}-main.cpp")
  endif()
  set(TABLES "")
  foreach(options IN LISTS arg_OPTIONS)
    regvault_tablegen(${options}.inc "${folder}/${options}.td" -gen-opt-parser-defs)
  endforeach()
  add_executable(${TOOL} ${arg_SOURCES} ${TABLES})
  target_compile_options(${TOOL} PRIVATE -w)
  if(arg_CLANG)
    regvault_link_llvm(${TOOL} CLANG)
  else()
    regvault_link_llvm(${TOOL})
  endif()
endfunction()
