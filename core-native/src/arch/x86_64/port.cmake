set(SWCO_PORT_CONDITION "__x86_64__ && __LP64__")
set(SWCO_PORT_TRIPLE x86_64-linux-gnu)
set(SWCO_PORT_QEMU qemu-x86_64)
