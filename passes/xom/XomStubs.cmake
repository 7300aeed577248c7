# SPDX-License-Identifier: MIT
# xom_add_stubs(TARGET NAME name SOURCE file.c [ARCH arch] [FEATURES feature...] [SUFFIX text]
#               [DEFINES name=value...] [INCLUDES folder...] [KEY_FILE file])
#
# Compiles the stubs of one source file, links them into TARGET, and lets TARGET include "name.h".
# Call it in the folder that defines TARGET. XOMGEN names the compiler, if it is not on the PATH.

cmake_policy(VERSION 3.25)

function(xom_add_stubs target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "NAME;SOURCE;ARCH;SUFFIX;KEY_FILE"
                        "FEATURES;DEFINES;INCLUDES")
  if(NOT arg_NAME OR NOT arg_SOURCE OR arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "usage: xom_add_stubs(TARGET NAME name SOURCE file.c ...)")
  endif()
  if("KEY_FILE" IN_LIST ARGN AND NOT arg_KEY_FILE)
    message(FATAL_ERROR "xom_add_stubs: KEY_FILE names no file")
  endif()
  if(NOT XOMGEN AND TARGET xomgen)
    set(XOMGEN xomgen)
  else()
    find_program(XOMGEN xomgen REQUIRED)
  endif()
  if(NOT arg_ARCH)
    set(arg_ARCH "${CMAKE_SYSTEM_PROCESSOR}")
  endif()

  cmake_path(ABSOLUTE_PATH arg_SOURCE)
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${target}.stubs")
  set(stem "${folder}/${arg_NAME}")
  set(options "--arch=${arg_ARCH}")
  foreach(feature IN LISTS arg_FEATURES)
    list(APPEND options "--features=${feature}")
  endforeach()
  foreach(definition IN LISTS arg_DEFINES)
    list(APPEND options "-D${definition}")
  endforeach()
  foreach(include IN LISTS arg_INCLUDES)
    cmake_path(ABSOLUTE_PATH include)
    list(APPEND options "-I${include}")
  endforeach()
  if(DEFINED arg_SUFFIX)
    list(APPEND options "--suffix=${arg_SUFFIX}")
  endif()
  if(arg_KEY_FILE)
    cmake_path(ABSOLUTE_PATH arg_KEY_FILE)
    list(APPEND options "--key-file=${arg_KEY_FILE}")
  endif()

  file(MAKE_DIRECTORY "${folder}")
  add_custom_command(
    OUTPUT "${stem}.o" "${stem}.h"
    COMMAND "${XOMGEN}" ${options} "${arg_SOURCE}" -o "${stem}.o" "--header=${stem}.h"
            "--depfile=${stem}.d"
    DEPENDS "${XOMGEN}" "${arg_SOURCE}" ${arg_KEY_FILE}
    DEPFILE "${stem}.d"
    COMMENT "Compiling stubs ${arg_NAME} for ${arg_ARCH}"
    VERBATIM)
  target_sources(${target} PRIVATE "${stem}.o" "${stem}.h")
  target_include_directories(${target} PRIVATE "${folder}"
                             "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../../runtime/abi")
endfunction()
