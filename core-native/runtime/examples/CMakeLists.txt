function(swco_add_example name library output)
  add_executable(example_${name} ${name}.c)
  target_link_libraries(example_${name} PRIVATE ${library})
  add_test(NAME runtime.example.${name} COMMAND example_${name})
  set_tests_properties(runtime.example.${name} PROPERTIES
    PASS_REGULAR_EXPRESSION "^${output}\n$" TIMEOUT 60)
endfunction()

swco_add_example(take_turns swco-runtime "ping 1\npong 1\nping 2\npong 2\nping 3\npong 3")
swco_add_example(producer_consumer swco-runtime "10 items, sum 55")
swco_add_example(echo swco-hooks "the server said hello")
