# SPDX-License-Identifier: MIT
# The simulators of the SoC: regvault-soc, and regvault-soc-waves, which is slower and built on demand.

set(REGVAULT_LOOKASIDE_ENTRIES 8 CACHE STRING "Entries of the RTL core's lookaside buffer, 0 to 64")
regvault_upstream(cva6)

# Upstream's own list of files, without the FPU, whose divider the package lacks.
file(STRINGS "${CVA6_SOURCE_DIR}/core/Flist.cv64a6_imafdc_sv39" lines REGEX "^[+$]")
list(FILTER lines EXCLUDE REGEX "/fpu|cvxif_example|instr_tracer|/ariane\\.sv")
list(JOIN lines "\n" core_files)
set(CVA6_REPO_DIR "${CVA6_SOURCE_DIR}")
set(rtl "${CMAKE_CURRENT_SOURCE_DIR}/../rtl")
file(CONFIGURE OUTPUT soc.f CONTENT "${REGVAULT_GENERATED_DIR}/regvault/regvault_isa_pkg.sv
${core_files}
-F ${rtl}/sources.f
${CVA6_SOURCE_DIR}/core/regvault_fu.sv
${CMAKE_CURRENT_SOURCE_DIR}/soc/regvault_soc.sv
")

file(GLOB harness CONFIGURE_DEPENDS soc/*.cpp)
file(GLOB inputs CONFIGURE_DEPENDS soc/* "${rtl}/*")

function(add_simulator name)
  set(program "${REGVAULT_BIN_DIR}/${name}")
  add_custom_command(OUTPUT "${program}" USES_TERMINAL VERBATIM COMMENT "Building ${name}"
    COMMAND env "${REGVAULT_CCACHE_ENV}" verilator --cc --exe --build -j 2 --Mdir ${name}.dir
            -MAKEFLAGS "-s OBJCACHE=ccache OPT_FAST=-O1" -CFLAGS -std=c++17 -o "${program}"
            -O3 --x-assign 0 --x-initial 0 --unroll-count 256 --no-timing
            -Wno-lint -Wno-UNOPTFLAT -Wno-SYMRSVDWORD -Wno-WIDTHCONCAT -Wno-SELRANGE -f soc.f --top-module regvault_soc
            -GLookasideEntries=${REGVAULT_LOOKASIDE_ENTRIES} ${ARGN} ${harness}
    DEPENDS ${inputs} ${CVA6_SOURCE_INPUTS} "${CMAKE_CURRENT_BINARY_DIR}/soc.f"
            "${REGVAULT_GENERATED_DIR}/regvault/regvault_isa_pkg.sv")
  add_custom_target(${name} DEPENDS "${program}")
endfunction()

add_simulator(regvault-soc)
add_simulator(regvault-soc-waves --trace-fst --trace-structs)
add_custom_target(rtl ALL)
add_dependencies(rtl regvault-soc)
