enable_language(CXX)
set(CMAKE_CXX_STANDARD 17)

set(clean_suites context control shared thread unwind)
set(clean_sources
    check.c walk.c context_test.c control_test.c shared_test.c thread_test.c unwind_test.cpp)

add_executable(swco_test ${clean_sources} fp_test.c stack_test.c)
target_link_libraries(swco_test PRIVATE swco m)
if(NOT SWCO_FP_CONTROL)
  target_compile_definitions(swco_test PRIVATE SWCO_NO_FP_CONTROL)
endif()
set(suites ${clean_suites} fp stack)
# --wrap cannot reach into a shared library.
if(NOT BUILD_SHARED_LIBS)
  target_sources(swco_test PRIVATE scarcity_test.c)
  foreach(function malloc calloc free mmap munmap mprotect madvise)
    target_link_options(swco_test PRIVATE LINKER:--wrap=${function})
  endforeach()
  list(APPEND suites scarcity)
endif()
foreach(suite ${suites})
  add_test(NAME swco.${suite} COMMAND swco_test ${suite})
endforeach()

add_test(NAME swco.install COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install.sh ${PROJECT_BINARY_DIR}
                                   ${CMAKE_C_COMPILER} ${CMAKE_CROSSCOMPILING_EMULATOR})

option(SWCO_TOOL_TESTS "Also test under gdb and, natively, AddressSanitizer and Valgrind" OFF)
if(NOT SWCO_TOOL_TESTS)
  return()
endif()

find_program(GDB NAMES gdb-multiarch gdb REQUIRED)
add_executable(swco_overflow overflow.c)
target_link_libraries(swco_overflow PRIVATE swco)
add_test(NAME swco.gdb COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/backtrace.sh ${GDB}
                               $<TARGET_FILE:swco_overflow> ${CMAKE_CROSSCOMPILING_EMULATOR})
if(CMAKE_CROSSCOMPILING)
  return()
endif()

find_program(VALGRIND valgrind REQUIRED)
add_executable(swco_overflow_asan overflow.c)
add_executable(swco_test_asan ${clean_sources})
foreach(program swco_overflow_asan swco_test_asan)
  target_link_libraries(${program} PRIVATE swco)
  target_compile_options(${program} PRIVATE -fsanitize=address)
  target_link_options(${program} PRIVATE -fsanitize=address)
endforeach()

# Both tools only warn when they lose track of the stack.
foreach(fake_stacks 0 1)
  add_test(NAME swco.asan.clean${fake_stacks} COMMAND swco_test_asan ${clean_suites})
  set_tests_properties(swco.asan.clean${fake_stacks} PROPERTIES
    ENVIRONMENT ASAN_OPTIONS=detect_stack_use_after_return=${fake_stacks}
    FAIL_REGULAR_EXPRESSION "ASan is ignoring")
endforeach()
add_test(NAME swco.valgrind.clean
         COMMAND ${VALGRIND} --error-exitcode=1 --leak-check=full $<TARGET_FILE:swco_test> ${clean_suites})
set_tests_properties(swco.valgrind.clean PROPERTIES FAIL_REGULAR_EXPRESSION "switching stacks")

function(expect_output name pattern)
  add_test(NAME ${name} COMMAND ${ARGN})
  set_tests_properties(${name} PROPERTIES PASS_REGULAR_EXPRESSION ${pattern})
endfunction()

# AddressSanitizer's own swapcontext and longjmp erase the red zones of suspended frames.
if(SWCO_BACKEND STREQUAL asm)
  expect_output(swco.asan.overflow "stack-buffer-overflow.*'local'" swco_overflow_asan stack)
endif()
# Valgrind sees overflows only of heap blocks.
expect_output(swco.valgrind.overflow "Invalid write of size 1[^\n]*\n[^\n]*overrun"
              ${VALGRIND} $<TARGET_FILE:swco_overflow> heap)
