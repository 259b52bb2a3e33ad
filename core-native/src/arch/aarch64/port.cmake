set(SWCO_PORT_CONDITION "__aarch64__ && __LP64__")
set(SWCO_PORT_TRIPLE aarch64-linux-gnu)
set(SWCO_PORT_QEMU qemu-aarch64)
