# Three libraries, each on top of the one before, so that a program links only what it uses.
function(swco_add_layer name folder below description)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.c)
  add_library(${name} ${sources})
  target_include_directories(${name} PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
  target_link_libraries(${name} PUBLIC ${below} ${ARGN})
  list(TRANSFORM ARGN PREPEND -l OUTPUT_VARIABLE system_libraries)
  list(JOIN system_libraries " " system_libraries)
  set_target_properties(${name} PROPERTIES
    VERSION ${PROJECT_VERSION} SOVERSION 0 INSTALL_RPATH $ORIGIN)
  target_link_options(${name} PRIVATE LINKER:-z,nodelete)
  configure_file(library.pc.in ${name}.pc @ONLY)
  install(TARGETS ${name} EXPORT swco)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

swco_add_layer(swco-runtime scheduler swco "A scheduler and event loop for swco")
swco_add_layer(swco-hooks hooks swco-runtime "Blocking libc calls that yield" ${CMAKE_DL_LIBS})
swco_add_layer(swco-libco libco swco-hooks "The libco API on swco" m)
install(DIRECTORY include/ TYPE INCLUDE)

# The runtime cannot tell one switch from another, so it is tested on the default one only.
if(SWCO_TESTS AND (SWCO_BACKEND STREQUAL asm OR NOT SWCO_PORT_SOURCES))
  add_subdirectory(examples)
  add_subdirectory(bench)
  add_subdirectory(test)
endif()
