# SPDX-License-Identifier: MIT
# Checks this machine, and sets up its compiler, ccache and Python tools.

find_program(REGVAULT_PYTHON python3 REQUIRED)
set(REGVAULT_BIN_DIR "${CMAKE_BINARY_DIR}/bin")
set(REGVAULT_GENERATED_DIR "${CMAKE_BINARY_DIR}/generated")
set(REGVAULT_VENV "${CMAKE_BINARY_DIR}/venv")
# Append a module of tools/lib and its arguments.
set(REGVAULT_RUN_MODULE env "PYTHONPATH=${CMAKE_SOURCE_DIR}/tools/lib"
    "REGVAULT_BUILD_DIR=${CMAKE_BINARY_DIR}" "${REGVAULT_PYTHON}" -m)

# Runs a command while configuring, and leaves its output in OUTPUT. The command explains a failure.
function(regvault_execute)
  execute_process(COMMAND ${ARGN} RESULT_VARIABLE status OUTPUT_VARIABLE output)
  if(NOT status EQUAL 0)
    message(FATAL_ERROR "${output}Stopped for the reason above.")
  endif()
  set(OUTPUT "${output}" PARENT_SCOPE)
endfunction()

regvault_execute(${REGVAULT_RUN_MODULE} regvault.packages)

set(requirements "${CMAKE_CURRENT_LIST_DIR}/requirements.txt")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS
             "${requirements}" "${CMAKE_CURRENT_LIST_DIR}/packages.txt")
if("${requirements}" IS_NEWER_THAN "${REGVAULT_VENV}/installed")
  message(STATUS "Installing Python tools")
  regvault_execute("${REGVAULT_PYTHON}" -m venv "${REGVAULT_VENV}")
  regvault_execute("${REGVAULT_VENV}/bin/python" -m pip install --quiet -r "${requirements}")
  file(TOUCH "${REGVAULT_VENV}/installed")
endif()

regvault_execute(${REGVAULT_RUN_MODULE} regvault.paths)
string(STRIP "${OUTPUT}" REGVAULT_CACHE_DIR)
configure_file("${CMAKE_CURRENT_LIST_DIR}/ccache.conf.in" ccache.conf)
# For builds that CMake does not drive: set this variable, and put `ccache` before the compiler.
set(REGVAULT_CCACHE_ENV "CCACHE_CONFIGPATH=${CMAKE_BINARY_DIR}/ccache.conf")

set(CMAKE_C_COMPILER "${REGVAULT_LLVM_PREFIX}/bin/clang")
set(CMAKE_CXX_COMPILER "${REGVAULT_LLVM_PREFIX}/bin/clang++")
set(CMAKE_C_COMPILER_LAUNCHER env "${REGVAULT_CCACHE_ENV}" ccache)
set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_C_COMPILER_LAUNCHER})
set(CMAKE_C_STANDARD 11)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${REGVAULT_BIN_DIR}")
