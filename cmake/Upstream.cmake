# SPDX-License-Identifier: MIT

# Unpacks, patches and overlays the upstream NAME of upstreams.toml. With NAME in upper case, sets
#   NAME_SOURCE_DIR     the tree
#   NAME_SOURCE_INPUTS  our files in it, and a file that changes with the upstream version
function(regvault_upstream name)
  string(TOUPPER "${name}" NAME)
  set(REGVAULT_${NAME}_SOURCE "" CACHE PATH "A local ${name} tree to use in place of Debian's")
  regvault_execute(${REGVAULT_RUN_MODULE} regvault.upstream prepare ${name}
                   "--local=${REGVAULT_${NAME}_SOURCE}")
  string(REGEX MATCH "^([^\n]*)\n([^\n]*)" _ "${OUTPUT}")
  set(inputs "${CMAKE_MATCH_1}")
  set(mapped_patterns "${CMAKE_MATCH_2}")

  set(fork "${CMAKE_CURRENT_SOURCE_DIR}")
  file(GLOB_RECURSE _ CONFIGURE_DEPENDS "${fork}/overlay/*")
  file(GLOB recipe CONFIGURE_DEPENDS "${fork}/patches/*.patch" "${fork}/overlay.map")
  if(mapped_patterns)
    file(GLOB _ CONFIGURE_DEPENDS ${mapped_patterns})
  endif()
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${recipe}
               "${CMAKE_SOURCE_DIR}/cmake/upstreams.toml")

  set(tree "${CMAKE_BINARY_DIR}/src/${name}")
  set(${NAME}_SOURCE_DIR "${tree}" PARENT_SCOPE)
  set(${NAME}_SOURCE_INPUTS ${inputs} "${tree}.json" PARENT_SCOPE)
endfunction()
