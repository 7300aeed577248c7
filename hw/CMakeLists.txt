# SPDX-License-Identifier: MIT
file(GLOB spec_files CONFIGURE_DEPENDS spec/*.*)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${spec_files})
regvault_execute("${REGVAULT_PYTHON}" "${CMAKE_CURRENT_SOURCE_DIR}/spec/generate.py"
                 "${REGVAULT_GENERATED_DIR}")

if(qemu IN_LIST REGVAULT_COMPONENTS)
  add_subdirectory(qemu)
endif()
if(rtl IN_LIST REGVAULT_COMPONENTS)
  add_subdirectory(cva6)
endif()
