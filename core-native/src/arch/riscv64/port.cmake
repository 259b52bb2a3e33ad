set(SWCO_PORT_CONDITION "__riscv_xlen == 64 && __riscv_float_abi_double")
set(SWCO_PORT_TRIPLE riscv64-linux-gnu)
set(SWCO_PORT_QEMU qemu-riscv64)
