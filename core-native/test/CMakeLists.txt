enable_language(CXX)
set(CMAKE_CXX_STANDARD 17)

set(clean_suites context control shared thread unwind)
set(clean_sources
    check.c walk.c context_test.c control_test.c shared_test.c thread_test.c unwind_test.cpp)

add_executable(swco_test ${clean_sources} fp_test.c registers_test.c stack_test.c)
target_link_libraries(swco_test PRIVATE swco m)
target_compile_definitions(swco_test PRIVATE $<$<BOOL:${CMAKE_CROSSCOMPILING}>:SWCO_EMULATED>)
set(suites ${clean_suites} fp registers)
# A sanitizer catches faults, and replaces the allocator, before these tests can.
if(NOT SWCO_SANITIZE)
  list(APPEND suites stack)
endif()
# What only one CPU has is tested from its port's folder.
set(port_test ${PROJECT_SOURCE_DIR}/src/arch/${SWCO_PORT}/test/port_test.c)
if(EXISTS ${port_test})
  target_sources(swco_test PRIVATE ${port_test})
  target_include_directories(swco_test PRIVATE .)
  list(APPEND suites port)
endif()
# --wrap cannot reach into a shared library.
if(NOT BUILD_SHARED_LIBS AND NOT SWCO_SANITIZE)
  target_sources(swco_test PRIVATE scarcity_test.c)
  foreach(function malloc calloc free mmap mmap64 munmap mprotect madvise)
    target_link_options(swco_test PRIVATE LINKER:--wrap=${function})
  endforeach()
  list(APPEND suites scarcity)
endif()
foreach(suite ${suites})
  add_test(NAME swco.${suite} COMMAND swco_test ${suite})
endforeach()

# check.c's switches stay calls, so each kind of switch continues the other.
if(SWCO_BACKEND STREQUAL asm AND SWCO_PORT MATCHES "^(x86_64|aarch64)$")
  add_library(swco_called OBJECT check.c)
  target_link_libraries(swco_called PUBLIC swco)
  add_executable(swco_inline_test inline_test.cpp walk.c shared_test.c thread_test.c)
  target_compile_definitions(swco_inline_test PRIVATE SWCO_INLINE_SWITCH)
  target_link_libraries(swco_inline_test PRIVATE swco_called m)
  add_test(NAME swco.inline COMMAND swco_inline_test inline shared thread)
endif()

if(NOT SWCO_SANITIZE)
  add_test(NAME swco.install COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install.sh ${PROJECT_BINARY_DIR}
                                   ${CMAKE_C_COMPILER} ${CMAKE_CROSSCOMPILING_EMULATOR})
endif()

option(SWCO_TOOL_TESTS "Also test under gdb and, natively, AddressSanitizer and Valgrind" OFF)
if(NOT SWCO_TOOL_TESTS)
  return()
endif()

find_program(GDB NAMES gdb-multiarch gdb REQUIRED)
add_executable(swco_overflow overflow.c)
target_link_libraries(swco_overflow PRIVATE swco)
add_test(NAME swco.gdb COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/backtrace.sh ${GDB}
                               $<TARGET_FILE:swco_overflow> ${SWCO_BACKEND}
                               ${CMAKE_CROSSCOMPILING_EMULATOR})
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

foreach(tool address thread)
  add_executable(swco_under_${tool} sanitized.c)
  target_link_libraries(swco_under_${tool} PRIVATE swco)
  target_compile_options(swco_under_${tool} PRIVATE -fsanitize=${tool})
  target_link_options(swco_under_${tool} PRIVATE -fsanitize=${tool})
endforeach()
foreach(fake_stacks 0 1)
  add_test(NAME swco.lsan.clean${fake_stacks} COMMAND swco_under_address kept)
  expect_output(swco.lsan.leak${fake_stacks} "100 byte.s. leaked in 1 " swco_under_address leak)
  set_tests_properties(swco.lsan.clean${fake_stacks} swco.lsan.leak${fake_stacks} PROPERTIES
    ENVIRONMENT ASAN_OPTIONS=detect_stack_use_after_return=${fake_stacks})
endforeach()
add_test(NAME swco.tsan.clean COMMAND swco_under_thread many)
expect_output(swco.tsan.race "data race.*count" swco_under_thread race)

# Valgrind sees overflows only of heap blocks.
expect_output(swco.valgrind.overflow "Invalid write of size 1[^\n]*\n[^\n]*overrun"
              ${VALGRIND} $<TARGET_FILE:swco_overflow> heap)
