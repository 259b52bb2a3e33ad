add_executable(echo_bench main.c load.c servers.c)
target_compile_definitions(echo_bench PRIVATE _GNU_SOURCE)
target_link_libraries(echo_bench PRIVATE swco-hooks)

# A small run, for its check of every byte; the figures are not judged.
add_test(NAME runtime.echo_bench COMMAND echo_bench 50 0.05)
set_tests_properties(runtime.echo_bench PROPERTIES TIMEOUT 60)
