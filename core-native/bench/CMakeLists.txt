enable_language(CXX)
set(CMAKE_CXX_STANDARD 17)
# Static, like swco, so that no peer pays for a call through the PLT.
find_library(BOOST_CONTEXT libboost_context.a REQUIRED)

# Another build of swco and ping_pong.c, of which only these timings show, under their second names.
function(add_variant name fp_control inlined)
  swco_add_library(${name} ${SWCO_BACKEND} ${fp_control} OBJECT ping_pong.c)
  target_compile_definitions(${name} PRIVATE ${ARGN} $<$<BOOL:${inlined}>:SWCO_INLINE_SWITCH>)
  list(TRANSFORM ARGN REPLACE ".*=" --keep-global-symbol= OUTPUT_VARIABLE kept)
  add_custom_command(
    OUTPUT ${name}.o
    COMMAND ${CMAKE_LINKER} -r -o ${name}.o $<TARGET_OBJECTS:${name}>
    COMMAND ${CMAKE_OBJCOPY} ${kept} ${name}.o
    DEPENDS ${name} $<TARGET_OBJECTS:${name}>
    COMMAND_EXPAND_LISTS VERBATIM)
  target_sources(swco_bench PRIVATE ${name}.o)
endfunction()

add_executable(swco_bench main.cpp peers.cpp ping_pong.c stacks.c scale.c)
target_link_libraries(swco_bench PRIVATE swco ${BOOST_CONTEXT})
add_variant(no_fp OFF OFF time_swco=time_swco_no_fp time_bare=time_bare_no_fp)
add_variant(inlined_no_fp OFF ON time_swco=time_inlined_no_fp)
add_variant(inlined ON ON time_swco=time_inlined time_shared_small=time_shared_small_inlined
            time_shared_large=time_shared_large_inlined)
