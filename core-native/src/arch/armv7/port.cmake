set(SWCO_PORT_CONDITION "__ARM_ARCH >= 7 && __ARM_ARCH_ISA_ARM && __ARM_PCS_VFP && !__aarch64__")
set(SWCO_PORT_TRIPLE arm-linux-gnueabihf)
set(SWCO_PORT_QEMU qemu-arm)
