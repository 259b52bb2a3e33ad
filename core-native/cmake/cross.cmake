# Builds with Debian's cross GCC and runs tests under QEMU:
#   cmake --toolchain cmake/cross.cmake -DSWCO_ARCH=aarch64
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR ${SWCO_ARCH})
set(CMAKE_TRY_COMPILE_PLATFORM_VARIABLES SWCO_ARCH)
set(CMAKE_C_COMPILER ${SWCO_ARCH}-linux-gnu-gcc)
set(CMAKE_CXX_COMPILER ${SWCO_ARCH}-linux-gnu-g++)
set(CMAKE_CROSSCOMPILING_EMULATOR qemu-${SWCO_ARCH} -L /usr/${SWCO_ARCH}-linux-gnu)
