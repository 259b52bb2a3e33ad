cmake_minimum_required(VERSION 3.13)
project(pair C ASM)

if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  set(PAIR_SAVED_WORDS 7)
else()
  set(PAIR_SAVED_WORDS 20)
endif()
configure_file(src/pair_config.h.in pair_config.h)

add_library(pair src/pair.c src/${CMAKE_SYSTEM_PROCESSOR}.S)
target_include_directories(pair PUBLIC src ${CMAKE_CURRENT_BINARY_DIR})
