# Builds for a folder of src/arch with Debian's cross GCC, and runs tests under QEMU:
#   cmake --toolchain cmake/cross.cmake -DSWCO_ARCH=aarch64
set(SWCO_PORT_TRIPLE ${SWCO_ARCH}-linux-gnu) # for a CPU that has no port
set(SWCO_PORT_QEMU qemu-${SWCO_ARCH})
include(${CMAKE_CURRENT_LIST_DIR}/../src/arch/${SWCO_ARCH}/port.cmake OPTIONAL)

set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR ${SWCO_ARCH})
set(CMAKE_TRY_COMPILE_PLATFORM_VARIABLES SWCO_ARCH)
set(CMAKE_C_COMPILER ${SWCO_PORT_TRIPLE}-gcc)
set(CMAKE_CXX_COMPILER ${SWCO_PORT_TRIPLE}-g++)
# Without the path, the i386 loader takes the host's /lib32/libc.so.6, and hangs at the first fork.
set(CMAKE_CROSSCOMPILING_EMULATOR
    ${SWCO_PORT_QEMU} -L /usr/${SWCO_PORT_TRIPLE} -E LD_LIBRARY_PATH=/lib)
