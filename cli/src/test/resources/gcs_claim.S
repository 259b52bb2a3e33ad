/* Claims the guarded control stack for swco's mutants. swco does so itself only under a compiler
 * that knows GCS, and with no claim a broken switch is unsupported, not failed. */
    .section .note.gnu.property, "a"
    .p2align 3
    .word 4, 16, 5
    .asciz "GNU"
    .word 0xc0000000, 4, 4, 0

    .section .note.GNU-stack, "", %progbits
