/* What x86-64 and i386 share of pair.inc. */
.set pushed_by_call, WORD

.macro move_sp bytes
    lea \bytes(SP), SP
.endm
.macro clear_four_bytes offset
    movl $0, \offset(SP)
.endm
.macro store_integer name
    mov %\name, slot(SP)
.endm
.macro load_integer name
    mov slot(SP), %\name
.endm
.macro breakpoint
    int3
.endm

.macro store_control base
    stmxcsr CONTROL(\base)
    fnstcw CONTROL + 4(\base)
.endm
.macro store_link_and_control
    store_control SP
.endm
.macro load_link
.endm
.macro load_control
    ldmxcsr CONTROL(SP)
.ifnc FAULT, x87_control_shared
    fldcw CONTROL + 4(SP)
.endif
.endm

.macro store_first_control base
.ifc FAULT, first_fp_control_unset
    movl $0, CONTROL(\base)
    movl $0, CONTROL + 4(\base)
.else
    store_control \base
.endif
.endm

.macro store_sp
    mov SP, (FROM)
.endm
.macro point_sp_at_record
    mov TO, SP
.endm
.macro load_sp
    mov (TO), SP
.endm

.macro scramble_floats
    movd %eax, %mm0
    emms
    push FROM
    stmxcsr (SP)
    orl $0x3f, (SP) /* the status flags */
    ldmxcsr (SP)
    pop FROM
.endm

.macro end_switch
.ifc FAULT, direction_flag_set
    std
.endif
.ifc FAULT, mmx_left_on
    movd %eax, %mm0
.endif
.ifc FAULT, x87_value_left
    fld1
.endif
.ifc FAULT, sp_comes_back_low
    mov 8(SP), FROM
    mov FROM, (SP)
.endif
    ret
.endm

/* sp is at the top 16 bytes. */
.macro call_entry
.ifnc FAULT, junk_frame_link
    xor %ebp, %ebp
.endif
    pop TO
    pop FROM
    move_sp (16 - 2 * WORD) /* For a moment sp is at the very top, where nothing may be mapped. */
    move_sp (-16 - BELOW_START)
    mov FROM, (SP) /* where i386 wants it */
.ifc FAULT, entered_by_return
    push TO
    ret
.endif
    call *TO
    ud2
.endm
