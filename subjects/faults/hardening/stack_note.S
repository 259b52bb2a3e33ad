/* For any architecture: a file with no stack note, or with one that asks for execution. */
    .text
    nop

#ifdef EXECUTABLE_STACK
    .section .note.GNU-stack, "x", %progbits
#endif
