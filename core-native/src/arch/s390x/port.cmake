set(SWCO_PORT_CONDITION "__s390x__")
set(SWCO_PORT_TRIPLE s390x-linux-gnu)
set(SWCO_PORT_QEMU qemu-s390x)
