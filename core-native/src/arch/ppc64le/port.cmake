set(SWCO_PORT_CONDITION "__powerpc64__ && __LITTLE_ENDIAN__ && _CALL_ELF == 2")
set(SWCO_PORT_TRIPLE powerpc64le-linux-gnu)
set(SWCO_PORT_QEMU qemu-ppc64le)
