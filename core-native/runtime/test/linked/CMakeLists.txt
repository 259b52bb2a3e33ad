# The ways in which a program may be linked with an installed swco. install.sh runs them.
cmake_minimum_required(VERSION 3.21)
project(linked C)
find_package(swco 0.1 REQUIRED)
add_link_options(LINKER:--as-needed)

add_library(client SHARED client.c)
foreach(program usual hidden)
  add_executable(${program} main.c overlap.c)
  target_link_libraries(${program} client swco::swco-libco)
endforeach()
target_link_options(hidden PRIVATE LINKER:--exclude-libs,ALL)

add_library(plugin MODULE overlap.c)
target_link_libraries(plugin client swco::swco-libco)
add_executable(host host.c)
target_link_libraries(host ${CMAKE_DL_LIBS})
