# SPDX-License-Identifier: MIT
# A project of its own, which compiles a keyed routine into a stub. From RegVault's folder:
#
#   cmake -S examples/xom-stub -B /tmp/xom-stub -DCMAKE_PREFIX_PATH=$PWD/build
#   cmake --build /tmp/xom-stub
#   head -c 16 /dev/urandom | /tmp/xom-stub/sign 'a message'

cmake_minimum_required(VERSION 3.25)
project(Sign LANGUAGES C)

find_package(Xom REQUIRED)

add_executable(sign main.c)
xom_add_stubs(sign NAME siphash SOURCE siphash.c)
target_link_libraries(sign PRIVATE Xom::xom)
