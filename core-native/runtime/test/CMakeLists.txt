enable_language(CXX)
add_compile_definitions(_GNU_SOURCE)

add_library(runtime_test_support OBJECT support.c)
target_link_libraries(runtime_test_support PUBLIC swco-runtime)

function(swco_add_runtime_test name library)
  add_executable(runtime_${name}_test ${name}_test.c ${ARGN})
  target_link_libraries(runtime_${name}_test PRIVATE runtime_test_support ${library})
  add_test(NAME runtime.${name} COMMAND runtime_${name}_test)
  set_tests_properties(runtime.${name} PROPERTIES TIMEOUT 60)
endfunction()

swco_add_runtime_test(wheel swco-runtime)
swco_add_runtime_test(scheduler swco-runtime virtual_time.c)
swco_add_runtime_test(poll swco-runtime virtual_time.c)
swco_add_runtime_test(waits swco-hooks virtual_time.c)
swco_add_runtime_test(closes swco-hooks virtual_time.c)
swco_add_runtime_test(helpers swco-hooks)
swco_add_runtime_test(devices swco-hooks)
swco_add_runtime_test(hooks swco-hooks virtual_time.c)
swco_add_runtime_test(transfer_parity swco-hooks parity.c)
swco_add_runtime_test(connection_parity swco-hooks parity.c)
swco_add_runtime_test(threads swco-hooks)
swco_add_runtime_test(libco swco-libco virtual_time.c)

add_executable(runtime_libco_extras_test libco_extras_test.cpp)
target_link_libraries(runtime_libco_extras_test PRIVATE runtime_test_support swco-libco)
add_test(NAME runtime.libco_extras COMMAND runtime_libco_extras_test)

# As distributions build programs, which changes the names of the functions that they call.
target_compile_options(runtime_hooks_test PRIVATE
  -O1 -U_FORTIFY_SOURCE -D_FORTIFY_SOURCE=2 -D_FILE_OFFSET_BITS=64 -D_TIME_BITS=64)

# A 32-bit libc has other functions for programs with 32-bit times and offsets.
if(CMAKE_SIZEOF_VOID_P EQUAL 4)
  add_executable(runtime_narrow_hooks_test hooks_test.c virtual_time.c)
  target_link_libraries(runtime_narrow_hooks_test PRIVATE runtime_test_support swco-hooks)
  target_compile_options(runtime_narrow_hooks_test PRIVATE -U_FILE_OFFSET_BITS -U_TIME_BITS)
  add_test(NAME runtime.narrow_hooks COMMAND runtime_narrow_hooks_test)
  set_tests_properties(runtime.narrow_hooks PROPERTIES TIMEOUT 60)
endif()

# --wrap reaches only what is linked statically.
if(NOT BUILD_SHARED_LIBS AND NOT SWCO_SANITIZE)
  swco_add_runtime_test(exhaustion swco-hooks)
  target_link_options(runtime_exhaustion_test PRIVATE
    LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=mmap,--wrap=mmap64)
endif()

# A sanitized library cannot be linked with what pkg-config says.
if(NOT SWCO_SANITIZE)
  add_test(NAME runtime.install COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install.sh ${PROJECT_BINARY_DIR}
    ${CMAKE_C_COMPILER} ${CMAKE_CXX_COMPILER} ${CMAKE_CROSSCOMPILING_EMULATOR})
  set_tests_properties(runtime.install PROPERTIES TIMEOUT 60)
endif()
