enable_language(CXX)
set(CMAKE_CXX_STANDARD 17)
# Static, like swco, so that no peer pays for a call through the PLT.
find_library(BOOST_CONTEXT libboost_context.a REQUIRED)

# A second swco without floating-point control, hidden behind its timings to share the program.
swco_add_library(swco_no_fp ${SWCO_BACKEND} OFF OBJECT ping_pong.c)
target_compile_definitions(swco_no_fp PRIVATE time_swco=time_swco_no_fp time_bare=time_bare_no_fp)
add_custom_command(
  OUTPUT no_fp.o
  COMMAND ${CMAKE_LINKER} -r -o no_fp.o $<TARGET_OBJECTS:swco_no_fp>
  COMMAND ${CMAKE_OBJCOPY} --wildcard --keep-global-symbol=time_*_no_fp no_fp.o
  DEPENDS swco_no_fp $<TARGET_OBJECTS:swco_no_fp>
  COMMAND_EXPAND_LISTS VERBATIM)

add_executable(swco_bench main.cpp peers.cpp ping_pong.c stacks.c scale.c no_fp.o)
target_link_libraries(swco_bench PRIVATE swco ${BOOST_CONTEXT})
